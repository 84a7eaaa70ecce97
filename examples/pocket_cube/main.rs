//! How many positions of the 2x2x2 cube need each number of turns.

#[path = "../common/mod.rs"]
mod common;
mod rules;

use std::process::ExitCode;

use clap::Parser;
use puzzle_search::Search;
use rules::PocketCube;

/// Prints "DEPTH COUNT" lines: how many positions of the 2x2x2 cube need exactly so many turns.
#[derive(Parser)]
struct Args {
    /// Count a half turn as two moves
    #[arg(long)]
    quarter_turns: bool,
}

fn main() -> ExitCode {
    let cube = PocketCube::new(!Args::parse().quarter_turns);
    common::run(|out| Ok(common::print_counts(out, &Search::new().count_states(&cube)?)?))
}
