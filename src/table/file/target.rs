//! The path that a table is saved to.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::header::MAGIC;
use crate::table::error::FileError;
use crate::table::replace::Replacement;

/// What a new table may replace.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::table) enum Existing {
    /// A table, or an empty file.
    OnlyTable,
    Anything,
}

/// Checks that [`Table::save`](crate::Table::save) could write to this path now, and changes
/// nothing. Call it before a long build, which a mistyped path would waste.
///
/// # Errors
///
/// [`FileError::WouldOverwrite`] if the path holds a file that is neither empty nor a table.
/// [`FileError::Io`] if its folder cannot be written to, or if it is not a regular file, is
/// read-only, or has an owner that this process cannot give to a new file. Both name the path.
///
/// ```
/// use puzzle_search::{FileError, check_save_path};
///
/// # let folder = tempfile::tempdir()?;
/// # let notes = folder.path().join("notes.txt");
/// std::fs::write(&notes, "my notes")?;
/// assert!(matches!(check_save_path(&notes), Err(FileError::WouldOverwrite { .. })));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn check_save_path(path: impl AsRef<Path>) -> Result<(), FileError> {
    let path = path.as_ref();
    begin(path, Existing::OnlyTable).map(drop).map_err(|error| error.with_path(path))
}

/// Has `write` fill a new file, which then takes the place of `path` in one step.
pub(in crate::table) fn save_to(
    path: &Path,
    existing: Existing,
    write: &dyn Fn(&File) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let save = || -> Result<(), FileError> {
        let replacement = begin(path, existing)?;
        write(&replacement.file)?;
        // Writing may have taken minutes.
        check_contents(path, existing)?;
        Ok(replacement.commit()?)
    };
    save().map_err(|error| error.with_path(path))
}

fn begin(path: &Path, existing: Existing) -> Result<Replacement, FileError> {
    // This comes first, as it refuses a pipe, which opening would wait for.
    let replacement = Replacement::new(path)?;
    check_contents(path, existing)?;
    Ok(replacement)
}

fn check_contents(path: &Path, existing: Existing) -> Result<(), FileError> {
    if existing == Existing::Anything {
        return Ok(());
    }
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        opened => opened?,
    };
    let mut start = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    if start.is_empty() || start == MAGIC {
        Ok(())
    } else {
        Err(FileError::WouldOverwrite { path: path.to_owned() })
    }
}
