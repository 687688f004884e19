//! Converts between the types of `tools` and the types of the protocol.

use std::ops::Range;

use lsp_types::{
    self as lsp, CompletionItemKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    MarkupContent, MarkupKind, Position, SemanticToken, SemanticTokenType, SymbolKind, Uri,
};

use super::capabilities::{Client, TOKEN_TYPES};
use crate::language::source::Source;
use crate::tools::{Colour, Description, Fold, FoldKind, Import, NameKind, Problem};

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

/// Renders a description. Completion and signature help show the declaration separately, so they
/// ask for the rest without it.
pub fn markup(
    description: &Description,
    with_declaration: bool,
    is_markdown: bool,
) -> MarkupContent {
    let Description { declaration, text, example, .. } = description;
    let declaration = if with_declaration { declaration } else { "" };
    let (kind, parts) = match is_markdown {
        // Only built-ins have examples, and their text is Markdown. A script's comment is escaped.
        true if example.is_empty() => {
            (MarkupKind::Markdown, [fenced(declaration), escaped(text), String::new()])
        }
        true => (MarkupKind::Markdown, [fenced(declaration), text.clone(), fenced(example)]),
        false => (MarkupKind::PlainText, [declaration.into(), text.clone(), example.clone()]),
    };
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    MarkupContent { kind, value: parts.join("\n\n") }
}

/// A Markdown code block, with a fence that is longer than any run of backticks in the code.
fn fenced(code: &str) -> String {
    let longest_run = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    if code.is_empty() { String::new() } else { format!("{fence}jactl\n{code}\n{fence}") }
}

fn escaped(text: &str) -> String {
    let escape = |it: char| "\\`*_[]<>#&|~".contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escape).collect()
}

/// The protocol's name for a kind of name in a completion list, in an outline and in highlighting.
#[rustfmt::skip]
pub fn kinds(kind: NameKind) -> (CompletionItemKind, SymbolKind, SemanticTokenType) {
    use {CompletionItemKind as Item, SemanticTokenType as Token, SymbolKind as Symbol};
    match kind {
        NameKind::Variable => (Item::VARIABLE, Symbol::VARIABLE, Token::VARIABLE),
        NameKind::Parameter => (Item::VARIABLE, Symbol::VARIABLE, Token::PARAMETER),
        NameKind::Constant => (Item::CONSTANT, Symbol::CONSTANT, Token::VARIABLE),
        NameKind::Function => (Item::FUNCTION, Symbol::FUNCTION, Token::FUNCTION),
        NameKind::Class => (Item::CLASS, Symbol::CLASS, Token::CLASS),
        NameKind::Package => (Item::MODULE, Symbol::PACKAGE, Token::NAMESPACE),
        NameKind::Field => (Item::FIELD, Symbol::FIELD, Token::PROPERTY),
        NameKind::Method => (Item::METHOD, Symbol::METHOD, Token::METHOD),
        NameKind::Keyword => (Item::KEYWORD, Symbol::KEY, Token::KEYWORD),
    }
}

pub fn folding_range(Fold { lines: (start_line, end_line), kind }: Fold) -> lsp::FoldingRange {
    let kind = match kind {
        FoldKind::Brackets => None,
        FoldKind::Comment => Some(lsp::FoldingRangeKind::Comment),
        FoldKind::Imports => Some(lsp::FoldingRangeKind::Imports),
    };
    lsp::FoldingRange { start_line, end_line, kind, ..Default::default() }
}

pub fn import_edit(source: &Source, Import { offset, text, .. }: &Import) -> lsp::TextEdit {
    lsp::TextEdit::new(range(source, &(*offset..*offset)), text.clone())
}

/// Encodes colours as the protocol requires: no token spans lines, and each position is relative
/// to the previous token's.
pub fn semantic_tokens(
    source: &Source,
    colours: Vec<(Range<usize>, Colour)>,
) -> Vec<SemanticToken> {
    let (mut tokens, mut previous) = (Vec::new(), Position::default());
    for (offsets, colour) in colours {
        let name = match colour {
            Colour::Word(kind) => kinds(kind).2,
            Colour::BuiltinType => SemanticTokenType::TYPE,
            Colour::Number => SemanticTokenType::NUMBER,
            Colour::String => SemanticTokenType::STRING,
            Colour::Regex => SemanticTokenType::REGEXP,
            Colour::Comment => SemanticTokenType::COMMENT,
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
