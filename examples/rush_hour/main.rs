//! Solves a Rush Hour level in the fewest slides.

#[path = "../common/mod.rs"]
mod common;
mod rules;

use std::io::Write;
use std::process::ExitCode;

use anyhow::bail;
use clap::Parser;
use puzzle_search::{Outcome, Search};
use rules::RushHour;

/// Prints the fewest slides that take car A to the right edge, then the slides; or "unsolvable".
#[derive(Parser)]
struct Args {
    /// 36 squares row by row: o or . empty, x a wall, a capital letter a car
    board: String,
}

fn main() -> ExitCode {
    let args = Args::parse();
    common::run(|out| {
        let (level, start) = RushHour::parse(&args.board)?;
        match Search::new().bfs(&level, &start) {
            Outcome::Solved(solution) => {
                let steps = solution.states(&level).zip(solution.moves());
                let slides: Vec<_> =
                    steps.map(|(jam, &slide)| level.describe(&jam, slide)).collect();
                writeln!(out, "{}\n{}", solution.len(), slides.join(" "))?;
            }
            Outcome::Stopped(reason) => bail!(reason),
            Outcome::Unsolvable | Outcome::NoneWithin(_) => writeln!(out, "unsolvable")?,
        }
        Ok(())
    })
}
