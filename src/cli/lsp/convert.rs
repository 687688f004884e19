//! Between the terms of `tools` and those of the protocol.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{
    self as lsp, CompletionItemKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    MarkupContent, MarkupKind, Position, SemanticToken, SymbolKind, Uri,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::capabilities::{Client, TOKEN_TYPES};
use crate::language::source::Source;
use crate::tools::{Colour, Description, NameKind, Problem};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path of a `file:` URI.
pub fn path(uri: &str) -> Option<PathBuf> {
    let after_scheme = uri.strip_prefix("file://").or_else(|| uri.strip_prefix("file:"))?;
    let path = percent_decode_str(after_scheme).decode_utf8_lossy();
    // On Windows it reads `/C:/…`.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub fn uri(path: &Path) -> Option<Uri> {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
    format!("file:///{encoded}").parse().ok()
}

pub fn offset(source: &Source, position: Position) -> usize {
    source.editor_offset(position.line, position.character)
}

pub fn offsets(source: &Source, range: lsp::Range) -> Range<usize> {
    let (start, end) = (offset(source, range.start), offset(source, range.end));
    start..end.max(start)
}

pub fn range(source: &Source, offsets: &Range<usize>) -> lsp::Range {
    let position = |offset| {
        let (line, character) = source.editor_position(offset);
        Position { line, character }
    };
    lsp::Range { start: position(offsets.start), end: position(offsets.end) }
}

pub fn diagnostic(
    uri: &Uri,
    source: &Source,
    problem: &Problem,
    client: &Client,
) -> lsp::Diagnostic {
    let hints = problem.hints.iter().map(|hint| format!("\nhelp: {hint}"));
    let related = problem.related.as_ref().filter(|_| client.related_information);
    let related_information = related.map(|(offsets, label)| {
        let location = lsp::Location::new(uri.clone(), range(source, offsets));
        vec![DiagnosticRelatedInformation { location, message: label.clone() }]
    });
    let severity =
        if problem.is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING };
    lsp::Diagnostic {
        range: range(source, &problem.range),
        severity: Some(severity),
        source: Some("jactl".into()),
        message: problem.message.clone() + &hints.collect::<String>(),
        related_information,
        ..lsp::Diagnostic::default()
    }
}

/// A description, with or without the declaration, which some windows have already shown.
pub fn markup(
    description: &Description,
    with_declaration: bool,
    is_markdown: bool,
) -> MarkupContent {
    let Description { declaration, text, example, .. } = description;
    let declaration = if with_declaration { declaration } else { "" };
    let (kind, parts) = match is_markdown {
        // A built-in's sentence is Markdown already. A script's comment is only text.
        true if example.is_empty() => {
            (MarkupKind::Markdown, [fenced(declaration), escaped(text), String::new()])
        }
        true => (MarkupKind::Markdown, [fenced(declaration), text.clone(), fenced(example)]),
        false => (MarkupKind::PlainText, [declaration.into(), text.clone(), example.clone()]),
    };
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    MarkupContent { kind, value: parts.join("\n\n") }
}

fn fenced(code: &str) -> String {
    let longest_run = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    if code.is_empty() { String::new() } else { format!("{fence}jactl\n{code}\n{fence}") }
}

fn escaped(text: &str) -> String {
    let escape = |it: char| "\\`*_[]<>#&|~".contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escape).collect()
}

/// What the protocol calls a kind of name: in a completion, in an outline, and as a token.
pub fn kinds(kind: NameKind) -> (CompletionItemKind, SymbolKind, &'static str) {
    match kind {
        NameKind::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE, "variable"),
        NameKind::Parameter => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE, "parameter"),
        NameKind::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT, "variable"),
        NameKind::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION, "function"),
        NameKind::Class => (CompletionItemKind::CLASS, SymbolKind::CLASS, "class"),
        NameKind::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD, "property"),
        NameKind::Method => (CompletionItemKind::METHOD, SymbolKind::METHOD, "method"),
        NameKind::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY, "keyword"),
    }
}

/// A token stays on one line, and is placed relative to the one before.
pub fn semantic_tokens(
    source: &Source,
    colours: Vec<(Range<usize>, Colour)>,
) -> Vec<SemanticToken> {
    let (mut tokens, mut previous) = (Vec::new(), Position::default());
    for (offsets, colour) in colours {
        let name = match colour {
            Colour::Word(kind) => kinds(kind).2,
            Colour::BuiltinType => "type",
            Colour::Number => "number",
            Colour::String => "string",
            Colour::Regex => "regexp",
            Colour::Comment => "comment",
        };
        let mut start = offsets.start;
        for line in source.text[offsets].split(['\r', '\n']) {
            if !line.is_empty() {
                let (row, column) = source.editor_position(start);
                tokens.push(SemanticToken {
                    delta_line: row - previous.line,
                    delta_start: column - if row == previous.line { previous.character } else { 0 },
                    length: line.encode_utf16().count() as u32,
                    token_type: TOKEN_TYPES.iter().take_while(|it| **it != name).count() as u32,
                    token_modifiers_bitset: (colour == Colour::Word(NameKind::Constant)).into(),
                });
                previous = Position::new(row, column);
            }
            start += line.len() + 1;
        }
    }
    tokens
}
