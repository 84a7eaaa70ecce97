//! What look-ups say about the first and the last move of a solution.
//!
//! A move *fixes* a look-up if it leaves the goal's entry as it is, as U and D do for a table of the
//! cube's twists and middle slice. Suppose that a solution of `n` moves ends with such a move. Then
//! the entry was the goal's already after `n - 1`, so the look-up is below `n`. Turned round: a
//! look-up that gives `n` rules out, as the last of `n` moves, every move that fixes it. An inverse
//! look-up does the same for the first move.
//!
//! So IDA\* need not try the first moves that are ruled out. And if every move is ruled out at one
//! end, as when the cube's three axes all give `n`, the bound is `n + 1`.

use super::lanes::LANES;
use super::table::{LookupWeights, hash_of};
use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::turns::Turn;
use crate::run::IndirectSort;

/// A bit for each look-up.
pub(super) type LookupSet = u16;

pub(super) struct EndMoves {
    /// By move: the inverse look-ups that it fixes. It changes none of them, from any position.
    fixed_inverse: Vec<LookupSet>,
    /// By move: the lanes of the first vector, with those that it leaves as they are last.
    lane_order: Vec<[u8; LANES]>,
    /// By set of look-ups: whether they rule out every first move, or every last one.
    rules_out_all: Vec<bool>,
}

impl EndMoves {
    /// For some look-ups, of which the first so many are `inverse`.
    pub fn new(puzzle: &CompiledPuzzle, lookups: &[LookupWeights], inverse: usize) -> Self {
        let goal = &puzzle.layout.goal;
        let fixed = puzzle.turns.list.iter().map(|turn| {
            let after = turn.action.applied_to(goal);
            let is_fixed = lookups.iter().map(|it| hash_of(it, &after) == hash_of(it, goal));
            is_fixed.rev().fold(0, |set, is_fixed| set << 1 | LookupSet::from(is_fixed))
        });
        let mut fixed: Vec<_> = fixed.collect();
        let inverse: LookupSet = (1 << inverse) - 1;
        let fixed_inverse: Vec<_> = fixed.iter().map(|set| set & inverse).collect();
        fixed.sort_indirect();
        fixed.dedup();
        let meets_all = |set: LookupSet| fixed.iter().all(|fixed| fixed & set != 0);
        Self {
            lane_order: fixed_inverse.iter().map(|&it| lane_order(it, lookups.len())).collect(),
            fixed_inverse,
            rules_out_all: (0..1 << lookups.len())
                .map(|set| meets_all(set & inverse) || meets_all(set & !inverse))
                .collect(),
        }
    }

    /// The bound from the greatest distance, and the look-ups that give it.
    #[inline(always)]
    pub fn bound(&self, distance: u32, lookups: LookupSet) -> u32 {
        let is_more = self.rules_out_all[usize::from(lookups)] & (distance > 0);
        distance.saturating_add(is_more.into())
    }

    /// Whether a move leaves one of these look-ups as it is.
    #[inline(always)]
    pub fn keeps_any(&self, turn: Turn, lookups: LookupSet) -> bool {
        self.fixed_inverse[turn.index()] & lookups != 0
    }

    /// The look-ups after a move, in order. One that the move does not change has already failed to
    /// prune the parent, so it waits.
    #[inline(always)]
    pub fn nth_lookup(&self, turn: Turn, index: usize) -> usize {
        if index < LANES { self.lane_order[turn.index()][index].into() } else { index }
    }
}

fn lane_order(unchanged: LookupSet, lookups: usize) -> [u8; LANES] {
    let mut lanes = std::array::from_fn(|lane| lane as u8);
    lanes[..lookups.min(LANES)].sort_indirect_by_key(|lane| unchanged >> lane & 1);
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::permutation::position::Position;
    use crate::permutation::puzzle::PermutationPuzzle;

    /// A look-up of one edge's slot is fixed by the four faces that the slot is not on.
    #[test]
    fn the_bound_grows_only_if_every_move_is_ruled_out_at_one_end() {
        let definition = include_str!("../../../puzzles/3x3x3.tws").parse().unwrap();
        let cube = PermutationPuzzle::new(definition).unwrap();
        let (layout, turn) = (cube.layout(), |name| cube.turn(name).unwrap());
        let edge_of = |faces: [&str; 2]| -> LookupWeights {
            let moved = faces.map(|face| cube.scramble(face).unwrap());
            let code = |position: &Position, slot: usize| position.codes()[slot];
            let is_moved =
                |&slot: &usize| moved.iter().all(|it| code(it, slot) != code(&layout.goal, slot));
            let mut edges = (0..layout.slots()).filter(|&it| layout.codebook(it).orientations == 2);
            let edge = edges.find(is_moved).unwrap();
            let weight = |slot| (0..=255).map(|code| if slot == edge { code } else { 0 }).collect();
            (0..layout.slots()).map(weight).collect()
        };
        let lookups = [["U", "F"], ["U", "R"], ["D", "B"], ["D", "B"]].map(edge_of);
        let ends = EndMoves::new(cube.compiled(), &lookups, 3);
        // U fixes neither of the first two, and the last is for the other end.
        assert_eq!([0b0011, 0b1001, 0b0101].map(|set| ends.bound(7, set)), [7, 7, 8]);
        assert_eq!(ends.bound(0, 0b0101), 0);
        assert!(ends.keeps_any(turn("R2"), 0b0001) && !ends.keeps_any(turn("U"), 0b1011));
    }
}
