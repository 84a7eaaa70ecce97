//! The anytime search: ever wider beams find solutions (Zhang 1998), and between them A\* raises
//! the lower bound until the two meet. If the solution stays far above that bound, beams by a
//! [learned score](super::relearning) take turns too.
//!
//! Turns are measured in nodes, never in time. So the search takes the same course on every run,
//! however it is cut into slices, and a higher limit never gives a worse answer.

use std::mem;
use std::rc::Rc;

use super::beam::{Beam, BeamOptions};
use super::best_first::{BestFirst, ByMoves, Objective, Order, Weight};
use super::relearning::Relearning;
use super::sliced::{Resume, Sliced, is_pause};
use super::verdict::{End, work_on};
use crate::puzzle::{Attempt, Heuristic, Law, Puzzle, StopReason, play};
use crate::run::Monitor;

/// The factor from one width to the next. A limit wastes the beam that it interrupts, and the
/// narrower beams only led up to the last one; 3 leaves that one the largest part of the work.
const WIDENING: usize = 3;

/// The nodes that A\* gets for every 16 of a beam, by the beams in a row that have found nothing
/// better. Its nodes cost far more time and memory, so it gets few while the beams do well.
const PROOF_NODES: [u64; 4] = [1, 4, 16, 64];

/// A score is learned for a solution that is longer than this, and than so many times the lower
/// bound, once the beams have had so many nodes. Under a good heuristic that never happens.
const LONG_SOLUTION: u32 = 64;
const POOR_FACTOR: u32 = 3;
const NODES_BEFORE_LEARNING: u64 = 1 << 16;
/// The kind of beam that has found the best solution gets this many nodes for each of the other's.
const WINNER_SHARE: u64 = 8;
/// The first rounds learn too little to be judged, so up to so many nodes learning gets an equal share.
const TRIAL_NODES: u64 = 1 << 19;

/// What orders the beams, and whether that is the heuristic itself.
pub(crate) struct BeamScore<S> {
    pub score: S,
    pub is_bound: bool,
}

pub(crate) fn anytime<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    heuristic: &impl Heuristic<P>,
    score: BeamScore<&impl Heuristic<P>>,
    mut report: impl FnMut(&Attempt<P::State, P::Move>),
    monitor: &Monitor<'_>,
) -> Attempt<P::State, P::Move> {
    let attempt = Attempt::begin(puzzle, start, heuristic, score.score, monitor);
    let mut search = Anytime::new(start.clone(), heuristic, score);
    if attempt.solution().is_some() {
        report(&attempt);
    }
    let attempt =
        work_on(attempt, monitor, |attempt| search.run(puzzle, attempt, &mut report, monitor));
    search.abandon_proof();
    attempt
}

impl<'a, S: Clone + 'a, M: Copy + 'a> Sliced<'a, Attempt<S, M>> {
    /// [`Search::anytime`](crate::Search::anytime) in slices. Between them, [`so_far`](Self::so_far) has the best solution.
    pub fn anytime<P: Puzzle<State = S, Move = M> + 'a>(
        puzzle: P,
        start: S,
        heuristic: impl Heuristic<P> + 'a,
    ) -> Self {
        let heuristic = Rc::new(heuristic);
        let score = BeamScore { score: Rc::clone(&heuristic), is_bound: true };
        sliced_anytime(puzzle, start, heuristic, score)
    }

    /// [`Search::anytime_with`](crate::Search::anytime_with) in slices, with [`so_far`](Self::so_far) in place of the reports.
    pub fn anytime_with<P: Puzzle<State = S, Move = M> + 'a>(
        puzzle: P,
        start: S,
        heuristic: impl Heuristic<P> + 'a,
        score: impl Heuristic<P> + 'a,
    ) -> Self {
        let score = BeamScore { score: Rc::new(score), is_bound: false };
        sliced_anytime(puzzle, start, Rc::new(heuristic), score)
    }
}

fn sliced_anytime<'a, P: Puzzle + 'a>(
    puzzle: P,
    start: P::State,
    heuristic: Rc<impl Heuristic<P> + 'a>,
    score: BeamScore<Rc<impl Heuristic<P> + 'a>>,
) -> Sliced<'a, Attempt<P::State, P::Move>> {
    Sliced::new(PausedAnytime {
        puzzle,
        search: Anytime::new(start, heuristic, score),
        attempt: None,
    })
}

/// `H` and `S` are pointers, so a clone is cheap.
struct Anytime<P: Puzzle, H: Heuristic<P>, S: Heuristic<P>> {
    start: P::State,
    heuristic: H,
    score: BeamScore<S>,
    /// The beam whose turn it is, if any.
    beam: Option<Beam<P, S>>,
    /// The width of that beam or the next. `None` once a wider one would be no different.
    width: Option<usize>,
    /// The beams in a row that have found nothing better.
    failures: usize,
    /// The nodes of the beams that have ended.
    beam_nodes: u64,
    relearning: Helper<Relearning<P>>,
    /// Whether the best solution is a learned beam's.
    is_best_learned: bool,
    proof: Helper<BestFirst<P, ByMoves<H>>>,
    /// The nodes that A\* may have tried in all before the next beam begins.
    proof_nodes: u64,
}

/// A search that takes turns with the beams.
enum Helper<T> {
    NotBegun,
    UnderWay(T),
    /// For lack of memory, because it does not suit the puzzle, or because the search is over.
    Abandoned,
}

impl<P: Puzzle, H: Heuristic<P> + Clone, S: Heuristic<P> + Clone> Anytime<P, H, S> {
    fn new(start: P::State, heuristic: H, score: BeamScore<S>) -> Self {
        Self {
            start,
            heuristic,
            score,
            beam: None,
            width: Some(1),
            failures: 0,
            beam_nodes: 0,
            relearning: Helper::NotBegun,
            is_best_learned: false,
            proof: Helper::NotBegun,
            proof_nodes: 0,
        }
    }

    fn run(
        &mut self,
        puzzle: &P,
        attempt: &mut Attempt<P::State, P::Move>,
        report: &mut impl FnMut(&Attempt<P::State, P::Move>),
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        while !attempt.has_ended() {
            let len = attempt.len();
            if self.is_turn_of_proof() {
                match self.prove(puzzle, attempt, monitor) {
                    Err(StopReason::MemoryLimit) => {
                        self.abandon_proof();
                    }
                    other => other?,
                }
            } else if self.is_turn_of_learning(attempt) {
                match self.learn(puzzle, attempt, monitor) {
                    Err(StopReason::MemoryLimit) => self.relearning = Helper::Abandoned,
                    other => other?,
                }
            } else {
                self.run_beam(puzzle, attempt, monitor)?;
            }
            if attempt.len() != len {
                report(attempt);
            }
        }
        Ok(())
    }

    fn abandon_proof(&mut self) {
        if let Helper::UnderWay(proof) = mem::replace(&mut self.proof, Helper::Abandoned) {
            proof.free();
        }
    }

    fn is_turn_of_proof(&self) -> bool {
        match &self.proof {
            Helper::NotBegun => self.proof_nodes > 0,
            Helper::UnderWay(proof) => !proof.has_done(self.proof_nodes),
            Helper::Abandoned => false,
        }
    }

    fn prove(
        &mut self,
        puzzle: &P,
        attempt: &mut Attempt<P::State, P::Move>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let (max_depth, max_len) = (monitor.max_depth(), max_len(attempt, monitor));
        let Helper::UnderWay(proof) = &mut self.proof else {
            let objective =
                Objective::new(ByMoves(self.heuristic.clone()), Weight::ONE, max_len.into());
            let proof = BestFirst::new(puzzle, &self.start, objective, Order::Batches, monitor)?;
            self.proof = Helper::UnderWay(proof);
            return Ok(());
        };
        proof.set_limit(max_len.into());
        let mut meter = monitor.meter();
        while !attempt.has_ended() && !proof.has_done(self.proof_nodes) {
            let end = proof.step(puzzle, &mut meter)?;
            attempt.prove(proof.lower_bound() as u32, max_depth);
            monitor.set_depth(attempt.lower_bound());
            match end {
                Some(End::Goal { moves, .. }) if !attempt.has_ended() => {
                    attempt.improve(&self.start, moves, Law::Heuristic);
                }
                Some(End::CutOff) => attempt.prove(max_len + 1, max_depth),
                Some(End::Exhausted) => attempt.prove(u32::MAX, max_depth),
                _ => {}
            }
        }
        Ok(())
    }

    fn is_turn_of_learning(&self, attempt: &Attempt<P::State, P::Move>) -> bool {
        let longest_good = attempt.lower_bound().saturating_mul(POOR_FACTOR).max(LONG_SOLUTION);
        let is_poor = attempt.len() > Some(longest_good);
        match &self.relearning {
            Helper::NotBegun => is_poor && self.beam_nodes >= NODES_BEFORE_LEARNING,
            Helper::UnderWay(it) if self.is_best_learned => {
                it.nodes / WINNER_SHARE < self.beam_nodes
            }
            Helper::UnderWay(it) if is_poor && it.nodes < TRIAL_NODES => it.nodes < self.beam_nodes,
            Helper::UnderWay(it) => it.nodes < self.beam_nodes / WINNER_SHARE,
            Helper::Abandoned => false,
        }
    }

    /// Sets up the learning, or runs a round of it.
    fn learn(
        &mut self,
        puzzle: &P,
        attempt: &mut Attempt<P::State, P::Move>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let Helper::UnderWay(relearning) = &mut self.relearning else {
            let mut goal = self.start.clone();
            let moves = attempt.solution().into_iter().flat_map(|it| it.moves().iter());
            moves.for_each(|&mv| play(puzzle, &mut goal, mv));
            let relearning = Relearning::new(puzzle, goal, monitor)?;
            self.relearning = relearning.map_or(Helper::Abandoned, Helper::UnderWay);
            return Ok(());
        };
        let max_len = max_len(attempt, monitor);
        if let Some(moves) = relearning.run_round(puzzle, &self.start, max_len, monitor)? {
            attempt.improve(&self.start, moves, Law::Heuristic);
            self.is_best_learned = true;
        }
        Ok(())
    }

    /// Runs a beam to its end, and decides how far A\* may go before the next.
    fn run_beam(
        &mut self,
        puzzle: &P,
        attempt: &mut Attempt<P::State, P::Move>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        // With no wider beam to try, this is reached only if the proof has run out of memory.
        let width = self.width.ok_or(StopReason::MemoryLimit)?;
        let (max_len, score_is_bound) = (max_len(attempt, monitor), self.score.is_bound);
        let beam = self.beam.get_or_insert_with(|| {
            let options = BeamOptions { width, max_len, score_is_bound, stops_if_stuck: true };
            Beam::new(self.score.score.clone(), options)
        });
        match beam.run(puzzle, &self.start, monitor) {
            Ok(found) => {
                self.failures = if found.is_some() { 0 } else { self.failures + 1 };
                self.width = beam.has_overflowed.then(|| width.saturating_mul(WIDENING));
                // The first solution is the most urgent, and a beam that makes headway the best hope.
                let is_urgent = attempt.len().is_none() && beam.progress.has_made_headway();
                let turn = self.failures.min(if is_urgent { 1 } else { PROOF_NODES.len() - 1 });
                let more = beam.nodes * PROOF_NODES[turn] / 16;
                self.proof_nodes =
                    self.width.map_or(u64::MAX, |_| self.proof_nodes.saturating_add(more));
                self.beam_nodes += beam.nodes;
                if let Some(moves) = found {
                    self.is_best_learned = false;
                    attempt.improve(&self.start, moves, Law::Heuristic);
                }
            }
            // The proof may have all the memory. If it runs out too, this width is tried again.
            Err(StopReason::MemoryLimit) if !matches!(self.proof, Helper::Abandoned) => {
                self.proof_nodes = u64::MAX;
            }
            Err(reason) => return Err(reason),
        }
        self.beam = None;
        Ok(())
    }
}

/// The most moves that a solution may have and still be of use.
fn max_len<S, M>(attempt: &Attempt<S, M>, monitor: &Monitor<'_>) -> u32 {
    attempt.len().map_or(monitor.max_depth(), |len| len - 1)
}

struct PausedAnytime<P: Puzzle, H: Heuristic<P>, S: Heuristic<P>> {
    puzzle: P,
    search: Anytime<P, H, S>,
    /// `None` before the first slice.
    attempt: Option<Attempt<P::State, P::Move>>,
}

impl<P: Puzzle, H: Heuristic<P> + Clone, S: Heuristic<P> + Clone> Resume
    for PausedAnytime<P, H, S>
{
    type Answer = Attempt<P::State, P::Move>;

    fn resume(&mut self, monitor: &Monitor<'_>) -> Option<Self::Answer> {
        let Self { puzzle, search, attempt } = self;
        let begun = attempt.take().unwrap_or_else(|| {
            let Anytime { start, heuristic, score, .. } = search;
            Attempt::begin(puzzle, start, heuristic, &score.score, monitor)
        });
        *attempt = Some(work_on(begun, monitor, |attempt| {
            match search.run(puzzle, attempt, &mut |_| {}, monitor) {
                Err(reason) if is_pause(reason) => Ok(()),
                other => other,
            }
        }));
        attempt.take_if(|attempt| attempt.has_ended()).inspect(|_| search.abandon_proof())
    }

    fn so_far(&self) -> Option<Self::Answer> {
        self.attempt.clone()
    }
}
