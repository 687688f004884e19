//! Java's predefined character classes, such as `\d` and `\p{Alpha}`, and helpers for building
//! classes. The tables give each class's members in the syntax of `regex-syntax`.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::error::Problem;
use crate::java::text::surrogate;

const CASED_LETTER: &str = r"\p{Lowercase}\p{Uppercase}\p{Lt}";
const IGNORABLE: &str = r"\x00-\x08\x0E-\x1B\x7F-\x9F\p{Cf}";
const SURROGATES: (u32, u32) = (0xD800, 0xDFFF);

/// Which characters count as line terminators for `.`, `^` and `$`.
#[derive(Clone, Copy, PartialEq)]
pub enum LineEnds {
    All,
    /// Only `\n`, as selected by the `(?d)` flag.
    Unix,
}

impl LineEnds {
    fn characters(self) -> &'static [char] {
        match self {
            Self::Unix => &['\n'],
            Self::All => &['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'],
        }
    }

    pub fn contain(self, character: char) -> bool {
        self.characters().contains(&character)
    }
}

/// The POSIX classes, as (name, ASCII members, Unicode members under the `(?U)` flag).
const POSIX: &[(&str, &str, &str)] = &[
    ("Alnum", "0-9A-Za-z", r"\p{Alphabetic}\d"),
    ("Alpha", "A-Za-z", r"\p{Alphabetic}"),
    ("Blank", r" \t", r"\p{Zs}\t"),
    ("Cntrl", r"\x00-\x1F\x7F", r"\p{Cc}"),
    ("Digit", "0-9", r"\d"),
    ("Graph", "!-~", r"^\p{Z}\p{Cc}\p{Cn}"),
    ("Lower", "a-z", r"\p{Lowercase}"),
    ("Print", " -~", r"^\p{Zl}\p{Zp}\p{Cc}\p{Cn}"),
    ("Punct", "[:punct:]", r"\p{P}"),
    ("Space", r" \t-\r", r"\s"),
    ("Upper", "A-Z", r"\p{Uppercase}"),
    ("XDigit", "0-9A-Fa-f", r"\d\p{Hex_Digit}"),
];

/// The Unicode binary properties, written `\p{IsName}`, as (name, members). Names ignore case.
const BINARY_PROPERTIES: &[(&str, &str)] = &[
    ("Alphabetic", r"\p{Alphabetic}"),
    ("Assigned", r"\P{Cn}"),
    ("Control", r"\p{Cc}"),
    ("HexDigit", r"\d\p{Hex_Digit}"),
    ("Hex_Digit", r"\d\p{Hex_Digit}"),
    ("Ideographic", r"\p{Ideographic}"),
    ("JoinControl", r"\p{Join_Control}"),
    ("Join_Control", r"\p{Join_Control}"),
    ("Letter", r"\p{L}"),
    ("Lowercase", r"\p{Lowercase}"),
    ("NoncharacterCodePoint", r"\p{Noncharacter_Code_Point}"),
    ("Noncharacter_Code_Point", r"\p{Noncharacter_Code_Point}"),
    ("Punctuation", r"\p{P}"),
    ("Titlecase", r"\p{Lt}"),
    ("Uppercase", r"\p{Uppercase}"),
    ("WhiteSpace", r"\s"),
    ("White_Space", r"\s"),
    ("Word", r"\w"),
];

/// The class names that Java accepts in `\p{…}` besides Unicode's general categories, as (name,
/// members).
const JAVA_CATEGORIES: &[(&str, &[&str])] = &[
    ("all", &[r"\p{Any}"]),
    ("ASCII", &[r"\x00-\x7F"]),
    ("L1", &[r"\x00-\xFF"]),
    ("LD", &[r"\p{L}\d"]),
    ("javaAlphabetic", &[r"\p{Alphabetic}"]),
    ("javaDefined", &[r"\P{Cn}"]),
    ("javaDigit", &[r"\d"]),
    ("javaIdentifierIgnorable", &[IGNORABLE]),
    ("javaIdeographic", &[r"\p{Ideographic}"]),
    ("javaISOControl", &[r"\p{Cc}"]),
    ("javaJavaIdentifierPart", &[r"\p{L}\p{Nl}\p{Sc}\p{Pc}\d\p{Mc}\p{Mn}", IGNORABLE]),
    ("javaJavaIdentifierStart", &[r"\p{L}\p{Nl}\p{Sc}\p{Pc}"]),
    ("javaLetter", &[r"\p{L}"]),
    ("javaLetterOrDigit", &[r"\p{L}\d"]),
    ("javaLowerCase", &[r"\p{Lowercase}"]),
    ("javaMirrored", &[r"\p{Bidi_Mirrored}"]),
    ("javaSpaceChar", &[r"\p{Z}"]),
    ("javaTitleCase", &[r"\p{Lt}"]),
    ("javaUnicodeIdentifierPart", &[r"\p{ID_Continue}\u2E2F", IGNORABLE]),
    ("javaUnicodeIdentifierStart", &[r"\p{ID_Start}\u2E2F"]),
    ("javaUpperCase", &[r"\p{Uppercase}"]),
    ("javaWhitespace", &[r"\t-\r\x1C-\x1F[\p{Z}--\xA0\u2007\u202F]"]),
];

/// Parses `[members]` with `regex-syntax`. Returns an empty class if that fails, for example on an
/// unknown property name.
pub fn from_rust_syntax(members: &str) -> ClassUnicode {
    match regex_syntax::parse(&format!("[{members}]")).map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        Ok(HirKind::Literal(only)) => class_of(String::from_utf8_lossy(&only.0).chars()),
        _ => ClassUnicode::empty(),
    }
}

pub fn contains(class: &ClassUnicode, character: char) -> bool {
    let index = class.ranges().partition_point(|range| range.end() < character);
    class.ranges().get(index).is_some_and(|range| range.start() <= character)
}

pub fn negate_if(negated: bool, mut class: ClassUnicode) -> ClassUnicode {
    if negated {
        class.negate();
    }
    class
}

/// The class of the code points `first..=last`. Surrogates are mapped to the placeholder characters
/// that represent them in our strings (see [`surrogate`]).
pub fn code_points(first: u32, last: u32) -> ClassUnicode {
    let (first_surrogate, last_surrogate) = SURROGATES;
    let last_ordinary = surrogate::FIRST_STAND_IN - 1;
    let parts = [
        (0, first_surrogate - 1, 0),
        (first_surrogate, last_surrogate, surrogate::FIRST_STAND_IN - first_surrogate),
        (last_surrogate + 1, last_ordinary, 0),
    ];
    ClassUnicode::new(parts.into_iter().filter_map(|(low, high, shift)| {
        let start = char::from_u32(first.max(low) + shift)?;
        let end = char::from_u32(last.min(high) + shift)?;
        (start <= end).then(|| ClassUnicodeRange::new(start, end))
    }))
}

/// The class for `.`: every character except the `excluded` line terminators.
pub fn dot(excluded: Option<LineEnds>) -> ClassUnicode {
    negate_if(true, class_of(excluded.map_or(&[][..], LineEnds::characters).iter().copied()))
}

pub fn class_of(characters: impl IntoIterator<Item = char>) -> ClassUnicode {
    ClassUnicode::new(characters.into_iter().map(|member| ClassUnicodeRange::new(member, member)))
}

/// The class for `\d`, `\s`, `\w`, `\h` or `\v`, negated if `letter` is upper case. Returns `None`
/// for any other letter.
pub fn shorthand(letter: char, unicode_classes: bool) -> Option<ClassUnicode> {
    let members = match (letter.to_ascii_lowercase(), unicode_classes) {
        ('d', false) => "0-9",
        ('d', true) => r"\d",
        ('s', false) => r" \t-\r",
        ('s', true) => r"\s",
        ('w', false) => "0-9A-Z_a-z",
        ('w', true) => r"\w",
        ('h', _) => r"\t\p{Zs}\u180E",
        ('v', _) => r"\n-\r\x85\u2028\u2029",
        _ => return None,
    };
    Some(negate_if(letter.is_ascii_uppercase(), from_rust_syntax(members)))
}

/// Looks up the class for `\p{name}`.
pub fn property(
    name: &str,
    unicode_classes: bool,
    ignore_case: bool,
) -> Result<ClassUnicode, Problem> {
    let block = || Problem::Unsupported(format!("the Unicode block \\p{{{name}}}"));
    let members = if let Some((key, value)) = name.split_once('=') {
        match key.to_ascii_lowercase().as_str() {
            "sc" | "script" => script(value),
            "gc" | "general_category" => category(value),
            "blk" | "block" => return Err(block()),
            _ => None,
        }
    } else if name.starts_with("In") {
        return Err(block());
    } else if let Some(name) = name.strip_prefix("Is") {
        binary_property(name).or_else(|| category(name)).or_else(|| script(name))
    } else {
        unicode_posix(name).filter(|_| unicode_classes).or_else(|| category(name))
    };
    let class = match members.as_deref() {
        Some("a-z" | "A-Z") if ignore_case => from_rust_syntax("A-Za-z"),
        Some(r"\p{gc=Ll}" | r"\p{gc=Lu}" | r"\p{gc=Lt}") if ignore_case => {
            from_rust_syntax(r"\p{LC}")
        }
        Some(r"\p{Lowercase}" | r"\p{Uppercase}" | r"\p{Lt}") if ignore_case => {
            from_rust_syntax(CASED_LETTER)
        }
        Some(r"\p{gc=Cs}") => code_points(SURROGATES.0, SURROGATES.1),
        Some(members) => from_rust_syntax(members),
        None => ClassUnicode::empty(),
    };
    if class.ranges().is_empty() { Err(Problem::UnknownProperty(name.into())) } else { Ok(class) }
}

fn unicode_posix(name: &str) -> Option<String> {
    let row = POSIX.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
    row.map(|&(.., unicode)| unicode.into())
}

fn binary_property(name: &str) -> Option<String> {
    let row = BINARY_PROPERTIES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    row.map(|&(_, members)| members.into()).or_else(|| unicode_posix(name))
}

fn category(name: &str) -> Option<String> {
    if let Some(&(_, ascii, _)) = POSIX.iter().find(|(known, ..)| *known == name) {
        return Some(ascii.into());
    }
    if let Some((_, members)) = JAVA_CATEGORIES.iter().find(|(known, _)| *known == name) {
        return Some(members.concat());
    }
    let is_abbreviation = matches!(name.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'a'..=b'z']);
    (is_abbreviation || name == "LC").then(|| format!(r"\p{{gc={name}}}"))
}

fn script(name: &str) -> Option<String> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    is_word.then(|| format!(r"\p{{sc={name}}}"))
}
