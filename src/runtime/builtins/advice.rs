//! Hints for a method, function or class that does not exist.

use super::docs::receiver_name;
use super::receiver::Receiver;
use super::table::{all, method, methods_named, methods_of};
use crate::language::diagnostic::did_you_mean;
use crate::language::syntax::foreign_keyword_hint;
use crate::language::types::Type;

/// Names from other languages, and the hint that says how Jactl does the same thing.
type Advice = (&'static [&'static str], &'static str);

#[rustfmt::skip]
const FOREIGN_METHODS: &[Advice] = &[
    (&["strip"], "use `trim`"),
    (&["lstrip", "trimStart", "trimLeft", "stripLeading"], r"substitute: `text =~ s/^\s+//r`"),
    (&["rstrip", "trimEnd", "trimRight", "stripTrailing", "chomp"],
        r"use `trim`, or substitute: `text =~ s/\s+$//r`"),
    (&["removeprefix", "removePrefix", "removesuffix", "removeSuffix"],
        "substitute: `text =~ s/^prefix//r`"),
    (&["splitlines", "readLines", "eachLine"], "use `lines()`"),
    (&["tokenize"], "use `words()`, or `split(regex)`"),
    (&["partition"], "use `split(regex)` on a String, or `groupBy{ … }` on a collection"),
    (&["replaceAll", "replaceFirst", "sub", "gsub"],
        "use `replace` for plain text, or a regex: `text =~ s/old/new/gr`"),
    (&["matches", "match", "search", "fullmatch", "test"],
        r"match with `=~`: `text =~ /^(\d+)$/`, then use `$1`"),
    (&["finditer", "matchAll", "scan"], "use `text.findAll(regex)`"),
    (&["isdigit", "isDigit", "isnumeric", "isNumber", "isInteger"],
        r"match a regex: `text =~ /^\d+$/`"),
    (&["isalpha", "isLetter", "isupper", "isUpperCase", "islower", "isLowerCase"],
        "match a regex: `text =~ /^[A-Z]+$/`"),
    (&["upper", "uppercase"], "use `toUpperCase()`"),
    (&["lower", "lowercase"], "use `toLowerCase()`"),
    (&["capitalize", "title"], "use `toUpperCase(1)`"),
    (&["rjust", "zfill", "padStart"], "use `padLeft`, as in `'7'.padLeft(3, '0')`"),
    (&["ljust", "padEnd"], "use `padRight`"),
    (&["repeat"], "use `*`: `'-' * 20`"),
    (&["format", "toFixed"], "use `sprintf`, as in `sprintf('%5.2f', x)`"),
    (&["charAt", "elementAt", "getAt"], "use an index: `items[0]`"),
    (&["chars", "toCharArray"],
        "a String is already a collection of its characters: `text as List`"),
    (&["ord", "code", "codePointAt", "charCodeAt"], "cast the character: `(int)'a'`"),
    (&["chr", "toChar"], "use `97.asChar()`"),
    (&["encode", "hexdigest", "digest"], "`text.md5()` and `text.sha256()` give the digest in hex"),
    (&["bin", "hex", "toBinaryString", "toHexString"],
        "use `toBase(2)` or `toBase(16)`, and `text.asNum(2)` to read"),
    (&["toInteger", "toInt", "toLong", "toDouble", "toFloat", "toBigDecimal"],
        "convert with `as`, as in `text as int`"),
    (&["toList", "toArray", "toMutableList"],
        "convert with `as`, as in `items as List` or `items as int[]`"),
    (&["toMap", "associate", "associateBy", "associateWith"],
        "use `collectEntries{ [key, value] }`"),
    (&["toSet"],
        "use `distinct()`; for quick tests with `in`, `countBy()` makes a Map of the items"),
    (&["keySet"], "use `keys()`"),
    (&["items", "entries", "entrySet"], "a Map is already a collection of `[key, value]` pairs"),
    (&["includes", "containsKey", "has", "has_key"],
        "use `in`, as in `item in collection`, or `contains`"),
    (&["containsValue"], "use `value in map.values()`"),
    (&["containsAll", "issubset", "issuperset"], "use `part.allMatch{ it in whole }`"),
    (&["getOrDefault", "getOrElse"], "use `map[key] ?: otherwise`"),
    (&["setdefault", "getOrPut", "computeIfAbsent", "withDefault"],
        "`map[key] += 1` needs no first value; start a list with `map[key] = [] unless key in map`"),
    (&["update"], "use `putAll`"),
    (&["most_common"], "use `sortBy{ key, count -> -count }`"),
    (&["findAll", "select", "grep", "where"], "use `filter`"),
    (&["filterNot", "reject"], "use `filter{ !… }`"),
    (&["mapNotNull", "findResults"], "use `map{ … }.filter{ it != null }`"),
    (&["collectMany"], "use `flatMap`"),
    (&["firstOrNull", "head", "peek", "detect"], "use `first()`, or `find{ … }`"),
    (&["lastOrNull"], "use `last()`"),
    (&["index"], "use `indexOf`"),
    (&["rfind", "rindex"], "use `lastIndexOf`"),
    (&["findIndex", "indexOfFirst"], "use `findIndexOf{ … }`"),
    (&["forEach"], "use `each`"),
    (&["eachWithIndex", "enumerate", "withIndex", "indexed", "forEachIndexed", "mapIndexed"],
        "use `mapWithIndex{ item, index -> … }`"),
    (&["indices"], "a number is a collection of those below it: `for (i in items.size())`"),
    (&["times"], "a number is a collection of those below it: `3.each{ … }`"),
    (&["upto", "downto", "until", "downTo", "step"],
        "use `range(from, to, step)`, which stops just before `to`"),
    (&["append", "push", "addLast", "offer"], "use `list.add(item)` or `list <<= item`"),
    (&["insert", "appendleft", "addFirst", "unshift"], "use `list.addAt(index, item)`"),
    (&["extend", "addAll", "concat", "plus"], "use `list += other`"),
    (&["pop", "removeLast", "removeAt"],
        "use `list.pop()`, `list.remove(index)` or `map.remove(key)`"),
    (&["popleft", "removeFirst", "shift", "poll"], "use `list.remove(0)`, which is quick"),
    (&["discard", "delete"], "use `map.remove(key)`, or `list.remove(index)`"),
    (&["clear"], "assign an empty one: `items = []`, or `[:]` for a Map"),
    (&["clone", "deepcopy"], "use `copy()`, or `rows.map{ it.copy() }` for a list of lists"),
    (&["length", "len"], "use `size()`"),
    (&["isEmpty", "empty", "isNotEmpty"],
        "an empty collection or String is false: `if (!items) …`"),
    (&["inject", "fold"], "use `reduce(initial){ result, item -> … }`"),
    (&["cache", "lru_cache", "memoized"], "use `memoize()` on a closure"),
    (&["quantile"], "use `percentile(p)`, with `p` from 0 to 100"),
    (&["any", "some"], "use `anyMatch`"),
    (&["all", "every"], "use `allMatch`"),
    (&["none"], "use `noneMatch`"),
    (&["take", "islice"], "use `limit`"),
    (&["drop", "tail"], "use `skip`"),
    (&["takeLast", "takeRight"],
        "use `skip` with a negative count: `skip(-3)` keeps the last three"),
    (&["dropLast", "dropRight"],
        "use `limit` with a negative count: `limit(-3)` drops the last three"),
    (&["chunked", "collate", "batched"], "use `grouped(size)`"),
    (&["pairwise", "zipWithNext"], "use `windowSliding(2)`"),
    (&["sorted", "toSorted", "sortedWith"], "use `sort()`, or `sortBy{ key }`"),
    (&["sortedBy"], "use `sortBy{ key }`"),
    (&["sortedDescending", "sortedByDescending", "sortDescending"],
        "use `sortBy{ key }.reverse()`"),
    (&["reversed"], "use `reverse()`"),
    (&["minBy", "minByOrNull", "minOrNull"], "use `min()`, or `min{ key }`"),
    (&["maxBy", "maxByOrNull", "maxOrNull"], "use `max()`, or `max{ key }`"),
    (&["minOf", "maxOf"], "use `map{ … }.min()` or `map{ … }.max()`"),
    (&["sumOf", "sumBy"], "use `sum{ … }`"),
    (&["prod"], "use `product()`"),
    (&["average", "mean"], "use `avg()`"),
    (&["joinToString", "mkString"], "use `join(separator)`"),
    (&["distinctBy", "toUnique", "uniq"], "use `distinct()`, or `distinct{ key }`"),
    (&["groupingBy", "eachCount", "tally", "frequencies", "Counter"],
        "use `countBy()`, or `countBy{ key }`"),
    (&["intersection"], "use `intersect`"),
    (&["subtract", "minus", "removeAll"],
        "use `difference`, or `filter{ it !in other }` to keep repeats"),
    (&["flat"], "use `flatten()`"),
    (&["heappush", "heappop", "heapify"],
        "use `list.heapPush(item)` and `list.heapPop()`; a sorted list is a heap"),
    (&["signum"], "use `sign()`"),
    (&["roundToInt", "roundToLong"], "use `round()`"),
    (&["trunc", "intdiv", "floorDiv"],
        "`x as long` drops a fraction, and `/` on whole numbers does too"),
    (&["mod", "floorMod"], "use `%`, whose result has the sign of the divisor"),
    (&["modInverse"], "use `modPow(-1, modulus)`"),
    (&["bit_count", "countOneBits", "popcount"], "use `bitCount()`"),
    (&["log2", "log10", "ln"], "use `log(2)`, `log(10)` or `log()`"),
    (&["isqrt"], "use `sqrt().floor()`"),
    (&["class", "getClass"], "use `className()`, or test a type with `instanceof`"),
    (&["equals"], "use `==`"),
    (&["compareTo"], "use `<=>`"),
];

#[rustfmt::skip]
const FOREIGN_NAMES: &[Advice] = &[
    (&["len", "size"], "size is a method: `items.size()`"),
    (&["str"], r#"convert with `x as String`, or interpolate: `"$x"`"#),
    (&["input", "readLine", "readline", "readln", "stdin"],
        "`nextLine()` reads a line, `stream(nextLine)` all, and `readInput()` the text"),
    (&["printf"], "use `print sprintf(…)`"),
    (&["puts", "echo", "console"], "use `println`"),
    (&["System", "sys"],
        "see `println`, `eprintln`, `readInput()`, `args`, `env(name)` and `exit(status)`"),
    (&["quit", "exitProcess"], "use `exit(status)`"),
    (&["getenv", "environ"], "use `env(name)`"),
    (&["open", "File", "Path", "Paths", "Files", "os", "glob", "pathlib"],
        "see `readFile`, `readLines`, `writeFile`, `appendFile`, `fileExists` and `listFiles`"),
    (&["NR", "FNR"], "use `lineNumber()`"),
    (&["FILENAME"], "use `fileName()`"),
    (&["require", "check"], "use `assert(condition, message)`"),
    (&["None", "nil", "undefined"], "the word is `null`"),
    (&["True", "False"], "the words are `true` and `false`"),
    (&["self"], "the word is `this`"),
    (&["Math", "math"],
        "use methods: `x.abs()`, `x.sqrt()`, `x.floor()`, `a.gcd(b)`; or `max(a, b)`"),
    (&["pow"], "use `x.pow(power)`, or `x.modPow(power, modulus)`"),
    (&["minOf", "maxOf"],
        "use `min(a, b)` and `max(a, b)`, or the methods `items.min()` and `items.max{ key }`"),
    (&["cache", "lru_cache", "functools"],
        "call `memoize()` on a closure: `def f; f = { n -> … }.memoize()`"),
    (&["dbg", "debug"], "use `show(value)`"),
    (&["NF"], "use `fields.size()`"),
    (&["Integer", "Long", "Double", "Boolean", "float", "parseInt", "parseFloat"],
        "the types are `int`, `long`, `double` and `boolean`; read text with `text as int`"),
    (&["BigDecimal", "BigInteger"], "a `Decimal` has any number of digits: `1.0`, `n as Decimal`"),
    (&["JSON", "json", "JsonSlurper", "JsonOutput"],
        "use the methods `text.fromJson()` and `value.toJson()`"),
    (&["re", "Regex", "Pattern"],
        "use `text =~ /regex/`, `text.findAll(/regex/)` or `text =~ s/old/new/gr`"),
    (&["hashlib", "MessageDigest"], "use the methods `text.md5()` and `text.sha256()`"),
    (&["itertools", "product"],
        "use the methods `permutations()`, `combinations(k)`, `cross(other)` and `product()`"),
    (&["heapq", "PriorityQueue"], "keep a List with `heapPush([cost, state])` and `heapPop()`"),
    (&["HashMap", "LinkedHashMap", "TreeMap", "dict", "mapOf", "mutableMapOf"],
        "the type is `Map`, and an empty one is `[:]`"),
    (&["defaultdict"],
        "use `[:]`, in which `map[key] += 1` needs no first value; start a list with `map[key] = [] unless key in map`"),
    (&["ArrayList", "LinkedList", "Array", "list", "tuple", "listOf", "mutableListOf", "Pair"],
        "the type is `List`, and an empty one is `[]`"),
    (&["deque", "ArrayDeque", "Queue"],
        "a List is a quick queue: `queue <<= item`, then `queue.remove(0)`"),
    (&["Set", "HashSet", "TreeSet", "set", "frozenset", "setOf", "mutableSetOf"],
        "use the keys of a Map: `seen[x] = true`, then `x in seen`; or `items.distinct()`"),
    (&["StringBuilder", "StringBuffer"], "add to a String with `+=`, or `join` a List"),
];

fn look_up(table: &[Advice], name: &str) -> Option<String> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|&(_, hint)| hint.to_owned())
}

/// Suggests what to write instead of a method or field that `ty` lacks. `declared` are the members
/// of its class.
pub fn method_hint<'a>(
    ty: &Type,
    name: &str,
    declared: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let built_in = methods_of(ty).flat_map(|row| row.names().map(|name| -> &'a str { name }));
    let misspelling = || did_you_mean(name, built_in.chain(declared));
    if ty.class().is_some() {
        misspelling()
    } else if method(ty, name).is_some() {
        Some(format!("`{name}` is a method, which must be called: `{name}(…)`"))
    } else if *ty == Type::Iterator && method(&Type::List, name).is_some() {
        Some("make a List of it first, with `collect()`".to_owned())
    } else {
        look_up(FOREIGN_METHODS, name).or_else(|| receiver_hint(name)).or_else(misspelling)
    }
}

/// Says which type a method belongs to, when the script calls it on another type or as a function.
fn receiver_hint(name: &str) -> Option<String> {
    let rows = || methods_named(name).filter(|row| !matches!(row.on, Receiver::Temporal(_)));
    let row = rows().find(|row| row.on == Receiver::Iterable).or_else(|| rows().next())?;
    Some(format!("`{name}` is a method of {}: `{}`", receiver_name(row.on), row.manual.example))
}

/// Suggests what to write instead of an unknown variable or function. `declared` are the names in
/// scope.
pub fn function_hint<'a>(
    name: &str,
    is_call: bool,
    declared: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    // Python's functions `sorted(items)` and `zip(a, b)` are methods in Jactl.
    let as_method =
        || look_up(FOREIGN_METHODS, name).map(|it| format!("this is done with methods: {it}"));
    let globals = all().filter(|row| row.on == Receiver::Global).map(|row| row.name);
    (foreign_keyword_hint(name).map(str::to_owned))
        .or_else(|| name_hint(name, declared))
        .or_else(|| is_call.then(|| receiver_hint(name).or_else(as_method)).flatten())
        .or_else(|| did_you_mean(name, globals.chain(["print", "println"])))
}

/// Suggests the nearest of the `known` names, or the Jactl equivalent of a name from another
/// language.
pub fn name_hint<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    did_you_mean(name, known).or_else(|| look_up(FOREIGN_NAMES, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_has_two_hints() {
        for table in [FOREIGN_METHODS, FOREIGN_NAMES] {
            for (names, hint) in table {
                assert!(names.iter().all(|it| look_up(table, it).unwrap() == *hint), "{names:?}");
            }
        }
    }
}
