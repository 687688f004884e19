//! `--encoding`, `--lossy` and compressed input.

use std::io::Write;

use flate2::write::GzEncoder;

use crate::common::{Folder, jactl, utf16};

/// What a successful run in `encoding` prints.
#[track_caller]
fn printed(folder: &Folder, encoding: &str, args: &[&str]) -> Vec<u8> {
    let output = folder.jactl(&[&["--encoding", encoding], args].concat()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    output.stdout
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn latin1_passes_every_byte_through() {
    let folder = Folder::with(&[]);
    let bytes: Vec<u8> = [0xEF, 0xBB, 0xBF].into_iter().chain(14..=255).chain([b'\n']).collect();
    folder.write("in", &bytes);
    let script = "writeFile('copy', readFile('in')); appendFile('copy', 'é')";
    assert_eq!(printed(&folder, "latin1", &["-pe", script, "in"]), bytes);
    assert_eq!(folder.bytes("copy"), [&bytes, &b"\xE9"[..]].concat());
}

#[test]
fn a_character_that_the_encoding_lacks_is_an_error() {
    let run = jactl(&["--encoding", "latin1", "-e", "println 'a'; println 'Ω'"], "");
    run.complains(1, "a\n", &["windows-1252", "U+03A9"]);
}

#[test]
fn ascii_is_refused_as_a_label() {
    jactl(&["--encoding", "US-ASCII", "-e", ""], "").complains(1, "", &["latin1"]);
}

#[test]
fn invalid_bytes_are_an_error_after_the_lines_before_them() {
    let words = ["line 2 of standard input", "--encoding", "--lossy"];
    jactl(&["-pe", ""], b"a\nb\xff\nc\n").complains(1, "a\n", &words);
    jactl(&["-e", "println nextLine(); nextLine()"], b"a\nb\xC3").complains(1, "a\n", &words);
}

#[test]
fn every_reader_refuses_invalid_bytes_unless_it_is_lossy() {
    let folder = Folder::with(&[]);
    folder.write("f", b"1\n\"\xE9\"\n");
    for args in [
        &["-e", "readFile('f'); null"][..],
        &["-e", "readLines('f').size(); null"],
        &["-e", "eval('readInput()'); null", "f"],
        &["--csv", "-e", "", "f"],
        &["--json", "-e", "", "f"],
    ] {
        folder.run(args, "").complains(1, "", &["line 2 of f", "not valid UTF-8"]);
        folder.run(&[&["--lossy"], args].concat(), "").prints("");
    }
    folder.run(&["--lossy", "-pe", "", "f"], "").prints("1\n\"\u{FFFD}\"\n");
    folder.run(&["--lossy", "--in-place", "-pe", "", "f"], "").complains(1, "", &["--lossy"]);
}

#[test]
fn iso_2022_jp_is_one_stream_however_it_is_written() {
    let (folder, expected) = (Folder::with(&[]), b"\x1B$BF|K\\\x1B(B");
    assert_eq!(printed(&folder, "iso-2022-jp", &["-e", "print '日'; print '本'"]), expected);
    let script =
        "appendFile('f', '日'); readFile('f'); appendFile('f', '本'); readFile('f').size()";
    assert_eq!(printed(&folder, "iso-2022-jp", &["-e", script]), b"2\n");
}

#[test]
fn utf16_has_one_byte_order_mark_unless_its_label_states_the_order() {
    let folder = Folder::with(&[]);
    let script = "2.each{ print 'é'; appendFile('a', 'é'); readFile('a') }; writeFile('w', 'éé')";
    let expected = utf16("éé", u16::to_le_bytes);
    assert_eq!(printed(&folder, "utf-16", &["-e", script]), expected);
    assert_eq!([folder.bytes("a"), folder.bytes("w")], [expected.clone(), expected]);
    assert_eq!(printed(&folder, "utf-16be", &["-e", "print 'é'"]), b"\0\xE9");
}

#[test]
fn text_is_appended_in_the_encoding_of_the_files_byte_order_mark() {
    let folder = Folder::with(&[]);
    folder.write("f", utf16("a", u16::to_be_bytes));
    folder.run(&["-e", "appendFile('f', 'é')"], "").prints("");
    assert_eq!(folder.bytes("f"), utf16("aé", u16::to_be_bytes));
}

/// Shift_JIS spells `≒` as both 81E0 and 8790, and ISO-2022-JP has an older escape sequence.
#[test]
fn an_edit_in_place_keeps_the_bytes_of_unchanged_records() {
    for (encoding, options, before) in [
        ("shift_jis", "-p", &b"\x87\x90\r\n\x81\xE0\nx\n\x87\x90"[..]),
        ("shift_jis", "--paragraphs", b"\x87\x90\n1\n\nx\n"),
        ("shift_jis", "-0", b"\x87\x90\0x\0"),
        ("euc-jp", "-p", b"\x8F\xB0\xA1\nx\n"),
        ("iso-2022-jp", "-p", b"\x1B$@F|\x1B(B\nx\n\x1B$@K\\\x1B(B"),
    ] {
        let folder = Folder::with(&[]);
        folder.write("f", before);
        printed(&folder, encoding, &["--in-place", options, "-pe", "s/x/y/", "f"]);
        let after: Vec<u8> = before.iter().map(|&it| if it == b'x' { b'y' } else { it }).collect();
        assert_eq!(folder.bytes("f"), after, "{encoding} {options}");
    }
}

#[test]
fn a_name_that_ends_in_gz_is_decompressed_by_every_reader() {
    let folder = Folder::with(&[]);
    folder.write("f.gz", [gzip("a\n1\n"), gzip("2\n")].concat());
    folder.run(&["--csv", "-e", "println it.a", "f.gz"], "").prints("1\n2\n");
    folder.run(&["-e", "readLines('f.gz').size() + readFile('f.gz').size()"], "").prints("9\n");
    folder.run(&["--in-place", "-pe", "", "f.gz"], "").complains(1, "", &["compressed"]);
}

#[test]
fn a_name_that_ends_in_gz_is_compressed_by_every_writer() {
    let code = "writeFile('f.gz', 'a'); appendFile('f.gz', 'b'); readFile('f.gz')";
    Folder::with(&[]).run(&["-e", code], "").prints("ab\n");
}

#[test]
fn a_truncated_gzip_file_is_an_error() {
    let (folder, bytes) = (Folder::with(&[]), gzip("a\n"));
    folder.write("f.gz", &bytes[..bytes.len() - 4]);
    folder.run(&["-ne", "", "f.gz"], "").complains(1, "", &["cannot read f.gz"]);
}
