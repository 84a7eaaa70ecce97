//! What every engine shares while it runs: options, limits, statistics and threads.

mod blocks;
mod budget;
mod cancel;
mod claim;
mod claimed_vec;
mod derivation;
mod heap;
mod indirect_sort;
mod meter;
mod monitor;
pub(crate) mod options;
mod shared_budget;
mod stats;
mod uncounted;
mod watch;
mod workers;

pub(crate) use blocks::Blocks;
pub(crate) use budget::Budget;
pub use cancel::CancelToken;
pub(crate) use claim::Claim;
pub(crate) use claimed_vec::{ClaimedVec, footprint};
pub(crate) use heap::Heap;
pub(crate) use indirect_sort::IndirectSort;
pub(crate) use meter::Meter;
pub(crate) use monitor::Monitor;
pub(crate) use options::Options;
pub(crate) use shared_budget::Share;
pub use stats::{Engine, Stats};
pub(crate) use uncounted::UncountedNodes;
pub use watch::Watch;
