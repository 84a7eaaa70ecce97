//! Plans a chain of phases, builds it and tries it, in as many calls as their limits make it take.

use super::chain::{FailedPhase, PhaseChain};
use super::coordinate::{CoordinateListing, CosetCoordinate};
use super::design::PhaseDesign;
use super::distances::{DistanceSearch, DistanceTable};
use super::many_phases::PhaseAllowance;
use super::paged::PagedBytes;
use super::phase::Phase;
use super::planner::Planner;
use super::powers::Powers;
use crate::permutation::approximate::group::MoveGroup;
use crate::permutation::approximate::words::WordBeam;
use crate::permutation::group::points::Permutation;
use crate::puzzle::{Rng, StopReason};
use crate::run::{Claim, IndirectSort, Monitor};

/// The entries of a table, if the memory allows. It then takes 3 MB, and about 50 ms to build.
const USUAL_ENTRIES: f64 = 6e6;
const FEWEST_ENTRIES: f64 = 5e4;
/// On larger puzzles, a search for a chain takes many seconds and has not been seen to find one.
/// The megaminx has 10⁶⁸ positions, and the 5x5x5 10⁷⁴.
const MOST_POSITIONS: f64 = 1e72;
/// So many chains may fail their trial.
const MOST_FAILURES: u32 = 3;
/// The planner's costs are up to so many times the lengths in a trial.
const PESSIMISM: f64 = 1.4;
const TRIAL_POSITIONS: usize = 2;
const TRIAL_ALLOWANCE: PhaseAllowance = PhaseAllowance { first: 60_000_000, all: 300_000 };

pub(in crate::permutation::approximate) struct ChainBuilder {
    /// The most bytes that the chain may take, even while it is built.
    room: u64,
    /// Whether that has made the tables smaller.
    pub is_cramped: bool,
    powers: Powers,
    planner: Planner,
    /// The plan that is being built, or none.
    plan: Vec<PhaseDesign>,
    /// Those of this plan or of an earlier one.
    finished: Vec<Phase>,
    unfinished: Option<UnfinishedPhase>,
    failures: u32,
    /// The mean length of the words' solutions in the trial.
    by_words: Option<f64>,
}

/// What a trial has shown.
enum TrialResult {
    Passed,
    /// Words alone give shorter solutions.
    NoBetter,
    Failed(FailedPhase),
}

impl ChainBuilder {
    /// `None` if the puzzle has too many moves or positions.
    pub fn new(group: &MoveGroup, room: u64) -> Option<Self> {
        (group.ln_positions(group.chain()) <= MOST_POSITIONS.ln()).then_some(())?;
        let mut planner = Planner::default();
        planner.reset(USUAL_ENTRIES);
        Some(Self {
            room,
            is_cramped: false,
            powers: Powers::new(group)?,
            planner,
            plan: Vec::new(),
            finished: Vec::new(),
            unfinished: None,
            failures: 0,
            by_words: None,
        })
    }

    pub fn bytes(&self) -> u64 {
        let unfinished = self.unfinished.as_ref().map_or(0, UnfinishedPhase::bytes);
        self.planner.bytes() + self.finished.iter().map(Phase::bytes).sum::<u64>() + unfinished
    }

    /// A chain that does better than `words`, if it finds one. After an error it can be called again.
    pub fn finish(
        &mut self,
        words: &WordBeam,
        rotations: &[Permutation],
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Option<PhaseChain>, StopReason> {
        let by_words = match self.by_words {
            Some(known) => known,
            None => *self.by_words.insert(trial_of_words(words, group, monitor)?),
        };
        while self.failures < MOST_FAILURES && self.planner.entries() >= FEWEST_ENTRIES {
            let phases = match self.build(by_words * PESSIMISM, group, monitor) {
                Ok(phases) if phases.is_empty() => break,
                Ok(phases) => phases,
                Err(StopReason::MemoryLimit) => {
                    self.shrink();
                    continue;
                }
                Err(reason) => return Err(reason),
            };
            let chain = PhaseChain::new(phases, self.powers.clone(), rotations, group);
            match trial(&chain, by_words, group, monitor) {
                Ok(TrialResult::Passed) => return Ok(Some(chain)),
                Ok(TrialResult::NoBetter) => break,
                Ok(TrialResult::Failed(FailedPhase(index))) => {
                    self.planner.ban(&self.plan[index]);
                    self.plan.clear();
                    self.failures += 1;
                    self.finished = chain.phases;
                }
                Err(StopReason::MemoryLimit) => self.shrink(),
                Err(reason) => {
                    self.finished = chain.phases;
                    return Err(reason);
                }
            }
        }
        Ok(None)
    }

    fn shrink(&mut self) {
        self.planner.reset(self.planner.entries() / 4.0);
        (self.plan, self.finished, self.unfinished) = (Vec::new(), Vec::new(), None);
        self.is_cramped = true;
    }

    /// The phases of the best plan in order, or none if no plan costs less than `most`.
    fn build(
        &mut self,
        most: f64,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Vec<Phase>, StopReason> {
        let is_of = |phase: &Phase, design: &PhaseDesign| {
            (phase.upper.powers, phase.lower.powers) == (design.upper.powers, design.lower.powers)
        };
        let held = |phases: &[Phase]| phases.iter().map(Phase::bytes).sum::<u64>();
        if self.plan.is_empty() {
            let _held = Claim::of(held(&self.finished), monitor)?;
            let plan = self.planner.plan(most, &self.powers, group, monitor)?.unwrap_or_default();
            if self.peak_bytes(&plan, group) > self.room {
                return Err(StopReason::MemoryLimit);
            }
            self.finished.retain(|phase| plan.iter().any(|design| is_of(phase, design)));
            self.plan = plan;
        }
        for design in &self.plan {
            if self.finished.iter().any(|phase| is_of(phase, design)) {
                continue;
            }
            let _held = Claim::of(self.planner.bytes() + held(&self.finished), monitor)?;
            let mut unfinished = match self.unfinished.take() {
                Some(unfinished) => unfinished,
                None => UnfinishedPhase::new(Phase::new(
                    [design.upper, design.lower],
                    &self.powers,
                    group,
                    monitor,
                )?),
            };
            if let Err(reason) = unfinished.run(design, group, monitor) {
                self.unfinished = Some(unfinished);
                return Err(reason);
            }
            self.finished.push(unfinished.finish());
        }
        self.finished
            .sort_indirect_by_key(|phase| self.plan.iter().position(|design| is_of(phase, design)));
        Ok(std::mem::take(&mut self.finished))
    }

    /// About what a plan takes while its largest table is being built.
    fn peak_bytes(&self, plan: &[PhaseDesign], group: &MoveGroup) -> u64 {
        let (mut kept, mut passing) = (0, 0);
        for design in plan {
            let moves = self.powers.searched(design.upper.powers, group).count_ones() as usize;
            let values: f64 = design.coordinates.iter().map(|&(_, values)| values).sum();
            kept += CosetCoordinate::bytes_for(values as usize, moves);
            for entries in design.entries() {
                kept += PagedBytes::bytes_for(entries as u64 / 2);
                passing = DistanceSearch::bytes_for(entries as u64, moves).max(passing);
            }
        }
        kept + passing
    }
}

fn trial_positions(group: &MoveGroup) -> [Permutation; TRIAL_POSITIONS] {
    let mut rng = Rng::with_seed(3);
    std::array::from_fn(|_| group.chain().random_element(&mut rng))
}

/// The mean length of their solutions, with the effort that one phase gets.
fn trial_of_words(
    words: &WordBeam,
    group: &MoveGroup,
    monitor: &Monitor<'_>,
) -> Result<f64, StopReason> {
    let width = (TRIAL_ALLOWANCE.all / words.nodes_per_width(group)).max(1) as usize;
    let mut total = 0.0;
    for start in trial_positions(group) {
        total += words.solve(&start, width, group, monitor)?.map_or(0.0, |it| it.cost.into());
    }
    Ok(total / TRIAL_POSITIONS as f64)
}

/// Solves a few random positions with a small effort. The plan rests on estimates, which identical
/// pieces can make far too hopeful.
fn trial(
    chain: &PhaseChain,
    by_words: f64,
    group: &MoveGroup,
    monitor: &Monitor<'_>,
) -> Result<TrialResult, StopReason> {
    let _held = Claim::of(chain.bytes(), monitor)?;
    let mut total = 0.0;
    for start in trial_positions(group) {
        match chain.solve_within(&start, TRIAL_ALLOWANCE, group, monitor)? {
            Ok(solution) => total += f64::from(solution.cost),
            Err(failed) => return Ok(TrialResult::Failed(failed)),
        }
    }
    let is_better = total <= by_words * TRIAL_POSITIONS as f64;
    Ok(if is_better { TrialResult::Passed } else { TrialResult::NoBetter })
}

/// A phase that has its first few coordinates and tables.
struct UnfinishedPhase {
    phase: Phase,
    /// Each with how early it should be asked.
    tables: Vec<(DistanceTable, f64)>,
    listing: Option<CoordinateListing>,
    search: Option<DistanceSearch>,
    /// What the listing or the search may take.
    passing_bytes: u64,
}

impl UnfinishedPhase {
    fn new(phase: Phase) -> Self {
        Self { phase, tables: Vec::new(), listing: None, search: None, passing_bytes: 0 }
    }

    fn kept_bytes(&self) -> u64 {
        self.phase.bytes() + self.tables.iter().map(|(table, _)| table.bytes()).sum::<u64>()
    }

    fn bytes(&self) -> u64 {
        self.kept_bytes() + self.passing_bytes
    }

    fn run(
        &mut self,
        design: &PhaseDesign,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let moves = self.phase.moves.len();
        while let Some(&(set, values)) = design.coordinates.get(self.phase.coordinates.len()) {
            let _held = Claim::of(self.kept_bytes(), monitor)?;
            self.passing_bytes = CosetCoordinate::bytes_for(values as usize, moves);
            let (rules, invariants) = (self.phase.move_rules(), &self.phase.invariants);
            let start = || CoordinateListing::new(set, invariants, group.points.identity());
            self.listing.get_or_insert_with(start).run(&rules, invariants, monitor)?;
            let coordinate = self.listing.take().map(CoordinateListing::finish);
            self.phase.coordinates.extend(coordinate);
        }
        while let Some(&pair) = design.tables.get(self.tables.len()) {
            let _held = Claim::of(self.kept_bytes(), monitor)?;
            let coordinates = &self.phase.coordinates;
            let entries = pair.iter().map(|&index| coordinates[index].len() as u64).product();
            self.passing_bytes = DistanceSearch::bytes_for(entries, moves);
            let _passing = Claim::of(self.passing_bytes, monitor)?;
            let start = || DistanceSearch::new(pair, coordinates, &self.phase.inner);
            self.search.get_or_insert_with(start).run(coordinates, monitor)?;
            self.tables.extend(self.search.take().map(DistanceSearch::finish));
        }
        Ok(())
    }

    fn finish(mut self) -> Phase {
        self.tables.sort_indirect_by(|a, b| b.1.total_cmp(&a.1));
        self.phase.tables = self.tables.into_iter().map(|(table, _)| table).collect();
        self.phase
    }
}
