//! "Did you mean" suggestions for misspelt names.

/// Longer names get no suggestion, because computing an edit distance takes quadratic time.
const LONGEST_NAME: usize = 100;

/// Returns a "did you mean" hint for the candidate with the smallest edit distance from `name`, if
/// any is close enough. Case is ignored. A tie goes to a candidate with the same first letter.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let allowed_edits = match name.chars().count() {
        0..=2 => 0,
        3..=4 => 1,
        5..=LONGEST_NAME => 2,
        _ => return None,
    };
    let folded = name.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= 8)
        .map(|candidate| (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate))
        .filter(|(edits, _)| *edits <= allowed_edits)
        .min_by_key(|&(edits, it)| (edits, it.chars().next() != name.chars().next(), it))
        .map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}

/// Extracts the suggested name from a hint that [`did_you_mean`] produced for `misspelt`, so that
/// an editor can offer it as a fix. Returns `None` for any other hint.
pub fn suggested_name<'a>(hint: &'a str, misspelt: &str) -> Option<&'a str> {
    hint.split('`').nth(1).filter(|name| did_you_mean(misspelt, [*name]).as_deref() == Some(hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_offered() {
        assert_eq!(did_you_mean("sise", ["sum", "size"]).unwrap(), "did you mean `size`?");
    }

    #[test]
    fn an_enormous_name_is_not_compared() {
        let name = "a".repeat(1_000_000);
        assert_eq!(did_you_mean(&name, [&name[1..]]), None);
    }

    #[test]
    fn a_very_short_name_may_differ_only_in_case() {
        assert_eq!(did_you_mean("x", ["y"]), None);
        assert!(did_you_mean("n", ["N"]).is_some());
    }
}
