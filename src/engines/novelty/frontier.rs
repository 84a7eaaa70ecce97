//! Says which state to expand next. Every state waits in two queues, which share the nodes.
//!
//! One has the states with the rarest features first. The other has a heap for each level of score,
//! and goes round them as FESS goes round its cells (Shoham and Schaeffer 2020), so that a dead end
//! with a good score cannot take all the effort. A level prefers the fewest *switches* since the
//! path's best score, and then the most moves to choose from.
//!
//! A switch is a move that leaves alone whatever the move before it changed. Taking one piece a long
//! way has none, so it ranks like a single move.

use super::counts::FeatureCounts;
use crate::engines::min_heap::NumberHeap;
use crate::puzzle::{Features, StopReason};
use crate::run::{Blocks, Monitor};

/// Scores are scaled down until the start's is below this, and a level is at most four times that.
const START_LEVELS: u32 = 256;
/// The nodes that the levels get for each one of the queue by novelty.
const LEVEL_NODES: i64 = 3;

/// How far a state has been expanded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expanded {
    No,
    /// Only by the moves that its parent lacked.
    Partly,
    Wholly,
}

#[derive(Clone, Copy)]
struct Record {
    level: u16,
    /// The least level on its path, and the switches since that was reached.
    best_level: u16,
    switches: u16,
    expanded: Expanded,
}

/// A state that has been taken from a queue.
#[derive(Clone, Copy)]
pub(super) struct Selected {
    pub number: u32,
    pub expanded: Expanded,
    pub is_by_novelty: bool,
}

/// What the frontier is told of a new state.
pub(super) struct NewState<'a> {
    pub features: &'a Features,
    pub score: u32,
    pub parent: Option<u32>,
    /// The number of its parent's moves.
    pub mobility: usize,
    pub is_switch: bool,
}

pub(super) struct Frontier {
    /// By the states' numbers.
    records: Blocks<Record>,
    counts: FeatureCounts,
    by_novelty: NumberHeap,
    by_level: Vec<NumberHeap>,
    /// The level that had the last turn.
    level: usize,
    /// The bits of a score that its level leaves out.
    shift: u32,
    /// The nodes that the queue by novelty has had, times `LEVEL_NODES`, less those of the levels.
    balance: i64,
}

impl Frontier {
    pub fn new(monitor: &Monitor<'_>) -> Result<Self, StopReason> {
        Ok(Self {
            records: Blocks::new(),
            counts: FeatureCounts::new(monitor)?,
            by_novelty: NumberHeap::new(),
            by_level: Vec::new(),
            level: 0,
            shift: 0,
            balance: 0,
        })
    }

    /// Adds the state with the next number.
    pub fn add(&mut self, state: &NewState<'_>, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        if self.records.is_empty() {
            self.shift = u32::BITS - (state.score / START_LEVELS).leading_zeros();
        }
        let level = (state.score >> self.shift).min(4 * START_LEVELS) as u16;
        let mut record = Record { level, best_level: level, switches: 0, expanded: Expanded::No };
        if let Some(parent) = state.parent.map(|number| self.records[number as usize])
            && parent.best_level <= level
        {
            record.best_level = parent.best_level;
            record.switches = parent.switches.saturating_add(state.is_switch.into());
        }
        let number = self.records.len() as u32;
        self.records.push(record, monitor)?;
        let rarest = self.counts.add(state.features, level);
        self.by_novelty.push(u32::from(rarest) << 16 | u32::from(level), number, monitor)?;
        self.push_on_level(number, record, state.mobility, monitor)
    }

    /// Lets a state that was expanded in part wait with the children that it has yet to generate.
    pub fn defer(
        &mut self,
        number: u32,
        mobility: usize,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let record = &mut self.records[number as usize];
        record.expanded = Expanded::Partly;
        let as_child = Record { switches: record.switches.saturating_add(1), ..*record };
        self.push_on_level(number, as_child, mobility, monitor)
    }

    fn push_on_level(
        &mut self,
        number: u32,
        record: Record,
        mobility: usize,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let level = usize::from(record.level);
        if level >= self.by_level.len() {
            self.by_level.resize_with(level + 1, NumberHeap::new);
        }
        let priority = u32::from(record.switches) << 16 | (0xffff - mobility.min(0xffff) as u32);
        self.by_level[level].push(priority, number, monitor)
    }

    /// The next state, which now counts as wholly expanded. `None` once all are.
    pub fn pop(&mut self) -> Option<Selected> {
        if self.balance < 0
            && let Some(selected) = self.pop_most_novel()
        {
            return Some(selected);
        }
        for _ in 0..self.by_level.len() {
            self.level = self.level.checked_sub(1).unwrap_or(self.by_level.len() - 1);
            while let Some((_, number)) = self.by_level[self.level].pop() {
                if let Some(selected) = self.take(number, false) {
                    return Some(selected);
                }
            }
        }
        None
    }

    fn pop_most_novel(&mut self) -> Option<Selected> {
        loop {
            let (_, number) = self.by_novelty.pop()?;
            if let Some(selected) = self.take(number, true) {
                return Some(selected);
            }
        }
    }

    fn take(&mut self, number: u32, is_by_novelty: bool) -> Option<Selected> {
        let record = &mut self.records[number as usize];
        let expanded = std::mem::replace(&mut record.expanded, Expanded::Wholly);
        (expanded != Expanded::Wholly).then_some(Selected { number, expanded, is_by_novelty })
    }

    /// Notes what a turn has cost its queue.
    pub fn charge(&mut self, selected: Selected, nodes: u64) {
        self.balance += nodes as i64 * if selected.is_by_novelty { LEVEL_NODES } else { -1 };
    }
}

/// Whether the move from `state` to `child` leaves alone all that the move from `parent` changed.
/// Where that move set bits, only those count: the others may say no more than where the player is.
pub(super) fn is_switch(parent: &Features, state: &Features, child: &Features) -> bool {
    let (mut added, mut removed) = (0, 0);
    for ((before, now), after) in parent.words.iter().zip(&state.words).zip(&child.words) {
        added |= now & !before;
        removed |= now & !before & !after;
    }
    if added != 0 {
        return removed == 0;
    }
    let values = parent.values.iter().zip(&state.values).zip(&child.values);
    !values.fold(false, |any, ((before, now), after)| any | (now != before) & (now != after))
}
