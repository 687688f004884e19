//! Renders diagnostics as text in the style of rustc, using `annotate-snippets`.
//!
//! Messages and source lines can contain arbitrary user data. They are therefore truncated to a
//! readable length, and their control characters are replaced so that they cannot act as terminal
//! escape sequences.

use annotate_snippets::{
    Annotation, AnnotationKind, Level, Renderer, Snippet, normalize_untrusted_str,
};

use super::{CLOSURE_NAME, Caller, Diagnostic, Severity, mention};
use crate::java::text::surrogate;
use crate::language::source::{Location, replace_lone_crs};

/// The length in bytes at which a message is truncated, and (`LONGEST_REMARK`) each note or hint.
const LONGEST_MESSAGE: usize = 600;
const LONGEST_REMARK: usize = 240;
/// The width of the output. A longer source line is trimmed around the underlined span.
const WIDTH: usize = 120;
/// How many frames a brief report shows from each end of a long stack trace.
const INNERMOST_CALLERS: usize = 6;
const OUTERMOST_CALLERS: usize = 2;
/// The size limits of a report, in bytes. Diagnostics beyond the limit become "... and N more".
const LONGEST_BRIEF_REPORT: usize = 1900;
const LONGEST_FULL_REPORT: usize = 50_000;
const ELLIPSIS: &str = "...";

/// Rendering options. The default is a brief report without colour.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub has_colour: bool,
    /// Whether to show whole stack traces and far more diagnostics. Otherwise the report is cut to
    /// fit on about one screen.
    pub is_full: bool,
}

/// Renders diagnostics separated by blank lines, with no trailing newline.
pub fn render(diagnostics: &[Diagnostic], style: Style) -> String {
    let room = if style.is_full { LONGEST_FULL_REPORT } else { LONGEST_BRIEF_REPORT };
    let mut parts = Vec::new();
    let mut used = 0;
    for diagnostic in diagnostics {
        used += diagnostic.render(Style { has_colour: false, ..style }).len() + "\n\n".len();
        if used > room && !parts.is_empty() {
            parts.push(format!("{ELLIPSIS} and {} more", diagnostics.len() - parts.len()));
            break;
        }
        parts.push(diagnostic.render(style));
    }
    parts.join("\n\n")
}

impl Diagnostic {
    fn render(&self, style: Style) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(sanitize(&self.message, LONGEST_MESSAGE));
        let notes = trace_lines(&self.trace, style).into_iter().chain(self.notes.iter().cloned());
        let group = title
            .elements(self.location.as_ref().map(|at| self.snippet(at)))
            .elements(self.values.iter().map(|value| {
                Level::NOTE.with_name("where").message(sanitize(value, LONGEST_REMARK))
            }))
            .elements(notes.map(|note| Level::NOTE.message(sanitize(&note, LONGEST_REMARK))))
            .elements(
                self.hints.iter().map(|it| Level::HELP.message(sanitize(it, LONGEST_REMARK))),
            );
        let renderer = if style.has_colour { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(WIDTH).render(&[group])
    }

    /// Builds the source excerpt, which spans the lines of the primary and related spans. The
    /// renderer elides the lines in between and trims long ones.
    fn snippet<'a>(&'a self, at: &Location) -> Snippet<'a, Annotation<'a>> {
        let related =
            self.related.as_ref().map(|(span, label)| (Location::new(&at.source, *span), label));
        let (first, last) = match &related {
            Some((other, _)) if other.span.start() < at.span.start() => (other, at),
            Some((other, _)) => (at, other),
            None => (at, at),
        };
        let shown = first.line_range().start..last.line_range().end;
        // Only the first line of a span is underlined.
        let mark = |kind: AnnotationKind, at: &Location| {
            let end = at.span.end().min(at.line_range().end);
            kind.span(at.span.start() - shown.start..end - shown.start)
        };
        Snippet::source(sanitize_source(&at.source.text[shown.clone()]))
            .path(sanitize(&at.source.name, LONGEST_REMARK))
            .line_start(first.line())
            .annotation(mark(AnnotationKind::Primary, at))
            .annotations(
                related.iter().map(|(at, label)| mark(AnnotationKind::Context, at).label(*label)),
            )
    }
}

/// Prepares source lines for the renderer, replacing lone CRs and non-ASCII control characters.
/// Byte offsets are preserved, so spans remain valid.
fn sanitize_source(lines: &str) -> String {
    replace_lone_crs(lines).replace(is_c1_control, "¿") + "\n"
}

fn trace_lines(trace: &[Caller], style: Style) -> Vec<String> {
    let left_out = trace.len().saturating_sub(INNERMOST_CALLERS + OUTERMOST_CALLERS);
    if style.is_full || left_out < 2 {
        return trace.iter().map(trace_line).collect();
    }
    let (innermost, rest) = trace.split_at(INNERMOST_CALLERS);
    let (middle, outermost) = rest.split_at(left_out);
    let calls: usize = middle.iter().map(|caller| caller.repeats).sum();
    let gap = format!("{ELLIPSIS} {calls} more calls {ELLIPSIS}");
    innermost.iter().map(trace_line).chain([gap]).chain(outermost.iter().map(trace_line)).collect()
}

fn trace_line(Caller { callee, location, repeats }: &Caller) -> String {
    let callee = if callee == CLOSURE_NAME { "a closure".to_owned() } else { mention(callee) };
    let times = if *repeats > 1 { format!(" ({repeats} times)") } else { String::new() };
    format!("in {callee}, called at {}:{}{times}", location.source.name, location.line())
}

/// Makes untrusted text safe to print: control characters become visible symbols, and the middle is
/// elided if the text is over `longest` bytes.
pub fn sanitize(text: &str, longest: usize) -> String {
    let text = normalize_untrusted_str(&surrogate::export(text)).replace(is_c1_control, "¿");
    if text.len() <= longest {
        return text;
    }
    let head = &text[..text.floor_char_boundary(longest * 3 / 4)];
    let tail = &text[text.ceil_char_boundary(text.len() - longest / 4)..];
    format!("{head} {ELLIPSIS} {tail}")
}

/// Whether this is a C1 control character, which the renderer (unlike the ASCII controls) does not
/// replace itself. Each takes two bytes, as does our replacement `¿`, so offsets do not shift.
fn is_c1_control(character: char) -> bool {
    character.is_control() && !character.is_ascii()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::source::{Source, Span};

    fn error_at(text: &str, culprit: &str) -> Diagnostic {
        let start = text.find(culprit).unwrap();
        Diagnostic::error("wrong")
            .at(&Source::new("a.jactl", text), Span::new(start, start + culprit.len()))
    }

    fn plain(diagnostic: Diagnostic) -> String {
        render(&[diagnostic], Style::default())
    }

    fn with_callers(mut diagnostic: Diagnostic, count: usize) -> Diagnostic {
        let location = diagnostic.location.clone().unwrap();
        let caller = |n| Caller { callee: format!("f{n}"), location: location.clone(), repeats: 2 };
        diagnostic.trace = (0..count).map(caller).collect();
        diagnostic
    }

    #[test]
    fn the_culprit_is_underlined_above_the_callers_and_hints() {
        let error = with_callers(error_at("1\r2\r\né + nope\n", "nope"), 1);
        let expected = "\
error: wrong
 --> a.jactl:3:5
  |
3 | é + nope
  |     ^^^^
  |
  = note: in `f0`, called at a.jactl:3 (2 times)
  = help: mend it";
        assert_eq!(plain(error.with_hints(["mend it".into()])), expected);
    }

    #[test]
    fn a_related_span_is_labelled_on_its_own_line_or_the_same() {
        for text in ["(1]", "(1,\n\n2]"] {
            let shown = plain(error_at(text, "]").with_related(Span::new(0, 1), "opened here"));
            assert!(shown.contains("1 | (1") && shown.contains("opened here"), "{shown}");
        }
    }

    #[test]
    fn a_long_line_is_cut_around_the_culprit_and_keeps_its_column() {
        let shown = plain(error_at(&format!("{0}nope{0}", "é".repeat(9000)), "nope"));
        assert!(shown.contains("a.jactl:1:9001") && shown.contains("| ...éé"), "{shown}");
        assert!(shown.contains("énopeé") && shown.len() < 500, "{shown}");
    }

    #[test]
    fn a_long_trace_keeps_its_ends_unless_the_report_is_full() {
        let error = with_callers(error_at("nope", "nope"), 100);
        let brief = plain(error.clone());
        assert!(["`f0`", "184 more calls", "`f99`"].iter().all(|it| brief.contains(it)), "{brief}");
        assert!(render(&[error], Style { is_full: true, ..Style::default() }).contains("`f50`"));
    }

    #[test]
    fn many_errors_are_counted() {
        let shown = render(&vec![error_at("nope", "nope"); 1000], Style::default());
        let left_out = 1000 - shown.matches("error:").count();
        assert!(shown.len() < 2000 && shown.ends_with(&format!("and {left_out} more")), "{shown}");
    }

    #[test]
    fn a_huge_message_keeps_its_ends() {
        let shown = plain(Diagnostic::error(format!("start{}end", "€".repeat(100_000))));
        assert!(shown.starts_with("error: start€") && shown.ends_with("€end") && shown.len() < 700);
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let hostile = "\x1b[2J\u{9b}\x07";
        let mut error = error_at(&format!("{hostile} nope"), "nope").with_hints([hostile.into()]);
        error.message = hostile.into();
        assert!(!plain(error).contains(|it: char| it.is_control() && it != '\n'));
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn any_span_of_any_text_renders_briefly(
            before in "[a \t\r\né漢😀\u{301}]{0,3}[a \té漢😀\u{301}]{0,300}",
            culprit in "[a \té漢😀\u{301}]{0,400}[a\n]{0,2}",
            after in "[a \té漢😀\u{301}]{0,300}",
        ) {
            let source = Source::new("a.jactl", &format!("({before}{culprit}{after}"));
            let span = Span::new(1 + before.len(), 1 + before.len() + culprit.len());
            let error = Diagnostic::error("wrong").at(&source, span);
            assert!(plain(error.clone()).len() < 2000);
            assert!(plain(error.with_related(Span::new(0, 1), "opened")).contains("opened"));
        }
    }
}
