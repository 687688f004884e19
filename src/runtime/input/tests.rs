//! Tests of lines and encodings, with the input split between reads at awkward points.

use std::io::{self, Read};

use super::Input;

/// A source that returns one piece for each read.
fn arriving(pieces: &[&'static [u8]]) -> Box<dyn Read> {
    pieces.iter().fold(Box::new(io::empty()), |before, piece| Box::new(before.chain(*piece)))
}

fn lines(pieces: &[&'static [u8]]) -> Vec<String> {
    let mut input = Input::new().then("text", arriving(pieces));
    std::iter::from_fn(|| Some(input.read_line(|| Ok(())).unwrap()?.to_string())).collect()
}

#[test]
fn every_kind_of_line_end_ends_one_line() {
    assert_eq!(lines(&[b"a\nb\r\n\r\nc\rd"]), ["a", "b", "", "c", "d"]);
}

#[test]
fn a_crlf_that_is_split_between_reads_is_one_line_end() {
    assert_eq!(lines(&[b"a\r", b"\nb\r", b"\n", b"\n"]), ["a", "b", ""]);
}

#[test]
fn a_character_that_is_split_between_reads_stays_whole() {
    assert_eq!(lines(&[b"a\n\xC3", b"\xA9\n"]), ["a", "é"]);
    assert_eq!(lines(&[b"\xFF", b"\xFE\x3D\xD8", b"\x00\xDE"]), ["😀"]);
}

#[test]
fn a_line_may_take_several_reads() {
    assert_eq!(lines(&[b"a\r", b"b", b"c\nd"]), ["a", "bc", "d"]);
}

#[test]
fn a_byte_order_mark_picks_the_encoding_and_is_dropped() {
    assert_eq!(lines(&[b"\xEF\xBB\xBFa"]), ["a"]);
    assert_eq!(lines(&[b"\xFF\xFEa\0\xE9\0"]), ["aé"]);
    assert_eq!(lines(&[b"\xFE\xFF\0a"]), ["a"]);
}

#[test]
fn a_line_shorter_than_a_byte_order_mark_is_given_without_waiting_for_more() {
    for first in [&b"\n"[..], b"1\n", b"1\r"] {
        let (mut input, mut reads) = (Input::new().then("pipe", arriving(&[first, b"2\n"])), 0);
        let count_read = || {
            reads += 1;
            Ok(())
        };
        assert!(input.read_line(count_read).unwrap().is_some());
        assert_eq!(reads, 1);
    }
}

#[test]
fn invalid_bytes_are_reported_with_their_line() {
    for last in [&b"\nb\r\nc\xFFd\n"[..], b"\nb\r\nc\xC3"] {
        let mut file = Input::new().then("f", arriving(&[b"a\r", last]));
        let message = file.read_rest(|| Ok(())).unwrap_err().into_diagnostic().message;
        assert_eq!(message, "line 3 of f has bytes that are not valid UTF-8");
    }
}

#[test]
fn the_rest_has_line_feeds_and_keeps_files_apart() {
    let mut input = Input::new().then("one", &b"a\r\nb\rc"[..]).then("two", &b"d\r\ne"[..]);
    input.read_line(|| Ok(())).unwrap();
    assert_eq!(input.read_rest(|| Ok(())).unwrap().as_str(), "b\nc\nd\ne");
}

#[test]
fn the_last_line_read_is_remembered_after_the_input_ends() {
    let mut input = Input::new().then("one", &b"a\nb\n"[..]).then("empty", io::empty());
    assert!(input.last_read().is_none());
    input.read_rest(|| Ok(())).unwrap();
    assert_eq!(input.last_read().unwrap().to_string(), "line 2 of one");
    assert!(input.position().is_none());
}
