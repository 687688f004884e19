//! The help, the version, the man page, and errors in the options.

use crate::common::jactl;

#[test]
fn the_short_help_fits_one_screen() {
    let help = jactl(&["-h"], "");
    assert!(help.stdout.lines().count() < 24, "{}", help.stdout);
    assert!(help.stdout.lines().all(|line| line.len() <= 80), "{}", help.stdout);
}

#[test]
fn the_version_completions_and_manual_page_are_printed() {
    assert!(jactl(&["-v"], "").stdout.contains(env!("CARGO_PKG_VERSION")));
    assert!(jactl(&["--completions", "bash"], "").stdout.contains("--max-memory"));
    assert!(jactl(&["--man"], "").stdout.contains(".SH OPTIONS"));
}

#[test]
fn a_misused_option_exits_with_1() {
    jactl(&["-z"], "").complains(1, "", &["-z"]);
    jactl(&["-e", "1", "-e", "2"], "").complains(1, "", &["-e"]);
    jactl(&["--timeout", "soon", "-e", "1"], "").complains(1, "", &["positive number"]);
    jactl(&["-C", "Main"], "").complains(1, "", &["JVM"]);
}

#[test]
fn the_long_help_and_the_manual_page_describe_the_rarer_options_too() {
    for option in ["--help", "--man"] {
        let text = jactl(&[option], "").stdout;
        for words in ["Run an untrusted script", "Skip the first N lines", "exit status"] {
            assert!(text.contains(words), "no `{words}` in {option}:\n{text}");
        }
    }
}

#[test]
fn the_manual_page_has_a_section_of_examples() {
    assert!(jactl(&["--man"], "").stdout.contains(".SH EXAMPLES\n.nf\n"));
}
