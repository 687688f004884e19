//! The English names of months, days and the other fields that can be written in words.

use crate::java::time::Field;

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Short,
    Full,
    Narrow,
}

impl Length {
    /// The length of name selected by repeating a pattern letter `letters` times: `MMM` is `Dec`,
    /// `MMMM` is `December` and `MMMMM` is `D`.
    pub fn of(letters: usize) -> Length {
        match letters {
            ..4 => Length::Short,
            4 => Length::Full,
            _ => Length::Narrow,
        }
    }
}

pub fn name(field: Field, value: i64, length: Length) -> &'static str {
    names(field, length).find(|&(each, _)| each == value).map_or("", |(_, name)| name)
}

/// Iterates over the values of `field`, each with its English name.
pub fn names(field: Field, length: Length) -> impl Iterator<Item = (i64, &'static str)> {
    let names: &[&str] = match (field, length) {
        (Field::Month, _) => &Field::MONTHS,
        (Field::DayOfWeek, _) => &Field::WEEKDAYS,
        (Field::Era, Length::Short) => &["BC", "AD"],
        (Field::Era, Length::Full) => &["Before Christ", "Anno Domini"],
        (Field::Era, Length::Narrow) => &["B", "A"],
        (Field::Quarter, Length::Short) => &["Q1", "Q2", "Q3", "Q4"],
        (Field::Quarter, Length::Full) => {
            &["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"]
        }
        (Field::Quarter, Length::Narrow) => &["1", "2", "3", "4"],
        (Field::HalfOfDay, _) => &["AM", "PM"],
        (Field::PeriodOfDay, _) => &[
            "midnight",
            "in the morning",
            "noon",
            "in the afternoon",
            "in the evening",
            "at night",
        ],
        _ => &[],
    };
    field.range().zip(names).map(move |(value, &name)| {
        let name = match (field, length, name) {
            (Field::Month | Field::DayOfWeek, Length::Short, _) => &name[..3],
            (Field::Month | Field::DayOfWeek, Length::Narrow, _) => &name[..1],
            (_, Length::Narrow, "midnight") => "mi",
            (_, Length::Narrow, "noon") => "n",
            _ => name,
        };
        (value, name)
    })
}
