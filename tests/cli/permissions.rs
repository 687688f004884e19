//! Replacing a file keeps its permissions, and respects them.

#![cfg(target_os = "linux")]

use std::fs::{self, File, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::common::{Folder, Run};

const NOBODY: u32 = 65534;
const ACL: &str = "system.posix_acl_access";
const EDIT: [&str; 4] = ["--in-place=.bak", "-pe", "s/a/b/", "f"];
const WRITE: [&str; 2] = ["-e", "writeFile('f', 'b\\n')"];

impl Folder {
    fn is_roots(&self) -> bool {
        self.0.path().metadata().unwrap().uid() == 0
    }

    /// Root may write to anything, so a test that runs as root hands the folder to another user.
    /// Returns false if root cannot do that, as in a container with a single user.
    fn give_to_a_user(&self) -> bool {
        let files = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let mut paths = files.chain([self.0.path().to_owned()]);
        !self.is_roots() || paths.all(|path| chown(path, Some(NOBODY), Some(NOBODY)).is_ok())
    }

    fn run_as_its_owner(&self, args: &[&str]) -> Run {
        // That user may not be able to reach the build directory, but can use an open descriptor.
        let executable = File::open(env!("CARGO_BIN_EXE_jactl")).unwrap();
        let mut command = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd()));
        if self.0.path().metadata().unwrap().uid() == NOBODY {
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(command.args(args).current_dir(&self.0).env_remove("CLICOLOR_FORCE"))
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn access(&self, name: &str) -> (u32, u32, u32) {
        let file = self.path(name).metadata().unwrap();
        (file.mode() & 0o7777, file.uid(), file.gid())
    }
}

/// An ACL that lets the owner and one other user read and write, and the owning group do nothing.
fn acl() -> Vec<u8> {
    let entries = [(1, 6, !0), (2, 6, NOBODY), (4, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
    let bytes = |(tag, rights, id): (u32, u32, u32)| [tag | rights << 16, id].map(u32::to_le_bytes);
    [2, 0, 0, 0].into_iter().chain(entries.into_iter().flat_map(bytes).flatten()).collect()
}

#[test]
fn a_read_only_file_is_refused_before_any_file_changes() {
    let folder = Folder::with(&[("first", "a\n"), ("f", "a\n"), ("s.jactl", "def  a")]);
    if folder.give_to_a_user() {
        ["f", "s.jactl"].into_iter().for_each(|name| folder.set_mode(name, 0o444));
        let edit = ["--in-place", "-pe", "s/a/b/", "first", "f"];
        for args in [&edit[..], &WRITE, &["--format", "s.jactl"]] {
            folder.run_as_its_owner(args).complains(1, "", &["permission denied"]);
        }
        assert_eq!(["first", "f", "s.jactl"].map(|it| folder.text(it)), ["a\n", "a\n", "def  a"]);
    }
}

#[test]
fn the_owner_the_group_and_the_setuid_bits_are_kept() {
    for as_owner in [true, false] {
        let folder = Folder::with(&[("f", "a\n")]);
        folder.give_to_a_user();
        folder.set_mode("f", 0o6750);
        let before = folder.access("f");
        if as_owner { folder.run_as_its_owner(&EDIT) } else { folder.run(&EDIT, "") }.prints("");
        assert_eq!((folder.text("f"), folder.access("f")), ("b\n".into(), before));
        assert_eq!(folder.access("f.bak"), before);
    }
}

#[test]
fn an_acl_and_extended_attributes_are_kept() {
    let folder = Folder::with(&[("f", "a\n")]);
    for (name, value) in [(ACL, acl()), ("user.note", b"kept".into())] {
        // Not every file system has them.
        if xattr::set(folder.path("f"), name, &value).is_ok() {
            folder.write("f", "a\n");
            folder.run(&EDIT, "").prints("");
            for file in ["f", "f.bak"] {
                assert_eq!(xattr::get(folder.path(file), name).unwrap().as_ref(), Some(&value));
            }
        }
    }
}

#[test]
fn a_file_does_not_gain_its_directorys_default_acl() {
    let folder = Folder::with(&[("f", "a\n")]);
    if xattr::set(folder.0.path(), "system.posix_acl_default", &acl()).is_ok() {
        folder.run(&WRITE, "").prints("");
        assert_eq!(xattr::get(folder.path("f"), ACL).unwrap(), None);
    }
}

/// Only root can make a file whose owner or group is not the user's.
#[test]
fn another_users_file_or_group_is_refused_if_anyone_would_gain_access() {
    let folder = Folder::with(&[("f", "a\n")]);
    if folder.is_roots() && folder.give_to_a_user() {
        for (owner, mode, reason) in [(0, 0o644, "permission denied"), (NOBODY, 0o640, "its group")]
        {
            chown(folder.path("f"), Some(owner), Some(0)).unwrap();
            folder.set_mode("f", mode);
            folder.run_as_its_owner(&EDIT).complains(1, "", &[reason]);
            folder.run_as_its_owner(&WRITE).complains(1, "", &[reason]);
            assert_eq!((folder.text("f"), folder.file_count()), ("a\n".into(), 1));
        }
    }
}

#[test]
fn a_new_file_follows_the_umask() {
    let folder = Folder::with(&[]);
    folder.shell("umask 027; jactl -e \"writeFile('f', '')\"").prints("");
    assert_eq!(folder.access("f").0, 0o640);
}
