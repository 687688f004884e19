//! Checks of the table as a whole.

mod awkward;

use super::*;

#[test]
fn every_example_shows_what_it_claims() {
    for Example { code, shows } in all().map(|builtin| &builtin.example) {
        let shown = crate::Engine::new().eval(&format!("def run() {{ {code} }}; '' + run()"));
        assert_eq!(shown.unwrap(), (*shows).into(), "{code}");
    }
}

#[test]
fn no_receiver_has_a_name_twice() {
    let mut seen = Vec::new();
    for builtin in all() {
        for name in builtin.names() {
            assert!(!seen.contains(&(builtin.on, name)), "{:?} has {name} twice", builtin.on);
            seen.push((builtin.on, name));
        }
    }
}
