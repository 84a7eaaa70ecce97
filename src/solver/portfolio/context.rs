//! What the portfolio's engines are lent for a step, and what they give back.

use super::precomputed::Precomputed;
use crate::puzzle::Puzzle;

type Estimate<'a, S> = &'a (dyn Fn(&S) -> u32 + Sync);

pub(in crate::solver) struct Context<'a, P: Puzzle> {
    pub puzzle: &'a P,
    /// Only ranks states.
    pub score: Estimate<'a, P::State>,
    /// Admissible.
    pub bound: Estimate<'a, P::State>,
    pub precomputed: &'a mut Precomputed<P>,
}

impl<P: Puzzle> Context<'_, P> {
    /// The states after this one on a known way to a goal.
    pub(super) fn rest_of_path(&self, state: &P::State) -> Option<Vec<P::State>> {
        if self.puzzle.is_goal(state) {
            return Some(Vec::new());
        }
        let tree = &self.precomputed.perimeter.as_ref()?.tree;
        Some(tree.path_after(tree.find(self.puzzle, state)?))
    }

    /// The same by the best-first perimeter, whose ways are never taken for the shortest.
    pub(super) fn rest_of_longer_path(&self, state: &P::State) -> Option<Vec<P::State>> {
        let tree = &self.precomputed.best_first_perimeter.as_ref()?.tree;
        Some(tree.path_after(tree.find(self.puzzle, state)?))
    }
}

/// What one step of an engine has done.
pub(super) struct Step<S> {
    pub nodes: u64,
    /// The states of a solution that is shorter than any before.
    pub found: Option<Vec<S>>,
    /// No other solution is shorter.
    pub lower_bound: u32,
    /// Whether the engine has no more to do in this stage.
    pub is_last: bool,
}

impl<S> Step<S> {
    /// A step of so many nodes that has found nothing, or with `None` the last.
    pub fn of(nodes: Option<u64>) -> Self {
        Self { nodes: nodes.unwrap_or(0), found: None, lower_bound: 0, is_last: nodes.is_none() }
    }
}
