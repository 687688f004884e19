//! What the spelling of a name says about it.

/// The length in bytes of the name that `text` starts with, or 0.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.find(|character| !is_name_character(character)).unwrap_or(text.len())
}

/// As in Java, names may hold currency signs. The dollar is left out, since it interpolates.
pub fn is_name_character(character: char) -> bool {
    unicode_ident::is_xid_continue(character) || matches!(character, '¢'..='¥' | '₠'..='₿')
}

pub fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Whether a name can be part of a package's, which `p1` and `myPos` cannot.
pub fn is_package_name(name: &str) -> bool {
    name.chars().all(char::is_lowercase)
}

/// Whether the names of a dotted path spell a class: `pkg.Outer.Inner`.
pub fn is_class_path<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let mut classes = names.skip_while(|name| is_package_name(name)).peekable();
    classes.peek().is_some() && classes.all(is_class_name)
}
