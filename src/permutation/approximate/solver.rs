//! One approximate search: a first answer at once, and then better ones as far as the limits allow.

use std::time::Duration;

use super::alphabet::Word;
use super::group::MoveGroup;
use super::phases::PhaseChain;
use super::tables::ApproximationTables;
use super::words::WordBeam;
use crate::permutation::group::points::Permutation;
use crate::permutation::position::Position;
use crate::permutation::puzzle::PermutationPuzzle;
use crate::permutation::turns::Turn;
use crate::platform::Instant;
use crate::puzzle::{Attempt, Ending, Outcome, Puzzle, Solution, StopReason};
use crate::run::{Claim, Monitor, Stats};
use crate::search::Stages;
use crate::solver::{BuildSettings, Call};
use crate::table::Cache;

/// The effort where no limit is set: for the words, or for each phase of a long chain.
const USUAL_NODES: u64 = 10_000_000;
/// The same for a chain of two phases.
const USUAL_TWO_PHASE_NODES: u64 = 3_300_000;
/// A wider beam gains little, so the words of a small puzzle get fewer nodes.
const USUAL_WIDTH: u64 = 3_000;
/// With a length to reach, the effort is so many times the usual one.
const PERSISTENCE: u64 = 32;
/// The effort of the first round, where there are several, and the factor to the next.
const FIRST_ROUND: u64 = 150_000;
const GROWTH: u64 = 4;
/// No round is larger, whatever the limits: a minute or two.
const LAST_ROUND: u64 = 4_000_000_000;
/// A search for a shortest solution gets so many nodes before any table is built.
const FIRST_EXACT_NODES: u64 = 1_000;
/// And before each round, this part of that round's nodes. Its own are far slower.
const EXACT_SHARE: u64 = 100;
/// With more positions, the tables take long enough for that to be worth doing before they are built.
const MANY_POSITIONS: f64 = 1e28;

/// `None` in the unlikely case that the random chain of the group lacks the start.
/// `other_tables` is what the solver holds besides these, in bytes.
pub(in crate::permutation) fn approximate(
    puzzle: &PermutationPuzzle,
    tables: &mut ApproximationTables,
    other_tables: u64,
    call: &mut Call,
    start: &Position,
) -> Option<Attempt<Position, Turn>> {
    let Call { search, settings, good_enough, .. } = call;
    let max_depth = search.depth_limit().unwrap_or(u32::MAX);
    let mut run = ApproximateRun {
        puzzle,
        start,
        tables,
        other_tables,
        stages: search.stages(),
        settings,
        good_enough: good_enough.map(|moves| moves.min(max_depth)),
        build_time: Duration::ZERO,
        best: None,
        lower_bound: 0,
        exact_nodes: 0,
    };
    let ending = match run.solve() {
        Err(Interruption::OutsideChain) => return None,
        Err(Interruption::Early(ending)) => ending,
        Ok(()) => Ending::Unproved,
    };
    let ApproximateRun { best, lower_bound, .. } = run;
    search.set_stats(Stats { depth: lower_bound, ..search.stats() });
    let moves = best.filter(|moves| moves.len() as u32 <= max_depth);
    Some(Attempt::new(moves.map(|it| Solution::found(start.clone(), it)), lower_bound, ending))
}

/// Why a run ends before its effort is spent.
enum Interruption {
    Early(Ending),
    OutsideChain,
}

impl From<StopReason> for Interruption {
    fn from(reason: StopReason) -> Self {
        Self::Early(Ending::Stopped(reason))
    }
}

struct ApproximateRun<'a> {
    puzzle: &'a PermutationPuzzle,
    start: &'a Position,
    tables: &'a mut ApproximationTables,
    other_tables: u64,
    stages: Stages<'a>,
    settings: &'a mut BuildSettings,
    good_enough: Option<u32>,
    /// What has been used of the settings' own time for building.
    build_time: Duration,
    best: Option<Vec<Turn>>,
    lower_bound: u32,
    /// Those of the largest search for a shortest solution so far.
    exact_nodes: u64,
}

impl ApproximateRun<'_> {
    fn solve(&mut self) -> Result<(), Interruption> {
        let element = self.first_answer()?;
        let is_large = self.group().ln_positions(self.group().chain()) > MANY_POSITIONS.ln();
        if is_large {
            self.search_exactly(USUAL_NODES / EXACT_SHARE)?;
        }
        // A wider beam may be all that it takes, or all that a limit leaves time for.
        if self.wanted() >= self.best_len() / 2 || (self.has_limit() && is_large) {
            self.search_words(
                &element,
                self.affordable(FIRST_ROUND),
                ApproximationTables::quick_words,
            )?;
        }
        let puzzle = self.puzzle.compiled();
        self.build(|tables, cache, monitor| tables.build_chain(puzzle, cache, monitor))?;
        match self.tables.chain().map(PhaseChain::len) {
            Some(2) => self.search_two_phases(&element),
            Some(phases) if self.search_many_phases(&element, phases as u64)? => Ok(()),
            _ => self.search_thorough_words(&element),
        }
    }

    /// Finds some solution, and returns the start as an element of the group.
    fn first_answer(&mut self) -> Result<Permutation, Interruption> {
        let (puzzle, start) = (self.puzzle.compiled(), self.start);
        if !self.puzzle.is_valid(start) {
            return Err(StopReason::InvalidStart.into());
        }
        let budget = self.settings.max_memory.unwrap_or_else(|| self.stages.memory_left());
        self.tables.fit(budget.saturating_sub(self.other_tables));
        self.search_exactly(FIRST_EXACT_NODES)?;
        self.stages.run_uncounted(|search| {
            *search = self.settings.apply_memory(search.clone());
            search.run(|monitor| self.tables.build_basics(puzzle, monitor))
        })?;
        let element = self.search(|tables, monitor| tables.group().lift(puzzle, start, monitor))?;
        let element = element.ok_or(Interruption::OutsideChain)?;
        self.search_words(&element, 0, ApproximationTables::quick_words)?;
        Ok(element)
    }

    fn group(&self) -> &MoveGroup {
        self.tables.group()
    }

    fn has_limit(&self) -> bool {
        self.stages.time_left().is_some() || self.stages.nodes_left().is_some()
    }

    /// The nodes for a search that must leave most of a limit to others.
    fn affordable(&self, nodes: u64) -> u64 {
        self.stages.nodes_left().map_or(nodes, |left| nodes.min(left / 4))
    }

    /// The effort where there is no limit to end the run.
    fn fixed_effort(&self, usual: u64) -> Option<u64> {
        (!self.has_limit())
            .then(|| if self.good_enough.is_some() { PERSISTENCE * usual } else { usual })
    }

    /// The nodes for each of the `parts` of the round after one of `last` nodes, if there is to be one.
    ///
    /// A round gives nothing until it ends. So where the run may end early, rounds start small.
    fn next_round(&self, last: u64, parts: u64, usual: u64) -> Option<u64> {
        let grown = last.saturating_mul(GROWTH).clamp(FIRST_ROUND, LAST_ROUND);
        let nodes = match (self.fixed_effort(usual), self.stages.nodes_left()) {
            (Some(effort), _) if self.good_enough.is_none() => effort,
            (Some(effort), _) => grown.min(effort),
            // The last round takes most of what is left. A phase may overrun its share by half.
            (None, Some(left)) if left / parts / 2 < grown.saturating_mul(2) => {
                left / parts / 3 * 2
            }
            (None, _) => grown,
        };
        (nodes > last).then_some(nodes)
    }

    /// Looks for a shortest solution from both ends, which settles the positions near the goal and
    /// the unsolvable ones.
    fn search_exactly(&mut self, nodes: u64) -> Result<(), Interruption> {
        if nodes <= self.exact_nodes {
            return Ok(());
        }
        self.exact_nodes = nodes;
        let (puzzle, start, held) = (self.puzzle, self.start, self.held());
        let memory = self.stages.memory_left().saturating_sub(held);
        let nodes = self.affordable(nodes);
        // Apart from the search, whose own memory may run out without harm.
        self.stages.run(|search| search.run(|monitor| puzzle.proves_unsolvable(start, monitor)))?;
        let outcome = self.stages.run(|search| {
            *search = search.clone().max_nodes(nodes).max_memory(memory);
            search.bidirectional_bfs(puzzle, start)
        });
        self.lower_bound = self.lower_bound.max(self.stages.stats().depth);
        let ending = match outcome {
            Outcome::Solved(solution) => {
                self.best = Some(solution.moves().to_vec());
                Ending::Shortest
            }
            Outcome::Unsolvable => {
                self.lower_bound = u32::MAX;
                Ending::Unsolvable
            }
            Outcome::NoneWithin(moves) => Ending::NoneWithin(moves),
            Outcome::Stopped(StopReason::NodeLimit | StopReason::MemoryLimit) => {
                return self.check();
            }
            Outcome::Stopped(reason) => Ending::Stopped(reason),
        };
        Err(Interruption::Early(ending))
    }

    /// A beam of about so many nodes, and at least a greedy search.
    fn search_words(
        &mut self,
        element: &Permutation,
        nodes: u64,
        words: fn(&ApproximationTables) -> &WordBeam,
    ) -> Result<(), Interruption> {
        let word = self.search(|tables, monitor| {
            let width = (nodes / words(tables).nodes_per_width(tables.group())).max(1);
            words(tables).solve(element, width as usize, tables.group(), monitor)
        })?;
        self.offer(word)
    }

    fn search_thorough_words(&mut self, element: &Permutation) -> Result<(), Interruption> {
        self.build(|tables, cache, monitor| tables.build_thorough_words(cache, monitor))?;
        let usual =
            USUAL_NODES.min(USUAL_WIDTH * self.tables.best_words().nodes_per_width(self.group()));
        let mut last = 0;
        while let Some(nodes) = self.next_round(last, 1, usual) {
            self.search_exactly(nodes / EXACT_SHARE)?;
            self.search_words(element, nodes, ApproximationTables::best_words)?;
            last = nodes;
        }
        Ok(())
    }

    fn search_two_phases(&mut self, element: &Permutation) -> Result<(), Interruption> {
        let allowance = self.fixed_effort(USUAL_TWO_PHASE_NODES).unwrap_or(u64::MAX);
        let costs = self.wanted()..self.best_len();
        let mut best = None;
        let searched = self.search(|tables, monitor| {
            let Some(chain) = tables.chain() else { return Ok(()) };
            chain.improve(element, costs, allowance, &mut best, tables.group(), monitor)
        });
        self.offer(best)?;
        Ok(searched?)
    }

    /// Says whether the phases gave any solution.
    fn search_many_phases(
        &mut self,
        element: &Permutation,
        phases: u64,
    ) -> Result<bool, Interruption> {
        let mut last = 0;
        while let Some(nodes) = self.next_round(last, phases, USUAL_NODES) {
            self.search_exactly(nodes / EXACT_SHARE)?;
            let word = self.search(|tables, monitor| {
                let Some(chain) = tables.chain() else { return Ok(None) };
                chain.solve(element, nodes, tables.group(), monitor)
            })?;
            if word.is_none() {
                break;
            }
            self.offer(word)?;
            // One phase has no choices to make better.
            last = if phases == 1 { u64::MAX } else { nodes };
        }
        Ok(last > 0)
    }

    fn best_len(&self) -> u32 {
        self.best.as_ref().map_or(u32::MAX, |moves| moves.len() as u32)
    }

    /// The length that ends the run.
    fn wanted(&self) -> u32 {
        self.good_enough.unwrap_or(0).max(self.lower_bound)
    }

    fn offer(&mut self, word: Option<Word>) -> Result<(), Interruption> {
        if let Some(word) = word.filter(|it| it.cost < self.best_len()) {
            self.best = Some(self.group().alphabet.turns(&word));
        }
        self.check()
    }

    /// Ends the run if the best solution is good enough. `Attempt` sees whether it is shortest.
    fn check(&self) -> Result<(), Interruption> {
        let is_reached = self.best.is_some() && self.best_len() <= self.wanted();
        if is_reached { Err(Interruption::Early(Ending::Unproved)) } else { Ok(()) }
    }

    /// What the tables take of the search's budget.
    fn held(&self) -> u64 {
        if self.settings.max_memory.is_some() { 0 } else { self.tables.bytes() + self.other_tables }
    }

    fn search<T>(
        &mut self,
        work: impl FnOnce(&ApproximationTables, &Monitor<'_>) -> Result<T, StopReason>,
    ) -> Result<T, StopReason> {
        let held = self.held();
        self.stages.run(|search| {
            search.run(|monitor| {
                let _held = Claim::of(held, monitor)?;
                work(self.tables, monitor)
            })
        })
    }

    /// Works on tables that the run can do without. They get the settings' own time, or else three
    /// quarters of what is left, so that a search has the rest.
    fn build(
        &mut self,
        work: impl FnOnce(
            &mut ApproximationTables,
            Option<Cache<'_>>,
            &Monitor<'_>,
        ) -> Result<(), StopReason>,
    ) -> Result<(), StopReason> {
        let own_time = self.settings.timeout.map(|limit| limit.saturating_sub(self.build_time));
        let time = own_time.or(self.stages.time_left().map(|left| left / 4 * 3));
        let began = Instant::now();
        let built = self.stages.run_uncounted(|search| {
            *search = self.settings.apply_memory(search.clone()).timeout(time);
            search.run(|monitor| {
                let _held = Claim::of(self.other_tables, monitor)?;
                work(self.tables, self.settings.cache(), monitor)
            })
        });
        if own_time.is_some() {
            self.build_time += began.elapsed();
            self.stages.exclude(began.elapsed());
        }
        match built {
            Err(StopReason::TimeLimit | StopReason::MemoryLimit) => Ok(()),
            built => built,
        }
    }
}
