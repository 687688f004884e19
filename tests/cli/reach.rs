//! What a script can reach when the executable runs it: files, the environment, its position in the
//! input, and class files.

use crate::common::{Folder, Run, jactl};

fn run(folder: &Folder, code: &str) -> Run {
    folder.run(&["-e", code], "")
}

#[test]
fn a_file_is_decoded_as_input_is() {
    let folder = Folder::with(&[("in", "\u{FEFF}a\r\nb")]);
    run(&folder, "[readFile('in'), readLines('in')].toJson()")
        .prints("[\"a\\nb\",[\"a\",\"b\"]]\n");
}

#[test]
fn appended_text_is_seen_at_once_and_in_order_under_any_spelling() {
    let code = "4.each{ appendFile(it % 2 ? './log' : 'log', \"$it\") }; readFile('log')";
    run(&Folder::with(&[]), code).prints("0123\n");
}

#[test]
fn writing_a_file_replaces_what_was_appended() {
    let folder = Folder::with(&[]);
    run(&folder, "appendFile('f', 'a'); writeFile('f', 'b'); appendFile('f', 'c')").prints("");
    assert_eq!(folder.text("f"), "bc");
}

#[test]
fn appends_to_many_files_survive_an_error() {
    let folder = Folder::with(&[]);
    run(&folder, "600.each{ appendFile(\"${it % 300}\", 'x') }; die 'no'").complains(
        1,
        "",
        &["no"],
    );
    assert!((0..300).all(|name| folder.text(&name.to_string()) == "xx"));
}

#[test]
fn a_failure_names_the_path_and_the_cause() {
    let folder = Folder::with(&[("notes/a", "")]);
    run(&folder, "readLines('b')").complains(1, "", &["cannot read `b`", "no such file"]);
    run(&folder, "readFile('notes')").complains(1, "", &["`notes`", "directory"]);
    run(&folder, "writeFile('x/y', '')").complains(1, "", &["cannot write `x/y`"]);
    run(&folder, "listFiles('notes/a')").complains(1, "", &["cannot list `notes/a`"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for code in ["writeFile('/dev/full', 'a')", "appendFile('/dev/full', 'a')"] {
        jactl(&["-e", code], "").complains(1, "", &["/dev/full", "no space"]);
    }
}

#[test]
fn a_folder_is_listed_in_order() {
    let folder = Folder::with(&[("d/b", ""), ("d/c/inner", ""), ("d/a", "")]);
    run(&folder, "println listFiles('d')").prints("['d/a', 'd/b', 'd/c']\n");
}

#[test]
fn the_place_in_the_input_starts_again_with_each_file() {
    let code = "print \"${fileName()}:${lineNumber()} \"; END { println lineNumber() }";
    Folder::with(&[("a", "x\ny\n")]).run(&["-ne", code, "a", "-"], "z\n").prints("a:1 a:2 -:1 1\n");
}

#[test]
fn the_environment_is_read() {
    let mut command = Folder::with(&[]).jactl(&["-e", "env('ROPE')"]);
    Run::of(command.current_dir(".").env("ROPE", "9")).prints("9\n");
}

#[test]
fn a_posix_rule_in_tz_keeps_daylight_saving_time() {
    let code = "for (month in [1, 7]) {
        def noon = LocalDateTime.of(2024, month, 1, 12, 0).atZone(ZoneId.systemDefault())
        println noon.format('XXX z ') + (ZonedDateTime.parse(noon.toString()) == noon)
    }";
    let folder = Folder::with(&[]);
    Run::of(folder.jactl(&["-e", code]).env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3"))
        .prints("+01:00 CET true\n+02:00 CEST true\n");
}

#[cfg(unix)]
#[test]
fn a_system_zone_with_no_name_keeps_summer_time() {
    // A TZif file has its data twice, and then the rule that applies after the last transition.
    let counts = [0_u32, 0, 0, 0, 1, 4].map(u32::to_be_bytes).concat();
    let data = [b"TZif2", &[0; 15][..], &counts, &3600_u32.to_be_bytes(), b"\0\0CET\0"].concat();
    let folder = Folder::with(&[]);
    folder.write("zone", [&data[..], &data, b"\nCET-1CEST,M3.5.0,M10.5.0/3\n"].concat());
    let code = "[1, 7].map{ LocalDateTime.of(2024, it, 1, 0, 0).atZone(ZoneId.systemDefault()) }
        .map{ ZonedDateTime.parse(it.toString()).format('XXX') }.join(' ')";
    Run::of(folder.jactl(&["-e", code]).env("TZ", folder.path("zone"))).prints("+01:00 +02:00\n");
}

#[test]
fn a_class_is_found_beside_the_script_after_the_roots() {
    let folder = Folder::with(&[
        ("day/main.jactl", "import static Util.*\nprintln place()"),
        ("day/Util.jactl", "class Util { static def place() { 'beside' } }"),
        ("lib/Util.jactl", "class Util { static def place() { 'root' } }"),
    ]);
    folder.run(&["day/main.jactl"], "").prints("beside\n");
    folder.run(&["--check", "day/main.jactl"], "").prints("");
    let then_piped = folder.run(&["--check", "day/main.jactl", "-"], "Util.place()");
    then_piped.complains(1, "", &["Util", "stdin:1"]);
    folder.run(&["-P", "lib", "day/main.jactl"], "").prints("root\n");
    folder.run(&["--portable", "day/main.jactl"], "").complains(1, "", &["Util"]);
}

#[test]
fn exit_ends_a_session_at_the_prompt() {
    jactl(&["-i"], "1\nexit(4)\n2\n").complains(4, "1\n", &[]);
}

#[test]
fn a_path_that_ends_in_a_slash_is_not_made_a_file() {
    let folder = Folder::with(&[]);
    run(&folder, "writeFile('out/', 'x')").complains(1, "", &["`out/`", "directory"]);
    assert_eq!(folder.file_count(), 0);
}

#[test]
#[cfg(unix)]
fn a_file_may_have_the_longest_possible_name() {
    run(&Folder::with(&[]), "2.each{ writeFile('n' * 255, \"$it\") }; readFile('n' * 255)")
        .prints("1\n");
}

#[test]
#[cfg(unix)]
fn writing_through_a_dangling_link_creates_its_target() {
    let folder = Folder::with(&[]);
    folder.shell("ln -s target link; jactl -e \"writeFile('link', 'x')\"; test -L link").prints("");
    assert_eq!(folder.text("target"), "x");
}

#[test]
fn a_sandbox_loads_classes_only_from_the_roots_that_it_is_given() {
    let class = "class Secret { const KEY = 7 }";
    let folder =
        Folder::with(&[("Secret.jactl", class), ("s", "Secret.KEY"), ("e", "eval('Secret.KEY')")]);
    folder.run(&["--sandbox", "s"], "").complains(1, "", &["Secret"]);
    folder.run(&["--sandbox", "e"], "").prints("");
    folder.run(&["--sandbox", "-P", ".", "s"], "").prints("7\n");
}

#[test]
#[cfg(all(target_os = "linux", target_endian = "little"))]
fn the_executable_is_position_independent() {
    use std::io::Read;
    const SHARED_OBJECT: u8 = 3;
    let mut elf_header = [0; 17];
    std::fs::File::open(env!("CARGO_BIN_EXE_jactl")).unwrap().read_exact(&mut elf_header).unwrap();
    assert_eq!(elf_header[16], SHARED_OBJECT);
}
