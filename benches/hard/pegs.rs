//! Peg solitaire on the French board, as a bitboard with a byte for each row.

use std::iter;

use puzzle_search::{FnPuzzle, Goals, Predecessors};

const HOLES: u64 = 0x1c_3e_7f_7f_7f_3e_1c;

/// Any last peg will do.
pub fn puzzle() -> impl Goals<State = u64, Key = u64, Move: Send + Sync> + Predecessors + Sync {
    // A jump backwards is a jump of the empty holes.
    let backwards = |&pegs: &u64| jumps(HOLES ^ pegs).map(|empty| HOLES ^ empty);
    FnPuzzle::new(|&pegs| jumps(pegs), |pegs: &u64| pegs.count_ones() == 1)
        .with_score(|pegs| pegs.count_ones() - 1)
        .with_predecessors(bits(HOLES), backwards)
}

/// The three kinds of first vacancy that can be solved, each in its four rotations.
pub fn starts() -> impl Iterator<Item = u64> {
    let rotations = |hole| iter::successors(Some(hole), |&(row, column)| Some((column, 6 - row)));
    let vacancies = [(0, 2), (1, 3), (2, 3)].into_iter().flat_map(move |it| rotations(it).take(4));
    vacancies.map(|(row, column): (u32, u32)| HOLES ^ 1 << (8 * row + column))
}

/// The positions after each jump: over the middle of three holes that have a peg at just one end.
fn jumps(pegs: u64) -> impl Iterator<Item = u64> {
    [1, 8].into_iter().flat_map(move |step| {
        let lines = HOLES & HOLES >> (2 * step) & pegs >> step & (pegs ^ pegs >> (2 * step));
        bits(lines).map(move |first| pegs ^ (first | first << step | first << (2 * step)))
    })
}

fn bits(set: u64) -> impl Iterator<Item = u64> {
    let rests = iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| 1 << rest.trailing_zeros())
}
