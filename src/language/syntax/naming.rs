//! The spelling rules for identifiers, class names and package names.

/// The length in bytes of the identifier at the start of `text`, or 0 if there is none.
pub fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.find(|character| !is_name_character(character)).unwrap_or(text.len())
}

/// Whether a character can occur in an identifier. As in Java this includes currency signs, except
/// for `$`, which starts an interpolation.
pub fn is_name_character(character: char) -> bool {
    unicode_ident::is_xid_continue(character) || matches!(character, '¢'..='¥' | '₠'..='₿')
}

pub fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Whether `name` can be a component of a package name: lower-case letters only, so not `p1` or
/// `myPos`.
pub fn is_package_name(name: &str) -> bool {
    name.chars().all(char::is_lowercase)
}

/// Whether a dotted path has the form of a class name: any package components, then one or more
/// capitalised names, as in `pkg.Outer.Inner`.
pub fn is_class_path<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let mut classes = names.skip_while(|name| is_package_name(name)).peekable();
    classes.peek().is_some() && classes.all(is_class_name)
}
