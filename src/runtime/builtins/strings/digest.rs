//! Digests of a string.

use md5::{Digest, Md5};
use sha2::Sha256;

use crate::java::text::{Str, surrogate};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the MD5 digest of the text's UTF-8, in lower-case hex.
    fn String.md5() -> String = Value(digest::<Md5>), added, pure;
    example "'rope'.md5()" => "379e86ff8a80f711680f9fb5d4b9560e";

    /// Returns the SHA-256 digest of the text's UTF-8, in lower-case hex.
    fn String.sha256() -> String = Value(digest::<Sha256>), added, pure;
    example "'abc'.sha256().substring(0, 16)" => "ba7816bf8f01cfea";
};

const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
const LONGEST_HEX: usize = 64;

fn digest<D: Digest>(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    count_work(text.len())?;
    let (digest, mut hex) = (D::digest(surrogate::export(text).as_bytes()), [0; LONGEST_HEX]);
    for (pair, byte) in hex.as_chunks_mut().0.iter_mut().zip(digest.iter()) {
        *pair = [HEX_DIGITS[usize::from(byte >> 4)], HEX_DIGITS[usize::from(byte & 15)]];
    }
    Ok(str::from_utf8(&hex[..2 * digest.len()]).unwrap_or_default().into())
}
