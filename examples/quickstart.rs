//! Solves a Knights board and an 8-puzzle board, each by depth-first search and from a table.

mod common;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use puzzle_search::{EightPuzzle, Goals, KnightsFen, Predecessors, Search};

/// Solves a Knights board and an 8-puzzle board with both engines. Needs no input.
#[derive(Parser)]
struct Args {}

fn main() -> ExitCode {
    Args::parse();
    common::run(|out| {
        writeln!(out, "Knights in FEN (UVa 10422), up to 10 moves\n")?;
        demonstrate(out, &KnightsFen::new(), "10110/01*11/10111/01001/00000".parse()?, 10)?;
        writeln!(out, "\nThe 8-puzzle (HDU 1043), up to 31 moves\n")?;
        demonstrate(out, &EightPuzzle::new(), "23415x768".parse()?, 31)
    })
}

fn demonstrate<P>(out: &mut impl Write, puzzle: &P, board: P::State, bound: u32) -> Result<()>
where
    P: Goals<State: Display + Send + Sync, Move: Display, Key: Send + Sync> + Predecessors + Sync,
{
    let mut search = Search::new().max_depth(bound);

    let solution =
        search.bounded_dfs(puzzle, &board, bound).into_solution().context("no solution")?;
    let stats = search.stats();
    common::draw(out, puzzle, &solution)?;
    writeln!(out, "bounded_dfs        {} moves: {}", solution.len(), solution.moves())?;
    writeln!(out, "                   {} nodes in {:.1?}", stats.nodes, stats.elapsed)?;

    let table = search.reverse_bfs_table(puzzle)?;
    let stats = search.stats();
    let started = Instant::now();
    let solution = table.solve(&board).into_solution().context("no solution")?;
    let elapsed = started.elapsed();
    writeln!(out, "reverse_bfs_table  {} moves: {}", solution.len(), solution.moves())?;
    writeln!(
        out,
        "                   {} nodes in {:.1?}, then {elapsed:.1?} to solve",
        stats.nodes, stats.elapsed
    )?;
    Ok(())
}
