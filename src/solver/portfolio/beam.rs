//! A beam that spends a given number of nodes, ends at the perimeter, and proves what it can.
//!
//! Until a layer overflows, this is breadth-first heuristic search (Zhou and Hansen 2006): it keeps
//! every state that could be on a solution within `max_len`. So the least depth plus bound in such a
//! layer is a lower bound, and a beam that never overflows is a proof. That is why it compares whole
//! keys, where the beam of `Search` has only hashes.

use std::collections::VecDeque;
use std::mem;

use super::context::{Context, Step};
use super::incumbent::{Incumbent, Meeting};
use super::selection::{BeamPlan, Selection};
use crate::engines::LearnedScore;
use crate::engines::search_tree::{NO_PARENT, SearchTree};
use crate::puzzle::{Puzzle, StopReason, after, read_features};
use crate::run::{ClaimedVec, Monitor};

/// The states whose moves one thread scores at a time, and those of all threads in a step.
const STATES_PER_TASK: usize = 16;
const STATES_PER_STEP: usize = 2048;
/// The children that are built before any is looked up, so that their cache misses overlap.
const CHILDREN_AT_ONCE: usize = 16;

/// A move from a state of the layer.
#[derive(Clone, Copy)]
struct Candidate<M> {
    parent: u32,
    mv: M,
}

/// Candidates with their scores.
type Scored<M> = Vec<(u32, Candidate<M>)>;

pub(super) struct BoundedBeam<P: Puzzle> {
    tree: SearchTree<P>,
    layer: ClaimedVec<u32>,
    next: ClaimedVec<u32>,
    /// The states of the layer whose moves have been scored.
    scored: usize,
    candidates: ClaimedVec<Candidate<P::Move>>,
    /// Each with its parent.
    children: VecDeque<(P::State, u32)>,
    pub selection: Selection,
    incumbent: Incumbent<P>,
    /// The states of a solution that is shorter than any before.
    found: Option<Vec<P::State>>,
}

impl<P: Puzzle<State: Sync, Key: Sync, Move: Send + Sync> + Sync> BoundedBeam<P> {
    /// `best` has the states of the best solution so far, or none.
    pub fn new(
        context: &Context<'_, P>,
        start: &P::State,
        best: &[P::State],
        plan: BeamPlan,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let mut beam = Self {
            tree: SearchTree::new(monitor)?,
            layer: ClaimedVec::new(),
            next: ClaimedVec::new(),
            scored: 0,
            candidates: ClaimedVec::new(),
            children: VecDeque::new(),
            selection: Selection::new(plan),
            incumbent: Incumbent::new(context.puzzle, best, monitor)?,
            found: None,
        };
        beam.consider(context, start.clone(), NO_PARENT, monitor)?;
        Ok(beam)
    }

    pub fn step(
        &mut self,
        context: &Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<Step<P::State>, StopReason> {
        let step = Step::of(self.advance(context, monitor)?);
        Ok(Step { found: self.found.take(), lower_bound: self.selection.lower_bound, ..step })
    }

    /// Does a little work and returns its nodes, unless the beam has ended.
    fn advance(
        &mut self,
        context: &Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<Option<u64>, StopReason> {
        if self.scored < self.layer.len() {
            return self.score_some(context, monitor).map(Some);
        }
        self.build_children(context);
        let ends_layer = self.children.is_empty();
        if ends_layer {
            self.children.extend(self.incumbent.missing_at(self.selection.depth));
        }
        while let Some((child, parent)) = self.children.pop_front() {
            self.consider(context, child, parent, monitor)?;
        }
        Ok((!ends_layer || self.begin_layer()).then_some(0))
    }

    /// Scores the moves of some states. Their children are not kept, since most will not be needed.
    fn score_some(
        &mut self,
        context: &Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<u64, StopReason> {
        let is_shared = self.selection.is_large(self.layer.len()) && monitor.step_threads() > 1;
        let rest = &self.layer[self.scored..];
        let most = if is_shared { STATES_PER_STEP } else { STATES_PER_TASK };
        let parents = &rest[..rest.len().min(most)];
        let score_task = |task: usize| {
            let parents = parents.chunks(STATES_PER_TASK).nth(task).unwrap_or_default();
            self.score_moves(context, parents, monitor)
        };
        let mut tasks = vec![Vec::new(); parents.len().div_ceil(STATES_PER_TASK)];
        monitor.fill(&mut tasks, &score_task)?;
        self.scored += parents.len();
        for &(score, candidate) in tasks.iter().flatten() {
            if self.selection.add_candidate(score, monitor)? {
                self.candidates.push(candidate, monitor)?;
            }
        }
        Ok(tasks.iter().map(|task| task.len() as u64).sum())
    }

    fn score_moves(
        &self,
        context: &Context<'_, P>,
        parents: &[u32],
        monitor: &Monitor<'_>,
    ) -> Result<Scored<P::Move>, StopReason> {
        let learned = context.precomputed.score.as_ref().filter(|_| self.selection.plan.is_learned);
        let mut learned = learned.map(|score| (score, LearnedScore::features(score)));
        let (mut scored, mut poller) = (Vec::with_capacity(256), monitor.poller_without_pause());
        for &parent in parents {
            poller.tick()?;
            context.puzzle.children(&self.tree[parent]).for_each(|(mv, child)| {
                let score = match &mut learned {
                    Some((learned, features)) => {
                        read_features(context.puzzle, &child, features);
                        learned.rank(features)
                    }
                    None => (context.score)(&child),
                };
                scored.push((score, Candidate { parent, mv }));
            });
        }
        Ok(scored)
    }

    /// Builds the best few candidates, but no more than the next layer has room for.
    fn build_children(&mut self, context: &Context<'_, P>) {
        while self.children.len() < CHILDREN_AT_ONCE
            && let Some(at) = self.selection.next_candidate(self.next.len() + self.children.len())
        {
            let Candidate { parent, mv } = self.candidates[at];
            let child = after(context.puzzle, &self.tree[parent], mv);
            self.tree.prefetch(context.puzzle, &child);
            self.children.push_back((child, parent));
        }
    }

    /// Puts a state in the next layer, unless it is known, hopeless or has an exact way to a goal.
    fn consider(
        &mut self,
        context: &Context<'_, P>,
        state: P::State,
        parent: u32,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let mut bound = (context.bound)(&state);
        if !self.selection.allows(bound) {
            return Ok(());
        }
        let (number, true) = self.tree.insert(context.puzzle, state, parent, monitor)? else {
            return Ok(());
        };
        self.meet_incumbent(context.puzzle, number);
        let perimeter = context.precomputed.perimeter.as_ref();
        if let Some(rest) = context.rest_of_path(&self.tree[number]) {
            self.offer_solution(number, rest);
            if perimeter.is_none_or(|perimeter| perimeter.is_exact()) {
                return Ok(());
            }
        } else if let Some(perimeter) = perimeter {
            bound = bound.max(perimeter.bound_outside());
        }
        if let Some(rest) = context.rest_of_longer_path(&self.tree[number]) {
            self.offer_solution(number, rest);
        }
        if self.selection.takes_state(bound.max(1)) {
            self.next.push(number, monitor)?;
        }
        Ok(())
    }

    fn meet_incumbent(&mut self, puzzle: &P, in_beam: u32) {
        let Some(on_chain) = self.incumbent.chain.find(puzzle, &self.tree[in_beam]) else { return };
        self.incumbent.note(Meeting { in_beam, on_chain, depth: self.selection.depth });
        if self.selection.allows(on_chain) {
            self.offer_solution(in_beam, self.incumbent.chain.path_after(on_chain));
        }
    }

    /// Keeps the way to a state of the next layer and on by `rest`, if that is the shortest yet.
    fn offer_solution(&mut self, number: u32, rest: Vec<P::State>) {
        if self.selection.takes_solution(rest.len() as u32) {
            self.found.insert(self.tree.path_to(number)).extend(rest);
        }
    }

    /// Goes on to the next layer, unless the beam should end.
    fn begin_layer(&mut self) -> bool {
        mem::swap(&mut self.layer, &mut self.next);
        self.next.clear();
        self.candidates.clear();
        self.scored = 0;
        self.selection.begin_layer(self.layer.len())
    }
}
