//! Optimal solutions of sliding puzzles of any shape.

mod common;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use indicatif::{HumanCount, ProgressBar};
use puzzle_search::sliding::{Direction, Partition, Preset, SlidingBoard, Solver};
use puzzle_search::{Outcome, Search, Stats};

/// Prints "LENGTH MOVES" (the blank's moves), "unsolvable" or "gave up: REASON" for each board.
#[derive(Parser)]
struct Args {
    /// Boards such as "2 3 4 0 1 5 7 8 9 6 10 12 13 14 11 15" [default: standard input]
    file: Option<PathBuf>,
    /// Rows and columns, up to 25 squares
    #[arg(long, value_name = "RxC", default_value = "4x4")]
    size: String,
    /// The goal [default: 1 2 ... 0]
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    goal: Option<String>,
    /// The pattern databases to build once a board needs them
    #[arg(long, value_enum, default_value_t = Tables::Quick)]
    tables: Tables,
    /// Keep the pattern databases in this folder
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// The most threads to use; 0 means all cores
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Give up on a board after this long; building the tables does not count
    #[arg(long, value_name = "SECONDS", value_parser = common::parse_seconds)]
    timeout: Option<Duration>,
    /// Print each board's nodes and time to standard error
    #[arg(long)]
    stats: bool,
    /// Draw each solution step by step
    #[arg(long)]
    show: bool,
    /// Answer in a judge's format
    #[arg(long, value_enum)]
    judge: Option<Judge>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Tables {
    /// A few megabytes, built in about a second or less
    Quick,
    /// Hundreds of megabytes, built in some seconds
    Large,
}

#[derive(Clone, Copy, ValueEnum)]
enum Judge {
    /// The moves in upper case, or "This puzzle is not solvable."
    Uva10181,
}

fn main() -> ExitCode {
    let args = Args::parse();
    common::run(|out| {
        let puzzle = common::with_goal(common::parse_size(&args.size)?, args.goal.as_deref())?;
        let preset = if args.tables == Tables::Large { Preset::Large } else { Preset::Quick };
        let mut solver = Solver::with_partition(Partition::preset(&puzzle, preset));
        if let Some(folder) = &args.cache {
            solver = solver.cache(folder, |path, error| {
                common::note(format_args!(
                    "warning: cache {}: {error}; using a newly built table",
                    path.display()
                ));
            });
        }
        let spinner = ProgressBar::new_spinner();
        let mut search = search(&args, spinner.clone());
        common::for_each_board(
            args.file.as_deref(),
            out,
            |input| puzzle.read_boards(input),
            |board, line, out| {
                spinner.reset();
                let outcome = solver.solve_with(&mut search, &board);
                spinner.finish_and_clear();
                let stats = search.stats();
                print_answer(out, args.judge, &outcome, &stats)?;
                if let Some(solution) = outcome.into_solution().filter(|_| args.show) {
                    common::draw(out, &puzzle, &solution)?;
                }
                out.flush()?; // The next board may take long.
                if args.stats {
                    common::note(format_args!(
                        "line {line}: {} nodes in {:.1?}",
                        stats.nodes, stats.elapsed
                    ));
                }
                Ok(())
            },
        )
    })
}

fn search(args: &Args, spinner: ProgressBar) -> Search {
    let search =
        Search::new().threads(args.threads).on_progress(move |stats| match stats.expected_nodes {
            _ if stats.elapsed < Duration::from_millis(200) => {}
            Some(all) => {
                spinner.set_message(format!("building a table: {}%", 100 * stats.nodes / all))
            }
            None => spinner.set_message(format!(
                "bound {}, {} nodes",
                stats.depth,
                HumanCount(stats.nodes)
            )),
        });
    args.timeout.into_iter().fold(search, Search::timeout)
}

fn print_answer(
    out: &mut impl Write,
    judge: Option<Judge>,
    outcome: &Outcome<SlidingBoard, Direction>,
    stats: &Stats,
) -> io::Result<()> {
    match (outcome, judge) {
        (Outcome::Solved(solution), Some(Judge::Uva10181)) => {
            writeln!(out, "{}", solution.moves().to_string().to_uppercase())
        }
        (Outcome::Solved(solution), None) if solution.is_empty() => writeln!(out, "0"),
        (Outcome::Solved(solution), None) => {
            writeln!(out, "{} {}", solution.len(), solution.moves())
        }
        (Outcome::Unsolvable, Some(Judge::Uva10181)) => {
            writeln!(out, "This puzzle is not solvable.")
        }
        (Outcome::Unsolvable, None) => writeln!(out, "unsolvable"),
        (Outcome::Stopped(reason), _) => {
            writeln!(out, "gave up: {reason}; at least {} moves", stats.depth)
        }
        (Outcome::NoneWithin(_), _) => unreachable!("the search has no depth limit"),
    }
}
