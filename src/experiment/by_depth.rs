//! The textbook's table: a row for each depth, and a column for each strategy.

use std::fmt;
use std::io::{self, BufWriter, Write};

use super::csv::{or_empty, text};
use super::display::{or_dash, printable};
use super::report::{Report, StrategyRun};
use super::summary::mean;
use crate::run::IndirectSort;

/// Nodes and branching factors by the depth of the boards, from [`Report::by_depth`].
///
/// `Display` prints it, with a dash for each missing figure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthTable {
    /// Each depth that has boards, ascending, with their number.
    pub depths: Vec<(u64, usize)>,
    /// Each strategy's name, and its figures for each of those depths. It has none for a depth at
    /// which it left a board unsolved, since a mean of the easier ones would flatter it.
    pub strategies: Vec<(String, Vec<Option<DepthFigures>>)>,
}

/// A strategy's means over the boards of one depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthFigures {
    /// The nodes [generated](crate::Stats::nodes).
    pub nodes: f64,
    /// The [effective branching factor](crate::Stats::branching_factor).
    pub branching_factor: Option<f64>,
}

impl Report {
    /// Groups the boards by their [best](super::Row::best) length, or cost. Boards that have none are
    /// left out.
    #[must_use]
    pub fn by_depth(&self) -> DepthTable {
        let boards = self.boards.iter().enumerate();
        let mut solved: Vec<_> = boards.filter_map(|(index, it)| Some((it.1?, index))).collect();
        solved.sort_indirect();
        let groups = || solved.chunk_by(|a, b| a.0 == b.0);
        let column = |run: &StrategyRun| {
            (run.strategy.clone(), groups().map(|boards| figures(run, boards)).collect())
        };
        DepthTable {
            depths: groups().map(|boards| (boards[0].0, boards.len())).collect(),
            strategies: self.runs.iter().map(column).collect(),
        }
    }
}

/// For some boards, each given by its depth and its index.
fn figures(run: &StrategyRun, boards: &[(u64, usize)]) -> Option<DepthFigures> {
    let trials = || boards.iter().map(|&(_, index)| run.trial(index));
    let nodes = mean(trials().map(|trial| trial.stats.nodes as f64))?;
    let branching_factor = mean(trials().filter_map(|trial| trial.branching_factor()));
    trials().all(|trial| trial.is_solved()).then_some(DepthFigures { nodes, branching_factor })
}

impl DepthTable {
    /// Writes the table in the manner of [`Report::write_rows`]. After `depth` and `boards`, each
    /// strategy has the columns `NAME nodes` and `NAME b*`.
    ///
    /// # Errors
    ///
    /// Those of the writer.
    pub fn write_csv(&self, writer: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(writer);
        write!(out, "depth,boards")?;
        for (name, _) in &self.strategies {
            write!(out, ",{},{}", text(&format!("{name} nodes")), text(&format!("{name} b*")))?;
        }
        for (row, (depth, boards)) in self.depths.iter().enumerate() {
            write!(out, "\n{depth},{boards}")?;
            for figures in self.row(row) {
                let branching = or_empty(figures.and_then(|it| it.branching_factor));
                write!(out, ",{},{branching}", or_empty(figures.map(|it| it.nodes)))?;
            }
        }
        writeln!(out)?;
        out.flush()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Option<DepthFigures>> {
        self.strategies.iter().map(move |(_, column)| column.get(row).copied().flatten())
    }
}

impl fmt::Display for DepthTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Room for twelve digits and a branching factor.
        const LEAST_WIDTH: usize = 19;
        let names: Vec<_> = self.strategies.iter().map(|(name, _)| printable(name)).collect();
        let widths = names.iter().map(|name| name.chars().count().max(LEAST_WIDTH));
        write!(f, "depth")?;
        names
            .iter()
            .zip(widths.clone())
            .try_for_each(|(name, width)| write!(f, "  {name:>width$}"))?;
        for (row, (depth, _)) in self.depths.iter().enumerate() {
            write!(f, "\n{depth:>5}")?;
            for (figures, width) in self.row(row).zip(widths.clone()) {
                let nodes = or_dash(figures.map(|it| it.nodes.round()));
                let branching = figures.and_then(|it| it.branching_factor);
                let cell =
                    format!("{nodes} {:>6}", or_dash(branching.map(|it| format!("{it:.2}"))));
                write!(f, "  {cell:>width$}")?;
            }
        }
        write!(f, "\n\nThe mean nodes generated, and the mean effective branching factor.")
    }
}
