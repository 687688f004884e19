//! What the operators do when an operand is a cell.
//!
//! `value/data_cell.rs` says which number a cell spells. This module decides when a cell counts as
//! that number and when it counts as text. The other operator modules, the sorts and the built-ins
//! all ask here, and only after their own cases for plain values have failed.

use std::cmp::Ordering;

use super::arithmetic;
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::{Conversion, Numeric, Type};
use crate::runtime::value::{Content, DataCell, Error, Result, Value, is_formatted_number};

/// Whether `left + right` joins text, where `left` is a string. Otherwise it adds numbers.
#[inline]
pub fn plus_joins(left: &Value, right: &Value) -> Result<bool> {
    left.as_data_cell().map_or(Ok(true), |cell| plus_joins_cell(cell, right))
}

fn plus_joins_cell(cell: DataCell, right: &Value) -> Result<bool> {
    let is_number = |cell: DataCell| cell.content().as_number().is_some();
    let Some(other) = right.as_data_cell() else {
        return Ok(right.as_number().is_none() && !(right.is_null() && is_number(cell)));
    };
    match (is_number(cell), is_number(other)) {
        (true, false) => Err(mixed_sum(other)),
        (false, true) => Err(mixed_sum(cell)),
        (are_numbers, _) => Ok(!are_numbers),
    }
}

#[cold]
fn mixed_sum(text: DataCell) -> Error {
    text.not_a_number().with_hints([r#"to join two cells as text, write `"$a$b"`"#.to_owned()])
}

/// The right side of `total += operand` or `total -= operand`, where a blank cell counts as zero.
pub fn addend(op: BinaryOp, total: &Value, operand: Value) -> Value {
    let is_skipped = matches!(op, BinaryOp::Add | BinaryOp::Subtract)
        && operand.is_blank_cell()
        && (total.as_number().is_some()
            || total.as_data_cell().is_some_and(|cell| cell.content().as_number().is_some()));
    if is_skipped { Value::data_long(0) } else { operand }
}

/// A shortcut for `total += operand`, where the total has no declared type and the operand is a cell
/// or a data long. It allocates nothing. It returns `None`, and changes nothing, in any other case.
#[inline]
pub fn add_in_place(total: &mut Value, operand: &Value) -> Option<()> {
    let addend = match operand.as_data_cell() {
        Some(cell) => cell.content(),
        None => Content::Whole(operand.as_whole().filter(|_| operand.is_data())?),
    };
    if let (Some(sum), Content::Whole(addend)) = (total.as_whole(), &addend) {
        total.overwrite(Value::data_long(sum.checked_add(*addend)?));
    } else {
        let sum = total.as_unshared_decimal()?;
        *sum = sum.add(&*addend.as_number()?.to_decimal().ok()?).ok()?;
    }
    Some(())
}

#[inline]
pub fn has_cell(left: &Value, right: &Value) -> bool {
    left.as_data_cell().is_some() || right.as_data_cell().is_some()
}

/// Whether one value is a number, and the other is a cell that spells an equal number.
pub fn equals_number(left: &Value, right: &Value) -> Result<bool> {
    let cell = left.as_data_cell().or(right.as_data_cell());
    let (Some(cell), Some(number)) = (cell, left.as_number().or(right.as_number())) else {
        return Ok(false);
    };
    match cell.content() {
        Content::Ambiguous => Err(cell.not_a_number()),
        content => Ok(content.as_number().is_some_and(|it| arithmetic::order(it, number).is_eq())),
    }
}

/// The number that a cell converts to, or `None` if the rules for plain text apply.
///
/// A declared type and a cast take the number that the cell spells, except that `(int)'A'` still
/// gives a character's code. `as int` and `as long` still refuse a fraction.
pub fn converted(cell: DataCell, how: Conversion, to: &Type) -> Result<Option<Value>> {
    match (cell.content(), how) {
        (Content::Whole(number), _) if *to == Type::Long => Ok(Some(number.into())),
        (Content::Whole(number), _) => Ok(Some(Value::data_long(number))),
        (Content::Text, Conversion::Cast) if cell.text.size() == 1 => Ok(None),
        // `as double` also reads `NaN` and `Infinity`.
        (Content::Text, Conversion::As) if *to == Type::Double => Ok(None),
        (Content::Decimal(number), Conversion::As)
            if to.numeric().is_some_and(Numeric::is_whole) && number.to_exact_long().is_none() =>
        {
            Ok(None)
        }
        (Content::Decimal(number), _) => Ok(Some(number.into())),
        _ => Err(cell.not_a_number()),
    }
}

/// Fails if a `for` loop is given a cell that spells a number. A count and a string of digits are
/// both plausible there, and a wrong guess would go unnoticed.
#[inline]
pub fn check_loop_source(source: &Value) -> Result<()> {
    match source.as_data_cell() {
        Some(cell) if cell.content().as_number().is_some() => Err(ambiguous_loop(cell)),
        _ => Ok(()),
    }
}

#[cold]
fn ambiguous_loop(cell: DataCell) -> Error {
    let hint =
        "say which: `cell as long` counts up to it, and `cell as String` gives its characters";
    Error::new(format!("a loop over {} could count or take characters", cell.describe()))
        .with_hints([hint.to_owned()])
}

/// Why two values are being compared, which matters if only one of them is a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `<` and its relatives, `min` and `max`. Text against a number is an error.
    Test,
    /// `<=>` and sorting, which need a total order. Numbers come before other text.
    Sort,
}

pub enum Comparison {
    Ordered(Ordering),
    /// A blank cell is neither less than, equal to nor greater than a number.
    Unordered,
    /// The cells count as ordinary strings.
    AsText,
}

/// Compares two values, at least one of which is a cell.
pub fn compare(left: &Value, right: &Value, purpose: Purpose) -> Result<Comparison> {
    let (a, b) = (content(left), content(right));
    match (a.as_number().or(left.as_number()), b.as_number().or(right.as_number())) {
        (Some(a), Some(b)) => Ok(Comparison::Ordered(arithmetic::order(a, b))),
        _ if let Some(cell) = misordered_as_text(left, right) => Err(cell.not_a_number()),
        (Some(_), None) => compare_with_number(right, left, Ordering::Less, purpose),
        (None, Some(_)) => compare_with_number(left, right, Ordering::Greater, purpose),
        (None, None) => match (a, b, left.as_data_cell()) {
            (Content::Ambiguous, Content::Ambiguous, Some(cell)) => Err(cell.not_a_number()),
            // Otherwise `most = it.n if it.n > most` would start from a blank and never leave it.
            _ if purpose == Purpose::Test && is_blank_and_null(left, right) => {
                Ok(Comparison::Unordered)
            }
            _ => Ok(Comparison::AsText),
        },
    }
}

/// If both values look like numbers and one is a cell such as `$5` or `1,234`, returns that cell.
/// Comparing their text would put `$10` before `$5`.
fn misordered_as_text<'a>(left: &'a Value, right: &'a Value) -> Option<DataCell<'a>> {
    let is_number = |value| content(value).as_number().is_some();
    [(left, right), (right, left)].into_iter().find_map(|(one, other)| {
        let (cell, text) = (one.as_data_cell()?, other.as_string()?);
        let is_formatted = is_formatted_number(cell.text) && !is_number(one);
        (is_formatted && cell.text != text && (is_formatted_number(text) || is_number(other)))
            .then_some(cell)
    })
}

/// What a value spells when it is compared with a cell. Plain text is read too, so that a cell can
/// be compared with a `-V` option.
pub fn content(value: &Value) -> Content {
    match (value.as_data_cell(), value.as_string()) {
        (Some(cell), _) => cell.content(),
        (None, Some(text)) => Content::of(text, false),
        (None, None) => Content::Text,
    }
}

fn is_blank_and_null(left: &Value, right: &Value) -> bool {
    (left.is_blank_cell() && right.is_null()) || (left.is_null() && right.is_blank_cell())
}

/// Compares `other`, which spells no number, with `number`, which is or spells one. `number_first`
/// is the result that sorts the number first.
fn compare_with_number(
    other: &Value,
    number: &Value,
    number_first: Ordering,
    purpose: Purpose,
) -> Result<Comparison> {
    let is_sort_of_strings =
        purpose == Purpose::Sort && other.as_string().is_some() && number.as_string().is_some();
    match (other.as_data_cell().map(|cell| (cell, cell.content())), purpose) {
        (Some((_, Content::Blank)), Purpose::Test) => Ok(Comparison::Unordered),
        (Some((_, Content::Blank)), Purpose::Sort) => Ok(Comparison::Ordered(number_first)),
        (None | Some((_, Content::Text)), _) if is_sort_of_strings => {
            Ok(Comparison::Ordered(number_first))
        }
        // A date such as 2020-05-01 against the literal '2020' is a comparison of text.
        (Some((_, Content::Text)), _) if number.as_plain_string().is_some() => {
            Ok(Comparison::AsText)
        }
        (Some((cell, _)), _) => Err(cell.not_a_number()),
        (None, _) => Ok(Comparison::AsText),
    }
}
