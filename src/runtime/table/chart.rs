//! A bar chart as text: a label, a bar and the value on each line.

use unicode_width::UnicodeWidthStr;

use super::aligned::printable;
use super::columns::cell_text;
use crate::java::text::Str;
use crate::runtime::value::display::describe;
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{Error, Result, Runtime, Sequence, Value};

/// Long labels never leave the bars fewer columns than this, or than half of the chart.
const NARROWEST_BARS: usize = 10;
/// The end of a bar, by how many eighths of a column it fills.
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

struct Bar {
    label: Str,
    figure: Str,
    value: f64,
}

/// Draws `[label, number]` pairs in lines of `width` columns. Negative bars grow to the left.
pub fn chart(runtime: &mut dyn Runtime, mut pairs: Sequence, width: usize) -> Result<String> {
    let mut bars = Vec::new();
    while let Some(pair) = pairs.next(runtime)? {
        check_size::<Bar>(bars.len() + 1)?;
        bars.push(Bar::of(runtime, &pair)?);
    }
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let figure_width = bars.iter().map(|bar| bar.figure.len()).max().unwrap_or(0);
    let margins = label_width + figure_width + 2;
    let columns = width.saturating_sub(margins).max(NARROWEST_BARS.min(width.div_ceil(2)));
    check_whole::<u8>(bars.len().saturating_mul(margins + columns * "█".len()))?;

    // Dividing by the largest magnitude first keeps the arithmetic finite.
    let largest = bars.iter().map(|bar| bar.value.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let extent = |sign: f64| bars.iter().map(|bar| sign * bar.value / largest).fold(0.0, f64::max);
    let scale = columns as f64 / (extent(-1.0) + extent(1.0)).max(1.0);
    let zero = ((extent(-1.0) * scale).ceil() as usize).min(columns);
    let line = |Bar { label, figure, value }: &Bar| {
        let length = value.abs() / largest * scale;
        let bar = if *value < 0.0 {
            let whole = (length.round() as usize).max(1).min(zero);
            " ".repeat(zero - whole) + &"█".repeat(whole)
        } else {
            // A value that is not zero always shows.
            let eighths = ((length * 8.0).round() as usize).max(usize::from(*value > 0.0));
            let eighths = eighths.min((columns - zero) * 8);
            " ".repeat(zero) + &"█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
        };
        let before = " ".repeat(label_width - label.width());
        let after = " ".repeat(columns - bar.chars().count() + figure_width - figure.len());
        format!("{label}{before} {bar}{after} {figure}")
    };
    Ok(bars.iter().map(line).collect::<Vec<_>>().join("\n"))
}

impl Bar {
    /// A null or blank value gets no bar.
    fn of(runtime: &mut dyn Runtime, item: &Value) -> Result<Self> {
        let pair = item.as_list().filter(|pair| pair.len() == 2);
        let Some((label, number)) = pair.and_then(|pair| pair.get(0).zip(pair.get(1))) else {
            return Err(cannot_chart(item));
        };
        let figure: Str = cell_text(runtime, &number)?.trim().into();
        let value = match figure.is_empty() {
            true => Some(0.0),
            false => number.cell_to_number()?.as_number().map(|number| number.to_double()),
        };
        let value = value.filter(|it| it.is_finite()).ok_or_else(|| cannot_chart(&number))?;
        Ok(Self { label: printable(cell_text(runtime, &label)?), figure, value })
    }
}

#[cold]
fn cannot_chart(value: &Value) -> Error {
    let hint = "give it a map of numbers, such as `tally()` makes, or `[label, number]` pairs";
    Error::new(format!("`chart` cannot draw a bar for {}", describe(value)))
        .with_hints([hint.into()])
}
