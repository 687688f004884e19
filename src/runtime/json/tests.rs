//! Property tests: JSON round-trips however its bytes are split, and no text makes the parser panic.

use proptest::prelude::*;

use super::*;
use crate::java::number::Decimal;
use crate::java::text::surrogate;
use crate::runtime::input::{Decoding, Reader};
use crate::runtime::value::{Map, Value, is_same_key};
use crate::testing::seeded;

/// A description of a value. Proptest needs `Debug`, which `Value` does not implement.
#[derive(Clone, Debug)]
enum Data {
    Flag(Option<bool>),
    Int(i32),
    Fraction(i32, u16),
    Text(Vec<u16>),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

fn data() -> impl Strategy<Value = Data> {
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Data::Flag),
        any::<i32>().prop_map(Data::Int),
        any::<(i32, u16)>().prop_map(|(whole, fraction)| Data::Fraction(whole, fraction)),
        any::<Vec<u16>>().prop_map(Data::Text),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Data::List),
            prop::collection::vec(("[a-z\"é]*", inner), 0..5).prop_map(Data::Map),
        ]
    })
}

fn value(data: &Data) -> Value {
    match data {
        Data::Flag(flag) => (*flag).into(),
        Data::Int(number) => (*number).into(),
        Data::Fraction(whole, part) => Decimal::parse(&format!("{whole}.{part}")).into(),
        Data::Text(units) => surrogate::from_units(units.iter().copied()).into(),
        Data::List(items) => items.iter().map(value).collect::<Vec<_>>().into(),
        Data::Map(entries) => {
            let map = Map::default();
            entries.iter().for_each(|(k, v)| map.insert(k.as_str().into(), value(v)).unwrap());
            map.into()
        }
    }
}

/// A source that returns one byte for each read.
struct Trickle(std::vec::IntoIter<u8>);

impl std::io::Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        Ok(self.0.next().map(|byte| buffer[0] = byte).into_iter().count())
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_written_reads_back(data in data()) {
        let original = value(&data);
        prop_assert!(is_same_key(&read(&write(&original, Style::default()).unwrap().into()).unwrap(), &original));
    }

    #[test]
    fn a_stream_is_read_the_same_however_its_bytes_arrive(data in data(), indent in 0..3_usize) {
        let style = Style { indent: Some(indent), spellings: None };
        let text = write(&value(&data), style).unwrap();
        let trickle = Trickle(format!("{text}\r\n{text}").into_bytes().into_iter());
        let mut reader = Reader::new("pipe", Box::new(trickle), Decoding::default());
        let mut stream = Stream::new(false);
        for line in [1, 1 + text.lines().count() as u64] {
            let read = stream.read(&mut reader, &mut || Ok(())).unwrap().unwrap();
            prop_assert_eq!((&write(&read, style).unwrap(), reader.line()), (&text, line));
        }
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_message(text in r#"[\[\]{}",:\\u0-9a-fnE.+é -]{0,24}"#) {
        if let Err(error) = read(&text.into()) {
            prop_assert!(error.into_diagnostic().message.starts_with("invalid JSON"));
        }
    }
}
