//! Lets `tests/fuzz` reach the readers of records, which otherwise only the command line can choose.

use super::Engine;
use crate::runtime::records::{self, CsvOptions, Format, Records, Separator};

impl Engine {
    /// Makes filters read as they would under this option, such as `--csv`.
    pub fn read_as_under(&mut self, option: &str) {
        let format: Box<dyn Format> = match option {
            "--csv" | "--no-header" => Box::new(records::Csv::new(CsvOptions {
                separator: None,
                has_header: option == "--csv",
                allows_formulas: false,
                is_printed: true,
                warn: Box::new(drop),
            })),
            "--json" => Box::new(records::Json::default()),
            "--paragraphs" => Box::new(records::Paragraphs::default()),
            "-0" => Box::new(records::NulTerminated::default()),
            _ => Box::new(records::Lines),
        };
        let separator = (option == "-a").then_some(Separator::WhiteSpace);
        self.set_records(Records::new(format, separator, 0));
    }
}
