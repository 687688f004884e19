//! The `initialize` exchange: what the editor supports, and what this server offers.

use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::*;
use serde_json::{Value, json};

/// The legend of semantic tokens. A token's type is sent as its position in this list.
pub const TOKEN_TYPES: [SemanticTokenType; 13] = [
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::CLASS,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::METHOD,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::TYPE,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::REGEXP,
    SemanticTokenType::COMMENT,
    SemanticTokenType::NAMESPACE,
];

/// The capabilities of the editor that affect what the server sends.
#[derive(Default)]
pub struct Client {
    pub markdown_in_hover: bool,
    pub markdown_in_completion: bool,
    pub markdown_in_signatures: bool,
    pub parameter_offsets: bool,
    pub related_information: bool,
    pub nested_symbols: bool,
    pub code_action_literals: bool,
    pub prepares_renames: bool,
    pub moves_files: bool,
    pub watches_files: bool,
}

impl Client {
    /// Reads each capability by its path. Deserializing all of [`InitializeParams`] would fail the
    /// whole session over one malformed or newer capability that this server never uses.
    pub fn new(initialize: &Value) -> Self {
        let documents = &initialize["capabilities"]["textDocument"];
        let workspace = &initialize["capabilities"]["workspace"];
        let completion = &documents["completion"]["completionItem"];
        let signatures = &documents["signatureHelp"]["signatureInformation"];
        let has = |list: &Value, item: Value| list.as_array().is_some_and(|it| it.contains(&item));
        let has_markdown = |formats: &Value| has(formats, json!(MarkupKind::Markdown));
        let file_operations = &workspace["workspaceEdit"]["resourceOperations"];
        Self {
            markdown_in_hover: has_markdown(&documents["hover"]["contentFormat"]),
            markdown_in_completion: has_markdown(&completion["documentationFormat"]),
            markdown_in_signatures: has_markdown(&signatures["documentationFormat"]),
            parameter_offsets: signatures["parameterInformation"]["labelOffsetSupport"] == true,
            related_information: documents["publishDiagnostics"]["relatedInformation"] == true,
            nested_symbols: documents["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            code_action_literals: documents["codeAction"]["codeActionLiteralSupport"].is_object(),
            prepares_renames: documents["rename"]["prepareSupport"] == true,
            moves_files: has(file_operations, json!(ResourceOperationKind::Rename)),
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }
}

/// The directories of the editor's project. An editor without workspace folders sends `rootUri`.
pub fn project_directories(initialize: &Value) -> impl Iterator<Item = Uri> {
    let uris = match initialize["workspaceFolders"].as_array() {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&initialize["rootUri"]],
    };
    uris.into_iter().filter_map(|uri| uri.as_str()?.parse().ok())
}

pub fn of_server(client: &Client) -> InitializeResult {
    let characters = |list: &str| Some(list.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let tokens = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TOKEN_TYPES.into(),
            token_modifiers: vec![SemanticTokenModifier::READONLY],
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters("."),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(match client.prepares_renames {
            true => OneOf::Right(rename),
            false => OneOf::Left(true),
        }),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        code_action_provider: Some(client.code_action_literals.into()),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities,
        server_info: Some(ServerInfo { name: "jactl".into(), version }),
    }
}

/// Asks the editor to report scripts that change on disk. The protocol has no static capability
/// for this, so it is a request that follows `initialized`.
pub fn file_watching() -> RegistrationParams {
    let watcher = FileSystemWatcher { glob_pattern: "**/*.jactl".to_owned().into(), kind: None };
    let options = DidChangeWatchedFilesRegistrationOptions { watchers: vec![watcher] };
    let registration = Registration {
        id: "scripts".into(),
        method: DidChangeWatchedFiles::METHOD.into(),
        register_options: Some(json!(options)),
    };
    RegistrationParams { registrations: vec![registration] }
}
