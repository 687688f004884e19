//! Fits a result to the screen. A long result is spread over several lines, and if it is still too
//! long it is truncated, with a count of what is left out.

use super::grid;
use crate::runtime::preview::{Children, children};
use crate::runtime::value::display::{Shown, beginning};
use crate::runtime::value::{Result, Runtime, Value};

/// About how many rows a result may take.
const ROWS: usize = 20;
const INDENT: usize = 2;
const NARROWEST: usize = 20;

/// The text for a value on a screen of this width, after a `label` such as `name=`, or after none.
pub fn lay_out(
    runtime: &mut dyn Runtime,
    label: &str,
    value: &Value,
    width: usize,
) -> Result<String> {
    let width = width.max(NARROWEST);
    if label.is_empty()
        && let Some(text) =
            grid::table(runtime, value, width)?.or_else(|| grid::picture(value, width))
    {
        return Ok(text);
    }
    let mut page = Page { runtime, width, rows: Vec::new() };
    let excerpt = page.excerpt(label, value, Shown::Alone)?;
    if !fits(&excerpt.text, width) && page.container(label, value, 0)? {
        return Ok(page.rows.join("\n"));
    }
    Ok(excerpt.shorten(ROWS, width))
}

/// The value on one line, as `println` shows it, but cut to about a screenful.
pub fn cut_short(runtime: &mut dyn Runtime, value: &Value) -> Result<String> {
    let mut page = Page { runtime, width: super::DEFAULT_WIDTH, rows: Vec::new() };
    Ok(page.excerpt("", value, Shown::Alone)?.shorten(ROWS, page.width))
}

/// Breaks each long line between words, and keeps its indent.
pub fn wrap(text: &str, width: usize) -> String {
    let mut rows: Vec<String> = Vec::new();
    for line in text.lines() {
        let (indent, prose) = line.split_at(line.len() - line.trim_start().len());
        for (index, word) in prose.split(' ').enumerate() {
            let last_row = rows.last_mut().filter(|_| index > 0);
            if !last_row.is_some_and(|row| append_if_room(row, word, width)) {
                rows.push(format!("{indent}{word}"));
            }
        }
    }
    rows.join("\n")
}

/// The rows of text that have been laid out so far for one result.
struct Page<'a> {
    runtime: &'a mut dyn Runtime,
    width: usize,
    rows: Vec<String>,
}

/// The text of a value, or at least as much of it as fills a page.
struct Excerpt {
    text: String,
    is_cut: bool,
}

impl Page<'_> {
    fn excerpt(&mut self, label: &str, value: &Value, how: Shown) -> Result<Excerpt> {
        const MOST_BYTES_IN_A_CELL: usize = 4;
        let bytes = ROWS * self.width * MOST_BYTES_IN_A_CELL;
        let (text, is_cut) = beginning(self.runtime, value, how, bytes)?;
        Ok(Excerpt { text: format!("{label}{text}"), is_cut })
    }

    /// Adds a container as several rows. Returns false if the value is not a container, or if there
    /// is no room left.
    fn container(&mut self, label: &str, value: &Value, margin: usize) -> Result<bool> {
        let has_room = margin < self.width / 4 && self.rows.len() < ROWS - 2;
        let Some((count, items)) = self.items_of(value)?.filter(|_| has_room) else {
            return Ok(false);
        };
        self.add_row(margin, &format!("{label}["));
        let mut follows_word = false;
        for (index, (key, item)) in items.enumerate() {
            let label = key.map(|key| self.excerpt("", &key, Shown::AsKey)).transpose()?;
            let label = label.map_or(String::new(), |key| key.text + ":");
            let comma = if index + 1 < count { "," } else { "" };
            let excerpt = self.excerpt(&label, &item, Shown::AsItem)?;

            // Short list items share a row. Long items and map entries get a row each.
            let is_word = label.is_empty() && fits(&excerpt.text, self.width / 4);
            let last_row = self.rows.last_mut().filter(|_| is_word && follows_word);
            follows_word = is_word;
            if !last_row.is_some_and(|row| append_if_room(row, &excerpt.text, self.width - 1)) {
                if self.rows.len() >= ROWS {
                    self.add_row(margin + INDENT, &format!("... {} more", count - index));
                    break;
                }
                self.item(&label, &item, &excerpt, margin + INDENT)?;
            }
            self.rows.last_mut().into_iter().for_each(|row| row.push_str(comma));
        }
        self.add_row(margin, "]");
        Ok(true)
    }

    fn item(&mut self, label: &str, item: &Value, excerpt: &Excerpt, margin: usize) -> Result<()> {
        let room = self.width - margin - ",".len();
        if fits(&excerpt.text, room) || !self.container(label, item, margin)? {
            self.add_row(margin, &excerpt.shorten(1, room));
        }
        Ok(())
    }

    /// An instance whose class has its own `toString()` is shown by that, and not by its fields.
    fn items_of<'a>(&mut self, value: &'a Value) -> Result<Option<(usize, Children<'a>)>> {
        let own_text = value.as_instance().map(|it| self.runtime.call_to_string(it)).transpose()?;
        Ok(children(value, 0).filter(|_| own_text.flatten().is_none()))
    }

    fn add_row(&mut self, margin: usize, text: &str) {
        self.rows.push(" ".repeat(margin) + text);
    }
}

fn fits(text: &str, width: usize) -> bool {
    text.chars().nth(width).is_none()
}

fn append_if_room(row: &mut String, word: &str, width: usize) -> bool {
    let has_room = row.chars().count() + 1 + word.chars().count() <= width;
    if has_room {
        row.extend([" ", word]);
    }
    has_room
}

impl Excerpt {
    /// The text, truncated to what a terminal of this width shows in this many rows.
    fn shorten(&self, rows: usize, width: usize) -> String {
        // If the excerpt was itself cut, the number of remaining characters is unknown.
        let room_for_ending =
            if self.is_cut { " ..." } else { " ... 1000000 more characters" }.len();
        let mut cells = 0;
        let mut last_that_leaves_room = 0;
        for (position, character) in self.text.char_indices() {
            if cells + room_for_ending <= rows * width {
                last_that_leaves_room = position;
            }
            cells += if character == '\n' { width - cells % width } else { 1 };
            if cells > rows * width {
                let (shown, rest) = self.text.split_at(last_that_leaves_room);
                return match self.is_cut {
                    true => format!("{shown} ..."),
                    false => format!("{shown} ... {} more characters", rest.chars().count()),
                };
            }
        }
        self.text.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Session};

    fn laid_out(code: &str) -> String {
        let mut engine = Engine::new();
        let mut session = Session::new(&mut engine);
        let value = session.enter("test", code).unwrap();
        session.with_runtime(|runtime| lay_out(runtime, "", &value, 40)).unwrap()
    }

    #[test]
    fn wrapping_keeps_indents_and_blank_lines() {
        assert_eq!(wrap("a  b\n\n  one two three", 10), "a  b\n\n  one two\n  three");
    }

    #[test]
    fn a_short_result_is_as_println_shows_it() {
        assert_eq!(laid_out("['a', [k: 1.50]]"), "['a', [k:1.50]]");
        assert_eq!(laid_out("'two\\nlines'"), "two\nlines");
    }

    #[test]
    fn only_what_is_too_long_for_a_row_is_spread_out() {
        let expected = "\
[
  'a b':[1, 2],
  (3):[
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
    11, 12, 13, 14
  ]
]";
        assert_eq!(laid_out("['a b': [1, 2], (3): 15.map{ it }]"), expected);
    }

    #[test]
    fn a_long_list_ends_with_a_count_of_the_rest() {
        let text = laid_out("1000.map{ 'x' }");
        let rest = 1000 - text.matches('x').count();
        assert!(text.ends_with(&format!("'x',\n  ... {rest} more\n]")), "{text}");
    }

    #[test]
    fn a_long_string_ends_with_a_count_of_the_rest() {
        let text = laid_out("'é' * 5000");
        let rest = 5000 - text.matches('é').count();
        assert!(text.ends_with(&format!("é ... {rest} more characters")), "{text}");
    }

    #[test]
    fn a_value_whose_whole_text_would_be_vast_fills_its_rows() {
        let expected = "\
[
  [
    [
      [
        [
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...,
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...
        ],
        [
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...,
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...
        ]
      ],
      [
        [
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...,
          [[[[[[[[[[[[[[[[[[[[[[[[[ ...
        ],
        [[[[[[[[[[[[[[[[[[[[[[[[[[[ ...
      ]
    ],
    ... 1 more
  ],
  ... 1 more
]";
        assert_eq!(laid_out("60.reduce('leaf'){ inner, i -> [inner, inner] }"), expected);
    }

    #[test]
    fn a_list_that_holds_itself_stays_near_one_screen() {
        assert!(laid_out("def l = 50.map{ it }; l.addAt(0, l); l").lines().count() < 2 * ROWS);
    }
}
