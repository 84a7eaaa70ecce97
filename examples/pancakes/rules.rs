//! Pancake sorting, with the `cantor` module as its ranking.

use std::iter;

use puzzle_search::{Goals, Predecessors, Puzzle, Ranking, cantor, successors};

/// A stack of pancakes of different sizes. A move flips some from the top.
pub struct Pancakes {
    pub count: usize,
}

/// The sizes from the bottom up, so that a flip changes the last, least significant digits of the
/// rank and most moves stay near in the table.
pub type Stack = [u8; Pancakes::MAX];

impl Pancakes {
    pub const MAX: usize = 16;

    /// The places beyond `count` stay zero.
    fn sorted(&self) -> Stack {
        std::array::from_fn(|place| if place < self.count { place as u8 } else { 0 })
    }
}

impl Puzzle for Pancakes {
    type State = Stack;
    type Move = usize;
    type Key = u128;

    fn moves(&self, _: &Stack) -> impl Iterator<Item = usize> {
        2..self.count + 1
    }

    /// Reverses the bytes of one 128-bit word, which takes no loop.
    fn apply(&self, stack: &mut Stack, flipped: usize) {
        let (word, kept) = (u128::from_le_bytes(*stack), 8 * (self.count - flipped));
        let top = (word >> kept).swap_bytes() >> (8 * (Self::MAX - self.count));
        *stack = (word & ((1 << kept) - 1) | top).to_le_bytes();
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        *stack == self.sorted()
    }

    fn encode(&self, stack: &Stack) -> u128 {
        u128::from_le_bytes(*stack)
    }

    fn is_redundant(&self, previous: usize, next: usize) -> bool {
        previous == next
    }

    fn ranking(&self) -> Option<impl Ranking<Stack>> {
        Some(self)
    }
}

impl Ranking<Stack> for Pancakes {
    fn size(&self) -> u64 {
        cantor::count(self.count).unwrap_or(0)
    }

    fn rank(&self, stack: &Stack) -> Option<u64> {
        cantor::rank(&stack[..self.count]).ok()
    }

    fn unrank(&self, rank: u64) -> Option<Stack> {
        let mut stack = [0; Self::MAX];
        cantor::unrank(rank, &mut stack[..self.count]).ok()?;
        Some(stack)
    }
}

impl Goals for Pancakes {
    fn goals(&self) -> impl Iterator<Item = Stack> {
        iter::once(self.sorted())
    }
}

impl Predecessors for Pancakes {
    fn predecessors(&self, stack: &Stack) -> impl Iterator<Item = Stack> {
        successors(self, stack)
    }

    fn is_reversible(&self) -> bool {
        true
    }
}
