//! A second target for a learned beam that is caught in local minima.
//!
//! Such a beam holds states that score almost like a goal and are still many moves from one, such as
//! a cube with two flipped edges. A breadth-first perimeter is too shallow to reach them, and most of
//! its states score too badly for the beam to keep. A best-first search back from the goals, by the
//! same score, goes straight for the states that the beam likes. Its ways need not be shortest.

use crate::engines::sampling::BackwardRules;
use crate::engines::search_tree::{NO_PARENT, SearchTree};
use crate::engines::{LearnedScore, MinHeap};
use crate::puzzle::{Features, Law, Puzzle, StopReason, read_features};
use crate::run::Monitor;

/// What each move from the goal adds to a score, so that the ways stay short. On the way to a goal,
/// a learned score falls by about as much with each move.
const SCORE_PER_MOVE: u32 = 50;

/// A state that has been scored, and will be made again when its turn comes. Most never get one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    priority: u32,
    parent: u32,
    /// Its place among the parent's predecessors, or for a root among the goals.
    index: u32,
}

/// The states that have been expanded, each with its way to a goal.
pub(super) struct BestFirstPerimeter<P: Puzzle> {
    pub tree: SearchTree<P>,
    nodes: u64,
}

impl<P: Puzzle> BestFirstPerimeter<P> {
    /// Whether one of so many nodes would be much larger.
    pub fn is_outgrown_by(&self, nodes: u64) -> bool {
        nodes > 2 * self.nodes
    }
}

pub(super) struct PerimeterSearch<P: Puzzle> {
    pub perimeter: BestFirstPerimeter<P>,
    open: MinHeap<Candidate>,
    predecessors: Vec<P::State>,
    features: Features,
}

impl<P: Puzzle> PerimeterSearch<P> {
    pub fn new(
        rules: &BackwardRules<P>,
        score: &LearnedScore,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let mut open = MinHeap::new();
        for index in 0..rules.goals.len() as u32 {
            open.push(Candidate { priority: 0, parent: NO_PARENT, index }, monitor)?;
        }
        let perimeter = BestFirstPerimeter { tree: SearchTree::new(monitor)?, nodes: 0 };
        Ok(Self { perimeter, open, predecessors: Vec::new(), features: score.features() })
    }

    /// Expands the best candidate if it is new, and returns the nodes, unless none is left.
    pub fn expand(
        &mut self,
        puzzle: &P,
        rules: &BackwardRules<P>,
        score: &LearnedScore,
        monitor: &Monitor<'_>,
    ) -> Result<Option<u64>, StopReason> {
        let Some(candidate) = self.open.pop() else { return Ok(None) };
        let state = self.state_of(&candidate, puzzle, rules)?;
        let tree = &mut self.perimeter.tree;
        let (parent, true) = tree.insert(puzzle, state, candidate.parent, monitor)? else {
            return Ok(Some(0));
        };
        let for_moves = SCORE_PER_MOVE.saturating_mul(tree.depth(parent) + 1);
        (rules.predecessors)(puzzle, &tree[parent], &mut self.predecessors);
        let nodes = self.predecessors.len() as u64;
        for (state, index) in self.predecessors.drain(..).zip(0..) {
            if tree.find(puzzle, &state).is_none() {
                read_features(puzzle, &state, &mut self.features);
                let priority = score.rank(&mut self.features).saturating_add(for_moves);
                self.open.push(Candidate { priority, parent, index }, monitor)?;
            }
        }
        self.perimeter.nodes += nodes;
        Ok(Some(nodes))
    }

    fn state_of(
        &mut self,
        &Candidate { parent, index, .. }: &Candidate,
        puzzle: &P,
        rules: &BackwardRules<P>,
    ) -> Result<P::State, StopReason> {
        if parent == NO_PARENT {
            return Ok(rules.goals[index as usize].clone());
        }
        (rules.predecessors)(puzzle, &self.perimeter.tree[parent], &mut self.predecessors);
        let state = self.predecessors.drain(..).nth(index as usize);
        state.ok_or(StopReason::BrokenLaw(Law::Predecessors))
    }
}
