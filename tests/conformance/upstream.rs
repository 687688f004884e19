//! Extracts the test scripts from the Java tests in a clone of Jactl's repository, which may be
//! bare.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Failed;
use regex_automata::meta::Regex;
use sha1_smol::Sha1;

/// The commit of Jactl 2.9.2.
const COMMIT: &str = "dafaf5e11b62d21359d5070f25beeaf32975868d";
const TEST_FOLDER: &str = "src/test/java/io/jactl";
const STRING_LITERAL: &str = r#""(?:[^"\\\n]|\\.)*""#;
const KEY_LENGTH: usize = 10;

pub struct Script {
    pub text: String,
    /// The file and line of the Java test that contains the script.
    pub origin: String,
}

/// Finds every script passed to `test` or `testError` as string literals. The key is a prefix of
/// the script's SHA-1.
pub fn scripts(clone: &Path) -> Result<HashMap<String, Script>, Failed> {
    let literal = Regex::new(STRING_LITERAL)?;
    let call = Regex::new(&format!(
        r"(?m)^[ \t]*test(?:Error)?\(\s*{STRING_LITERAL}(?:\s*\+\s*{STRING_LITERAL})*\s*,"
    ))?;
    let mut scripts = HashMap::new();
    for path in git(clone, &["ls-tree", "-r", "--name-only", COMMIT, TEST_FOLDER])?.lines() {
        let java = git(clone, &["show", &format!("{COMMIT}:{path}")])?;
        let line_ends: Vec<usize> = java.match_indices('\n').map(|(offset, _)| offset).collect();
        for found in call.find_iter(&java) {
            let arguments = &java[found.range()];
            let parts =
                literal.find_iter(arguments).map(|it| &arguments[it.start() + 1..it.end() - 1]);
            let text: String = parts.map(unescape).collect();
            let line = line_ends.partition_point(|&end| end < found.start()) + 1;
            let key = Sha1::from(&text).digest().to_string()[..KEY_LENGTH].to_owned();
            scripts.entry(key).or_insert(Script { text, origin: format!("{path}:{line}") });
        }
    }
    Ok(scripts)
}

/// Decodes the escapes in a Java string literal, given the text between its quotes.
fn unescape(body: &str) -> String {
    let mut characters = body.chars();
    let next = || match characters.next()? {
        '\\' => Some(match characters.next()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'b' => '\x08',
            'f' => '\x0c',
            '0' => '\0',
            'u' => {
                let digits: String = characters.by_ref().take(4).collect();
                let code = u32::from_str_radix(&digits, 16).ok();
                code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            itself => itself,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

fn git(clone: &Path, arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new("git").arg("-C").arg(clone).args(arguments).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(format!("JACTL_UPSTREAM: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
