//! Replaces a file in one step.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{io, iter};

/// Has `write` fill a new file beside `path`, and renames it over `path` once it is on the disk.
/// Whatever happens, `path` holds either its old contents or all of the new.
pub(super) fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&File) -> Result<(), E>,
) -> Result<(), E> {
    let path = follow_links(path)?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file").into());
    }
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (file, draft) = Draft::create(folder)?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    write(&file)?;
    file.sync_all()?;
    drop(file);
    fs::rename(&draft.0, &path)?;
    // This makes the rename itself durable, on the systems that allow it.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// What a path leads to, which need not exist yet: that is to be replaced, and not a link to it.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let end = iter::successors(Some(path.to_owned()), next).take(64).last();
    end.filter(|end| !end.is_symlink()).ok_or_else(|| io::Error::other("too many levels of links"))
}

/// The name of an unfinished file, which is removed on drop if it is still there.
struct Draft(PathBuf);

impl Draft {
    /// Creates a file under a name that no other writer has.
    fn create(folder: &Path) -> io::Result<(File, Self)> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path = folder.join(format!(".table-{}-{serial}.tmp", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return Ok((created?, Self(path))),
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        fs::write(&path, "old").unwrap();
        let result = replace(&path, |mut file| {
            file.write_all(b"half of the new")?;
            assert_eq!(fs::read(&path)?, b"old");
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] = ["link", "target", "circle"].map(|it| folder.path().join(it));
        std::os::unix::fs::symlink("target", &link).unwrap();
        std::os::unix::fs::symlink("circle", &circle).unwrap();
        for text in ["first", "second"] {
            replace(&link, |mut file| file.write_all(text.as_bytes())).unwrap();
            assert!(link.is_symlink() && fs::read_to_string(&target).unwrap() == text);
        }
        assert!(replace(&circle, |mut file| file.write_all(b"")).is_err());
    }
}
