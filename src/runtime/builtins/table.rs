//! The list of all rows, and lookup by name or by receiver type.

use super::general::record_loop::LoopStep;
use super::receiver::Receiver;
use super::row::{Builtin, Pitfall};
use super::{collections, general, numbers, strings, time};
use crate::language::ir::BuiltinId;
use crate::language::types::Type;

/// If several rows have the same name, the first that accepts the receiver wins. So rows for
/// specific types come before general ones.
static TABLES: &[&[Builtin]] = &[
    general::assertion::FAILURE,
    general::record_loop::ROWS,
    general::show::LABELLED,
    general::global::ROWS,
    general::assertion::ROWS,
    general::show::ROWS,
    general::world::ROWS,
    collections::containers::ROWS,
    collections::copy::ROWS,
    collections::heap::ROWS,
    strings::basic::ROWS,
    strings::plain_text::ROWS,
    strings::extract::ROWS,
    strings::digest::ROWS,
    numbers::basic::ROWS,
    numbers::rounding::ROWS,
    numbers::math::ROWS,
    numbers::modular::ROWS,
    collections::lazy::ROWS,
    collections::reduce::ROWS,
    collections::sort::ROWS,
    collections::statistics::ROWS,
    collections::slice::ROWS,
    collections::search::ROWS,
    collections::set::ROWS,
    collections::combine::ROWS,
    collections::plot::ROWS,
    general::data::ROWS,
    general::object::ROWS,
    time::text::PARSERS,
    time::text::ROWS,
    time::present::ROWS,
    time::points::ROWS,
    time::fields::GETTERS,
    time::fields::SETTERS,
    time::fields::ROWS,
    time::fields::ADDITIONS,
    time::arithmetic::SHIFTS,
    time::arithmetic::TRUNCATIONS,
    time::arithmetic::ROWS,
    time::comparison::ORDERINGS,
    time::comparison::ROWS,
    time::amounts::MAKERS,
    time::amounts::COUNTERS,
    time::amounts::PERIOD,
    time::amounts::DURATION,
    time::zones::ROWS,
];

/// Scripts cannot name the rows in earlier tables. Only code that the analysis generates calls
/// them.
const FIRST_NAMED_TABLE: usize = 3;

pub const FAILED_ASSERTION: BuiltinId = BuiltinId(0);
pub const LABELLED_SHOW: BuiltinId = BuiltinId(2 * ROWS_PER_TABLE);

pub fn loop_step(step: LoopStep) -> BuiltinId {
    BuiltinId(ROWS_PER_TABLE + step as usize)
}

/// A `BuiltinId` is `table * ROWS_PER_TABLE + row`.
const ROWS_PER_TABLE: usize = 256;
const BUCKETS: usize = 2048;

/// A hash table from names to ids, built at compile time. It uses linear probing, so rows with the
/// same name stay in the order of [`TABLES`].
static INDEX: [Option<u16>; BUCKETS] = {
    const fn insert(index: &mut [Option<u16>; BUCKETS], name: &str, id: usize) {
        let mut bucket = first_bucket(name);
        while index[bucket].is_some() {
            bucket += 1;
        }
        index[bucket] = Some(id as u16);
    }

    let (mut index, mut table) = ([None; BUCKETS], FIRST_NAMED_TABLE);
    while table < TABLES.len() {
        assert!(TABLES[table].len() <= ROWS_PER_TABLE);
        let (mut rows, mut id) = (TABLES[table], table * ROWS_PER_TABLE);
        while let [row, later_rows @ ..] = rows {
            insert(&mut index, row.name, id);
            let mut aliases = row.aliases;
            while let [alias, later_aliases @ ..] = aliases {
                insert(&mut index, alias, id);
                aliases = later_aliases;
            }
            (rows, id) = (later_rows, id + 1);
        }
        table += 1;
    }
    index
};

/// Hashes a name. No name hashes to the last few buckets, so that probing never has to wrap around.
const fn first_bucket(name: &str) -> usize {
    let (mut bytes, mut hash) = (name.as_bytes(), 0_usize);
    while let [byte, rest @ ..] = bytes {
        (bytes, hash) = (rest, (hash * 131 + *byte as usize) % (BUCKETS - 49));
    }
    hash
}

fn ids_named(name: &str) -> impl Iterator<Item = BuiltinId> {
    let ids = INDEX[first_bucket(name)..].iter().map_while(|id| Some(BuiltinId((*id)?.into())));
    ids.filter(move |id| get(*id).is_named(name))
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES[FIRST_NAMED_TABLE..].iter().flat_map(|table| *table)
}

pub fn get(id: BuiltinId) -> &'static Builtin {
    &TABLES[id.0 / ROWS_PER_TABLE][id.0 % ROWS_PER_TABLE]
}

/// The functions and methods of this name.
pub fn named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    ids_named(name).map(get)
}

/// A global function, or a static method of a date type.
pub fn function(on: Receiver, name: &str) -> Option<BuiltinId> {
    ids_named(name).find(|id| get(*id).on == on)
}

/// The methods with this name on any receiver, in the order in which dispatch tries them.
pub fn methods_named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    named(name).filter(|builtin| !matches!(builtin.on, Receiver::Global | Receiver::Static(_)))
}

pub fn method(ty: &Type, name: &str) -> Option<&'static Builtin> {
    named(name).find(|builtin| builtin.on.accepts_type(ty))
}

pub fn methods_of(ty: &Type) -> impl Iterator<Item = &'static Builtin> {
    all().filter(move |builtin| builtin.on.accepts_type(ty))
}

/// The static methods of a date type.
pub fn statics_of(ty: &Type) -> impl Iterator<Item = &'static Builtin> {
    all().filter(
        move |builtin| matches!(ty, Type::Temporal(kind) if builtin.on == Receiver::Static(*kind)),
    )
}

/// Whether some method with this name is marked with this pitfall.
pub fn has_pitfall(name: &str, pitfall: Pitfall) -> bool {
    methods_named(name).any(|builtin| builtin.pitfalls.contains(&pitfall))
}
