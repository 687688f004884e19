//! Signature help: the call that the cursor is in, and which of its arguments is being typed.

use super::describe::Description;
use super::document::Document;
use crate::analysis::DefinitionKind;
use crate::language::source::Span;
use crate::language::syntax::{TokenClass, classify};
use crate::language::types::{Param, Params, Presence};

/// Help with a call that is being typed.
pub struct SignatureHelp {
    /// What is being called.
    pub callee: Description,
    /// The position of the parameter that the cursor's argument is for.
    pub active: usize,
}

/// A bracket that is still open at the cursor.
struct OpenBracket {
    /// The bracket's index among the tokens.
    token: usize,
    /// The indexes of the commas directly inside the bracket.
    commas: Vec<usize>,
}

impl Document<'_> {
    /// The innermost call whose parentheses hold this position. There is none in a closure's body.
    pub fn signature_help(&self, offset: usize) -> Option<SignatureHelp> {
        let (text, tokens) = (&self.source.text, classify(&self.source.text));
        let spelling = |token: usize| tokens.get(token).map_or("", |(span, _)| &text[span.range()]);
        let typed = &tokens[..tokens.partition_point(|(span, _)| span.end() <= offset)];
        let open = open_brackets(text, typed).into_iter().rev();
        let in_reach = open.take_while(|open| spelling(open.token) != "{");
        in_reach.filter(|open| spelling(open.token) == "(").find_map(
            |OpenBracket { token, commas }| {
                let is_by_name = spelling(token + 2) == ":";
                let (callee, params) = self.callee_at(tokens[..token].last()?.0, is_by_name)?;
                let first_word = spelling(commas.last().unwrap_or(&token) + 1);
                let active = match params.iter().position(|param| param.name == first_word) {
                    Some(named) if is_by_name => named,
                    _ if Params(&params).is_variadic() => commas.len().min(params.len() - 1),
                    _ => commas.len(),
                };
                Some(SignatureHelp { callee, active })
            },
        )
    }

    /// Describes the function named before a `(`. Gives `None` at the function's own declaration.
    fn callee_at(&self, name: Span, is_by_name: bool) -> Option<(Description, Vec<Param>)> {
        let occurrence =
            self.analysis().occurrence_at(name.end()).filter(|it| it.at.span == name)?;
        let callee = self.candidates(occurrence).into_iter().next()?;
        let description = Description::of(&callee);
        match callee.kind {
            _ if callee.at.as_ref() == Some(&occurrence.at) => None,
            DefinitionKind::Builtin(row) => Some((description, row.params.to_vec())),
            DefinitionKind::Function(signature) | DefinitionKind::Method(signature) => {
                Some((description, signature.params.clone()))
            }
            DefinitionKind::Class => {
                let class = self.analysis().environment.class_of(&callee.ty)?;
                // By position, `new` takes only the fields that have no default.
                let mut fields = class.field_params();
                fields.retain(|field| is_by_name || field.presence == Presence::Required);
                let call = Description::of_call(&format!("new {}", callee.name), &fields);
                Some((Description { text: description.text, ..call }, fields))
            }
            _ => None,
        }
    }
}

fn open_brackets(text: &str, tokens: &[(Span, TokenClass)]) -> Vec<OpenBracket> {
    let mut open = Vec::new();
    for (token, (span, class)) in tokens.iter().enumerate() {
        match (class, open.last_mut()) {
            (TokenClass::OpeningBracket, _) => open.push(OpenBracket { token, commas: Vec::new() }),
            (TokenClass::ClosingBracket, _) => _ = open.pop(),
            (TokenClass::Operator, Some(it)) if &text[span.range()] == "," => it.commas.push(token),
            _ => {}
        }
    }
    open
}
