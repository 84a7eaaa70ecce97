//! How many stacks of pancakes need each number of flips.

#[path = "../common/mod.rs"]
mod common;
mod rules;

use std::process::ExitCode;

use clap::Parser;
use puzzle_search::Search;
use rules::Pancakes;

/// Prints "DEPTH COUNT" lines: how many stacks of N pancakes need exactly so many flips.
#[derive(Parser)]
struct Args {
    /// The number of pancakes
    #[arg(value_parser = clap::value_parser!(u8).range(1..=Pancakes::MAX as i64))]
    n: u8,
}

fn main() -> ExitCode {
    let pancakes = Pancakes { count: Args::parse().n.into() };
    common::run(|out| Ok(common::print_counts(out, &Search::new().count_states(&pancakes)?)?))
}
