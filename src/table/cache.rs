//! A folder of tables, which puzzles and processes can share.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::error::FileError;
use super::file::{Existing, save_to};
use super::table::Table;
use crate::explore::TableError;
use crate::puzzle::{Goals, StopReason};
use crate::run::Monitor;

/// The folder, and whom to tell about a file that cannot be used. Such a file never fails a call.
pub(crate) struct Cache<'a> {
    pub folder: &'a Path,
    pub warn: &'a mut dyn FnMut(&Path, &FileError),
}

impl Cache<'_> {
    /// The whole table that has this name, or `None` if it must be built. Fails only at a limit.
    pub fn load<P: Goals>(
        &mut self,
        puzzle: P,
        name: &str,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Table<P>>, TableError> {
        self.read(name, |path| {
            let table = Table::load_within(puzzle, path, monitor)?;
            if table.is_complete() { Ok(table) } else { Err(FileError::Damaged) }
        })
    }

    pub fn save<P: Goals>(&mut self, table: &Table<P>, name: &str) {
        self.write(name, &|file| table.write_to(file));
    }

    /// Gives `parse` a file that is no table, if it is there and fits the budget twice.
    pub fn load_bytes(
        &mut self,
        name: &str,
        most_bytes: u64,
        monitor: &Monitor<'_>,
        parse: &mut dyn FnMut(&[u8]) -> Result<(), FileError>,
    ) {
        // A limit that ran out stops the caller at its next poll.
        let _ = self.read(name, |path| match fs::metadata(path)? {
            file if !file.is_file() || file.len() > most_bytes => Err(FileError::Damaged),
            file if !monitor.has_room(2 * file.len()) => Ok(()),
            _ => parse(&fs::read(path)?),
        });
    }

    pub fn save_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.write(name, &|mut file| Ok(file.write_all(bytes)?));
    }

    /// Fills the arrays, or says `false`. `seed` tells their contents from all others.
    #[cfg(feature = "permutation")]
    pub fn load_arrays(
        &mut self,
        name: &str,
        seed: u64,
        arrays: &mut [&mut [u8]],
        monitor: &Monitor<'_>,
    ) -> Result<bool, TableError> {
        Ok(self
            .read(name, |path| super::file::arrays::read(path, seed, arrays, monitor))?
            .is_some())
    }

    #[cfg(feature = "permutation")]
    pub fn save_arrays(&mut self, name: &str, seed: u64, arrays: &[&[u8]]) {
        self.write(name, &|file| super::file::arrays::write(file, seed, arrays));
    }

    /// What `load` makes of a file, or `None` if that is absent or at fault. Fails only at a limit.
    fn read<T>(
        &mut self,
        name: &str,
        load: impl FnOnce(&Path) -> Result<T, FileError>,
    ) -> Result<Option<T>, TableError> {
        let path = self.folder.join(name);
        match load(&path) {
            Ok(loaded) => return Ok(Some(loaded)),
            Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {}
            // A file that does not fit the limits is not at fault, and a build would fit less.
            Err(FileError::Table(error)) if is_limit(&error) => return Err(error),
            Err(error) => (self.warn)(&path, &error),
        }
        Ok(None)
    }

    /// Has `write` fill a file. What had this name is taken for a damaged one, however it begins.
    fn write(&mut self, name: &str, write: &dyn Fn(&File) -> Result<(), FileError>) {
        let path = self.folder.join(name);
        let made = fs::create_dir_all(self.folder).map_err(FileError::Io);
        if let Err(error) = made.and_then(|()| save_to(&path, Existing::Anything, write)) {
            (self.warn)(&path, &error);
        }
    }
}

fn is_limit(error: &TableError) -> bool {
    !matches!(error, TableError::Stopped(StopReason::BrokenLaw(_)))
}
