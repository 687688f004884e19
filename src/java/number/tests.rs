//! Tests of Decimals and doubles.

use proptest::prelude::*;

use super::*;

type Operation = fn(&Decimal, &Decimal) -> Result<Decimal, NumberError>;

fn decimal(text: &str) -> Decimal {
    Decimal::parse(text).unwrap()
}

#[track_caller]
fn check(left: &str, operation: Operation, right: &str, expected: &str) {
    assert_eq!(operation(&decimal(left), &decimal(right)).unwrap().scientific(), expected);
}

#[test]
fn sums_and_products_keep_their_scale() {
    check("1.5", Decimal::subtract, "1.50", "0.00");
    check("1.10", Decimal::multiply, "1.10", "1.2100");
    check("1E+3", Decimal::add, "0.5", "1000.5");
}

#[test]
fn a_quotient_that_ends_is_exact() {
    check("6.00", Decimal::divide, "2", "3.00");
    check("1", Decimal::divide, "4096", "0.000244140625");
    check("100", Decimal::divide, "0.5", "2.0E+2");
    check("0.00", Decimal::divide, "8", "0.00");
}

#[test]
fn a_quotient_that_never_ends_is_rounded() {
    check("-2.0", Decimal::divide, "3", "-0.6666666667");
    check("10.0", Decimal::divide, "0.000003", "3333333.333333");
    check("1.000000000000", Decimal::divide, "3", "0.333333333333");
    check("1.0", Decimal::divide, "30000000000", "0");
}

#[test]
fn remainder_follows_the_dividend_and_modulo_the_divisor() {
    check("-7.5", Decimal::remainder, "2", "-1.5");
    check("-7.5", Decimal::modulo, "2", "0.5");
    check("5", Decimal::remainder, "0.30", "0.20");
    check("5", Decimal::remainder, "0.50", "0.0");
}

#[test]
fn dividing_by_zero_is_an_error() {
    for operation in [Decimal::divide, Decimal::remainder, Decimal::modulo] {
        assert_eq!(operation(&decimal("1"), &decimal("0.0")), Err(NumberError::DivisionByZero));
    }
}

#[test]
fn huge_numbers_are_refused() {
    assert_eq!(Decimal::parse("1e999999999"), None);
    assert_eq!(decimal("2").pow(u32::MAX), Err(NumberError::TooManyDigits));
    let tiny = decimal("1e-600000");
    assert_eq!(tiny.multiply(&tiny), Err(NumberError::TooManyDigits));
}

#[test]
fn scale_counts_for_equality_but_not_for_order() {
    assert_ne!(decimal("1.0"), decimal("1.00"));
    assert!(decimal("1.0").compare(&decimal("1.00")).is_eq());
}

#[test]
fn conversion_to_long_truncates_and_wraps() {
    assert_eq!(decimal("-2.9").to_long(), -2);
    assert_eq!(decimal("18446744073709551617.0").to_long(), 1);
    assert_eq!(decimal("-340282366920938463463374607431768211459").to_long(), -3);
}

#[test]
fn decimals_are_ordered_across_sizes_and_scales() {
    let huge = "9".repeat(50);
    let ascending = [&format!("-{huge}"), "-2.5", "-2.25", "0", "0.25", "0.50", "1E+30", &huge];
    for (index, left) in ascending.iter().enumerate() {
        for (other, right) in ascending.iter().enumerate() {
            assert_eq!(decimal(left).compare(&decimal(right)), index.cmp(&other), "{left} {right}");
        }
    }
}

#[test]
fn decimals_have_a_plain_and_a_scientific_form() {
    for (scientific, plain) in [("1E-8", "0.00000001"), ("-1.2E+3", "-1200"), ("0E+2", "0")] {
        assert_eq!(decimal(scientific).to_string(), plain);
        assert_eq!(decimal(scientific).scientific(), scientific);
    }
}

#[test]
fn malformed_decimals_are_rejected() {
    for text in ["", ".", "-", "1e", "1_000", " 1", "+-1", "1.2.3", "NaN"] {
        assert_eq!(Decimal::parse(text), None, "{text}");
    }
}

#[test]
fn a_double_midway_between_two_shortest_forms_takes_the_even_one() {
    assert_eq!(format_double(1.0 / 33_554_432.0), "2.9802322387695312E-8");
    assert_eq!(format_double(-4_288_049_025_740_133.0 / 4.0), "-1.0720122564350332E15");
    assert_eq!(format_double(4_194_304.0 + 1.0 / 1024.0), "4194304.0009765625");
    assert_eq!(format_double(65_536.0 + 1.0 / 8192.0), "65536.00012207031");
}

#[test]
fn doubles_print_plainly_only_in_the_middle_range() {
    for text in ["9999999.0", "1.0E7", "0.001", "9.0E-4", "-0.0", "2.0E23", "4.9E-324", "NaN"] {
        assert_eq!(format_double(parse_double(text).unwrap()), text);
    }
}

#[test]
fn doubles_parse_with_blanks_suffixes_and_hexadecimal() {
    assert_eq!(parse_double(" 1.5f\n"), Some(1.5));
    assert_eq!(parse_double("-0x1.8p1"), Some(-3.0));
    for text in ["", "inf", "nan", "NaNd", "0x1", "--1", "1e"] {
        assert_eq!(parse_double(text), None, "{text}");
    }
}

const DECIMAL: &str = r"-?[0-9]{1,45}(\.[0-9]{1,20})?(e-?[0-9])?";

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn any_text_is_rejected_or_reads_back(text in "(0x)?[-+.0-9eEpfé]{0,7}") {
        if let Some(number) = Decimal::parse(&text) {
            prop_assert_eq!(Decimal::parse(&number.scientific()), Some(number));
        }
        if let Some(double) = parse_double(&text) {
            prop_assert_eq!(parse_double(&format_double(double)), Some(double));
        }
    }

    #[test]
    fn a_double_survives_being_a_decimal(double in proptest::num::f64::NORMAL) {
        prop_assert_eq!(Decimal::from_double(double).unwrap().to_double(), double);
    }

    #[test]
    fn division_undoes_multiplication(left in DECIMAL, right in DECIMAL) {
        let (left, right) = (decimal(&left), decimal(&right));
        prop_assume!(!right.is_zero());
        prop_assert_eq!(left.multiply(&right).unwrap().divide(&right), Ok(left));
    }
}
