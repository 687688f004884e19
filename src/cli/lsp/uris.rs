//! Converts between paths and URIs, and copes with editors that send malformed URIs.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC};
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use serde_json::Value;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The ASCII characters that RFC 3986 does not allow in a path.
#[rustfmt::skip]
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']')
    .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// The path of a `file:` URI on this computer.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    match uri.authority().map_or("", |authority| authority.as_str()) {
        host if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") => {
            cfg!(windows).then(|| format!("//{host}{path}").into())
        }
        // On Windows the path reads `/C:/…`.
        _ => Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into()),
    }
}

/// The `file:` URI of a path, which may be relative to the current directory, as `-P lib` is.
pub fn from_path(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
    format!("file:///{encoded}").parse().ok()
}

/// Escapes the malformed URIs in incoming messages, and restores them in outgoing ones.
///
/// Helix leaves characters such as `[` and a lone `%` unescaped, which [`Uri`] rejects. An editor
/// may compare URIs as strings, so it must get its own spelling back.
#[derive(Default)]
pub struct Repairs {
    /// The editor's spelling of each URI that was repaired, by the repaired spelling.
    originals: HashMap<String, String>,
}

impl Repairs {
    pub fn apply(&mut self, params: &mut Value) {
        visit_uris(params, &mut |uri| {
            if uri.parse::<Uri>().is_err() {
                let repaired = escape(uri);
                self.originals.insert(repaired.clone(), mem::replace(uri, repaired));
            }
        });
    }

    pub fn undo(&self, message: &mut Value) {
        if !self.originals.is_empty() {
            visit_uris(message, &mut |uri| {
                self.originals.get(uri).inspect(|original| uri.clone_from(original));
            });
        }
    }
}

fn escape(uri: &str) -> String {
    let mut escaped = String::new();
    for (position, part) in uri.split('%').enumerate() {
        if position > 0 {
            let is_escape = part.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
            escaped += if is_escape { "%" } else { "%25" };
        }
        escaped.extend(utf8_percent_encode(part, ILLEGAL));
    }
    escaped
}

/// Calls `visit` on each URI in a message: the values of fields such as `uri` and `rootUri`, and
/// the keys of a workspace edit's `changes`.
fn visit_uris(json: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_uris(item, visit)),
        Value::Object(fields) => {
            for (name, value) in fields {
                match value {
                    Value::String(uri) if name == "uri" || name.ends_with("Uri") => visit(uri),
                    Value::Object(edits) if name == "changes" => {
                        for (mut uri, edit) in mem::take(edits) {
                            visit(&mut uri);
                            edits.insert(uri, edit);
                        }
                    }
                    _ => visit_uris(value, visit),
                }
            }
        }
        _ => {}
    }
}
