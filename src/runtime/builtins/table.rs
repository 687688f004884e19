//! All the rows, and finding those of a name or of a type.

use super::general::record_loop::LoopStep;
use super::receiver::Receiver;
use super::row::{Builtin, Pitfall};
use super::{collections, general, numbers, strings, time};
use crate::language::ir::BuiltinId;
use crate::language::types::Type;

/// Where rows share a name, the first that accepts the receiver wins, so the specific come first.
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

/// The rows of the tables before this one have no names for scripts: only the analysis calls them.
const FIRST_NAMED_TABLE: usize = 3;

pub const FAILED_ASSERTION: BuiltinId = BuiltinId(0);
pub const LABELLED_SHOW: BuiltinId = BuiltinId(2 * ROWS_PER_TABLE);

pub fn loop_step(step: LoopStep) -> BuiltinId {
    BuiltinId(ROWS_PER_TABLE + step as usize)
}

/// An id is the position of a table times this, plus the position of a row in that table.
const ROWS_PER_TABLE: usize = 256;
const BUCKETS: usize = 2048;

/// A hash table from names to ids, which the compiler fills. A row takes the first free bucket
/// from that of its name onwards, so the rows of one name stay in the order of [`TABLES`].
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

/// The last buckets are no name's first, which leaves room for the rows that come before them.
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

/// The methods of this name, on whatever receivers, in the order in which to try them.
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

/// Whether people make this mistake with a method of this name.
pub fn has_pitfall(name: &str, pitfall: Pitfall) -> bool {
    methods_named(name).any(|builtin| builtin.pitfalls.contains(&pitfall))
}
