//! What a file has besides its bytes: an owner, a mode, extended attributes and other names.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::path::Path;

/// Gives `draft` the owner, mode and extended attributes of the file at `original`, and says
/// whether renaming it over that file would then change nothing but the bytes.
pub(crate) fn can_stand_in(draft: &File, original: &Path) -> bool {
    let copied = original.metadata().and_then(|old| {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};

            use xattr::FileExt;

            let new = draft.metadata()?;
            if old.nlink() > 1 {
                return Err(io::Error::other("it has other names"));
            } else if is_open_for_writing(original) {
                return Err(io::Error::other("another program is writing to it"));
            } else if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
                fchown(draft, Some(old.uid()), Some(old.gid()))?;
            }
            // Access control lists are among these. A file system without any cannot list them.
            for name in xattr::list(original).into_iter().flatten() {
                let value = xattr::get(original, &name)?;
                if draft.get_xattr(&name)? != value {
                    draft.set_xattr(&name, &value.unwrap_or_default())?;
                }
            }
        }
        draft.set_permissions(old.permissions())
    });
    copied.is_ok()
}

/// Whether a program such as `tee -a` holds the file open, and would go on writing to the old one.
/// Only Linux can tell: it grants no read lease on such a file.
#[cfg(unix)]
fn is_open_for_writing(path: &Path) -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(file) = File::open(path) {
        const F_SETSIG: libc::c_int = 10;
        let fd = std::os::fd::AsRawFd::as_raw_fd(&file);
        // SAFETY: `fd` is open, and closing it ends the lease. A writer that comes before then
        // raises SIGURG, which is ignored, where the default SIGIO would end the process.
        return unsafe {
            libc::fcntl(fd, F_SETSIG, libc::SIGURG) == 0
                && libc::fcntl(fd, libc::F_SETLEASE, libc::F_RDLCK) != 0
                && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock
        };
    }
    _ = path;
    false
}

/// Fails if entries cannot be removed from `folder`.
pub(crate) fn require_writable(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::fs::{Access, AtFlags, CWD, accessat};
        accessat(CWD, folder, Access::WRITE_OK, AtFlags::EACCESS)?;
    }
    _ = folder;
    Ok(())
}

/// The permission bits; where there are none, those of an ordinary file or folder.
pub(crate) fn mode(entry: &Metadata) -> u32 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(entry) & 0o7777;
    #[cfg(not(unix))]
    return if entry.is_dir() { 0o755 } else { 0o644 };
}

/// The permissions that `change` makes of the entry's; `None` if there is nothing to set.
pub(super) fn change_mode(entry: &Metadata, change: impl Fn(u32) -> u32) -> Option<Permissions> {
    let new = Some(change(mode(entry))).filter(|new| *new != mode(entry));
    #[cfg(unix)]
    return new.map(std::os::unix::fs::PermissionsExt::from_mode);
    #[cfg(not(unix))]
    return new.and(None);
}

pub(crate) fn is_executable(file: &Metadata) -> bool {
    mode(file) & 0o100 != 0
}

/// Lets whoever may read the file run it, or nobody.
pub(crate) fn set_executable(file: &File, is_executable: bool) -> io::Result<()> {
    let change = |mode| if is_executable { mode | (mode & 0o444) >> 2 } else { mode & !0o111 };
    change_mode(&file.metadata()?, change).map_or(Ok(()), |mode| file.set_permissions(mode))
}
