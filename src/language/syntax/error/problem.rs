//! The kinds of syntax error, each with its message and default hint.

use std::fmt;

use super::advice::NO_CONSTRUCTORS;
use crate::language::syntax::ast::Name;
use crate::language::syntax::token::Quote;

#[derive(Clone, Debug)]
pub enum Problem {
    // Limits
    ScriptTooLong,
    NestedTooDeeply { limit: usize },
    TooManyLevels { limit: u32 },

    // Tokens and brackets
    StrayCharacter(char),
    LoneDollar,
    UnknownRegexFlag(char),
    MissingDigits(Name),
    IntTooLarge,
    LongTooLarge,
    CaptureTooLarge { limit: usize },
    UnclosedComment,
    UnclosedString(Quote),
    LineEndsInString,
    UnclosedBracket { expected: &'static str },
    NeverClosed { expected: &'static str },
    WrongCloser { expected: &'static str, found: Name },
    NothingToClose(Name),

    // The grammar
    Unexpected { expected: Box<str>, found: Box<str> },
    EndsEarly { expected: Box<str> },

    // Declarations
    MisplacedPackage,
    MisplacedImport,
    MisplacedClass,
    MisplacedBeginOrEnd,
    ImportWithoutClass,
    ImportWithoutMember,
    NotAClass(Name),
    StatementInClass,
    CombinedModifiers,
    ModifierWithoutType,
    StaticVariable,
    NotAConstantType,
    NotAResultType,
    ConstantWithoutValue(Name),
    VarWithoutValue(Name),
    VarWithoutItem(Name),

    // Statements and expressions
    AfterReturn,
    GuardedBlock,
    LabelWithoutLoop,
    Tuple,
    NotAssignable,
    CaptureAssigned,
    RepeatedStep,
    NegatedSubstitution,
    SubstitutionWithoutTarget,
    NotAKey,
    RepeatedKey(Name),
    RepeatedArgument(Name),
    ComputedArgumentName,
    ArrayWithoutSize,
    SizeAfterEmptyDimension,

    // Patterns
    RepeatedCase,
    RepeatedDefault,
    ComputedStringInPattern,
    PatternWithoutKey,
    RestAmongFields,
}

impl fmt::Display for Problem {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Problem::*;
        match self {
            ScriptTooLong => write!(f, "the script is longer than the limit of 4 GiB"),
            NestedTooDeeply { limit } => {
                write!(f, "brackets nest deeper than the limit of {limit}")
            }
            TooManyLevels { limit } => write!(f, "this nests deeper than the limit of {limit}"),

            StrayCharacter(stray) if is_invisible(*stray) => {
                write!(f, "unexpected invisible character U+{:04X}", u32::from(*stray))
            }
            StrayCharacter('`') => write!(f, "unexpected backtick"),
            StrayCharacter(stray) => write!(f, "unexpected character `{stray}`"),
            LoneDollar => write!(f, "a `$` in this string must be followed by a name or `{{`"),
            UnknownRegexFlag(flag) => write!(f, "unknown regex flag `{flag}`"),
            MissingDigits(prefix) => write!(f, "expected digits after `{prefix}`"),
            IntTooLarge => write!(f, "this number is too large for an int"),
            LongTooLarge => write!(f, "this number is too large for a long"),
            CaptureTooLarge { limit } => write!(f, "capture variables go up to `${limit}`"),
            UnclosedComment => write!(f, "this comment is never closed with `*/`"),
            UnclosedString(quote) => {
                let kind = if quote.is_regex() { "regex" } else { "string" };
                write!(f, "this {kind} is never closed with `{}`", quote.closer())
            }
            LineEndsInString => write!(f, "unterminated string: the line ends before its closing quote"),
            UnclosedBracket { expected } => {
                write!(f, "the script ends before a closing `{expected}`")
            }
            NeverClosed { expected } => write!(f, "this bracket is never closed with `{expected}`"),
            WrongCloser { expected, found } => write!(f, "expected `{expected}`, found `{found}`"),
            NothingToClose(closer) => write!(f, "unmatched `{closer}`"),

            // Keep the words "unexpected token": scripts that use `eval` test for them in the
            // message.
            Unexpected { expected, found } if found.starts_with('`') => {
                write!(f, "unexpected token {found}: expected {expected}")
            }
            Unexpected { expected, found } => write!(f, "expected {expected}, found {found}"),
            EndsEarly { expected } => write!(f, "expected {expected}, but the script ends"),

            MisplacedPackage => write!(f, "`package` must be the first statement of a script"),
            MisplacedImport => write!(f, "imports must come before everything but `package`"),
            MisplacedClass => write!(f, "a class must be at the top level or in another class"),
            MisplacedBeginOrEnd => write!(f, "`BEGIN` and `END` must be at the top level"),
            ImportWithoutClass => write!(f, "this import does not name a class"),
            ImportWithoutMember => write!(f, "a static import needs a member after the class"),
            NotAClass(name) => write!(f, "`{name}` cannot be the name of a class"),
            StatementInClass => write!(f, "a class can hold only fields, methods and classes"),
            CombinedModifiers => write!(f, "only one of `static`, `final` and `const` may be used"),
            ModifierWithoutType => write!(f, "expected a type after this"),
            StaticVariable => write!(f, "a field or variable cannot be static"),
            NotAConstantType => write!(f, "a constant must be a boolean, a number or a string"),
            NotAResultType => write!(f, "a function cannot be declared with `var` or `const`"),
            ConstantWithoutValue(name) => write!(f, "the constant `{name}` needs a value"),
            VarWithoutValue(name) => write!(f, "`var {name}` needs a value to take its type from"),
            VarWithoutItem(name) => write!(f, "`var {name}` needs a list item to give its type"),

            AfterReturn => write!(f, "unreachable code: this statement follows a `return`"),
            GuardedBlock => write!(f, "a condition cannot follow a block"),
            LabelWithoutLoop => write!(f, "only a loop can have a label"),
            Tuple => write!(f, "several values in parentheses can only be assigned to"),
            NotAssignable => write!(f, "only a variable, field or element can be assigned to"),
            CaptureAssigned => write!(f, "cannot assign to a capture variable"),
            RepeatedStep => write!(f, "`++` and `--` cannot follow one another"),
            NegatedSubstitution => write!(f, "a substitution cannot be used with `!~`"),
            SubstitutionWithoutTarget => write!(f, "a substitution cannot store its result here"),
            NotAKey => write!(f, "a key like this must be in parentheses"),
            RepeatedKey(key) => write!(f, "the key `{key}` is given twice"),
            RepeatedArgument(name) => write!(f, "`{name}` is given twice"),
            ComputedArgumentName => write!(f, "only a plain name can stand before this `:`"),
            ArrayWithoutSize => write!(f, "a new array needs a size"),
            SizeAfterEmptyDimension => write!(f, "a size cannot follow an empty `[]`"),

            RepeatedCase => write!(f, "this value already has a case in the switch"),
            RepeatedDefault => write!(f, "the switch already has a `default`"),
            ComputedStringInPattern => write!(f, "a string in a pattern must be plain text"),
            PatternWithoutKey => write!(f, "this pattern needs a key, like the others"),
            RestAmongFields => write!(f, "`*` cannot stand for the fields of a class"),
        }
    }
}

impl Problem {
    pub fn hint(&self) -> Option<&'static str> {
        use Problem::*;
        Some(match self {
            StrayCharacter(stray) => return stray_character_hint(*stray),
            TooManyLevels { .. } => "keep parts of it in variables",
            LoneDollar => r"for a dollar sign, write `\$` or use single quotes",
            UnknownRegexFlag(_) => r"the flags are g, i, m, n, r and s; a slash in a regex is `\/`",
            IntTooLarge => "add `L` to make it a long, or `.0` for a Decimal of any size",
            LongTooLarge => "add `.0` to make it a Decimal",
            LineEndsInString => "only a string in triple quotes can span lines",
            ImportWithoutClass => "imports look like `import a.b.Shape`; built-ins need none",
            NotAClass(_) => "classes start with a capital, and packages are lower-case letters",
            StatementInClass => NO_CONSTRUCTORS,
            CombinedModifiers | StaticVariable => "a value that never changes is `const N = 1`",
            ModifierWithoutType => "write `def` for a value of any type",
            NotAConstantType => "for any other type, use `final` in place of `const`",
            NotAResultType => "start it with `def`, or with the type that it returns",
            VarWithoutValue(_) | VarWithoutItem(_) => "use `def` or a type in place of `var`",
            GuardedBlock => "to start a new `if`, put it on a new line or after a `;`",
            LabelWithoutLoop => "a name and a colon make a label; a map is `[name: value]`",
            Tuple => "a list goes in square brackets: `[a, b]`",
            NotAssignable => "to compare, use `==`",
            SubstitutionWithoutTarget => "add the flag `r` to get the result as a value: `s/a/b/r`",
            NotAKey => "write `[(1): 'one']`, or quote it to make the key a string",
            ArrayWithoutSize => "write `new int[3]`, or `[1, 2, 3] as int[]` to give the elements",
            ComputedStringInPattern => {
                "to match a computed value, write `$name` or `${expression}`"
            }
            RestAmongFields => "name the fields that matter, as in `Point(x: 0)`",
            _ => return None,
        })
    }
}

fn stray_character_hint(stray: char) -> Option<&'static str> {
    Some(match stray {
        '#' => "comments start with `//`",
        '‘' | '’' | '“' | '”' | '„' => "strings take straight quotes, `'` or `\"`",
        '`' => "strings take `'` or `\"`, and the second kind interpolates `${…}`",
        '–' | '—' | '−' => "the minus sign is a plain `-`",
        '\\' => {
            "to continue a statement on the next line, end this line with an operator or a comma"
        }
        _ if stray.is_whitespace() => "replace it with a plain space",
        _ => return None,
    })
}

fn is_invisible(character: char) -> bool {
    !character.is_ascii_graphic() && character.escape_debug().len() > 1
}
