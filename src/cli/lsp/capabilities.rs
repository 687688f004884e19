//! The exchange at `initialize`: what the editor can take, and what this server offers.
//!
//! It is plain JSON. The types for it are the protocol's largest, and their tables of field names
//! would add to the start-up time of every script.

use serde_json::{Value, json};

pub const TOKEN_TYPES: [&str; 12] = [
    "variable",
    "parameter",
    "function",
    "class",
    "property",
    "method",
    "keyword",
    "type",
    "number",
    "string",
    "regexp",
    "comment",
];
const TOKEN_MODIFIERS: [&str; 1] = ["readonly"];

/// Those of the editor's capabilities that change an answer.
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
}

impl Client {
    pub fn described_by(initialize: &Value) -> Self {
        let of_documents = &initialize["capabilities"]["textDocument"];
        let get = |path: &str| of_documents.pointer(path).unwrap_or(&Value::Null);
        let has =
            |list: &Value, item: &str| list.as_array().is_some_and(|it| it.contains(&item.into()));
        let signatures = get("/signatureHelp/signatureInformation");
        let edits = &initialize["capabilities"]["workspace"]["workspaceEdit"];
        Self {
            markdown_in_hover: has(get("/hover/contentFormat"), "markdown"),
            markdown_in_completion: has(
                get("/completion/completionItem/documentationFormat"),
                "markdown",
            ),
            markdown_in_signatures: has(&signatures["documentationFormat"], "markdown"),
            parameter_offsets: signatures["parameterInformation"]["labelOffsetSupport"] == true,
            related_information: *get("/publishDiagnostics/relatedInformation") == true,
            nested_symbols: *get("/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            code_action_literals: get("/codeAction/codeActionLiteralSupport").is_object(),
            prepares_renames: *get("/rename/prepareSupport") == true,
            moves_files: has(&edits["resourceOperations"], "rename"),
        }
    }
}

/// The URIs of the folders of the editor's project.
pub fn folders(initialize: &Value) -> impl Iterator<Item = &str> {
    let uris = match initialize["workspaceFolders"].as_array() {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&initialize["rootUri"]],
    };
    uris.into_iter().filter_map(Value::as_str)
}

pub fn of_server(client: &Client) -> Value {
    let rename =
        if client.prepares_renames { json!({ "prepareProvider": true }) } else { json!(true) };
    let incremental = lsp_types::TextDocumentSyncKind::INCREMENTAL;
    json!({
        "serverInfo": { "name": "jactl", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": incremental, "save": true },
            "completionProvider": { "triggerCharacters": ["."] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": rename,
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": client.code_action_literals,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                "full": true,
            },
        },
    })
}
