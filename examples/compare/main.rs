//! Runs every strategy on the same boards, and checks that they agree.

#[path = "../common/mod.rs"]
mod common;
mod strategies;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use indicatif::{DecimalBytes, HumanCount};
use puzzle_search::sliding::Preset;
use puzzle_search::{
    Goals, KnightsFen, Outcome, Predecessors, Puzzle, Ranking, Search, Solution, StopReason,
    TableError, scrambles,
};
use strategies::{Shared, Strategy};

/// Solves the same seeded boards with every engine and heuristic, and prints what each took.
///
/// Nodes and time are averages over the boards that a strategy solved within its budget.
#[derive(Parser)]
struct Args {
    /// "knights", or a sliding puzzle's rows and columns
    #[arg(default_value = "3x3")]
    puzzle: String,
    /// The moves that each board needs; beyond 12 squares, the length of a scramble
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1000))]
    depth: u32,
    /// The number of boards
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    boards: u32,
    /// Chooses the boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Each strategy's time for its set-up, and again for all its boards
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = common::parse_seconds)]
    budget: Duration,
    /// The most threads to use; 0 means all cores
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Print CSV, with totals in seconds and bytes
    #[arg(long)]
    csv: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    common::run(|out| {
        if args.puzzle.eq_ignore_ascii_case("knights") {
            let knights = KnightsFen::new();
            return compare(out, &knights, strategies::both_ways(&knights, 10), &args);
        }
        let puzzle =
            common::parse_size(&args.puzzle).context("the puzzle must be \"knights\" or a size")?;
        compare(
            out,
            &puzzle,
            strategies::sliding(&puzzle, 12, &[Preset::Quick, Preset::Large]),
            &args,
        )
    })
}

fn compare<P: Shared + Goals + Predecessors>(
    out: &mut impl Write,
    puzzle: &P,
    strategies: Vec<Strategy<'_, P>>,
    args: &Args,
) -> Result<()> {
    let mut boards = boards(puzzle, args)?;
    print_header(out, args.csv)?;
    for strategy in strategies {
        let row =
            measure(puzzle, &strategy, &mut boards, args).with_context(|| strategy.name.clone())?;
        row.print(out, &strategy.name, args)?;
        out.flush()?;
    }
    if !args.csv {
        writeln!(out, "\nAll solutions replay to the goal, and agree in length.")?;
    }
    Ok(())
}

/// A board, and its length as soon as that is known.
type Case<P> = (<P as Puzzle>::State, Option<usize>);

fn boards<P: Shared + Goals + Predecessors>(puzzle: &P, args: &Args) -> Result<Vec<Case<P>>> {
    let count = args.boards as usize;
    if puzzle.ranking().is_none_or(|ranking| ranking.size() > 300_000_000) {
        return Ok(scrambles(puzzle, args.depth, args.seed)
            .take(count)
            .map(|board| (board, None))
            .collect());
    }
    let table = Search::new().max_depth(args.depth).reverse_bfs_table(puzzle)?;
    let farthest = table.depth_counts().len() - 1;
    ensure!(
        farthest == args.depth as usize,
        "no board needs {} moves: the most is {farthest}",
        args.depth
    );
    Ok(table
        .random_states(args.depth, args.seed)
        .take(count)
        .map(|board| (board, Some(farthest)))
        .collect())
}

#[derive(Default)]
struct Row {
    solved: u32,
    nodes: u64,
    time: Duration,
    set_up: Duration,
    memory: u64,
    /// Why it did not solve every board.
    remark: &'static str,
}

fn measure<P: Shared>(
    puzzle: &P,
    strategy: &Strategy<'_, P>,
    cases: &mut [Case<P>],
    args: &Args,
) -> Result<Row> {
    let search = |time| Search::new().threads(args.threads).timeout(time);
    let started = Instant::now();
    let ready = (strategy.set_up)(&mut search(args.budget));
    let mut row = Row { set_up: started.elapsed(), ..Row::default() };
    let ready = match ready {
        Ok(ready) => ready,
        Err(TableError::TooLarge { .. }) => return Ok(Row { remark: "out of memory", ..row }),
        Err(TableError::Stopped(reason)) => return Ok(Row { remark: remark(reason)?, ..row }),
        Err(error) => bail!(error),
    };
    for (number, (board, length)) in cases.iter_mut().enumerate() {
        let mut search = search(args.budget.saturating_sub(row.time));
        let started = Instant::now();
        let outcome = (ready.solve)(&mut search, board);
        let time = started.elapsed();
        row.memory = row.memory.max(ready.memory + search.stats().peak_memory);
        let solution = match outcome {
            Outcome::Solved(solution) => {
                Solution::new(puzzle, board.clone(), solution.moves().clone())?
            }
            Outcome::Stopped(reason) => return Ok(Row { remark: remark(reason)?, ..row }),
            _ => bail!("board {number} is solvable, but was not solved"),
        };
        let expected = *length.get_or_insert(solution.len());
        ensure!(
            solution.len() == expected,
            "board {number} takes {expected} moves, not {}",
            solution.len()
        );
        (row.solved, row.nodes, row.time) =
            (row.solved + 1, row.nodes + search.stats().nodes, row.time + time);
    }
    Ok(row)
}

fn remark(reason: StopReason) -> Result<&'static str> {
    match reason {
        StopReason::TimeLimit => Ok("out of time"),
        StopReason::MemoryLimit => Ok("out of memory"),
        _ => bail!(reason),
    }
}

fn print_header(out: &mut impl Write, csv: bool) -> io::Result<()> {
    if csv {
        return writeln!(out, "strategy,boards,solved,nodes,seconds,setup_seconds,bytes,remark");
    }
    print_cells(out, ["strategy", "solved", "nodes", "time", "set-up", "memory", ""])
}

fn print_cells(
    out: &mut impl Write,
    [name, solved, nodes, time, set_up, memory, remark]: [&str; 7],
) -> io::Result<()> {
    let line =
        format!("{name:<35} {solved:>7} {nodes:>12} {time:>8} {set_up:>8} {memory:>10}  {remark}");
    writeln!(out, "{}", line.trim_end())
}

impl Row {
    fn print(&self, out: &mut impl Write, name: &str, args: &Args) -> io::Result<()> {
        let Self { solved, nodes, time, set_up, memory, remark } = *self;
        if args.csv {
            let (time, set_up) = (time.as_secs_f64(), set_up.as_secs_f64());
            return writeln!(
                out,
                "{name},{},{solved},{nodes},{time},{set_up},{memory},{remark}",
                args.boards
            );
        }
        let nodes = nodes
            .checked_div(solved.into())
            .map_or("-".into(), |nodes| HumanCount(nodes).to_string());
        let time = time.checked_div(solved).map_or("-".into(), |time| format!("{time:.1?}"));
        let (solved, set_up) = (format!("{solved}/{}", args.boards), format!("{set_up:.1?}"));
        print_cells(
            out,
            [name, &solved, &nodes, &time, &set_up, &DecimalBytes(memory).to_string(), remark],
        )
    }
}
