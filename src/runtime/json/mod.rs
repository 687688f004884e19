//! JSON text to values, and back.
//!
//! No crate does this for us, because Jactl's JSON is its own: a number keeps its scale and
//! picks its type by size, `007` and raw tabs are accepted, and a repeated key is not.

mod read;
mod typed;
mod write;

pub use self::read::read;
pub use self::typed::read_as;
pub use self::write::write;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::java::number::Decimal;
    use crate::java::text::surrogate;
    use crate::runtime::value::{Map, Value, is_same_key};
    use crate::testing::seeded;

    /// Plain data from which to build a value, which has no `Debug` of its own.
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

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn what_is_written_reads_back(data in data()) {
            let original = value(&data);
            prop_assert!(is_same_key(&read(&write(&original).unwrap()).unwrap(), &original));
        }

        #[test]
        fn any_text_is_read_or_refused_with_a_message(text in r#"[\[\]{}",:\\u0-9a-fnE.+é -]{0,24}"#) {
            if let Err(error) = read(&text) {
                prop_assert!(error.into_diagnostic().message.starts_with("invalid JSON"));
            }
        }
    }
}
