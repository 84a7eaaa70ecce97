//! Saving and loading tables. docs/formats.md describes the bytes.

#[cfg(feature = "permutation")]
pub(super) mod arrays;
mod bytes;
mod entries;
mod header;
mod list;
mod load;
mod save;
mod target;

pub use target::check_save_path;
pub(super) use target::{Existing, save_to};
