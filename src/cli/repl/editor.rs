//! Starts the user's text editor, for `:edit`.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use crate::Error;
use crate::cli::files::ScriptText;
use crate::language::diagnostic::io_error_text;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Waits for the editor to close. If it fails, as Vim does after `:cq`, so does this.
pub fn edit_file(path: &Path) -> Result<(), Error> {
    let setting = |name| env::var(name).ok().filter(|it| !it.trim().is_empty());
    let editor = setting("VISUAL").or_else(|| setting("EDITOR")).unwrap_or(DEFAULT_EDITOR.into());
    // By convention the setting is a shell command, such as `code --wait`.
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    match cfg!(windows) {
        true => command.arg("/C").args(editor.split_whitespace()),
        false => command.args(["-c", &format!("{editor} \"$1\""), "sh"]),
    };
    match command.arg(path).status().map_err(cannot_edit)?.success() {
        true => Ok(()),
        false => Err(Error::new(format!("`{editor}` failed, so nothing was run"))
            .with_hints(["the editor is the command in VISUAL or EDITOR".into()])),
    }
}

/// Returns the text as the user has saved it.
pub fn edit_text(text: &str) -> Result<String, Error> {
    let directory = tempfile::tempdir().map_err(cannot_edit)?;
    let path = directory.path().join("entry.jactl");
    fs::write(&path, format!("{text}\n")).map_err(cannot_edit)?;
    edit_file(&path)?;
    Ok(ScriptText::read(&path)?.text)
}

fn cannot_edit(error: io::Error) -> Error {
    Error::new(format!("cannot start the editor: {}", io_error_text(&error)))
}
