//! Checks of the table as a whole.

mod awkward;

use super::*;

#[test]
fn every_example_shows_what_it_claims() {
    for Manual { example: code, shows, .. } in all().map(Builtin::manual) {
        let shown = crate::Engine::new().eval(&format!("def run() {{ {code} }}; '' + run()"));
        assert_eq!(shown.unwrap(), shows.into(), "{code}");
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

#[test]
fn the_index_gives_the_rows_of_each_name_in_order() {
    for name in all().flat_map(Builtin::names) {
        let searched = all().filter(|builtin| builtin.names().any(|it| it == name));
        assert!(named(name).map(|it| it.on).eq(searched.map(|it| it.on)), "{name}");
    }
}
