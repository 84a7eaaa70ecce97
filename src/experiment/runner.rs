//! Runs a strategy on every board, within the limits.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::answer::Answer;
use super::error::ExperimentError;
use super::instance::Instance;
use super::report::{StrategyRun, Trial};
use super::row::{Iteration, Row, Status};
use super::strategy::Strategy;
use super::timing::Timing;
use super::verifier::Verifier;
use crate::explore::TableError;
use crate::platform::Instant;
use crate::puzzle::{Puzzle, StopReason};
use crate::search::Search;

/// The strategies that wait for their further runs may keep this much in all. One that would keep
/// more is timed again at once, and not in turns with the others.
const MOST_BYTES_KEPT: u64 = 256 << 20;
/// The most time that a strategy gets for all its further runs.
const TIME_FOR_RUNS: Duration = Duration::from_millis(500);

pub(super) type OnRow<'a> = dyn FnMut(&Row) + 'a;

pub(super) struct Runner<'a, 'w, P: Puzzle> {
    pub boards: &'a [Instance<P::State>],
    pub limits: &'a Search,
    pub budget: Option<Duration>,
    pub set_up_limits: Option<Search>,
    pub runs: u32,
    pub verifier: Verifier<'a, P>,
    pub on_row: Option<Box<OnRow<'w>>>,
}

/// A strategy that is set up, and what it has to work with.
struct ActiveStrategy<'a, 's, P: Puzzle> {
    strategy: Strategy<'s, P::State, P::Move>,
    name: &'a str,
    /// Its place among the experiment's.
    index: usize,
    /// The bytes that its set-up keeps.
    kept: u64,
    /// For its first run of every board, and after that for all its further runs.
    time_left: Option<Duration>,
}

impl<'a, P: Puzzle> Runner<'a, '_, P> {
    /// Runs each strategy on every board, and then times the short tries again. A strategy is
    /// dropped once it is done with, and with the last of them a shared set-up.
    pub fn run<'s>(
        &mut self,
        strategies: impl Iterator<Item = (Strategy<'s, P::State, P::Move>, &'a str)>,
    ) -> Result<Vec<StrategyRun>, ExperimentError> {
        let (mut runs, mut waiting, mut room) = (Vec::new(), Vec::new(), MOST_BYTES_KEPT);
        for (index, (strategy, name)) in strategies.enumerate() {
            let (set_up, kept) = self.set_up(&strategy)?;
            let (cut_short, kept, time_left) = (kept.err(), kept.unwrap_or(0), self.budget);
            let mut run =
                StrategyRun { strategy: name.into(), set_up, trials: Vec::new(), cut_short };
            let mut active = ActiveStrategy { strategy, name, index, kept, time_left };
            self.try_boards(&mut active, &mut run)?;
            runs.push(run);
            active.time_left = Some(TIME_FOR_RUNS.min(active.time_left.unwrap_or(Duration::MAX)));
            if self.runs <= 1 || active.strategy.is_anytime {
                continue;
            }
            if kept <= room {
                room -= kept;
                waiting.push(active);
            } else {
                self.time_again(&mut [active], &mut runs);
            }
        }
        self.time_again(&mut waiting, &mut runs);
        Ok(runs)
    }

    fn try_boards(
        &mut self,
        active: &mut ActiveStrategy<'a, '_, P>,
        run: &mut StrategyRun,
    ) -> Result<(), ExperimentError> {
        for (index, board) in self.boards.iter().enumerate() {
            run.cut_short = run.cut_short.or_else(|| self.reason_to_stop(active));
            if run.cut_short.is_none() {
                run.trials.push(self.try_board(active, index)?);
            }
            if let Some(watch) = &mut self.on_row {
                watch(&run.row(index, (board.number, self.verifier.best(index))));
            }
        }
        Ok(())
    }

    /// The strategies take turns, so that a slow spell of the machine falls on all alike.
    fn time_again(&self, strategies: &mut [ActiveStrategy<'a, '_, P>], runs: &mut [StrategyRun]) {
        for _ in 1..self.runs {
            for active in &mut *strategies {
                let trials = runs[active.index].trials.iter_mut().zip(self.boards);
                for (trial, board) in trials.filter(|it| it.0.is_solved() && it.0.timing.is_short())
                {
                    if self.reason_to_stop(active).is_some() {
                        break;
                    }
                    let mut search = self.search(self.budget);
                    let (answer, time) = Self::solve(active, &mut search, &board.state);
                    // A strategy that learns from its boards may not have done the same work.
                    if answer.moves().map(|moves| moves.len() as u64) == trial.answer.length
                        && search.stats().nodes == trial.stats.nodes
                    {
                        trial.timing.add(time);
                    }
                }
            }
        }
    }

    /// The time of a strategy's set-up, with the bytes that it keeps or the limit that it met.
    fn set_up(
        &self,
        strategy: &Strategy<'_, P::State, P::Move>,
    ) -> Result<(Duration, Result<u64, Status>), ExperimentError> {
        if self.is_cancelled() {
            return Ok((Duration::ZERO, Err(Status::Cancelled)));
        }
        let mut search = match self.set_up_limits.clone() {
            Some(own) => own.cancelled_with(self.limits),
            None => self.search(self.budget),
        };
        let cost = (strategy.set_up)(&mut search);
        let source = match cost.bytes {
            Ok(bytes) => return Ok((cost.time, Ok(bytes))),
            Err(source) => source,
        };
        let limit = match source {
            TableError::TooLarge { .. } => Some(Status::OutOfMemory),
            TableError::Stopped(reason) => Status::at_limit(reason),
            _ => None,
        };
        let fault = || ExperimentError::SetUp { strategy: strategy.name().into(), source };
        Ok((cost.time, Err(limit.ok_or_else(fault)?)))
    }

    fn try_board(
        &mut self,
        active: &mut ActiveStrategy<'a, '_, P>,
        index: usize,
    ) -> Result<Trial, ExperimentError> {
        let (board, boards_left) = (&self.boards[index], self.boards.len() - index);
        let parts = if active.strategy.is_anytime { boards_left } else { 1 };
        let parts = parts.try_into().unwrap_or(u32::MAX);
        let ends = Arc::new(Mutex::new(Vec::new()));
        let noted = Arc::clone(&ends);
        let search = self.search(active.time_left.map(|time| time / parts));
        let mut search = search.also_on_iteration(move |stats| {
            noted.lock().unwrap_or_else(PoisonError::into_inner).push((stats.depth, stats.nodes));
        });
        let (answer, time) = Self::solve(active, &mut search, &board.state);
        let mut timing = Timing::default();
        timing.add(time);
        Ok(Trial {
            answer: self.verifier.verify(active.name, index, board, &answer)?,
            stats: search.stats(),
            iterations: iterations(&ends.lock().unwrap_or_else(PoisonError::into_inner)),
            timing,
        })
    }

    /// One timed run, which is taken from the strategy's time.
    fn solve(
        active: &mut ActiveStrategy<'a, '_, P>,
        search: &mut Search,
        start: &P::State,
    ) -> (Answer<P::Move>, Duration) {
        let has_depth_limit = search.depth_limit().is_some();
        let mut stages = search.stages();
        stages.hold(active.kept);
        let (answer, time) = stages.run(|search| {
            let started = Instant::now();
            let answer = (active.strategy.solve)(search, start);
            (answer, started.elapsed())
        });
        active.time_left = active.time_left.map(|left| left.saturating_sub(time));
        (if has_depth_limit { answer.within_depth_limit() } else { answer }, time)
    }

    /// Asked between boards, for the sake of strategies that never look at their search.
    fn reason_to_stop(&self, active: &ActiveStrategy<'_, '_, P>) -> Option<Status> {
        if self.is_cancelled() {
            return Some(Status::Cancelled);
        }
        (active.time_left == Some(Duration::ZERO)).then_some(Status::OutOfTime)
    }

    fn is_cancelled(&self) -> bool {
        let mut silent = self.limits.clone().on_progress(|_| ());
        silent.watch(|watch| watch.step()) == Err(StopReason::Cancelled)
    }

    /// The experiment's limits, and this timeout too if there is one.
    fn search(&self, timeout: Option<Duration>) -> Search {
        timeout.into_iter().fold(self.limits.clone(), Search::within)
    }
}

/// From each iteration's threshold, and the nodes of its call so far. A strategy that makes several
/// calls starts again from a threshold that is no higher.
fn iterations(ends: &[(u32, u64)]) -> Vec<Iteration> {
    let calls = ends.chunk_by(|before, after| before.0 < after.0 && before.1 <= after.1);
    let of_call = |ends: &[(u32, u64)]| -> Vec<_> {
        let before = [0].into_iter().chain(ends.iter().map(|&(_, nodes)| nodes));
        let with_nodes =
            |(&(threshold, after), before)| Iteration { threshold, nodes: after - before };
        ends.iter().zip(before).map(with_nodes).collect()
    };
    calls.flat_map(of_call).collect()
}
