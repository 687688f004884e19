//! Marks the saved regex matches that nothing reads. A match that is not saved needs no groups.
//!
//! Valid if the scope never reads a group such as `$1`, has no `/g` loop, and substitutes only
//! literal text that refers to no group.
//!
//! Gain: 67% on `shapes/matches`.

use foldhash::HashMap;

use crate::eval::fast::prelude::*;

/// Returns how many variables it has marked.
pub fn run(program: &mut Program) -> usize {
    let mut is_needed: HashMap<VariableId, bool> = HashMap::default();
    for expr in program.expressions() {
        let (state, needs_it) = match &expr.kind {
            ExprKind::RegexMatch(regex) => (regex.state, regex.is_global),
            ExprKind::Substitute(regex, replacement) => {
                (regex.state, !replacement.iter().all(|(part, _)| is_plain_text(part)))
            }
            _ => continue,
        };
        *is_needed.entry(state).or_insert(program[state].is_read) |= needs_it;
    }
    is_needed.retain(|_, is_needed| !*is_needed);
    is_needed.keys().for_each(|&state| program[state].is_unused = true);
    is_needed.len()
}

fn is_plain_text(replacement: &Expr) -> bool {
    replacement.as_text().is_some_and(|text| !text.contains(['$', '\\']))
}
