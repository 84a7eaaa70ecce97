//! Chooses engines and builds tables, for someone who does not want to.
//!
//! [`front`] is what a user sees. For most puzzles it calls [`exact`] for a proof, and [`portfolio`]
//! for a good answer in time. A built-in puzzle brings its own pattern databases:
//! [`amortized`] decides when they are worth building, [`builder`] builds them, and [`resumable`]
//! keeps a build from one call to the next.

mod amortized;
mod approximation;
mod builder;
mod call;
mod direction;
mod exact;
mod front;
mod indirect;
mod portfolio;
mod resumable;
mod slices;

pub(crate) use amortized::{Amortized, DatabaseSolver};
pub(crate) use builder::{TableBuilder, UnfinishedTable};
pub(crate) use call::{BuildSettings, Call};
pub use direction::{BothWays, ForwardOnly};
pub use front::Solver;
pub(crate) use resumable::ResumableBuild;
