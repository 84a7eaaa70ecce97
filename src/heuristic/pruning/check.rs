//! Finds a puzzle's contexts, and tests the laws of `Uniform` on states of each.

use std::collections::{HashMap, HashSet};

use super::automaton::Context;
use super::uniform::{LearnError, Uniform};
use crate::puzzle::{Rng, StopReason, after};
use crate::run::{Claim, IndirectSort, Monitor, footprint};

/// The states that are kept of each context.
const SAMPLES: usize = 16;
/// The moves of the walk that draws them, for each context.
const WALK: usize = 128;
/// A duplicate is tried on as many samples as make about this many moves. Long ones get fewer, but
/// there are far more of them.
const TRIAL_MOVES: usize = 32;

/// Every context that `start` leads to, sorted by number.
pub(super) fn contexts<P: Uniform>(
    puzzle: &P,
    start: &P::State,
    claim: &mut Claim,
    monitor: &Monitor<'_>,
) -> Result<Vec<Context<P::State>>, LearnError> {
    if !puzzle.is_valid(start) {
        return Err(StopReason::InvalidStart.into());
    }
    // Until all are known, a move has the number of the context after it, and not its index.
    let (mut found, mut seen, mut meter) = (Vec::new(), HashSet::new(), monitor.meter());
    let mut unexplored = vec![start.clone()];
    while let Some(example) = unexplored.pop() {
        let number = puzzle.context(&example);
        if !seen.insert(number) {
            continue;
        }
        let mut moves: Vec<(u8, usize)> = Vec::new();
        for (mv, child) in puzzle.children(&example) {
            meter.tick()?;
            let number = puzzle.move_number(mv);
            let byte = u8::try_from(number).ok().filter(|&it| moves.iter().all(|mv| mv.0 != it));
            moves.push((byte.ok_or(LearnError::MoveNumber(number))?, puzzle.context(&child)));
            claim.grow(state_bytes(puzzle, &child) + size_of::<Context<()>>() as u64, monitor)?;
            unexplored.push(child);
        }
        found.push(Context { number, example, moves });
    }
    found.sort_indirect_by_key(|context| context.number);
    let numbers: Vec<usize> = found.iter().map(|context| context.number).collect();
    for (_, next) in found.iter_mut().flat_map(|context| &mut context.moves) {
        *next = numbers.partition_point(|number| number < next);
    }
    Ok(found)
}

fn state_bytes<P: Uniform>(puzzle: &P, state: &P::State) -> u64 {
    footprint::<P::State>() + puzzle.heap_bytes(state) as u64
}

/// Some states of each context.
pub(super) struct Samples<'a, P: Uniform> {
    puzzle: &'a P,
    monitor: &'a Monitor<'a>,
    contexts: &'a [Context<P::State>],
    /// By the context's index.
    states: Vec<Vec<P::State>>,
}

impl<'a, P: Uniform> Samples<'a, P> {
    /// Walks at random from each context's example, and checks the moves of every state on the way.
    pub fn draw(
        puzzle: &'a P,
        contexts: &'a [Context<P::State>],
        claim: &mut Claim,
        monitor: &'a Monitor<'a>,
    ) -> Result<Self, LearnError> {
        let mut samples =
            Self { puzzle, monitor, contexts, states: vec![Vec::new(); contexts.len()] };
        let (mut visits, mut poller) = (vec![0; contexts.len()], monitor.poller());
        let mut rng = Rng::with_seed(0);
        for (mut at, context) in contexts.iter().enumerate() {
            let mut state = context.example.clone();
            for _ in 0..WALK {
                poller.tick()?;
                let mut children = samples.checked_children(at, &state)?;
                // Reservoir sampling: every visit is equally likely to be kept.
                visits[at] += 1;
                let kept = &mut samples.states[at];
                if kept.len() < SAMPLES {
                    claim.grow(state_bytes(puzzle, &state), monitor)?;
                    kept.push(state);
                } else if let Some(slot) = kept.get_mut(rng.index(visits[at])) {
                    *slot = state;
                }
                if children.is_empty() {
                    break;
                }
                let choice = rng.index(children.len());
                (state, at) = (children.swap_remove(choice), contexts[at].moves[choice].1);
            }
        }
        Ok(samples)
    }

    /// The children of a state, if they are as its context says.
    fn checked_children(&self, at: usize, state: &P::State) -> Result<Vec<P::State>, LearnError> {
        let (puzzle, context) = (self.puzzle, &self.contexts[at]);
        let (moves, children): (Vec<_>, Vec<_>) = puzzle.children(state).unzip();
        let found = moves
            .iter()
            .zip(&children)
            .map(|(&mv, it)| (puzzle.move_number(mv), puzzle.context(it)));
        let expected =
            context.moves.iter().map(|&(mv, next)| (mv.into(), self.contexts[next].number));
        if !found.eq(expected) {
            return Err(LearnError::UnlikeMoves(context.number));
        }
        Ok(children)
    }

    /// Checks that `is_redundant` drops only pairs that are duplicates.
    pub fn check_redundancy(&self) -> Result<(), LearnError> {
        let puzzle = self.puzzle;
        let (number, mut poller) = (|mv| puzzle.move_number(mv) as u8, self.monitor.poller());
        for (context, Context { example, .. }) in self.contexts.iter().enumerate() {
            // By key: the first sequence that leads to it.
            let mut first = HashMap::from([(puzzle.encode(example), Vec::new())]);
            for (mv, child) in puzzle.children(example) {
                first.entry(puzzle.encode(&child)).or_insert(vec![number(mv)]);
            }
            for (previous, child) in puzzle.children(example) {
                for (next, end) in puzzle.children(&child) {
                    poller.tick()?;
                    let pair = [number(previous), number(next)];
                    let earlier = first.entry(puzzle.encode(&end)).or_insert(pair.into());
                    match puzzle.is_redundant(previous, next) {
                        true if *earlier == pair => {
                            return Err(LearnError::Redundancy(pair[0].into(), pair[1].into()));
                        }
                        true => self.check_effects(context, &pair, earlier)?,
                        false => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// Checks that two sequences with one effect on a context's example have one on its samples.
    pub fn check_effects(
        &self,
        context: usize,
        moves: &[u8],
        earlier: &[u8],
    ) -> Result<(), LearnError> {
        let (states, number) = (&self.states[context], self.contexts[context].number);
        // Different duplicates begin with different samples.
        let first = moves.iter().map(|&it| usize::from(it)).sum::<usize>() % states.len();
        let trials = TRIAL_MOVES.div_ceil(moves.len()).min(states.len());
        for state in states.iter().cycle().skip(first).take(trials) {
            let key = |moves| self.play(state, moves).ok_or(LearnError::UnlikeMoves(number));
            if key(moves)? != key(earlier)? {
                return Err(LearnError::UnlikeEffects(number));
            }
        }
        Ok(self.monitor.poll().map(drop)?)
    }

    /// The key after the moves with these numbers, if they are legal.
    fn play(&self, state: &P::State, numbers: &[u8]) -> Option<P::Key> {
        let puzzle = self.puzzle;
        let end = numbers.iter().try_fold(state.clone(), |state, &number| {
            let mv = puzzle.moves(&state).find(|&mv| puzzle.move_number(mv) == number.into())?;
            Some(after(puzzle, &state, mv))
        })?;
        Some(puzzle.encode(&end))
    }
}
