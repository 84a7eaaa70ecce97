//! Arrays of known sizes in a cache: each as the entries of a table are, with its checksum.

use std::fs::{self, File};
use std::path::Path;

use super::entries;
use crate::run::Monitor;
use crate::table::error::FileError;

pub(in crate::table) fn write(
    mut file: &File,
    seed: u64,
    arrays: &[&[u8]],
) -> Result<(), FileError> {
    Ok(arrays.iter().try_for_each(|array| entries::write(&mut file, array, seed))?)
}

pub(in crate::table) fn read(
    path: &Path,
    seed: u64,
    arrays: &mut [&mut [u8]],
    monitor: &Monitor<'_>,
) -> Result<(), FileError> {
    let with_checksum = |array: &[u8]| (array.len() + size_of::<u64>()) as u64;
    if fs::metadata(path)?.len() != arrays.iter().map(|array| with_checksum(array)).sum::<u64>() {
        return Err(FileError::Damaged);
    }
    let (file, mut offset) = (File::open(path)?, 0);
    for array in arrays {
        entries::read_into(array, (&file, offset), seed, monitor)?;
        offset += with_checksum(array);
    }
    Ok(())
}
