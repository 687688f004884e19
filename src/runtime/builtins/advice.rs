//! Hints for a method, function or class that does not exist, or a built-in that is misused.

use super::receiver::Receiver;
use super::table::{all, method, methods_of};
use crate::language::diagnostic::did_you_mean;
use crate::language::syntax::foreign_keyword_hint;
use crate::language::types::Type;

/// Methods that other languages have, and the Jactl way.
const FOREIGN_METHODS: &[(&[&str], &str)] = &[
    (&["trim", "strip"], r"to trim, substitute: `text =~ s/^\s+|\s+$//gr`"),
    (&["keys", "keySet"], "for the keys, use `m.map{ k, v -> k }`"),
    (&["values"], "for the values, use `m.map{ k, v -> v }`"),
    (&["items", "entries", "entrySet"], "a Map is already a collection of `[key, value]` pairs"),
    (&["contains", "includes", "containsKey", "has"], "use `in`, as in `item in collection`"),
    (&["startsWith", "startswith"], "use a regex: `text =~ /^prefix/`"),
    (&["endsWith", "endswith"], "use a regex: `text =~ /suffix$/`"),
    (&["replace", "replaceAll"], "substitute: `text =~ s/old/new/gr`"),
    (&["findAll", "select", "grep"], "use `filter`"),
    (&["find", "first"], "use `filter{ … }.limit(1)[0]`, or `[0]` for the first item"),
    (&["last"], "a negative index counts from the end: `list[-1]`"),
    (&["count"], "use `filter{ … }.size()`"),
    (
        &["indexOf", "index"],
        "use `mapWithIndex{ x, i -> i if x == wanted }.filter{ it != null }[0]`",
    ),
    (&["forEach"], "use `each`"),
    (&["eachWithIndex", "enumerate", "withIndex"], "use `mapWithIndex{ item, index -> … }`"),
    (&["append", "push"], "use `list.add(item)` or `list <<= item`"),
    (&["extend", "addAll"], "use `list += other`"),
    (&["pop"], "use `list.remove(-1)`"),
    (&["length", "len"], "use `size()`"),
    (&["isEmpty", "empty"], "an empty collection or String is false: `if (!items) …`"),
    (&["inject", "fold"], "use `reduce(initial){ result, item -> … }`"),
    (&["any", "some"], "use `anyMatch`"),
    (&["all", "every"], "use `allMatch`"),
    (&["take"], "use `limit`"),
    (&["drop"], "use `skip`"),
    (&["flatten"], "use `flatMap()`"),
    (&["sortBy", "sorted"], "use `sort{ a, b -> key(a) <=> key(b) }`"),
    (&["distinct", "toSet"], "use `sort().unique()`"),
    (&["toInteger", "toInt", "toLong", "toDouble"], "convert with `as`, as in `text as int`"),
    (&["toList", "toArray"], "convert with `as`, as in `items as List` or `items as int[]`"),
    (&["class", "getClass"], "use `className()`, or test a type with `instanceof`"),
    (&["upper"], "use `toUpperCase()`"),
    (&["lower"], "use `toLowerCase()`"),
    (&["charAt"], "index the String: `text[0]`"),
    (&["padLeft", "padRight", "format"], "use `sprintf`, as in `sprintf('%5s', text)`"),
    (&["round", "floor"], "`x as long` drops the fraction, and `sprintf('%.2f', x)` rounds"),
    (&["times"], "a number is a collection of those below it: `3.each{ … }`"),
    (&["equals"], "use `==`"),
];

/// Functions and names that other languages have, and the Jactl way.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["len", "size"], "size is a method: `items.size()`"),
    (&["range"], "a number is a collection of those below it: `for (i in 10)`"),
    (&["str"], "convert with `x as String`, or interpolate: `\"$x\"`"),
    (&["input", "readLine", "readline"], "`nextLine()` reads a line, and `stream(nextLine)` all"),
    (&["printf"], "use `print sprintf(…)`"),
    (&["puts", "echo", "console", "System"], "use `println`"),
    (&["exit"], "`return` ends the script, and `die 'reason'` ends it with status 1"),
    (&["None", "nil", "undefined"], "the word is `null`"),
    (&["True", "False"], "the words are `true` and `false`"),
    (&["self"], "the word is `this`"),
    (
        &["Math", "math", "abs", "sqrt", "pow"],
        "use methods: `x.abs()`, `x.sqrt()`, `x.pow(2)`, `[a, b].max()`; `x as long` drops a fraction",
    ),
    (
        &["Integer", "Long", "Double", "Boolean", "float", "parseInt", "parseFloat"],
        "the types are `int`, `long`, `double` and `boolean`; read text with `text as int`",
    ),
    (&["BigDecimal", "BigInteger"], "a `Decimal` has any number of digits: `1.0`, `n as Decimal`"),
    (
        &["JSON", "json", "JsonSlurper", "JsonOutput"],
        "use the methods `text.fromJson()` and `value.toJson()`",
    ),
    (
        &["HashMap", "LinkedHashMap", "TreeMap", "dict"],
        "the type is `Map`, and an empty one is `[:]`",
    ),
    (
        &["ArrayList", "LinkedList", "ArrayDeque", "Array", "list"],
        "the type is `List`, and an empty one is `[]`",
    ),
    (
        &["Set", "HashSet", "TreeSet", "set"],
        "use the keys of a Map: `seen[x] = true`, then `x in seen`",
    ),
    (&["StringBuilder", "StringBuffer"], "add to a String with `+=`, or `join` a List"),
    (
        &["min", "max", "sum", "sorted"],
        "these are methods: `[a, b].max()`, `items.sum()`, `items.sort()`",
    ),
];

fn advice(table: &[(&[&str], &str)], name: &str) -> Option<String> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, hint)| (*hint).to_owned())
}

/// For a method that values of the type lack. `declared` are the members of its class.
pub fn method_hint<'a>(
    ty: &Type,
    name: &str,
    declared: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    if *ty == Type::Iterator && method(&Type::List, name).is_some() {
        return Some("make a List of it first, with `collect()`".to_owned());
    }
    let built_in =
        methods_of(ty).flat_map(|builtin| builtin.names().map(|name| -> &'a str { name }));
    let foreign = ty.class().is_none().then(|| advice(FOREIGN_METHODS, name)).flatten();
    foreign.or_else(|| did_you_mean(name, built_in.chain(declared)))
}

/// For a name that means nothing. `declared` are the names in scope.
pub fn function_hint<'a>(
    name: &str,
    declared: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let globals = all().filter(|builtin| builtin.on == Receiver::Global);
    let known = globals.map(|builtin| -> &'a str { builtin.name }).chain(["print", "println"]);
    let keyword = foreign_keyword_hint(name).map(str::to_owned);
    keyword.or_else(|| name_hint(name, known.chain(declared)))
}

/// For a name, of a class or otherwise, that is none of the `known` ones.
pub fn name_hint<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    did_you_mean(name, known).or_else(|| advice(FOREIGN_NAMES, name))
}
