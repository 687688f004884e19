//! An example-based test for each of the formatter's layout rules.

use super::formatted;

/// Asserts that each input formats to the expected text, followed by a final newline.
#[track_caller]
fn assert_formats(cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        assert_eq!(formatted(text), format!("{expected}\n"), "for {text:?}");
    }
}

#[track_caller]
fn assert_kept(texts: &[&str]) {
    texts.iter().for_each(|text| assert_formats(&[(text, text)]));
}

/// Like [`assert_formats`], but expands each `@` to a 45-letter name so that lines get too long.
#[track_caller]
fn assert_wraps(cases: &[(&str, &str)]) {
    let widen = |text: &str| text.replace('@', &"x".repeat(45));
    cases.iter().for_each(|(text, expected)| assert_formats(&[(&widen(text), &widen(expected))]));
}

#[test]
fn operators_and_commas_get_spaces() {
    assert_formats(&[
        ("x=a+b*-c", "x = a + b * -c"),
        ("f( a ,b )[ 1,2 ] ?. g", "f(a, b)[1, 2]?.g"),
        ("a?b:[k:1,(n):{v:2}]", "a ? b : [k: 1, (n): {v: 2}]"),
        ("(int) x ++ as  String", "(int)x++ as String"),
        ("- -x + ! ~y - - 1", "- -x + ! ~y - -1"),
        ("import  static a . B . *", "import static a.B.*"),
        ("def(a,int [] b)=new int [2] []", "def (a, int[] b) = new int[2][]"),
    ]);
}

#[test]
fn two_numbers_round_a_dot_do_not_become_one() {
    assert_formats(&[("[3. 4, 3 .4, a . 4]", "[3. 4, 3. 4, a.4]")]);
}

#[test]
fn a_block_has_a_space_before_it_and_a_closure_has_none() {
    assert_formats(&[
        ("list.map {it*2}.reduce(0) {a,b->a+b}", "list.map{ it * 2 }.reduce(0){ a, b -> a + b }"),
        ("if(x){a}else{b}", "if (x) { a } else { b }"),
        ("def f (a,b=1)\n{\na\n}", "def f(a, b = 1) {\n  a\n}"),
        ("l:for(int i=0;i<n;i++){ }", "l: for (int i = 0; i < n; i++) {}"),
        ("for([a,* b]in c)do{a}until()", "for ([a, *b] in c) do { a } until ()"),
        ("switch(x){1,2 if y->a;default->b}", "switch (x) { 1, 2 if y -> a; default -> b }"),
        ("class A extends B{\ndef f(){}\nint i}", "class A extends B {\n  def f() {}\n  int i\n}"),
    ]);
}

#[test]
fn strings_and_regexes_are_untouched() {
    assert_kept(&[
        "\"${ a+b /*c*/ }\" + /a  +b/",
        "{\n  x = '''a  \n\tb'''\n}",
        "x =~ s/ a/${1+1}/g",
    ]);
}

#[test]
fn the_authors_line_breaks_are_kept() {
    assert_formats(&[
        ("list.a().b{ c }\n      .d", "list\n  .a()\n  .b{ c }\n  .d"),
        ("10.map{ a }.\nsum()", "10.map{ a }\n  .sum()"),
        ("x = [1,2,\n     3,4]", "x = [\n  1, 2,\n  3, 4\n]"),
        ("f{ a ->  b\nc }.g()", "f{ a ->\n  b\n  c\n}.g()"),
        ("if (a &&\nb) {\nc }\nelse { d }", "if (a &&\n    b) {\n  c\n} else {\n  d\n}"),
        ("if (a)\nb else c", "if (a)\n  b\nelse c"),
        ("x =\na\n? b\n: c", "x =\n  a\n    ? b\n    : c"),
    ]);
}

#[test]
fn single_blank_lines_are_kept_between_statements() {
    assert_formats(&[("\n\na\n\n\n\nb {\n\n  c\n \t\n  d\n\n}\n\n", "a\n\nb{\n  c\n\n  d\n}")]);
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn long_lines_are_broken() {
    assert_wraps(&[
        ("f(@, @, @)", "f(\n  @,\n  @,\n  @\n)"),
        ("f([@, @, @])", "f([\n  @,\n  @,\n  @\n])"),
        ("['@', '@', '@']", "[\n  '@', '@',\n  '@'\n]"),
        ("def f(@, @, c) { d }", "def f(\n  @,\n  @,\n  c\n) {\n  d\n}"),
        ("println '@@' if f(a, 1)", "println '@@' if f(a, 1)"),
        ("y = @ + @ - @", "y = @ + @ -\n  @"),
        ("list.map{ @ }.filter{ @ }", "list\n  .map{ @ }\n  .filter{ @ }"),
        ("list.each{ y = @; z = @ }", "list.each{\n  y = @\n  z = @\n}"),
        ("y = @ ? @ : @", "y = @\n  ? @\n  : @"),
        ("if (@) println @", "if (@)\n  println @"),
    ]);
}

#[test]
fn a_semicolon_stays_only_where_a_line_end_would_not_do() {
    assert_formats(&[("a;;b;\n{ c; d; };", "a\nb;\n{ c; d }"), ("Box; b = 1", "Box;\nb = 1")]);
    assert_kept(&["while (more());\nx", "f(switch {\n  1 -> a;\n  [b] -> b\n})", "for (;;) {}"]);
}

#[test]
fn comments_stay_where_they_are() {
    assert_kept(&[
        "#!/usr/bin/env jactl\n// a\n\n/* b */ x // c\n\n// d",
        "f(/* a */ 1 /* b */, 2)",
        "x = [\n  1, // a\n  // b\n  2\n  // c\n]",
        "list\n  // a\n  .map{ // b\n    it\n  } // c\n  .sum()",
        "if (a) {\n  // nothing\n}",
        "{ /* nothing */ }",
    ]);
    assert_formats(&[("{\n/**\n* a\n*/\nx   // b  \n}", "{\n  /**\n   * a\n   */\n  x // b\n}")]);
    assert_wraps(&[("f(a, b) // @@@", "f(a, b) // @@@")]);
}

#[test]
fn columns_that_the_author_lined_up_stay_lined_up() {
    assert_formats(&[
        ("a    =1   // x\nbcd  =2+3 // y", "a   = 1     // x\nbcd = 2 + 3 // y"),
        ("a = 1\nbcd   = 2", "a = 1\nbcd = 2"),
    ]);
    assert_kept(&["switch {\n  1       -> a\n  default -> b\n}", "f()   if a\nreset if b"]);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    assert_eq!(
        formatted("\u{feff}{\r\na\r\n\r\n'''\n'''}"),
        "\u{feff}{\r\n  a\r\n\r\n  '''\n'''\r\n}\r\n"
    );
    assert_eq!(formatted("a // b\r\rc"), "a // b\r\rc\r");
}

#[test]
fn the_deepest_scripts_can_be_formatted() {
    for text in ["f{".repeat(800) + &"}".repeat(800), "!".repeat(2_400) + "a"] {
        assert!(super::super::format("test", &text).is_ok());
    }
}
