//! Drawing points as text.

use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::display::describe;
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{Error, Map, Result, Runtime, Sequence, Value, View, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Draws the keys, which must be `[x, y]` points, as `plot` draws a list of them.
    fn Map.plot(width?: Int) -> String = Value(plot_keys), added, pure;
    example "[([0, 0]): 'a', ([3, 0]): 'b'].plot()" => "#..#";

    /// Draws `[x, y]` points with `#` and `.`, with the least y at the top. A picture wider than
    /// `width`, which defaults to 100, is drawn with Braille dots and scaled to fit.
    fn Iterable.plot(width?: Int) -> String = Sink(plot), added, pure;
    example "[[-1, 0], [1, 0], [0, 1]].plot().lines()" => "['#.#', '.#.']";
};

const DEFAULT_WIDTH: i32 = 100;

/// How a block of points is drawn as one character.
struct Style {
    /// The columns and rows of points that one character stands for.
    cell: [usize; 2],
    /// The character for a cell, in which bit `row * 2 + column` is set for each point.
    character: fn(u8) -> char,
}

const PLAIN: Style = Style { cell: [1, 1], character: |dots| if dots == 0 { '.' } else { '#' } };
const BRAILLE: Style = Style { cell: [2, 4], character: braille };

fn braille(dots: u8) -> char {
    // Unicode numbers six dots down the two columns, and then the two of the bottom row.
    const BITS: [u32; 8] = [0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80];
    let offset: u32 = (0..8).filter(|dot| dots >> dot & 1 == 1).map(|dot| BITS[dot]).sum();
    char::from_u32(0x2800 + offset).unwrap_or('?')
}

fn plot_keys(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    plot(runtime, Sequence::of(call.receiver::<&Map>()?.entries().map(|(key, _)| key)), call)
}

fn plot(runtime: &mut dyn Runtime, mut items: Sequence, call: Call) -> Result<Value> {
    let width = call.optional(0).unwrap_or(DEFAULT_WIDTH);
    if width < 1 {
        fail!("the width of a plot must be above 0, not {width}");
    }
    let mut points = Vec::new();
    while let Some(item) = items.next(runtime)? {
        check_size::<[i64; 2]>(points.len() + 1)?;
        points.push(point(&item).ok_or_else(|| not_a_point(&item))?);
    }
    Ok(if points.is_empty() { String::new() } else { draw(&points, width as u128)? }.into())
}

fn point(item: &Value) -> Option<[i64; 2]> {
    let pair = match item.view() {
        View::List(list) if list.len() == 2 => [list.get(0)?, list.get(1)?],
        View::Array(array) if array.len() == 2 => [array.get(0)?, array.get(1)?],
        _ => return None,
    };
    let [x, y] = pair.each_ref().map(|it| it.cell_to_number().ok()?.as_whole());
    Some([x?, y?])
}

#[cold]
fn not_a_point(item: &Value) -> Error {
    Error::new(format!("a point to plot must be two whole numbers, not {}", describe(item)))
        .with_hints(["make each item an `[x, y]`; `round()` makes a number whole".to_owned()])
}

fn draw(points: &[[i64; 2]], width: u128) -> Result<String> {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let least = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let most = [0, 1].map(|axis| along(axis).max().unwrap_or(0));

    let span = u128::from(most[0].abs_diff(least[0])) + 1;
    let Style { cell, character } = if span <= width { PLAIN } else { BRAILLE };
    let dots_across = span.min(width * cell[0] as u128);
    // Both axes are scaled by the same factor, to keep the aspect ratio.
    let dot_of = |point: [i64; 2]| {
        let scaled = |axis: usize| point[axis].abs_diff(least[axis]) as u128 * dots_across / span;
        [0, 1].map(|axis| usize::try_from(scaled(axis)).unwrap_or(usize::MAX))
    };

    let [columns, rows] = [0, 1].map(|axis| (dot_of(most)[axis] / cell[axis]).saturating_add(1));
    check_whole::<u8>(rows.saturating_mul(columns.saturating_mul(character(0).len_utf8()) + 1))?;
    let mut cells = vec![0_u8; columns * rows];
    for [x, y] in points.iter().copied().map(dot_of) {
        cells[y / cell[1] * columns + x / cell[0]] |= 1 << (y % cell[1] * 2 + x % cell[0]);
    }
    let lines = cells.chunks(columns).map(|row| row.iter().copied().map(character).chain(['\n']));
    let mut picture: String = lines.flatten().collect();
    picture.pop();
    Ok(picture)
}
