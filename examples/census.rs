//! Counts a puzzle's states at each distance from the goal.

mod common;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use puzzle_search::{Goals, KnightsFen, Predecessors, Puzzle, Search, Table};

/// Prints "DEPTH COUNT" lines: how many boards need exactly so many moves.
#[derive(Parser)]
struct Args {
    /// "knights", or a sliding puzzle's rows and columns, such as 3x4
    puzzle: String,
    /// Another goal than the usual one
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    goal: Option<String>,
    /// The most threads to use; 0 means all cores
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Stop at this depth
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// Save the table
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Open a saved table instead of searching
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// List the boards of the last depth after the counts
    #[arg(long)]
    hardest: bool,
    /// Draw a bar after each count
    #[arg(long)]
    plot: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    common::run(|out| {
        if args.puzzle.eq_ignore_ascii_case("knights") {
            let goal = args.goal.as_deref().map(str::parse).transpose().context("--goal")?;
            return census(out, &goal.map_or_else(KnightsFen::new, KnightsFen::with_goal), &args);
        }
        let puzzle =
            common::parse_size(&args.puzzle).context("the puzzle must be \"knights\" or a size")?;
        // Without a ranking, the library would learn that only by filling the memory.
        if puzzle.ranking().is_none() && args.max_depth.is_none() {
            let boards = (3..=puzzle.goal().tiles().len()).map(|n| n as f64).product::<f64>();
            bail!(
                "{boards:.1e} boards need over {:.0e} bytes of memory; try --max-depth",
                boards / 4.0
            );
        }
        census(out, &common::with_goal(puzzle, args.goal.as_deref())?, &args)
    })
}

fn census<P>(out: &mut impl Write, puzzle: &P, args: &Args) -> Result<()>
where
    P: Goals<State: Display + Send + Sync, Key: Send + Sync> + Predecessors + Sync,
{
    let is_ranked = puzzle.ranking().is_some();
    ensure!(is_ranked || args.save.is_none(), "tables of more than 20 squares cannot be saved");
    let table = match &args.load {
        Some(path) => Table::load(puzzle, path).with_context(|| path.display().to_string())?,
        None if args.save.is_none() && !args.hardest => {
            let counts = search(args)?.count_states(puzzle)?;
            return print(out, &counts, args.plot);
        }
        None if is_ranked => search(args)?.compact_table(puzzle)?,
        None => search(args)?.reverse_bfs_table(puzzle)?,
    };
    let known = table.depth_counts();
    let wanted = args.max_depth.map_or(usize::MAX, |depth| (depth as usize).saturating_add(1));
    if known.len() < wanted && !table.is_complete() {
        common::note(format_args!("warning: the saved table stops at depth {}", known.len() - 1));
    }
    // Saved first, so that a closed pipe cannot lose the table; printed even if saving fails.
    let saved =
        args.save.as_ref().map(|path| table.save(path).with_context(|| path.display().to_string()));
    let counts = &known[..known.len().min(wanted)];
    let printed = print(out, counts, args.plot);
    saved.transpose().and(printed)?;
    if args.hardest {
        table.states_at(counts.len() as u32 - 1).try_for_each(|board| writeln!(out, "{board}"))?;
    }
    Ok(())
}

/// A search with a progress bar, which shows only on a terminal and goes when the search does.
fn search(args: &Args) -> Result<Search> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} states, depth {msg}, {elapsed}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let search = Search::new().threads(args.threads).on_progress(move |stats| {
        stats.expected_nodes.inspect(|&nodes| bar.set_length(nodes));
        bar.set_position(stats.nodes);
        bar.set_message(stats.depth.to_string());
    });
    Ok(args.max_depth.into_iter().fold(search, Search::max_depth))
}

fn print(out: &mut impl Write, counts: &[u64], plot: bool) -> Result<()> {
    if !plot {
        return Ok(common::print_counts(out, counts)?);
    }
    let most = counts.iter().copied().max().unwrap_or(1);
    let digits = most.to_string().len();
    for (depth, &count) in counts.iter().enumerate() {
        // Eighths of a cell, rounded up so that every depth shows.
        let eighths = (count * 8 * 60).div_ceil(most) as usize;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        writeln!(out, "{depth:>2} {count:>digits$} {}{tip}", "█".repeat(eighths / 8))?;
    }
    Ok(())
}
