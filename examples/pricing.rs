//! An example of embedding Jactl: a shop keeps its pricing rules in a script, so that staff can
//! change them without a new release.
//!
//! Run it with `cargo run --example pricing`.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use jactl::{Engine, Error, Limits, Script, Value};

const RULES: &str = r#"
def total = basket.map{ product, count -> priceOf(product) * count }.sum()
def notes = []

if (basket.rope >= 10) {
  total -= priceOf('rope') * (basket.rope / 10)
  notes <<= 'every tenth rope is free'
}
switch (coupon) {
  null             -> {}
  /^SAVE(\d\d?)$/n -> { total -= total * $1 / 100; notes <<= "$1% off" }
  _                -> die "we know no coupon called $coupon"
}
if (total < 50) {
  total += 4.95
  notes <<= 'with postage'
}

[total: sprintf('%.2f', total), notes: notes.join(', ')]
"#;

const CATALOGUE: [(&str, &str); 3] = [("rope", "19.90"), ("shackle", "2.35"), ("twine", "0.10")];

/// Prices orders by running the rules script, which is compiled only once.
struct Pricer {
    engine: Engine,
    rules: Script,
}

impl Pricer {
    fn new(rules: &str) -> Result<Self, Error> {
        let mut engine = Engine::new();

        // Limit each run, so that an infinite loop in the rules cannot hang the shop.
        let mut limits = Limits::default();
        limits.time = Some(Duration::from_secs(1));
        limits.steps = Some(100_000);
        engine.set_limits(limits);

        engine.register("priceOf", |product: String| {
            match CATALOGUE.iter().find(|(name, _)| *name == product) {
                Some((_, price)) => Ok(Value::Decimal((*price).to_owned())),
                None => Err(Error::new(format!("we do not sell {product}"))),
            }
        })?;

        // Globals must exist before a script that uses them is compiled.
        engine.set_global("basket", Value::Null)?;
        engine.set_global("coupon", Value::Null)?;
        let rules = engine.compile("pricing.jactl", rules)?;
        Ok(Self { engine, rules })
    }

    fn quote(&mut self, basket: &[(&str, i32)], coupon: Option<&str>) -> Result<String, Error> {
        self.engine.set_global("basket", basket.iter().copied().collect::<BTreeMap<_, _>>())?;
        self.engine.set_global("coupon", coupon)?;
        let quote: HashMap<String, String> = self.engine.run(&self.rules)?.try_into()?;
        match (quote.get("total"), quote.get("notes")) {
            (Some(total), Some(notes)) => Ok(format!("{total} ({notes})")),
            _ => Err(Error::new("the rules must give a total and notes")),
        }
    }
}

fn main() -> Result<(), Error> {
    let mut pricer = Pricer::new(RULES)?;
    println!("{}", pricer.quote(&[("shackle", 4), ("twine", 3)], None)?);
    println!("{}", pricer.quote(&[("rope", 12)], Some("SAVE15"))?);

    // A failed run returns an ordinary error, and the engine remains usable for the next order.
    if let Err(error) = pricer.quote(&[("anchor", 1)], None) {
        println!("{error}");
    }
    Ok(())
}

#[test]
fn discounts_combine() -> Result<(), Error> {
    let quote = Pricer::new(RULES)?.quote(&[("rope", 12)], Some("SAVE15"))?;
    assert_eq!(quote, "186.07 (every tenth rope is free, 15% off)");
    Ok(())
}
