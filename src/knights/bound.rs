//! The lower bound of a Knights board.

use super::KnightsBoard;
use super::board::{DARK, SQUARES, Square, slot_of};
use super::jump::jumps_into;

/// The sum of each knight's jumps to the nearest goal square of its colour.
///
/// A move changes one term by at most one, so the sum never overestimates. It is linear in the
/// board's bits: take every knight as white, then correct for each black one. Three look-ups add
/// up those corrections.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Bound {
    /// By the empty slot: the sum if all the knights were white.
    all_white: [i8; 32],
    /// By nine slots' black bits: the correction.
    corrections: [[i8; 512]; 3],
    goal_blank_is_dark: bool,
}

impl Bound {
    pub fn new(goal: KnightsBoard) -> Self {
        let [white, black] = [Square::White, Square::Black].map(|colour| jumps_to(goal, colour));
        let total: i8 = white.iter().sum();
        let mut corrections = [[0; 512]; 3];
        for (part, table) in corrections.iter_mut().enumerate() {
            for bits in 1..512usize {
                let slot = 9 * part + bits.trailing_zeros() as usize;
                table[bits] = table[bits & (bits - 1)] + black[slot] - white[slot];
            }
        }
        let all_white = white.map(|own| total - own);
        Self { all_white, corrections, goal_blank_is_dark: goal.blank_slot() < DARK }
    }

    #[inline]
    pub fn of(&self, board: KnightsBoard) -> u32 {
        let (black, blank) = (board.black() as usize, board.blank_slot());
        let [low, middle, high] = &self.corrections;
        let correction = low[black % 512] + middle[(black >> 9) % 512] + high[black >> 18];
        let sum = u32::from((self.all_white[blank as usize] + correction) as u8);
        // Each move changes the colour of the empty square, which fixes the distance's parity.
        let odd = u32::from((blank < DARK) != self.goal_blank_is_dark);
        sum + ((sum ^ odd) & 1)
    }
}

/// By slot: the jumps to the nearest square that has this colour in the goal.
fn jumps_to(goal: KnightsBoard, colour: Square) -> [i8; 32] {
    /// No two squares are farther apart.
    const DIAMETER: i8 = 4;
    let mut jumps = [0; 32];
    for (square, &content) in goal.squares().iter().enumerate() {
        jumps[slot_of(square) as usize] = if content == colour { 0 } else { DIAMETER };
    }
    for _ in 1..DIAMETER {
        for slot in 0..SQUARES {
            for jump in jumps_into(slot as u32) {
                jumps[slot] = jumps[slot].min(jumps[jump.source_slot() as usize] + 1);
            }
        }
    }
    jumps
}
