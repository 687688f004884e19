//! A temporary directory of scripts, with a language server that has it as its project.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::editor::Editor;
use crate::common::Folder;

/// Marks the cursor in the text given to [`Project::edit`].
const CURSOR: char = '‸';

pub struct Project {
    pub editor: Editor,
    pub folder: Folder,
    /// The editor's text of each file, by URI.
    texts: BTreeMap<String, String>,
    /// The document and position of the latest edit.
    place: Value,
}

impl Project {
    /// A project whose only script is an unsaved `main.jactl`.
    pub fn of(text: &str) -> Self {
        let mut project = Self::with(&[], &[]);
        project.edit("main.jactl", text);
        project
    }

    pub fn with(files: &[(&str, &str)], options: &[&str]) -> Self {
        let markdown = json!(["markdown"]);
        let capabilities = json!({
            "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["rename"] } },
            "textDocument": {
                "hover": { "contentFormat": markdown },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "codeAction": { "codeActionLiteralSupport": {} },
            },
        });
        Self::in_editor_with(capabilities, files, options)
    }

    pub fn in_editor_with(capabilities: Value, files: &[(&str, &str)], options: &[&str]) -> Self {
        let folder = Folder::with(files);
        let editor = Editor::connect(folder.0.path(), options);
        let mut project = Self { editor, folder, texts: BTreeMap::new(), place: Value::Null };
        project.texts =
            files.iter().map(|(name, text)| (project.uri(name), (*text).into())).collect();
        let params = json!({ "rootUri": project.uri(""), "capabilities": capabilities });
        project.editor.request("initialize", params);
        project.editor.notify("initialized", json!({}));
        project
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.0.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20")
    }

    /// Opens a file with this text.
    pub fn edit(&mut self, name: &str, marked: &str) -> &mut Self {
        let (uri, text) = (self.uri(name), marked.replace(CURSOR, ""));
        let before = marked.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.place = json!({ "textDocument": { "uri": uri }, "position": position });
        self.editor.open(&uri, &text);
        self.texts.insert(uri, text);
        self
    }

    /// Makes a request at the cursor, and gives the whole response. The parameters are a superset
    /// of those that any request needs.
    pub fn respond(&mut self, request: &str, new_name: &str) -> Value {
        let mut params = self.place.clone();
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "includeDeclaration": true, "diagnostics": [] });
        params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
        params["newName"] = new_name.into();
        self.editor.request(&format!("textDocument/{request}"), params)
    }

    pub fn ask(&mut self, request: &str) -> Value {
        let response = self.respond(request, "");
        assert_eq!(response["error"], Value::Null);
        response["result"].clone()
    }

    /// A file's diagnostics, each as `line:column message`. Lines and columns count from 0.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        // Messages are handled in order, so any response follows the pending diagnostics.
        self.editor.request("ping", Value::Null);
        let show = |it: &Value| format!("{} {}", start(it), it["message"].as_str().unwrap());
        items(&self.editor.diagnostics[&self.uri(name)]).map(show).collect()
    }

    /// The answer to `definition` or `references`, each as `file:line:column`.
    pub fn places(&mut self, request: &str) -> Vec<String> {
        let (locations, root) = (self.ask(request), self.uri(""));
        let file = |it: &Value| it["uri"].as_str().unwrap().replace(&root, "");
        items(&locations).map(|it| format!("{}:{}", file(it), start(it))).collect()
    }

    /// The text of a file after these edits.
    pub fn edited(&self, uri: &str, edits: &Value) -> String {
        let mut units: Vec<u16> = self.texts[uri].encode_utf16().collect();
        for edit in items(edits).rev() {
            let [start, end] = ["start", "end"].map(|end| {
                let [line, column] = ["line", "character"]
                    .map(|it| edit["range"][end][it].as_u64().unwrap() as usize);
                let lines = units.split_inclusive(|unit| *unit == u16::from(b'\n'));
                lines.take(line).map(<[u16]>::len).sum::<usize>() + column
            });
            units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }
}

pub fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn start(ranged: &Value) -> String {
    format!("{}:{}", ranged["range"]["start"]["line"], ranged["range"]["start"]["character"])
}
