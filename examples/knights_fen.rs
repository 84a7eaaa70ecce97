//! Knights in FEN, in the formats of UVa 10422 and Luogu P2324.

mod common;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Parser, ValueEnum};
use puzzle_search::knights::{Jump, KnightsBoard};
use puzzle_search::{KnightsFen, Outcome, Search, Solution, StopReason, Table};

/// Prints the fewest moves that take each Knights board to 11111/01111/00*11/00001/00000.
#[derive(Parser)]
struct Args {
    /// Boards of five rows: 0 white, 1 black, a space or * empty [default: standard input]
    file: Option<PathBuf>,
    /// The most moves allowed; 39 is enough for every board [default: the judge's, 10 or 15]
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// The format of the answers
    #[arg(long, value_enum, default_value_t = Judge::Uva10422)]
    judge: Judge,
    /// Draw each solution step by step
    #[arg(long)]
    show: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Judge {
    /// "Solvable in N move(s)." or "Unsolvable in less than 11 move(s)."
    Uva10422,
    /// The number of moves, or -1
    P2324,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let limit = args.limit.unwrap_or(if args.judge == Judge::P2324 { 15 } else { 10 });
    let knights = KnightsFen::new();
    let mut solver = Solver::new(&knights, limit.try_into().unwrap_or(u32::MAX));
    common::run(|out| {
        common::for_each_board(
            args.file.as_deref(),
            out,
            |input| knights.read_boards(input),
            |board, _, out| {
                let solution = solver.solve(&board)?;
                match (args.judge, solution.as_ref().map(Solution::len)) {
                    (Judge::Uva10422, Some(moves)) => {
                        writeln!(out, "Solvable in {moves} move(s).")?
                    }
                    (Judge::Uva10422, None) => {
                        writeln!(out, "Unsolvable in less than {} move(s).", u128::from(limit) + 1)?
                    }
                    (Judge::P2324, Some(moves)) => writeln!(out, "{moves}")?,
                    (Judge::P2324, None) => writeln!(out, "-1")?,
                }
                if let Some(solution) = solution.filter(|_| args.show) {
                    common::draw(out, &knights, &solution)?;
                }
                Ok(())
            },
        )
    })
}

/// Searches depth first until that has cost a good part of a table, and then builds the table.
struct Solver<'a> {
    knights: &'a KnightsFen,
    limit: u32,
    nodes_left: u64,
    table: Option<Table<&'a KnightsFen>>,
}

impl<'a> Solver<'a> {
    fn new(knights: &'a KnightsFen, limit: u32) -> Self {
        Self { knights, limit, nodes_left: 10_000_000, table: None }
    }

    fn solve(&mut self, board: &KnightsBoard) -> Result<Option<Solution<KnightsBoard, Jump>>> {
        let outcome = match &self.table {
            Some(table) => table.solve(board),
            None => {
                let mut search = Search::new().max_nodes(self.nodes_left);
                let outcome = search.bounded_dfs(self.knights, board, self.limit);
                self.nodes_left -= search.stats().nodes;
                outcome
            }
        };
        match outcome {
            Outcome::Stopped(StopReason::NodeLimit) => {
                self.table =
                    Some(Search::new().max_depth(self.limit).reverse_bfs_table(self.knights)?);
                self.solve(board)
            }
            Outcome::Stopped(reason) => bail!(reason),
            outcome => Ok(outcome.into_solution()),
        }
    }
}
