//! An engine reaches only what its host has given it.

use std::fs;

use jactl::{Engine, ErrorKind, Value};

use crate::common::{Outcome, eval};

#[test]
fn two_engines_share_nothing() -> Outcome {
    let (mut first, mut second) = (Engine::new(), Engine::new());
    first.set_global("secret", 42)?;
    first.register("reveal", || Ok(42))?;
    let script = first.compile("first", "class Vault {}; secret")?;
    first.run(&script)?;
    first.canceller().cancel("only the first");

    for text in ["secret", "reveal()", "new Vault()"] {
        assert_eq!(second.eval(text).unwrap_err().kind(), ErrorKind::Compile, "{text}");
    }
    assert!(second.run(&script).unwrap_err().message().contains("another engine"));
    assert_eq!(second.eval("3.map{ it }.sum()")?, 3.into());
    Ok(())
}

#[test]
fn a_new_engine_has_no_input() -> Outcome {
    assert_eq!(eval("nextLine()")?, Value::Null);
    Ok(())
}

#[test]
fn classes_load_only_from_roots_that_the_host_names() -> Outcome {
    // Tests run at the top of the repository, where this folder exists.
    assert_eq!(eval("import src.*").unwrap_err().kind(), ErrorKind::Compile);

    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("Tax.jactl"), "class Tax { const RATE = 20 }").unwrap();
    let mut engine = Engine::new();
    assert_eq!(engine.eval("Tax.RATE").unwrap_err().kind(), ErrorKind::Compile);
    engine.set_package_roots([root.path().to_owned()]);
    assert_eq!(engine.eval("Tax.RATE")?, 20.into());
    Ok(())
}
