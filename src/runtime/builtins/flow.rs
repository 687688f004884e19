//! How values pass through a built-in, from which the analysis infers the type of `it`.

/// What a built-in passes to its closure, and what its result is made of. Unless a variant says
/// otherwise, the closure gets each item of the receiver. Only warnings and editors use this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// The result holds nothing of the receiver, as with `each`.
    Visits,
    /// Gives strings, as `lines` does.
    Texts,
    /// Gives numbers, as `range` does.
    Numbers,
    /// Gives some or all of the items, as `filter` does.
    Selects,
    /// Gives all of the items, and passes two at a time to the closure.
    Sorts,
    /// Gives one item, as `first` does.
    Picks,
    /// Gives the closure's results.
    Maps,
    /// Gives the closure's results, and passes it each item with its index.
    MapsWithIndex,
    /// Gives the items of the closure's results.
    FlatMaps,
    /// Gives one value of the same type as the closure's results, or as the items without one.
    Sums,
    /// Passes the closure its previous result and an item, and gives its last result.
    Reduces,
    /// Gives lists of items, as `grouped` does.
    Chunks,
    /// Gives pairs of an item and an item of the argument, as `zip` does.
    Pairs,
    /// Gives a map from the closure's results to lists of items.
    Groups,
    /// Gives a map from the closure's results to counts.
    Counts,
    /// Gives a map of the `[key, value]` pairs that the closure gives.
    MakesEntries,
    /// Gives the keys of a map.
    Keys,
    /// Gives the values of a map.
    Values,
    /// Gives one value of a map.
    PicksValue,
    /// Passes the closure each value of a map, and gives a map of its results.
    MapsValues,
    /// Gives a copy of the receiver.
    Copies,
    /// Adds its last argument to the receiver, a list, and gives that list.
    AddsItem,
    /// Adds a key and a value to the receiver, a map, and gives that map.
    AddsEntry,
}
