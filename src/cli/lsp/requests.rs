//! One handler for each request that an editor can make about its documents.

use std::iter;
use std::path::{Path, PathBuf};

use lsp_server::ErrorCode;
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentHighlightRequest, DocumentSymbolRequest,
    FoldingRangeRequest, Formatting, GotoDefinition, HoverRequest, PrepareRenameRequest,
    References, Rename, Request, SemanticTokensFullRequest, SignatureHelpRequest,
    WorkspaceSymbolRequest,
};
use lsp_types::*;
use serde_json::{Value, json};

use super::capabilities::Client;
use super::convert::{self, markup, range};
use super::workspace::Workspace;
use crate::language::source;
use crate::tools::{self, Document, Heading};

/// The most results of a search for workspace symbols. Editors ask again as the query grows.
const MAX_SYMBOLS: usize = 1000;

/// The code and message of an error response.
pub type RequestError = (ErrorCode, String);

pub struct Handlers<'a, 'engine> {
    pub workspace: &'a Workspace<'engine>,
    pub client: &'a Client,
}

impl Handlers<'_, '_> {
    pub fn answer(&self, method: &str, params: Value) -> Result<Value, RequestError> {
        let at_position = |answer: fn(&Self, &Document, usize) -> Value| {
            let (document, offset) = self.place(&read(&params)?)?;
            Ok(answer(self, document, offset))
        };
        match method {
            Completion::METHOD => at_position(Self::completion),
            SignatureHelpRequest::METHOD => at_position(Self::signature_help),
            HoverRequest::METHOD => at_position(Self::hover),
            GotoDefinition::METHOD => at_position(Self::definition),
            DocumentHighlightRequest::METHOD => at_position(Self::highlights),
            PrepareRenameRequest::METHOD => at_position(Self::prepare_rename),
            References::METHOD => self.references(read(&params)?),
            Rename::METHOD => self.rename(read(&params)?),
            DocumentSymbolRequest::METHOD => self.symbols(read(&params)?),
            WorkspaceSymbolRequest::METHOD => Ok(self.workspace_symbols(read(&params)?)),
            FoldingRangeRequest::METHOD => self.folding_ranges(read(&params)?),
            Formatting::METHOD => self.formatting(read(&params)?),
            SemanticTokensFullRequest::METHOD => self.semantic_tokens(read(&params)?),
            CodeActionRequest::METHOD => self.quick_fixes(read(&params)?),
            _ => Err((ErrorCode::MethodNotFound, format!("there is no request named `{method}`"))),
        }
    }

    fn document(&self, id: &TextDocumentIdentifier) -> Result<&Document<'_>, RequestError> {
        let unopened = || (ErrorCode::InvalidParams, format!("{} is not open", id.uri.as_str()));
        self.workspace.opened(&id.uri).ok_or_else(unopened)
    }

    fn place(
        &self,
        place: &TextDocumentPositionParams,
    ) -> Result<(&Document<'_>, usize), RequestError> {
        let document = self.document(&place.text_document)?;
        let offset = convert::offset(document.source(), place.position);
        Ok((document, offset))
    }

    fn location(&self, at: &source::Location) -> Option<Location> {
        let uri = self.workspace.uri_of(Path::new(&at.source.name))?;
        Some(Location { uri, range: range(&at.source, &at.span.range()) })
    }

    fn completion(&self, document: &Document, offset: usize) -> Value {
        let tools::Completions { typed, items } = document.completions(offset);
        let typed = range(document.source(), &typed);
        let item = |tools::Completion { name, kind, description, import }| {
            let words = markup(&description, false, self.client.markdown_in_completion);
            CompletionItem {
                kind: Some(convert::kinds(kind).0),
                documentation: (!words.value.is_empty())
                    .then_some(Documentation::MarkupContent(words)),
                detail: Some(description.declaration).filter(|it| !it.is_empty()),
                text_edit: Some(TextEdit::new(typed, name.clone()).into()),
                additional_text_edits: import
                    .map(|it| vec![convert::import_edit(document.source(), &it)]),
                label: name,
                ..CompletionItem::default()
            }
        };
        json!(items.into_iter().map(item).collect::<Vec<_>>())
    }

    fn signature_help(&self, document: &Document, offset: usize) -> Value {
        json!(document.signature_help(offset).map(|tools::SignatureHelp { callee, active }| {
            let label = &callee.declaration;
            let column = |offset: usize| label[..offset].encode_utf16().count() as u32;
            let parameters = callee.params.iter().map(|it| ParameterInformation {
                label: match self.client.parameter_offsets {
                    true => ParameterLabel::LabelOffsets([column(it.start), column(it.end)]),
                    false => ParameterLabel::Simple(label[it.clone()].to_owned()),
                },
                documentation: None,
            });
            let words = markup(&callee, false, self.client.markdown_in_signatures);
            let signatures = vec![SignatureInformation {
                label: label.clone(),
                documentation: Some(Documentation::MarkupContent(words)),
                parameters: Some(parameters.collect()),
                active_parameter: None,
            }];
            SignatureHelp {
                signatures,
                active_signature: Some(0),
                active_parameter: Some(active as u32),
            }
        }))
    }

    fn hover(&self, document: &Document, offset: usize) -> Value {
        json!(document.hover(offset).map(|(name, description)| {
            let words = markup(&description, true, self.client.markdown_in_hover);
            let range = Some(range(document.source(), &name));
            Hover { contents: HoverContents::Markup(words), range }
        }))
    }

    fn definition(&self, document: &Document, offset: usize) -> Value {
        let declarations = document.declarations(offset);
        json!(declarations.iter().filter_map(|at| self.location(at)).collect::<Vec<_>>())
    }

    fn highlights(&self, document: &Document, offset: usize) -> Value {
        let (source, references) = (document.source(), document.references(offset, &[]));
        let here = references.iter().filter(|it| it.at.source.name == source.name);
        let ranges = here.map(|it| range(source, &it.at.span.range()));
        json!(ranges.map(|range| DocumentHighlight { range, kind: None }).collect::<Vec<_>>())
    }

    fn references(&self, params: ReferenceParams) -> Result<Value, RequestError> {
        let (document, offset) = self.place(&params.text_document_position)?;
        let mut found =
            document.references(offset, &self.workspace.sharing_name_at(document, offset));
        found.retain(|it| params.context.include_declaration || !it.is_declaration);
        Ok(json!(found.iter().filter_map(|it| self.location(&it.at)).collect::<Vec<_>>()))
    }

    fn prepare_rename(&self, document: &Document, offset: usize) -> Value {
        json!(document.declared_name_at(offset).map(|name| range(document.source(), &name)))
    }

    fn rename(&self, params: RenameParams) -> Result<Value, RequestError> {
        let (document, offset) = self.place(&params.text_document_position)?;
        let others = self.workspace.sharing_name_at(document, offset);
        let renaming = document.rename(offset, &params.new_name, &others).map_err(failure)?;

        let places: Vec<_> = renaming.places.iter().filter_map(|at| self.location(at)).collect();
        let files = places.chunk_by(|one, other| one.uri == other.uri).map(|places| {
            let edits = places.iter().map(|it| TextEdit::new(it.range, params.new_name.clone()));
            (&places[0].uri, edits.collect::<Vec<_>>())
        });
        let Some((old, new)) = renaming.moved_file else {
            let changes = files.map(|(uri, edits)| (uri.to_string(), json!(edits)));
            return Ok(json!({ "changes": Value::from_iter(changes) }));
        };
        if new.exists() {
            return Err(failure(format!("{} already exists", new.display())));
        } else if !self.client.moves_files {
            return Err(failure(
                "the class's file must be renamed too, which this editor cannot do",
            ));
        }
        let edits = files.map(|(uri, edits)| {
            let version = self.workspace.version(uri);
            json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits })
        });
        let [old, new] = [old, new].map(|path| self.workspace.uri_of(&path));
        let moving = json!({ "kind": "rename", "oldUri": old, "newUri": new });
        Ok(json!({ "documentChanges": Value::from_iter(edits.chain([moving])) }))
    }

    fn symbols(&self, params: DocumentSymbolParams) -> Result<Value, RequestError> {
        let document = self.document(&params.text_document)?;
        let (source, outline) = (document.source(), document.outline());
        Ok(match self.client.nested_symbols {
            true => nested_symbols(source, &outline),
            false => flat_symbols(&params.text_document.uri, source, &outline, None).into(),
        })
    }

    /// The declarations in every script of the project whose names hold the query's letters in
    /// order, as `ordln` matches `OrderLine`. The editor ranks them.
    fn workspace_symbols(&self, params: WorkspaceSymbolParams) -> Value {
        let matches_query = |name: &str| {
            let mut letters = name.chars().flat_map(char::to_lowercase);
            params.query.to_lowercase().chars().all(|wanted| letters.any(|it| it == wanted))
        };
        let in_file = |(path, text): (PathBuf, String)| {
            let (uri, document) =
                (self.workspace.uri_of(&path)?, self.workspace.document(&path, &text));
            Some(flat_symbols(&uri, document.source(), &document.outline(), None))
        };
        let symbols = self.workspace.scripts().filter_map(in_file).flatten();
        let found = symbols.filter(|it| it["name"].as_str().is_some_and(matches_query));
        found.take(MAX_SYMBOLS).collect()
    }

    fn folding_ranges(&self, params: FoldingRangeParams) -> Result<Value, RequestError> {
        let folds = self.document(&params.text_document)?.folds();
        Ok(json!(folds.into_iter().map(convert::folding_range).collect::<Vec<_>>()))
    }

    fn formatting(&self, params: DocumentFormattingParams) -> Result<Value, RequestError> {
        let document = self.document(&params.text_document)?;
        let source = document.source();
        // The diagnostics already show the syntax error, and an error response would pop up on
        // every save for someone who formats on saving.
        let Ok(formatted) = tools::format(&source.name, &source.text) else {
            return Ok(Value::Null);
        };
        let edit = TextEdit::new(range(source, &(0..source.text.len())), formatted);
        Ok(json!(Vec::from_iter((edit.new_text != source.text).then_some(edit))))
    }

    fn semantic_tokens(&self, params: SemanticTokensParams) -> Result<Value, RequestError> {
        let document = self.document(&params.text_document)?;
        let data = convert::semantic_tokens(document.source(), document.colours());
        Ok(json!(SemanticTokens { result_id: None, data }))
    }

    fn quick_fixes(&self, params: CodeActionParams) -> Result<Value, RequestError> {
        let (uri, document) = (&params.text_document.uri, self.document(&params.text_document)?);
        let (source, kind) = (document.source(), CodeActionKind::QUICKFIX);
        let asked = convert::offsets(source, params.range);
        let is_wanted = params.context.only.is_none_or(|kinds| kinds.contains(&kind));
        let mut problems = document.problems();
        problems
            .retain(|it| is_wanted && it.range.start <= asked.end && asked.start <= it.range.end);
        let mut actions = Vec::new();
        for problem in &problems {
            let imports = document.imports_for(problem);
            let imports = imports
                .iter()
                .map(|it| (format!("Import `{}`", it.class), convert::import_edit(source, it)));
            let respelling = problem.fix.iter().map(|(misspelt, name)| {
                (
                    format!("Change to `{name}`"),
                    TextEdit::new(range(source, misspelt), name.clone()),
                )
            });
            let fixes: Vec<_> = imports.chain(respelling).collect();
            actions.extend(fixes.iter().map(|(title, edit)| {
                json!({
                    "title": title,
                    "kind": kind,
                    "isPreferred": fixes.len() == 1,
                    "diagnostics": [convert::diagnostic(uri, source, problem, self.client)],
                    "edit": { "changes": { uri.as_str(): [edit] } },
                })
            }));
        }
        Ok(actions.into())
    }
}

fn nested_symbols(source: &source::Source, headings: &[Heading]) -> Value {
    let symbol = |heading: &Heading| {
        json!({
            "name": heading.name,
            "kind": convert::kinds(heading.kind).1,
            "range": range(source, &heading.range),
            "selectionRange": range(source, &heading.name_range),
            "children": nested_symbols(source, &heading.children),
        })
    };
    headings.iter().map(symbol).collect()
}

fn flat_symbols(
    uri: &Uri,
    source: &source::Source,
    headings: &[Heading],
    container: Option<&str>,
) -> Vec<Value> {
    let with_children = |heading: &Heading| {
        let symbol = json!({
            "name": heading.name,
            "kind": convert::kinds(heading.kind).1,
            "location": Location::new(uri.clone(), range(source, &heading.range)),
            "containerName": container,
        });
        iter::once(symbol).chain(flat_symbols(uri, source, &heading.children, Some(&heading.name)))
    };
    headings.iter().flat_map(with_children).collect()
}

fn read<Params: serde::de::DeserializeOwned>(params: &Value) -> Result<Params, RequestError> {
    Params::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn failure(why: impl Into<String>) -> RequestError {
    (ErrorCode::RequestFailed, why.into())
}
