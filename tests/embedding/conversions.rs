//! Converting values between Rust and a script.

use std::collections::{BTreeMap, HashMap};

use jactl::{Engine, Value};

use crate::common::{Outcome, eval};

#[test]
fn values_come_back_as_they_went_in() -> Outcome {
    let scalars = vec![
        Value::Null,
        true.into(),
        i32::MIN.into(),
        i64::MAX.into(),
        0.1.into(),
        Value::Decimal("19.90".into()),
        "é😀".into(),
    ];
    let value = Value::Map(vec![("z".into(), scalars.into()), (1.into(), Value::Map(vec![]))]);
    let mut engine = Engine::new();
    engine.set_global("value", value.clone())?;
    assert_eq!(engine.eval("value")?, value);
    Ok(())
}

#[test]
fn results_become_rust_collections() -> Outcome {
    assert_eq!(Vec::<Vec<i64>>::try_from(eval("[[1], [2L, 3]]")?)?, [vec![1], vec![2, 3]]);
    let prices = HashMap::<String, f64>::try_from(eval("[rope: 2.5, twine: 1]")?)?;
    assert_eq!(prices, HashMap::from([("rope".into(), 2.5), ("twine".into(), 1.0)]));
    Ok(())
}

#[test]
fn instances_arrays_and_chains_come_out_as_plain_data() -> Outcome {
    assert_eq!(eval("class P { int x }; new P(1)")?, BTreeMap::from([("x", 1)]).into());
    assert_eq!(eval("[200] as byte[]")?, vec![200].into());
    assert_eq!(eval("2.map{ it }")?, vec![0, 1].into());
    Ok(())
}

#[test]
fn a_conversion_that_would_lose_something_fails() -> Outcome {
    assert!(i32::try_from(eval("3000000000L")?).is_err());
    assert!(i64::try_from(eval("1.5")?).is_err());
    let error = Vec::<String>::try_from(eval("['a', null]")?).unwrap_err();
    assert_eq!(error.message(), "expected a String, but found null");
    assert!(Engine::new().set_global("price", Value::Decimal("cheap".into())).is_err());
    Ok(())
}

#[test]
fn data_that_holds_itself_cannot_come_out() {
    let error = eval("def items = []; items.add(items)").unwrap_err();
    assert!(error.message().contains("contains itself"), "{error}");
}
