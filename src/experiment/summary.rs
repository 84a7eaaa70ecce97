//! A strategy's rows in a few figures, none of which gains from leaving hard boards unsolved.

use std::time::Duration;

use super::report::{Report, StrategyRun, Trial};
use super::row::Status;
use crate::run::IndirectSort;

/// How one strategy did on all the boards. The fields are the columns of
/// [`Report::write_summaries`].
///
/// Compare strategies by `solved`, the medians and the ratios. The totals cover different boards
/// for different strategies.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Summary {
    /// The strategy's name.
    pub strategy: String,
    /// The boards of the experiment.
    pub boards: usize,
    /// Those that it [solved](Status::is_solved).
    pub solved: usize,
    /// The total nodes of the boards that it solved.
    pub nodes: u64,
    /// The total time of the boards that it solved.
    pub seconds: f64,
    /// The time of its set-up, which no other figure includes.
    pub setup_seconds: f64,
    /// The most memory that any board took.
    pub bytes: u64,
    /// How the first board that it did not solve ended.
    pub remark: Option<Status>,
    /// The nodes within which it solves half of *all* the boards, if it solves so many.
    pub median_nodes: Option<u64>,
    /// The same in time.
    pub median_seconds: Option<f64>,
    /// Its nodes on the [common boards](Report::common_boards), over the fewest that any strategy
    /// took. A strategy that takes none, such as a table, has no ratio.
    pub node_ratio: Option<f64>,
    /// Its time on the common boards, over that of the fastest strategy.
    pub time_ratio: Option<f64>,
    /// The total length, or cost, of its solutions over the [best](super::Row::best) for the same
    /// boards: 1.05 is five per cent more.
    pub quality_ratio: Option<f64>,
    /// The median of the nodes that it [expanded](crate::Stats::expanded), if it counts them.
    pub median_expanded: Option<u64>,
    /// The mean [effective branching factor](crate::Stats::branching_factor) of its solutions.
    pub branching_factor: Option<f64>,
    /// How much its times vary from run to run: the [spreads](super::Row::spread_seconds) of the boards
    /// that were timed several times, over their times. 0.05 is five per cent.
    pub time_spread: Option<f64>,
}

impl Report {
    /// A summary for each strategy, in their order. Takes a sort of each strategy's rows.
    #[must_use]
    pub fn summaries(&self) -> Vec<Summary> {
        let common: Vec<usize> = self.common_indexes().collect();
        let ratios = |figure: fn(&Trial) -> f64| {
            let total =
                |run: &StrategyRun| common.iter().map(|&index| figure(&run.trial(index))).sum();
            over_the_least(self.runs.iter().map(|it| it.has_solved().then(|| total(it))).collect())
        };
        let node_ratios = ratios(|trial| trial.stats.nodes as f64);
        let time_ratios = ratios(|trial| trial.timing.median().as_secs_f64());
        let summaries = self.runs.iter().zip(node_ratios).zip(time_ratios);
        summaries
            .map(|((run, node_ratio), time_ratio)| Summary {
                node_ratio,
                time_ratio,
                ..self.summary_alone(run)
            })
            .collect()
    }

    /// The numbers of the boards that every strategy solved, leaving out the strategies that solved
    /// none at all.
    pub fn common_boards(&self) -> impl Iterator<Item = u64> {
        self.common_indexes().map(|index| self.boards[index].0)
    }

    fn common_indexes(&self) -> impl Iterator<Item = usize> {
        let compared: Vec<_> = self.runs.iter().filter(|run| run.has_solved()).collect();
        (0..if compared.is_empty() { 0 } else { self.boards.len() })
            .filter(move |&index| compared.iter().all(|run| run.trial(index).is_solved()))
    }

    fn summary_alone(&self, run: &StrategyRun) -> Summary {
        let boards = self.boards.len();
        let solved = || run.trials.iter().filter(|trial| trial.is_solved());
        let mut statuses = (0..boards).map(|index| run.trial(index).answer.status);
        Summary {
            strategy: run.strategy.clone(),
            boards,
            solved: solved().count(),
            nodes: solved().map(|trial| trial.stats.nodes).fold(0, u64::saturating_add),
            seconds: solved().map(|trial| trial.timing.median()).sum::<Duration>().as_secs_f64(),
            setup_seconds: run.set_up.as_secs_f64(),
            bytes: run.trials.iter().map(|trial| trial.stats.peak_memory).max().unwrap_or(0),
            remark: statuses.find(|status| !status.is_solved()),
            median_nodes: median(solved().map(|trial| trial.stats.nodes), boards),
            median_seconds: median(solved().map(|it| it.timing.median()), boards)
                .map(|it| it.as_secs_f64()),
            node_ratio: None,
            time_ratio: None,
            quality_ratio: self.quality_ratio(run),
            median_expanded: median(solved().filter_map(Trial::expanded), boards),
            branching_factor: mean(solved().filter_map(Trial::branching_factor)),
            time_spread: time_spread(&run.trials),
        }
    }

    fn quality_ratio(&self, run: &StrategyRun) -> Option<f64> {
        let pairs = run.trials.iter().zip(&self.boards).filter_map(|(trial, &(_, best))| {
            Some((trial.answer.cost.or(trial.answer.length)? as f64, best? as f64))
        });
        let (found, best) = pairs.reduce(|sum, pair| (sum.0 + pair.0, sum.1 + pair.1))?;
        if found == best { Some(1.0) } else { (best > 0.0).then(|| found / best) }
    }
}

impl StrategyRun {
    pub fn has_solved(&self) -> bool {
        self.trials.iter().any(Trial::is_solved)
    }
}

impl Trial {
    pub fn is_solved(&self) -> bool {
        self.answer.status.is_solved()
    }
}

/// The lower median of `boards` figures, of which all but the `solved` are infinite.
fn median<T: Ord + Copy>(solved: impl Iterator<Item = T>, boards: usize) -> Option<T> {
    let mut solved: Vec<T> = solved.collect();
    solved.sort_indirect();
    solved.get(boards.checked_sub(1)? / 2).copied()
}

pub(super) fn mean(figures: impl Iterator<Item = f64>) -> Option<f64> {
    let (total, count) = figures.fold((0.0, 0.0), |(total, count), it| (total + it, count + 1.0));
    (count > 0.0).then(|| total / count)
}

fn time_spread(trials: &[Trial]) -> Option<f64> {
    let repeated = trials.iter().filter_map(|it| Some((it.timing.spread()?, it.timing.median())));
    let (spread, time) = repeated.reduce(|sum, it| (sum.0 + it.0, sum.1 + it.1))?;
    (!time.is_zero()).then(|| spread.div_duration_f64(time))
}

/// Divides each positive total by the least of them.
fn over_the_least(totals: Vec<Option<f64>>) -> Vec<Option<f64>> {
    let positive = totals.into_iter().map(|total| total.filter(|&it| it > 0.0));
    let least = positive.clone().flatten().fold(f64::INFINITY, f64::min);
    positive.map(|total| Some(total? / least)).collect()
}
