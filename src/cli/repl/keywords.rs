//! What `:doc` says about keywords and operators. A test runs every example.

/// The spellings, separated by spaces; what they do; an example; and what that shows.
type Article = (&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const ARTICLES: &[Article] = &[
    ("def var", "Declares a variable or function. `def` holds any value; `var` takes the type of the first value.", "def twice(n) { 2 * n }; var x = twice(4); x", "8"),
    ("const final", "`const` names a simple value that is known before the script runs. `final` forbids assigning to a variable or field, and overriding a method.", "const LIMIT = 3 * 4; LIMIT", "12"),
    ("int long byte double Decimal", "The numeric types. `1` is an int of 32 bits, `1L` a long of 64, `1.5D` a double, and `1.5` an exact Decimal. A byte is from 0 to 255.", "[7 / 2, 7L * 1000000000, 7.0 / 2]", "[3, 7000000000, 3.5]"),
    ("boolean true false null", "In a condition, false, null, zero, and an empty string, list or map are false. Everything else is true.", "[0, '', [], 'a'].map{ it ? 'yes' : 'no' }", "['no', 'no', 'no', 'yes']"),
    ("Object", "The type of any value, as `def` is.", "Object x = 1; x = 'one'; x", "one"),
    ("if else unless", "Chooses between statements. `if` and `unless` can also follow the one statement that they guard.", "def n = 0; n++ if true; n++ unless true; if (n == 1) 'one' else 'other'", "one"),
    ("while until do", "`while (test) body` tests first, and `do { … } until (test)` tests last. A bare `do { … }` is a block with a value.", "def n = 1; do { n *= 2 } until (n > 100); n", "128"),
    ("for", "`for (start; test; step)` counts. `for (pattern in items)` takes each item that matches; a number stands for 0 up to it.", "def sum = 0; for ([a, b] in [[1, 2], [3, 4]]) sum += a * b; sum", "14"),
    ("break continue", "Leaves a loop, or starts its next turn. After a label they act on the loop that has it.", "def n = 0; OUTER: for (a in 3) for (b in 3) { continue OUTER if b > a; n++ }; n", "6"),
    ("return", "Leaves the function or closure. Without it, the result is the value of the last statement.", "def sign(n) { return 'minus' if n < 0; 'plus' }; sign(-2)", "minus"),
    ("switch default", "Gives the result of the first case that matches: a literal, type, regex, or a list, map or class pattern. A name binds, `_` takes any one item, `*` any number, and `if` adds a test.", "switch ([3, 4]) { [] -> 0; [x, y] if x < y -> y - x; default -> -1 }", "1"),
    ("class extends new this super static", "Declares a class. `new` takes the fields that have no default, by position or by name.", "class Point { int x, y = 0; def sum() { x + y } }; new Point(x: 1, y: 2).sum()", "3"),
    ("import package", "`import a.b.C` loads a class from `a/b/C.jactl`, and `import static` names its constants and static methods. `package` says where a class file belongs.", "import static LocalDate.of; of(2024, 2, 29)", "2024-02-29"),
    ("print println", "Write a value, and `println` then a newline. Both give true.", "print 'total: '; println 6 * 7", "total: 42"),
    ("die", "Stops the script with an error message.", "def n = 1; die \"bad: $n\" if n < 0; n", "1"),
    ("eval", "Runs text as a script, with the entries of a map as its variables. After an error it gives null.", "eval('x * 2', [x: 21])", "42"),
    ("BEGIN END", "Blocks that run before and after the rest of the script, which under -n or -p runs for each line.", "END { text + 'b' }; BEGIN { text = 'a' }", "ab"),
    ("as", "Converts a value to a type, also between strings and numbers, and from a list of pairs to a Map.", "['12' as int, 3.9 as int, [['a', 1]] as Map]", "[12, 3, [a:1]]"),
    ("in !in", "Tests for an item of a list, a key of a map, or a part of a string.", "[2 in [1, 2], 'a' in [a: 1], 'x' !in 'abc']", "[true, true, true]"),
    ("instanceof !instanceof", "Tests the type of a value.", "def x = 1L; [x instanceof long, x !instanceof int]", "[true, true]"),
    ("&& || ! and or not", "Logic that stops early and gives a boolean. The words bind more loosely than assignment, so they can join statements.", "def x; true and x = 3; [x, 0 || 'a', !x]", "[3, true, false]"),
    ("== != === !==", "`==` compares contents. `===` tests whether two lists, maps or instances are the same object.", "def a = [1], b = [1]; [a == b, a === b]", "[true, false]"),
    ("< <= > >= <=>", "Compare numbers or strings. `<=>` gives -1, 0 or 1, as `sort` needs.", "[3, 1, 2].sort{ a, b -> b <=> a }", "[3, 2, 1]"),
    ("+ - * /", "Arithmetic; `/` on whole numbers drops the fraction. `+` also joins strings, lists and maps, `*` repeats a string, and `-` removes a map's keys.", "[7 / 2, 'ab' * 2, [1] + [2], [a: 1, b: 2] - ['a']]", "[3, 'abab', [1, 2], [b:2]]"),
    ("% %%", "`%` is the modulus, which has the sign of the right side, as in Python. `%%` is the remainder, as in C and Java.", "[-7 % 3, -7 %% 3]", "[2, -1]"),
    ("& | ^ ~ << >> >>>", "Work on the bits of whole numbers; `>>>` shifts in zeros. `list << item` gives a longer list, and `<<=` adds to the list itself.", "def list = [1]; list <<= 2; [6 & 3, 1 << 4, list]", "[2, 16, [1, 2]]"),
    ("= += -= *= /= %= %%= &= |= ^= <<= >>= >>>= ++ --", "Assign or update. Missing maps and lists on the way are created, and a missing entry starts at zero.", "def m = [:]; m.a.count += 2; m.a.count++; m", "[a:[count:3]]"),
    ("?=", "Assigns only if the right side is not null, and does not fail on a null.", "def x = 1, m = [:]; x ?= m.a.b; x", "1"),
    ("?:", "Gives the left side unless that is null or fails on a null. Zero and an empty list are kept.", "def m = [a: 0]; [m.a ?: 5, m.b ?: 5]", "[0, 5]"),
    ("??", "Before a value, tests that it is not null.", "def m = [a: 0]; [??m.a, ??m.b.c]", "[true, false]"),
    ("? :", "`test ? a : b` chooses a value. A colon also follows a key in a map, an argument's name, or a label.", "3 > 2 ? 'yes' : 'no'", "yes"),
    (". ?. [ ?[", "Read a field, entry or item; a negative index counts from the end. `?.` and `?[` give null for a null receiver.", "def m = [list: [1, 2]]; [m.list[-1], m.other?.size()]", "[2, null]"),
    ("-> it", "`{ a, b -> … }` is a closure. Without the arrow, its one parameter is `it`. The arrow also starts the result of a `switch` case.", "[1, 2].map{ it * 10 }.reduce(0){ sum, n -> sum + n }", "30"),
    ("=~ !~ $1", "Matches a string against a regex, after which `$1` is the first group. Flags: `i` ignores case, `n` makes numbers of groups, `g` finds every match, `m` and `s` are for lines, and `r` matches against `it`.", "'R 4' =~ /(.) (\\d+)/n; $2 + 1", "5"),
    ("s/", "`text =~ s/regex/replacement/` changes the variable. With the flag `r` it gives the new text instead, and `g` replaces every match.", "'a-b-c' =~ s/-/+/gr", "a+b+c"),
    ("$ ${", "In double quotes, `$name` and `${expression}` put in a value.", "def n = 2; \"$n and ${n + 1}\"", "2 and 3"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    ARTICLES.iter().flat_map(|article| article.0.split(' '))
}

pub fn describe(topic: &str) -> Option<String> {
    let (names, text, example, shows) =
        ARTICLES.iter().find(|it| it.0.split(' ').any(|name| name == topic))?;
    Some(format!("{names}\n  {text}\n  > {example}\n  {shows}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Session};
    use crate::runtime::value::display::to_text;

    #[test]
    fn every_example_shows_what_it_says() {
        for (_, _, example, shows) in ARTICLES {
            let (mut engine, output) = (Engine::new(), tempfile::NamedTempFile::new().unwrap());
            engine.set_output(output.reopen().unwrap());
            let mut session = Session::new(&mut engine);
            let value = session.enter("example", example).unwrap();
            let mut shown = std::fs::read_to_string(output).unwrap();
            if session.is_worth_showing(&value) {
                shown += &session.with_runtime(|it| to_text(it, &value)).unwrap();
            }
            assert_eq!(shown.trim_end(), *shows);
        }
    }
}
