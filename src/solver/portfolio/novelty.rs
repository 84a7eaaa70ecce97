//! The three searches by novelty that look for a first solution. They last from round to round, and
//! any state that a forward one shares with the backward one makes a solution.

use std::slice;
use std::sync::Arc;

use super::context::{Context, Step};
use crate::engines::sampling::{infer_layout, list_successors};
use crate::engines::search_tree::have_same_key;
use crate::engines::{BackwardSearch, GoalOrder, NoveltySearch};
use crate::puzzle::{Features, KeyLayout, Puzzle, StopReason};
use crate::run::Monitor;

pub(super) struct NoveltySearches<P: Puzzle> {
    start: P::State,
    layout: Arc<KeyLayout>,
    /// By the puzzle's score, and by `order`.
    forward: [Option<NoveltySearch<P>>; 2],
    order: GoalOrder,
    backward: Option<BackwardSearch<P>>,
}

impl<P: Puzzle> NoveltySearches<P> {
    pub fn new(puzzle: &P, start: &P::State, monitor: &Monitor<'_>) -> Result<Self, StopReason> {
        Ok(Self {
            start: start.clone(),
            layout: infer_layout(puzzle, slice::from_ref(start), list_successors, monitor)?,
            forward: [None, None],
            order: GoalOrder::default(),
            backward: None,
        })
    }

    /// Takes the goal order that the backward search has found. A new one needs a new search.
    pub fn update_order(&mut self, puzzle: &P) {
        let Some(backward) = &mut self.backward else { return };
        let order = backward.goal_order(puzzle);
        if order != self.order {
            (self.order, self.forward[1]) = (order, None);
        }
    }

    /// Expands a state by the goal order if that is wanted and there is one, or else by the score.
    pub fn step_forward(
        &mut self,
        context: &Context<'_, P>,
        wants_order: bool,
        monitor: &Monitor<'_>,
    ) -> Result<Step<P::State>, StopReason> {
        let (puzzle, is_ordered) = (context.puzzle, wants_order && !self.order.is_empty());
        let score = |state: &P::State, features: &Features| {
            if is_ordered { self.order.score(features) } else { (context.score)(state) }
        };
        let search = match &mut self.forward[usize::from(is_ordered)] {
            Some(search) => search,
            vacant => {
                let roots = slice::from_ref(&self.start);
                vacant.insert(NoveltySearch::new(puzzle, roots, &self.layout, &score, monitor)?)
            }
        };
        let Some(expansion) = search.expand(puzzle, &score, monitor)? else {
            return Ok(Step { lower_bound: u32::MAX, ..Step::of(None) });
        };
        let mut step = Step::of(Some(expansion.nodes));
        for number in expansion.new {
            let state = &search.tree[number];
            let by_backward = || {
                let tree = self.backward.as_ref()?.tree();
                Some(tree.path_after(tree.find(puzzle, state)?))
            };
            if let Some(rest) = context.rest_of_path(state).or_else(by_backward) {
                step.found.insert(search.tree.path_to(number)).extend(rest);
                break;
            }
        }
        Ok(step)
    }

    pub fn step_backward(
        &mut self,
        context: &Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<Step<P::State>, StopReason> {
        let puzzle = context.puzzle;
        let Some(rules) = context.precomputed.given_rules() else {
            return Ok(Step::of(None));
        };
        let search = match &mut self.backward {
            Some(search) => search,
            vacant => vacant.insert(BackwardSearch::new(
                puzzle,
                rules,
                &self.start,
                &self.layout,
                monitor,
            )?),
        };
        let Some(expansion) = search.expand(puzzle, monitor)? else {
            let lower_bound = if rules.has_all_goals { u32::MAX } else { 0 };
            return Ok(Step { lower_bound, ..Step::of(None) });
        };
        let mut step = Step::of(Some(expansion.nodes));
        // Only the larger of the forward searches is asked, since each look-up misses the cache.
        let forward = self.forward.iter().rev().flatten().next().map(|search| &search.tree);
        for number in expansion.new {
            let state = &search.tree()[number];
            let by_forward = forward.and_then(|tree| Some(tree.path_to(tree.find(puzzle, state)?)));
            let mut path = match by_forward {
                Some(path) => path,
                None if have_same_key(puzzle, state, &self.start) => vec![self.start.clone()],
                None => continue,
            };
            path.extend(search.tree().path_after(number));
            step.found = Some(path);
            break;
        }
        Ok(step)
    }
}
