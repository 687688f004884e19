//! Divisors, multiples and modular arithmetic, on whole numbers of any size.
//!
//! Operands that fit in a long use machine integers, and larger Decimals use `BigInt`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::java::number::{Decimal, NumberError};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::display::describe;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Error, Number, Result, Runtime, Value, View, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the greatest common divisor of two whole numbers, which is never negative. The
    /// result is a long, unless an operand is a Decimal and the result is too large for a long.
    fn Number.gcd(n: Number) -> Any = Value(gcd), added, pure;
    example "12.gcd(-18)" => "6";

    /// Returns the least common multiple of two whole numbers, with the same type as `gcd` gives.
    fn Number.lcm(n: Number) -> Any = Value(lcm), added, pure;
    example "[4, 6, 10].reduce{ all, n -> all.lcm(n) }" => "60";

    /// Multiplies a whole number by `n` modulo `modulus` without overflow, with the same type as
    /// `gcd` gives.
    fn Number.modMul(n: Number, modulus: Number) -> Any = Value(mod_mul), added, pure;
    example "10000000000L.modMul(10000000000L, 97)" => "73";

    /// Raises a whole number to `power` modulo `modulus` without overflow, with the same type as
    /// `gcd` gives. A negative power uses the modular inverse.
    fn Number.modPow(power: Number, modulus: Number) -> Any = Value(mod_pow), added, pure;
    example "[2.modPow(100, 1000), 3.modPow(-1, 7)]" => "[376, 5]";
};

fn gcd(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    match operands(call)? {
        Operands::Longs([a, b]) => result(a.unsigned_abs().gcd(&b.unsigned_abs()), call),
        Operands::Big([a, b]) => result(big_gcd(a, b)?, call),
    }
}

fn lcm(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    match operands(call)? {
        Operands::Longs(longs) => {
            let [a, b] = longs.map(i64::unsigned_abs);
            result(u128::from(a / a.gcd(&b).max(1)) * u128::from(b), call)
        }
        Operands::Big([a, b]) => result((&a * &b).abs() / big_gcd(a, b)?, call),
    }
}

/// Euclid's algorithm, which unlike the library's can be cancelled between steps.
fn big_gcd(mut a: BigInt, mut b: BigInt) -> Result<BigInt> {
    while b != BigInt::ZERO {
        count_work(a.bits() as usize)?;
        (b, a) = (a % &b, b);
    }
    Ok(a.abs())
}

fn mod_mul(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    check_modulus(call)?;
    match operands(call)? {
        Operands::Longs(longs) => {
            let [a, b, modulus] = longs.map(i128::from);
            result((a * b).rem_euclid(modulus), call)
        }
        Operands::Big([a, b, modulus]) => result((a * b).mod_floor(&modulus), call),
    }
}

fn mod_pow(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    check_modulus(call)?;
    match operands(call)? {
        Operands::Longs(longs) => {
            // Nothing is negative here, and an unsigned remainder takes half the time.
            let remainder =
                |a: i128, b: &i128| (a.cast_unsigned() % b.cast_unsigned()).cast_signed();
            result(power(longs.map(i128::from), remainder, 0, call)?, call)
        }
        Operands::Big(numbers) => {
            let work_per_step = numbers[1].bits().max(numbers[2].bits()) as usize;
            result(power(numbers, |a, b| a % b, work_per_step, call)?, call)
        }
    }
}

/// Exponentiation by squaring. `T` must hold the square of the modulus.
fn power<T>(
    [base, exponent, modulus]: [T; 3],
    remainder: impl Fn(T, &T) -> T,
    work_per_step: usize,
    call: Call,
) -> Result<T>
where
    T: Integer + Signed + Clone + From<u8>,
{
    let mut square = base.mod_floor(&modulus);
    if exponent.is_negative() {
        square = inverse(square, &modulus, work_per_step)?.ok_or_else(|| {
            let (base, modulus) = (describe(call.receiver), describe(&call.value(1)));
            Error::new(format!("{base} has no inverse modulo {modulus}: they share a factor"))
        })?;
    }
    let multiply = |a: &T, b: &T| remainder(a.clone() * b.clone(), &modulus);
    let (mut product, mut bits) = (T::one() % modulus.clone(), exponent.abs());
    while bits.is_positive() {
        count_work(work_per_step)?;
        if bits.is_odd() {
            product = multiply(&product, &square);
        }
        (square, bits) = (multiply(&square, &square), bits / T::from(2));
    }
    Ok(product)
}

/// The extended Euclidean algorithm. Each pair is a remainder and its coefficient of `number`.
fn inverse<T: Integer + Clone>(number: T, modulus: &T, work_per_step: usize) -> Result<Option<T>> {
    let (mut previous, mut current) = ((modulus.clone(), T::zero()), (number, T::one()));
    while !current.0.is_zero() {
        count_work(work_per_step)?;
        let (quotient, remainder) = previous.0.div_rem(&current.0);
        let next = (remainder, previous.1 - quotient * current.1.clone());
        (previous, current) = (current, next);
    }
    Ok(previous.0.is_one().then(|| previous.1.mod_floor(modulus)))
}

fn check_modulus(call: Call) -> Result<()> {
    if call.arg::<Number>(1)?.to_double() <= 0.0 {
        fail!("the modulus must be above 0, not {}", describe(&call.value(1)));
    }
    Ok(())
}

/// The receiver of a call, followed by its arguments.
enum Operands<const N: usize> {
    Longs([i64; N]),
    /// At least one of them is too large for a long.
    Big([BigInt; N]),
}

#[inline]
fn operands<const N: usize>(call: Call) -> Result<Operands<N>> {
    let values: [&Value; N] =
        std::array::from_fn(|index| index.checked_sub(1).map_or(call.receiver, |i| &call.args[i]));
    let longs = values.map(Value::as_exact_long);
    if longs.iter().all(Option::is_some) {
        return Ok(Operands::Longs(longs.map(Option::unwrap_or_default)));
    }
    let mut numbers = [BigInt::ZERO; N];
    for (number, value) in numbers.iter_mut().zip(values) {
        *number = to_big(value).ok_or_else(|| {
            Error::about(&[value], format!("a whole number is needed, not {}", describe(value)))
        })?;
    }
    Ok(Operands::Big(numbers))
}

fn to_big(value: &Value) -> Option<BigInt> {
    match value.view() {
        View::Decimal(number) => number.normalized().to_string().parse().ok(),
        _ => value.as_whole().map(BigInt::from),
    }
}

/// A long if the number fits in one. Otherwise a Decimal, but only if an operand is a Decimal.
fn result(number: impl ToPrimitive + ToString, call: Call) -> Result<Value> {
    if let Some(long) = number.to_i64() {
        return Ok(long.into());
    }
    let (digits, mut operands) = (number.to_string(), call.args.iter().chain([call.receiver]));
    if !operands.any(|operand| matches!(operand.view(), View::Decimal(_))) {
        let hint = "use a Decimal, which has no such limit: convert an operand `as Decimal`";
        let message = format!("overflow: the result, {digits}, does not fit in a long");
        return Err(Error::new(message).with_hints([hint.to_owned()]));
    }
    match Decimal::parse(&digits) {
        Some(decimal) => Ok(decimal.into()),
        None => Err(NumberError::TooManyDigits.into()),
    }
}
