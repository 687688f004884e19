//! Syntax highlighting for the entry being typed, using the language's own lexer.

use std::fmt::Write;

use clap::builder::styling::{AnsiColor, Style};

use super::entry;
use crate::language::source::Span;
use crate::language::syntax::{TokenClass, classify};

const MATCHED_BRACKET: Style = Style::new().bold().underline();

/// The entry with ANSI colours. A bracket at the cursor and its matching bracket are emphasised.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    if entry::is_command(text) {
        return text.to_owned();
    }
    let tokens = classify(text);
    let pair = cursor.and_then(|cursor| brackets_at(&tokens, cursor));
    let (mut coloured, mut copied) = (String::new(), 0);
    for (span, class) in tokens {
        let is_marked = pair.is_some_and(|pair| pair.contains(&span));
        let style = if is_marked { MATCHED_BRACKET } else { style_of(class) };
        if let Some(gap) = text.get(copied..span.start()) {
            // Writing to a `String` cannot fail.
            let _ = write!(coloured, "{gap}{style}{}{style:#}", &text[span.range()]);
            copied = span.end();
        }
    }
    coloured + &text[copied..]
}

fn style_of(class: TokenClass) -> Style {
    use TokenClass::*;

    match class {
        Keyword => AnsiColor::Magenta.on_default(),
        Type => AnsiColor::Cyan.on_default(),
        Number => AnsiColor::Yellow.on_default(),
        String => AnsiColor::Green.on_default(),
        Regex => AnsiColor::Red.on_default(),
        Comment => Style::new().dimmed(),
        Name | Operator | OpeningBracket | ClosingBracket => Style::new(),
    }
}

/// The innermost pair of matching brackets that has one bracket next to the cursor.
fn brackets_at(tokens: &[(Span, TokenClass)], cursor: usize) -> Option<[Span; 2]> {
    let mut open = Vec::new();
    let mut pairs = tokens.iter().filter_map(|&(span, class)| {
        open.extend((class == TokenClass::OpeningBracket).then_some(span));
        Some([open.pop_if(|_| class == TokenClass::ClosingBracket)?, span])
    });
    pairs.find(|pair| pair.iter().any(|span| (span.start()..=span.end()).contains(&cursor)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_at_the_cursor_is_marked_with_its_partner() {
        let mark = |bracket| format!("{MATCHED_BRACKET}{bracket}{MATCHED_BRACKET:#}");
        assert_eq!(
            highlight("f(a[b], c)", Some(10)),
            format!("f{}a[b], c{}", mark("("), mark(")"))
        );
        assert_eq!(highlight("f(a[b], c)", None), "f(a[b], c)");
    }

    #[test]
    fn a_bracket_in_a_string_is_only_text() {
        assert_eq!(brackets_at(&classify("(')'"), 3), None);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn colouring_keeps_the_text(text in r#"[a1é /'"${}()\[\]*\\.\n]{0,30}"#, cursor in 0..30_usize) {
            let coloured = highlight(&text, Some(cursor));
            assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), text);
        }
    }
}
