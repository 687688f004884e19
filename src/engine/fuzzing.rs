//! Lets `tests/fuzz` reach the readers of records, which otherwise only the command line can choose.

use std::rc::Rc;

use super::Engine;
use crate::runtime::records::{Loop, RecordOptions};

impl Engine {
    /// Makes filters read as they would under this option, such as `--csv`.
    pub fn read_as_under(&mut self, option: &str) {
        let options = RecordOptions {
            splits: option == "-a",
            csv: option == "--csv" || option == "--no-header",
            no_header: option == "--no-header",
            json: option == "--json",
            paragraphs: option == "--paragraphs",
            nul: option == "-0",
            ..RecordOptions::default()
        };
        self.set_records(options.build(Loop::Printed, Rc::new(drop)).unwrap_or_default());
    }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Input, Mode};

    #[test]
    fn each_option_chooses_its_reader() {
        for (option, record, expected) in [
            ("-a", "fields", "['1']['2']"),
            ("--csv", "it", "['1':'2']"),
            ("--no-header", "it", "['1']['2']"),
            ("--json", "it + 1", "23"),
            ("--paragraphs", "it", "1\n2"),
            ("-0", "it", "1\n2\n"),
        ] {
            let mut engine = Engine::new();
            engine.read_as_under(option);
            engine.set_global("all", "").unwrap();
            engine.set_input(Input::new().then("text", &b"1\n2\n"[..]));
            let script = engine.compile_as(Mode::EachLine, "test", &format!("all += {record}"));
            engine.run(&script.unwrap()).unwrap();
            assert_eq!(engine.global("all").unwrap(), expected.into(), "{option}");
        }
    }
}
