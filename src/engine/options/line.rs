//! Finds a script's `// options:` line, and splits such a line into words.

use std::ops::Range;

const NEWLINES: [char; 2] = ['\n', '\r'];

/// The text after `// options:`, in the comments before the first statement, as a byte range.
///
/// A comment such as `// options: BFS or DFS` is prose, so the text must start with a dash.
pub fn find_options_line(script: &str) -> Option<Range<usize>> {
    let mut rest =
        if script.starts_with("#!") { &script[script.find(NEWLINES)?..] } else { script };
    loop {
        rest = rest.trim_start();
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1;
            continue;
        }
        let comment = rest.strip_prefix("//")?;
        let (line, after) = comment.split_at(comment.find(NEWLINES).unwrap_or(comment.len()));
        let options = line.trim_start().strip_prefix("options:").map(str::trim_start);
        if let Some(options) = options.filter(|it| it.starts_with('-')) {
            let start = script.len() - after.len() - options.len();
            return Some(start..start + options.trim_end().len());
        }
        rest = after;
    }
}

/// Splits at white space, except inside single or double quotes. Unlike in a shell, a backslash is
/// an ordinary character, so that `-F \t` and Windows paths need no quotes.
pub fn split_words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut open_quote = None;
    for character in line.chars() {
        match (open_quote, character) {
            (None, '\'' | '"') => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_quote.map_or(Ok(words), |quote| Err(format!("the options have an unclosed {quote}")))
}
