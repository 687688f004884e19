//! Gives a new file the owner, permissions and extended attributes of the file that it replaces.

use std::fs::{self, File};
use std::io;
use std::path::Path;

#[cfg(not(unix))]
pub fn copy(old: &Path, new: &File) -> io::Result<()> {
    new.set_permissions(fs::metadata(old)?.permissions())
}

/// Copies all that the user may set, and fails if the result would give anyone more access.
#[cfg(unix)]
pub fn copy(old_path: &Path, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let (old, created) = (fs::metadata(old_path)?, new.metadata()?);
    // Only root can give a file away, and only a member of a group can give a file to that group.
    let kept = unix::Kept {
        group: created.gid() == old.gid() || fchown(new, None, Some(old.gid())).is_ok(),
        owner: created.uid() == old.uid() || fchown(new, Some(old.uid()), None).is_ok(),
    };
    let has_acl = unix::copy_extended_attributes(old_path, new)?;
    let mode = kept.safe_mode(old.mode(), has_acl).ok_or_else(|| {
        let lost = if kept.group { "owner" } else { "group" };
        let message = format!(
            "you cannot keep its {lost}, so the new file would give someone more access: \
             run this as its owner and in its group, or write to another file"
        );
        io::Error::new(io::ErrorKind::PermissionDenied, message)
    })?;
    // Some file systems, such as FAT, give every file one mode and refuse any `chmod`.
    if new.metadata()?.mode() == mode {
        return Ok(());
    }
    new.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsString;
    use std::io::ErrorKind::{PermissionDenied, Unsupported};

    use xattr::FileExt;

    use super::*;

    const SETUID: u32 = 0o4000;
    const SETGID: u32 = 0o2000;
    const POSIX_ACL: &str = "system.posix_acl_access";
    /// These hold a hash of the old contents, so they would be wrong for the new.
    const CONTENT_HASHES: [&str; 2] = ["security.ima", "security.evm"];

    /// Whether the new file has the old one's owner and group.
    #[derive(Clone, Copy)]
    pub struct Kept {
        pub owner: bool,
        pub group: bool,
    }

    impl Kept {
        /// The mode for the new file, or `None` if someone would gain access.
        pub fn safe_mode(self, mode: u32, has_acl: bool) -> Option<u32> {
            let (owner, group, others) = (mode >> 6 & 7, mode >> 3 & 7, mode & 7);
            // A new group moves its members from "others" to "group", and the old group's back.
            let is_group_safe = self.group || group == others && !has_acl;
            // A new owner moves from "group" or "others" to "owner", and the old owner back.
            let is_owner_safe = self.owner || owner == group && others & !owner == 0;
            let lost = if self.owner { 0 } else { SETUID } | if self.group { 0 } else { SETGID };
            (is_group_safe && is_owner_safe).then_some(mode & !lost)
        }
    }

    /// Returns whether there is a POSIX ACL. An attribute that controls access must be copied, and
    /// any other is skipped if the user may not set it.
    pub fn copy_extended_attributes(old: &Path, new: &File) -> io::Result<bool> {
        let mut names: Vec<OsString> = match xattr::list(old) {
            Err(error) if error.kind() == Unsupported => return Ok(false),
            names => names?.filter(|name| !CONTENT_HASHES.iter().any(|it| name == it)).collect(),
        };
        let has_acl = names.iter().any(|name| name == POSIX_ACL);
        // The new file may have inherited the directory's default ACL.
        if !has_acl && new.get_xattr(POSIX_ACL).is_ok_and(|acl| acl.is_some()) {
            new.remove_xattr(POSIX_ACL)?;
        }
        let controls_access = |name: &OsString| {
            name.as_encoded_bytes().starts_with(b"system.") || name == "security.selinux"
        };
        // An ACL goes last, since it may take away the permission to set the others.
        names.sort_by_key(controls_access);
        for name in names {
            let copied = xattr::get(old, &name).and_then(|value| match value {
                Some(value) if new.get_xattr(&name)?.as_ref() != Some(&value) => {
                    new.set_xattr(&name, &value)
                }
                _ => Ok(()),
            });
            match copied {
                Err(error) if !matches!(error.kind(), PermissionDenied | Unsupported) => {
                    return Err(error);
                }
                Err(_) if controls_access(&name) => {
                    let message = format!("you cannot keep its attribute {}", name.display());
                    return Err(io::Error::new(PermissionDenied, message));
                }
                _ => {}
            }
        }
        Ok(has_acl)
    }

    #[cfg(test)]
    mod tests {
        use super::Kept;

        #[test]
        fn a_lost_owner_or_group_is_accepted_only_if_nobody_gains_access() {
            let (new_group, new_owner) =
                (Kept { owner: true, group: false }, Kept { owner: false, group: true });
            assert_eq!(new_group.safe_mode(0o6755, false), Some(0o4755));
            assert_eq!(new_owner.safe_mode(0o6775, false), Some(0o2775));
            for (kept, mode, has_acl) in [
                (new_group, 0o640, false),
                (new_group, 0o604, false),
                (new_group, 0o644, true),
                (new_owner, 0o620, false),
                (new_owner, 0o466, false),
            ] {
                assert_eq!(kept.safe_mode(mode, has_acl), None, "{mode:o}");
            }
        }
    }
}
