//! The approximate solver of a puzzle that has no specialist: several engines share the nodes.
//!
//! The searches by [`novelty`] look for a first solution. Where the puzzle can be played backwards,
//! they get a goal order, and [`beam`]s get a learned score and a [`perimeter`] to aim at, and if they
//! are caught in local minima, a [`best_first_perimeter`] too. Then wider beams and a neighbourhood
//! search shorten the [`incumbent`], and a beam that loses no state proves it shortest.
//!
//! [`schedule`] shares out the nodes, [`search`] runs the engines, and [`precomputed`] is what is kept
//! for later starts. Nothing goes by the clock or the threads, so a node limit gives one result.

mod beam;
mod best_first_perimeter;
mod context;
mod incumbent;
mod novelty;
mod perimeter;
mod precomputed;
mod schedule;
mod search;
mod selection;

pub(super) use context::Context;
pub(super) use precomputed::Precomputed;
pub(super) use search::Portfolio;
