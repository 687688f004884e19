//! Checks of the table as a whole.

mod awkward;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use super::*;
use crate::{Engine, Host};

/// Files in memory, for the examples that reach beyond the script.
struct Scratch(RefCell<BTreeMap<String, String>>);

impl Host for Scratch {
    fn open_file(&self, path: &str) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.0.borrow()[path].clone())))
    }

    fn file_exists(&self, path: &str) -> io::Result<bool> {
        Ok(!self.list_files(path)?.is_empty())
    }

    fn list_files(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(self.0.borrow().keys().filter(|path| path.starts_with(folder)).cloned().collect())
    }

    fn replace_file(&self, path: &str, text: &str) -> io::Result<()> {
        self.0.borrow_mut().remove(path);
        self.append_file(path, text)
    }

    fn append_file(&self, path: &str, text: &str) -> io::Result<()> {
        self.0.borrow_mut().entry(path.into()).or_default().push_str(text);
        Ok(())
    }

    fn permit_breakpoint(&self) -> io::Result<()> {
        Ok(())
    }

    fn variable(&self, _: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    fn print_error(&self, _: &str) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn every_example_shows_what_it_claims() {
    for Manual { example, shows, .. } in all().map(|row| row.manual) {
        let mut engine = Engine::new();
        let files = BTreeMap::from([("notes/knots.txt".into(), "reef\nbowline\n".into())]);
        engine.set_host(Scratch(files.into()));
        let shown = engine.eval(&format!("def run() {{ {example} }}; '' + run()"));
        assert_eq!(shown.unwrap(), shows.into(), "{example}");
    }
}

#[test]
fn a_new_engine_denies_all_reach() {
    let calls = [
        "readFile('a')",
        "readLines('a')",
        "fileExists('a')",
        "listFiles('.')",
        "writeFile('a', '')",
        "appendFile('a', '')",
        "env('PATH')",
        "eprintln(1)",
        "show(1)",
        "exit()",
    ];
    for call in calls {
        assert!(Engine::new().eval(call).unwrap_err().to_string().contains("sandbox"), "{call}");
    }
}

#[test]
fn no_receiver_has_a_name_twice() {
    let mut seen = Vec::new();
    for builtin in all() {
        for name in builtin.names() {
            assert!(!seen.contains(&(builtin.on, name)), "{:?} has {name} twice", builtin.on);
            seen.push((builtin.on, name));
        }
    }
}

#[test]
fn the_index_gives_the_rows_of_each_name_in_order() {
    for name in all().flat_map(Builtin::names) {
        let searched = all().filter(|builtin| builtin.is_named(name));
        assert!(named(name).map(|it| it.on).eq(searched.map(|it| it.on)), "{name}");
    }
}
