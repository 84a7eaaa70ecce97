//! Selects the states of a beam's layers: all of a beam that does not depend on the puzzle.

use crate::puzzle::{Rng, StopReason};
use crate::run::{ClaimedVec, Monitor};

/// A layer with fewer candidates is not worth the threads.
const LEAST_SHARED: u64 = 4096;
/// The bits of a candidate's index. Sorting a layer with more would delay a cancel.
const INDEX_BITS: u32 = 23;
/// The layers without a better score that a beam always sits through.
const LEAST_STALL: u32 = 32;
/// A beam always keeps nodes for this part of its expected depth, in case it has to go deeper.
const TAPER: u32 = 8;

/// What a beam is asked to do.
#[derive(Clone, Copy)]
pub(super) struct BeamPlan {
    pub is_learned: bool,
    /// Whether it ends after many layers without a better score.
    pub stops_if_stuck: bool,
    pub nodes: u64,
    /// The layers over which to spread those nodes.
    pub expected_depth: u32,
    /// The most moves that a solution may have.
    pub max_len: u32,
    /// The most states that the memory budget has room for.
    pub max_states: u64,
    pub seed: u64,
}

/// A beam's widths, the order of its candidates, and what it has proved.
pub(super) struct Selection {
    pub plan: BeamPlan,
    /// That of the layer that is being made.
    pub depth: u32,
    pub nodes: u64,
    /// The states whose moves those nodes are.
    expanded: u64,
    /// By candidate: its score, what breaks a tie, and its index.
    ranks: ClaimedVec<u64>,
    /// The candidates that have been tried, once all are scored.
    tried: Option<usize>,
    /// The first so many ranks are the least, in order.
    sorted: usize,
    width: usize,
    rng: Rng,
    pub has_overflowed: bool,
    /// The least depth plus bound in the layer that is being made.
    least_total: u32,
    /// No solution is shorter.
    pub lower_bound: u32,
    /// Each score that was the best so far, with its depth.
    records: Vec<(u32, u32)>,
    /// The last depth that set a record or had lost no state.
    progress_depth: u32,
}

impl Selection {
    pub fn new(plan: BeamPlan) -> Self {
        Self {
            plan,
            depth: 0,
            nodes: 0,
            expanded: 0,
            ranks: ClaimedVec::new(),
            tried: None,
            sorted: 0,
            width: 0,
            rng: Rng::with_seed(plan.seed),
            has_overflowed: false,
            least_total: u32::MAX,
            lower_bound: 0,
            records: Vec::new(),
            progress_depth: 0,
        }
    }

    /// The depth by which the best score had made nine tenths of its fall. With the records 1000, 500,
    /// 150 and 100, it is that of 150.
    pub fn descent_depth(&self) -> u32 {
        let [(first, _), .., (best, _)] = self.records[..] else { return 0 };
        let near_best = best + (first - best) / 10;
        self.records.iter().find(|&&(score, _)| score <= near_best).map_or(0, |&(_, depth)| depth)
    }

    fn branching(&self) -> f64 {
        (self.nodes + 1) as f64 / (self.expanded + 1) as f64
    }

    pub fn is_large(&self, states: usize) -> bool {
        (states as f64 * self.branching()) as u64 >= LEAST_SHARED
    }

    /// Counts a node, and returns whether there is room for it. Equal scores come in a seeded order.
    pub fn add_candidate(&mut self, score: u32, monitor: &Monitor<'_>) -> Result<bool, StopReason> {
        self.nodes += 1;
        let index = self.ranks.len() as u64;
        if index >> INDEX_BITS != 0 {
            self.has_overflowed = true;
            return Ok(false);
        }
        let tie = self.rng.word() % (1 << (32 - INDEX_BITS));
        self.ranks.push(u64::from(score) << 32 | tie << INDEX_BITS | index, monitor)?;
        Ok(true)
    }

    /// The index of the best candidate that has not been tried, unless the next layer is full.
    pub fn next_candidate(&mut self, states: usize) -> Option<usize> {
        let tried = self.tried.unwrap_or_else(|| {
            (self.sorted, self.width) = (0, self.affordable_width());
            0
        });
        if tried == self.ranks.len() || states == self.width {
            return None;
        }
        if tried == self.sorted {
            self.sort_more();
        }
        let rank = self.ranks[tried];
        let score = (rank >> 32) as u32;
        if self.records.last().is_none_or(|&(best, _)| score < best) {
            self.records.push((score, self.depth));
            self.progress_depth = self.depth;
        }
        self.tried = Some(tried + 1);
        Some((rank % (1 << INDEX_BITS)) as usize)
    }

    /// A partial sort, since most candidates are never tried. Duplicates make it go beyond the width.
    fn sort_more(&mut self) {
        let rest = &mut self.ranks[self.sorted..];
        let more = rest.len().min(self.sorted.max(self.width + self.width / 2));
        if more < rest.len() {
            rest.select_nth_unstable(more);
        }
        rest[..more].sort_unstable();
        self.sorted += more;
    }

    /// Spreads the nodes that are left over the layers that are. Beyond those, the beam tapers off.
    fn affordable_width(&self) -> usize {
        let BeamPlan { nodes, expected_depth, max_len, max_states, .. } = self.plan;
        let layers = expected_depth.saturating_sub(self.depth).max(expected_depth / TAPER);
        let layers = layers.min(max_len.saturating_sub(self.depth)).max(1);
        let per_layer =
            (nodes.saturating_sub(self.nodes) / u64::from(layers)).min(1 << (INDEX_BITS - 1));
        // A state's candidates take memory too, so it counts as some more layers.
        let in_memory = max_states.saturating_sub(self.expanded)
            / (u64::from(layers) + self.branching() as u64);
        ((per_layer as f64 / self.branching()) as u64).min(in_memory).max(1) as usize
    }

    /// Whether a state of the next layer, with this bound, can be on a solution that is of use.
    pub fn allows(&self, bound: u32) -> bool {
        bound < u32::MAX && self.depth.saturating_add(bound) <= self.plan.max_len
    }

    pub fn takes_state(&mut self, bound: u32) -> bool {
        self.least_total = self.least_total.min(self.depth.saturating_add(bound));
        self.allows(bound)
    }

    /// Whether a solution with so many more moves is the best yet.
    pub fn takes_solution(&mut self, moves: u32) -> bool {
        let is_best = self.allows(moves);
        if is_best {
            self.plan.max_len = self.depth + moves - 1;
        }
        is_best
    }

    /// Goes on to a layer of so many states, unless the beam should end.
    pub fn begin_layer(&mut self, states: usize) -> bool {
        self.has_overflowed |= self.tried < Some(self.ranks.len());
        if !self.has_overflowed {
            let bound = self.least_total.min(self.plan.max_len.saturating_add(1));
            (self.lower_bound, self.progress_depth) = (self.lower_bound.max(bound), self.depth);
        }
        let is_stuck = self.depth - self.progress_depth > self.progress_depth.max(LEAST_STALL);
        self.ranks.clear();
        (self.tried, self.least_total) = (None, u32::MAX);
        self.depth += 1;
        self.expanded += states as u64;
        states > 0 && self.nodes < self.plan.nodes && !(is_stuck && self.plan.stops_if_stuck)
    }
}
