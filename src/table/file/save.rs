//! Writes a table.

use std::io::Write;
use std::path::Path;

use super::header::{EntryLayout, Header, StateEncoding};
use super::target::{Existing, save_to};
use super::{entries, list};
use crate::explore::Storage;
use crate::puzzle::Puzzle;
use crate::table::error::FileError;
use crate::table::table::Table;

impl<P: Puzzle> Table<P> {
    /// Saves the table to a file, atomically: after a crash, a full disk or a second writer, the
    /// path holds one whole table or what it held before. Later releases will open the file.
    ///
    /// It replaces only a file that is empty or a table. [`check_save_path`](crate::check_save_path)
    /// tells whether a path will do before a long build.
    ///
    /// # Errors
    ///
    /// [`FileError::NoId`], and those of [`check_save_path`](crate::check_save_path).
    ///
    /// ```
    /// use puzzle_search::{EightPuzzle, Table, reverse_bfs_table};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("eight.table");
    /// reverse_bfs_table(EightPuzzle::new())?.save(&path)?;
    /// let table = Table::load(EightPuzzle::new(), &path)?;
    /// assert_eq!(table.distance(&"23415x768".parse()?), Some(19));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        save_to(path.as_ref(), Existing::OnlyTable, &|file| self.write_to(file))
    }

    /// Writes the bytes that [`save`](Self::save) would, in large pieces, and flushes.
    ///
    /// # Errors
    ///
    /// [`FileError::NoId`] or [`FileError::Io`].
    pub fn write_to(&self, mut writer: impl Write) -> Result<(), FileError> {
        let header = self.header()?;
        let listed;
        let entries = match &self.storage {
            Storage::Dense(distances) => distances.bytes(),
            Storage::Hashed(hashed) => {
                listed = list::write(&self.puzzle, &header, hashed)?;
                &listed
            }
        };
        let seed = header.write(&mut writer)?;
        entries::write(&mut writer, entries, seed)?;
        Ok(writer.flush()?)
    }

    /// The header in the oldest version that can hold this table.
    fn header(&self) -> Result<Header, FileError> {
        let by_rank = StateEncoding::by_rank(&self.puzzle);
        let (encoding, layout) = match (&self.storage, self.goal_ranks, by_rank) {
            (storage, Some(goal_ranks), Some(by_rank)) => {
                let entry_size = match storage {
                    Storage::Dense(array) => Some(array.entry_size()),
                    Storage::Hashed(_) => None,
                };
                (by_rank, EntryLayout::FromGoals { goals: goal_ranks(&self.puzzle)?, entry_size })
            }
            (Storage::Dense(_), ..) => return Err(FileError::NoId),
            (Storage::Hashed(hashed), _, by_rank) => {
                let by_key = StateEncoding::by_key(&self.puzzle);
                let dead_ends = hashed.states().len() as u64 - self.counts.iter().sum::<u64>();
                let layout = EntryLayout::List { of_keys: by_key.is_some(), dead_ends };
                (by_key.or(by_rank).ok_or(FileError::NoId)?, layout)
            }
        };
        Ok(Header { encoding, counts: self.counts.clone(), extent: self.extent, layout })
    }
}
