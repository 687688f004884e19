//! The errors that the resolver can report, each with its message and hint.

use crate::java::number::MAX_DIGITS;
use crate::language::diagnostic::{Diagnostic, LIST_DIFFERENCE, UNCALLED_FUNCTION};
use crate::language::syntax::ast::Name;
use crate::language::types::{ArgumentError, Conversion, Type};

pub enum Problem {
    // Names
    UnknownName {
        name: Name,
        hint: Option<String>,
    },
    AlreadyDeclared(Name),
    SelfReference(Name),
    UsedTooEarly {
        function: String,
        variable: String,
    },
    LaterField(Name),
    NeedsInstance(Name),
    NoParentClass,
    ClassAsValue(Type),
    MissingNew(Type),
    NoIt,

    // Types
    CannotConvert {
        from: Type,
        to: Type,
    },
    NotOneCharacter(Type),
    Operands {
        symbol: &'static str,
        left: Type,
        right: Type,
    },
    Operand {
        symbol: String,
        operand: Type,
    },
    Branches(Type, Type),
    MissingResult(Type),
    NotConstant,
    /// Evaluating a constant gave this error, such as an overflow.
    FailedConstant(Box<Diagnostic>),
    NotIterable(Type),
    TooManyDigits,

    // Members, calls and assignment
    NoMember {
        ty: Type,
        what: &'static str,
        name: String,
        hint: Option<String>,
    },
    NotIndexable(Type),
    BadIndex {
        target: Type,
        index: Type,
    },
    ComputedSuper,
    NotCallable(Type),
    Arguments {
        callee: String,
        error: ArgumentError,
    },
    Argument {
        callee: String,
        param: String,
        from: Type,
        to: Type,
    },
    NotAssignable(String, &'static str),
    StaticAssigned(Type),

    // Control flow and regexes
    OutsideLoop(&'static str),
    UnknownLabel(Name),
    RegexAsCondition,
    MisplacedRepeatedMatch,
    NoMatchYet(usize),
    PosixClass(&'static str),
    BackslashGroup(char),
    EditPrintsNothing,

    // Classes and packages
    UnknownClass {
        name: String,
        hint: Option<String>,
    },
    UnknownPackage(String),
    JavaClass(String),
    UnreadableFile {
        path: String,
        reason: String,
    },
    WrongFileContents(String),
    WrongPackage(String),
    CyclicInheritance(Type),
    BuiltInClass(Type),
    MemberClash(Name),
    BuiltInClash(Name),
    /// `--portable` rejects this use of a built-in. The message comes from the built-in's table
    /// entry.
    NotPortable(String),
    BadOverride(Name, &'static str),
    ToStringWithParameters,

    // Patterns
    NeverMatches {
        subject: Type,
        pattern: Type,
    },
    UnreachableCase,
    Shadows(Name),
    FieldPatternCount {
        class: Type,
        required: usize,
    },
}

/// An error's message, and an optional hint on how to fix it.
type Wording = (String, Option<String>);

fn bare(message: impl Into<String>) -> Wording {
    (message.into(), None)
}

fn hinted(message: impl Into<String>, hint: impl Into<String>) -> Wording {
    (message.into(), Some(hint.into()))
}

impl Problem {
    pub fn into_diagnostic(self) -> Diagnostic {
        let (message, hint) = self.wording();
        Diagnostic::error(message).with_hints(hint)
    }

    #[rustfmt::skip] // One problem to an arm reads as a table; rustfmt would spread it over pages.
    fn wording(self) -> Wording {
        let a = Type::with_article;
        match self {
            Self::UnknownName { name, hint } => (format!("unknown name `{name}`"), hint),
            Self::AlreadyDeclared(name) => bare(format!("`{name}` is already declared here")),
            Self::SelfReference(name) => hinted(
                format!("`{name}` is used in its own initial value"),
                format!("for recursion, declare a function: `def {name}(…) {{ … }}`; to memoize, declare the variable first: `def {name}; {name} = {{ … }}.memoize()`")),
            Self::UsedTooEarly { function, variable } => hinted(
                format!("`{function}` is needed before `{variable}`, which it uses, is declared"),
                format!("move the declaration of `{variable}` up")),
            Self::LaterField(name) => hinted(
                format!("the field `{name}` has no value yet"),
                "a field's default can use only the fields declared before it"),
            Self::NeedsInstance(name) => bare(
                format!("`{name}` belongs to an instance, and there is none here")),
            Self::NoParentClass => bare("`super` needs a class that extends another"),
            Self::ClassAsValue(ty) => bare(format!("`{ty}` is a class, not a value")),
            Self::MissingNew(ty) => hinted(
                format!("`{ty}` is a class, not a function"),
                format!("make an instance with `new {ty}(…)`")),
            Self::NoIt => hinted(
                "there is no `it` here to match",
                "name the text to match, as in `line =~ /…/`"),

            Self::CannotConvert { from, to } => (
                format!("cannot convert {} to {}", a(&from), a(&to)),
                conversion_hint(&from, &to)),
            Self::NotOneCharacter(to) => hinted(
                format!("cannot use this String as {}", a(&to)),
                format!("to read a number, use `as {to}`; without it only one character converts, to its code")),
            Self::Operands { symbol, left, right } => (
                format!("cannot apply `{symbol}` to {} and {}", a(&left), a(&right)),
                operand_hint(symbol, &left, &right)),
            Self::Operand { symbol, operand } => (
                format!("cannot apply `{symbol}` to {}", a(&operand)),
                (symbol == "~" && operand == Type::String).then(|| "to match all of a text, write `text =~ /^…$/`".into())),
            Self::Branches(first, second) => hinted(
                format!("one branch is {} and the other {}", a(&first), a(&second)),
                "give them one type, or put `(def)` before the first"),
            Self::MissingResult(ty) => bare(
                format!("this function must return {}, but can end here without one", a(&ty))),
            Self::FailedConstant(error) => (error.message, error.hints.into_iter().next()),
            Self::NotConstant => hinted(
                "a constant must be made of literals and other constants",
                "use `final` for a value that is computed at run time"),
            Self::NotIterable(ty) => bare(format!("cannot loop over {}", a(&ty))),
            Self::TooManyDigits => bare(format!("this number is over the limit of {MAX_DIGITS} digits")),

            Self::NoMember { ty, what, name, hint } => (format!("`{ty}` has no {what} `{name}`"), hint),
            Self::NotIndexable(ty) => bare(format!("cannot index {}", a(&ty))),
            Self::BadIndex { target, index } => bare(
                format!("cannot index {} with {}", a(&target), a(&index))),
            Self::ComputedSuper => bare("`super` must be followed by a dot and a name"),
            Self::NotCallable(ty) => bare(format!("cannot call {}", a(&ty))),
            Self::Arguments { callee, error } => (format!("`{callee}` {error}"), error.hint()),
            Self::Argument { callee, param, from, to } => (
                format!("`{callee}` needs {} for `{param}`, not {}", a(&to), a(&from)),
                // Do not suggest `as String` for a List argument, since that is almost never the
                // right fix.
                conversion_hint(&from, &to).filter(|_| (&from, &to) != (&Type::List, &Type::String))),
            Self::NotAssignable(what, why) => bare(format!("cannot assign to {what}, which is {why}")),
            Self::StaticAssigned(class) => hinted(
                format!("cannot assign to anything in the class `{class}` itself"),
                format!("only an instance has fields that can change; make one with `new {class}(…)`")),

            Self::OutsideLoop(keyword) => hinted(
                format!("`{keyword}` is not inside a loop"),
                "a closure is a function: leave it with `return`, or use a `for` loop"),
            Self::UnknownLabel(name) => bare(format!("no enclosing loop is labelled `{name}`")),
            Self::RegexAsCondition => hinted(
                "a regex without flags is only a String, not a test",
                "add the flag `r` to match `it`, or write `text =~ /…/`"),
            Self::MisplacedRepeatedMatch => hinted(
                "a match with `g` can appear only in the condition of a loop, and only once",
                "to visit every match, write `while (text =~ /…/g) { … }`"),
            Self::NoMatchYet(group) => hinted(
                format!("`${group}` has no regex match before it in this scope"),
                "a regex without `=~` needs a flag, such as `r`, to be a match"),
            Self::PosixClass(name) => hinted(
                format!("Java's regexes have no class `[:{name}:]`: it would match a colon or a letter of `{name}`"),
                match name {
                    "ascii" => r"write `\p{ASCII}`".into(),
                    "xdigit" => r"write `\p{XDigit}`".into(),
                    "word" => r"write `\w`".into(),
                    _ => format!(r"write `\p{{{}{}}}`", name[..1].to_uppercase(), &name[1..]),
                }),
            Self::EditPrintsNothing => hinted(
                "--in-place would empty each file, because this script prints nothing for its records",
                "add -p to write each record back; for a job on the whole file, use `writeFile` instead of --in-place"),
            Self::BackslashGroup(digit) => hinted(
                format!("in a replacement, `\\{digit}` is not a group: it would insert the digit {digit}"),
                format!("for the group, write `${digit}`")),

            Self::UnknownClass { name, hint } => (format!("unknown class `{name}`"), hint),
            Self::UnknownPackage(name) => hinted(
                format!("unknown package `{name}`"),
                "a package is a directory under one of the roots given with `-P`"),
            Self::JavaClass(name) => bare(format!("cannot use `{name}`: Java classes are unavailable")),
            Self::UnreadableFile { path, reason } => bare(format!("cannot read {path}: {reason}")),
            Self::WrongFileContents(name) => bare(
                format!("this file must hold the class `{name}` and nothing else")),
            Self::WrongPackage(name) if name.is_empty() => bare(
                "this file is directly in a root directory, so it cannot be in a package"),
            Self::WrongPackage(name) => bare(format!("this file's directory puts it in the package `{name}`")),
            Self::CyclicInheritance(ty) => bare(format!("`{ty}` would be its own ancestor")),
            Self::BuiltInClass(ty) => bare(format!("`{ty}` is built in: it has no `new` and no subclasses")),
            Self::MemberClash(name) => bare(format!("this class already has a member named `{name}`")),
            Self::BuiltInClash(name) => hinted(
                format!("every instance has a built-in method named `{name}`"),
                "choose another name"),
            Self::NotPortable(message) => bare(message),
            Self::BadOverride(name, why) => bare(format!("cannot override `{name}`: {why}")),
            Self::ToStringWithParameters => bare("`toString` cannot have parameters"),

            Self::NeverMatches { subject, pattern } => bare(
                format!("{} can never match this pattern for {}", a(&subject), a(&pattern))),
            Self::UnreachableCase => bare("unreachable case: an earlier case matches everything that this one would"),
            Self::Shadows(name) => hinted(
                format!("there is already a variable named `{name}`"),
                format!("choose another name, or write `${name}` to match its value")),
            Self::FieldPatternCount { class, required } => hinted(
                format!("a pattern for `{class}` needs one item for each of its {required} required fields"),
                format!("to match only some fields, name them: `{class}(field: …)`")),
        }
    }
}

fn conversion_hint(from: &Type, to: &Type) -> Option<String> {
    Conversion::As.is_possible(from, to).then(|| format!("convert it with `as {to}`"))
}

fn operand_hint(symbol: &str, left: &Type, right: &Type) -> Option<String> {
    let hint = match (symbol, left, right) {
        ("&" | "|", _, Type::Boolean) => "for logic use `&&` and `||`; `==` binds tighter than `&`",
        (_, Type::Function, _) | (_, _, Type::Function) => UNCALLED_FUNCTION,
        ("<" | "<=" | ">" | ">=", Type::Boolean, _) => {
            "comparisons do not chain: write `a < b && b < c`"
        }
        ("+", _, Type::String) => "to join them as text, interpolate: `\"${a}${b}\"`",
        ("%", Type::String, _) => "to format, use `sprintf`",
        ("-", Type::List, _) => LIST_DIFFERENCE,
        ("*", Type::List, _) => {
            "to repeat a value use `n.map{ value }`, and a list `n.flatMap{ list }`"
        }
        (_, Type::String, _) | (_, _, Type::String) => {
            "to use text as a number, convert it with `as int`"
        }
        _ => return None,
    };
    Some(hint.to_owned())
}
