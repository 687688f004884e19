//! Lets `tests/fuzz` reach the readers of records, which otherwise only the command line can choose.

use super::Engine;
use crate::runtime::records::{self, CsvOptions, Format, Records, Separator};

impl Engine {
    /// Makes filters read as they would under this option, such as `--csv`.
    pub fn read_as_under(&mut self, option: &str) {
        let format: Option<Box<dyn Format>> = match option {
            "--csv" | "--no-header" => Some(Box::new(records::Csv::new(CsvOptions {
                separator: None,
                has_header: option == "--csv",
                allows_formulas: false,
                is_printed: true,
                warn: Box::new(drop),
            }))),
            "--json" => Some(Box::new(records::Json::default())),
            "--paragraphs" => Some(Box::new(records::Paragraphs::default())),
            "-0" => Some(Box::new(records::NulTerminated::default())),
            _ => None,
        };
        let separator = (option == "-a").then_some(Separator::WhiteSpace);
        self.set_records(Records::new(format, separator, 0));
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
