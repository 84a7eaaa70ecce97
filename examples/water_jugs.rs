//! A first puzzle: measure 4 litres with a 3-litre jug, a 5-litre jug and a tap.

use std::io::{self, Write};

use clap::Command;
use puzzle_search::{Outcome, Puzzle, Search};

struct Jugs {
    sizes: [u32; 2],
    wanted: u32,
}

/// Each names a jug. Water that is tipped away cannot be put back, so there are no predecessors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pour {
    Fill(usize),
    Empty(usize),
    Transfer(usize),
}

impl Puzzle for Jugs {
    type State = [u32; 2];
    type Move = Pour;
    type Key = [u32; 2];

    fn moves(&self, _: &[u32; 2]) -> impl Iterator<Item = Pour> {
        (0..2).flat_map(|jug| [Pour::Fill(jug), Pour::Empty(jug), Pour::Transfer(jug)])
    }

    fn apply(&self, litres: &mut [u32; 2], pour: Pour) {
        match pour {
            Pour::Fill(jug) => litres[jug] = self.sizes[jug],
            Pour::Empty(jug) => litres[jug] = 0,
            Pour::Transfer(jug) => {
                let amount = litres[jug].min(self.sizes[1 - jug] - litres[1 - jug]);
                litres[jug] -= amount;
                litres[1 - jug] += amount;
            }
        }
    }

    fn is_goal(&self, litres: &[u32; 2]) -> bool {
        litres.contains(&self.wanted)
    }

    fn encode(&self, litres: &[u32; 2]) -> [u32; 2] {
        *litres
    }
}

fn main() {
    Command::new("water_jugs").about("Prints the fewest pours that measure 4 litres").get_matches();
    let jugs = Jugs { sizes: [3, 5], wanted: 4 };
    let Outcome::Solved(solution) = Search::new().bfs(&jugs, &[0, 0]) else {
        return println!("it cannot be done");
    };
    for (pour, litres) in solution.moves().iter().zip(solution.states(&jugs).skip(1)) {
        let (verb, jug) = match *pour {
            Pour::Fill(jug) => ("fill", jug),
            Pour::Empty(jug) => ("empty", jug),
            Pour::Transfer(jug) => ("pour from", jug),
        };
        // Unlike `println!`, this does not panic on a closed pipe.
        let _ = writeln!(io::stdout(), "{verb} the {}-litre jug: {litres:?}", jugs.sizes[jug]);
    }
}
