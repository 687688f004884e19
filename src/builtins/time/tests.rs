//! The examples of the date and time methods, run as scripts.

use super::TABLES;
use crate::{Engine, Value};

#[test]
fn every_example_shows_what_it_claims() {
    let mut engine = Engine::new();
    for example in TABLES.iter().copied().flatten().map(|row| &row.example) {
        let shown = engine.eval(&format!("({}).toString()", example.code)).unwrap();
        assert_eq!(shown, Value::from(example.shows), "{}", example.code);
    }
}
