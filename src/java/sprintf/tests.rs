//! Tests of `sprintf`.

use proptest::prelude::*;

use super::Argument::{Boolean, Byte, Double, Int, Long, Null, Text};
use super::*;

#[track_caller]
fn check(format: &str, args: &[Argument<'_>], expected: &str) {
    assert_eq!(super::format(format, args).unwrap(), expected);
}

#[track_caller]
fn check_error(format: &str, argument: Argument<'_>, expected: &str) {
    assert_eq!(super::format(format, &[argument]).unwrap_err().to_string(), expected);
}

#[test]
fn arguments_are_chosen_in_order_by_number_or_again() {
    check("%2$s %s %<s %s%n100%%", &[Text("a"), Text("b"), Null], "b a a b\n100%");
}

#[test]
fn text_is_cut_and_padded_in_utf16_units() {
    check("[%4s][%<-3s][%.3S]", &[Text("😀"), Text("été!")], "[  😀][😀 ][ÉTÉ]");
}

#[test]
fn only_null_and_false_are_false() {
    check("%b %b %B", &[Null, Boolean(false), Int(0)], "false false TRUE");
}

#[test]
fn characters_and_hashes_come_from_codes() {
    check("%c%c %h", &[Byte(65), Int(0x1F600), Text("ab")], "A😀 c21");
}

#[test]
fn integers_take_signs_zeros_and_commas() {
    check("%,d %<(d %<010d %+d", &[Int(-1234567), Long(5)], "-1,234,567 (1234567) -001234567 +5");
}

#[test]
fn hexadecimal_shows_the_bits_of_the_type() {
    check("%x %X %#06x", &[Int(-1), Long(-1), Byte(200)], "ffffffff FFFFFFFFFFFFFFFF 0x00c8");
}

#[test]
fn bytes_are_unsigned() {
    check("%d %<s", &[Byte(200)], "200 200");
}

#[test]
fn doubles_round_their_shortest_digits_half_up() {
    check("%.0f %.2f %.1f", &[Double(2.5), Double(1.005), Double(9.96)], "3 1.01 10.0");
    check("%.20f %.2f", &[Double(0.1), Double(-0.001)], "0.10000000000000000000 -0.00");
}

#[test]
fn decimals_keep_all_their_digits() {
    let decimal = Decimal::parse("12345678901234567890.1235").unwrap();
    let expected = "12,345,678,901,234,567,890.124 1.23e+19";
    check("%,.3f %<.2e", &[Argument::Decimal(&decimal)], expected);
}

#[test]
fn the_general_style_depends_on_the_rounded_size() {
    check(
        "%g %.3g %.3g",
        &[Double(1.5), Double(999.9), Double(0.0001)],
        "1.50000 1.00e+03 0.000100",
    );
}

#[test]
fn doubles_have_a_hexadecimal_form() {
    check("%a %.1a", &[Double(-3.0), Double(1.99)], "-0x1.8p1 0x1.0p1");
}

#[test]
fn infinity_and_nan_are_never_padded_with_zeros() {
    check("%05.1f %+f", &[Double(f64::NAN), Double(f64::INFINITY)], "  NaN +Infinity");
}

#[test]
fn errors_name_the_specifier() {
    check_error("%.2f", Int(1), "format '%.2f' needs a double or Decimal, not int");
    check_error("%s %5s", Null, "format '%5s' has no argument");
    check_error("%-d", Int(1), "format '%-d' needs a width for the flag '-'");
    check_error("%,x", Int(1), "format '%,x' cannot have the flag ','");
    check_error("5%", Null, "unknown format '%'; write '%%' for a percent sign");
}

#[test]
fn absurd_widths_are_refused() {
    for format in ["%2000000000f", "%.99999999999999999999f"] {
        assert_eq!(super::format(format, &[Double(1.0)]), Err(FormatError::TooWide(format.into())));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_format_is_rejected_or_fills_its_width(
        flags in "[-#+ 0,(<$é]{0,2}",
        width in 1..30_usize,
        tail in r"(\.[0-9]{0,2})?[a-hosxtEGX%é]?",
        bits: u64,
    ) {
        let format = format!("%{flags}{width}{tail}");
        for argument in [Null, Int(bits as i32), Double(f64::from_bits(bits)), Text("é😀")] {
            if let Ok(text) = super::format(&format, &[argument]) {
                prop_assert!(text.encode_utf16().count() >= width);
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    /// The `(` flag turns the fast path off, and changes only how the sign is shown.
    #[test]
    fn the_fast_path_of_f_agrees_with_the_general_one(
        number in "-?[0-9]{1,21}(\\.[0459]{1,21})?(e-?[0-9])?",
        places in 0..22_usize,
    ) {
        let number = Decimal::parse(&number).unwrap();
        for argument in [Argument::Decimal(&number), Argument::Double(number.to_double())] {
            let [fast, general] =
                ["", "("].map(|flag| format(&format!("%{flag}.{places}f"), &[argument]).unwrap());
            prop_assert_eq!(fast, general.replace('(', "-").replace(')', ""));
        }
    }
}
