//! Generates the same list of orders in several formats.

use std::io::{self, Write};

const CITIES: [&str; 8] =
    ["Auckland", "Bergen", "Cusco", "Dakar", "Edinburgh", "Fukuoka", "Graz", "Hobart"];
const ITEMS: [&str; 5] = ["kettle", "lamp", "bicycle", "notebook", "umbrella"];

#[derive(Clone, Copy)]
pub enum Format {
    /// Eight columns separated by spaces, as in a log.
    Columns,
    /// Like `Columns`, with a price such as `12.50` in place of the cents.
    Prices,
    /// Eight columns under a header. One row in eight has a quoted cell.
    Csv,
    JsonLines,
    /// The objects of `JsonLines` as the items of one array.
    JsonArray,
}

impl Format {
    pub fn write(self, out: &mut impl Write, records: u64) -> io::Result<()> {
        if let Self::Csv = self {
            writeln!(out, "id,date,customer,city,item,count,cents,note")?;
        }
        let mut random = fastrand::Rng::with_seed(1);
        for id in 0..records {
            let date = format!("2024-{:02}-{:02}", random.u8(1..=12), random.u8(1..=28));
            let customer = format!("customer{}", random.u16(..1000));
            let (city, item) = (CITIES[random.usize(..8)], ITEMS[random.usize(..5)]);
            let (count, cents) = (random.u8(1..10), random.u16(100..10_000));
            let note = if random.u8(..8) == 0 { "\"gift, wrapped\"" } else { "standard" };
            if let Self::JsonArray = self {
                write!(out, "{}", if id == 0 { '[' } else { ',' })?;
            }
            match self {
                Self::Prices => writeln!(
                    out,
                    "{id} {date} {customer} {city} {item} {count} {}.{:02} /orders/{id}/receipt",
                    cents / 100,
                    cents % 100
                )?,
                Self::Columns => writeln!(
                    out,
                    "{id} {date} {customer} {city} {item} {count} {cents} /orders/{id}/receipt"
                )?,
                Self::Csv => {
                    writeln!(out, "{id},{date},{customer},{city},{item},{count},{cents},{note}")?;
                }
                Self::JsonLines | Self::JsonArray => writeln!(
                    out,
                    r#"{{"id":{id},"date":"{date}","customer":{{"name":"{customer}","city":"{city}"}},"items":["{item}"],"count":{count},"cents":{cents}}}"#
                )?,
            }
        }
        if let Self::JsonArray = self { writeln!(out, "]") } else { Ok(()) }
    }
}
