//! FreeCell, one card a move.

use puzzle_search::Puzzle;

/// By card: the card that it lies on, or one of the three places below. So the order of the columns
/// and of the cells makes no difference. Cards go by rank, then clubs, diamonds, hearts and spades.
pub type Layout = [u8; 52];

const COLUMN: u8 = 52;
const CELL: u8 = 53;
const FOUNDATION: u8 = 54;

/// Microsoft's deal of this number, which its C library's `rand` shuffles.
pub fn deal(number: u32) -> Layout {
    let (mut seed, mut deck, mut dealt) = (number, Vec::from_iter(0..52), Vec::new());
    while !deck.is_empty() {
        seed = seed.wrapping_mul(214_013).wrapping_add(2_531_011);
        dealt.push(deck.swap_remove((seed >> 16 & 0x7fff) as usize % deck.len()));
    }
    let mut layout = [COLUMN; 52];
    for (&lower, &upper) in dealt.iter().zip(&dealt[8..]) {
        layout[usize::from(upper)] = lower;
    }
    layout
}

pub struct FreeCell;

/// The two cards of this rank whose colour is not that of `card`.
fn other_colour(card: u8, rank: u8) -> [u8; 2] {
    let suits = if matches!(card % 4, 0 | 3) { [1, 2] } else { [0, 3] };
    suits.map(|suit| 4 * rank + suit)
}

impl Puzzle for FreeCell {
    type State = Layout;
    /// A card, and what it will lie on.
    type Move = (u8, u8);
    type Key = Layout;

    fn moves(&self, layout: &Layout) -> impl Iterator<Item = (u8, u8)> {
        let mut load = [0; FOUNDATION as usize + 1];
        layout.iter().for_each(|&lower| load[usize::from(lower)] += 1);
        let (load, base) = (|at: u8| load[usize::from(at)], |card: u8| layout[usize::from(card)]);
        let is_home = |card: u8| base(card) == FOUNDATION;
        let is_exposed = |card: u8| load(card) == 0 && !is_home(card);
        let mut moves = Vec::with_capacity(32);
        for card in (0..52).filter(|&card| is_exposed(card)) {
            let rank = card / 4;
            if rank == 0 || is_home(card - 4) {
                // As in the game, a card that no other needs goes home without asking.
                if rank < 2 || other_colour(card, rank - 1).into_iter().all(is_home) {
                    return vec![(card, FOUNDATION)].into_iter();
                }
                moves.push((card, FOUNDATION));
            }
            for lower in other_colour(card, rank + 1) {
                if rank < 12 && is_exposed(lower) && base(lower) != CELL {
                    moves.push((card, lower));
                }
            }
            for (place, room) in [(COLUMN, 8), (CELL, 4)] {
                if load(place) < room && base(card) != place {
                    moves.push((card, place));
                }
            }
        }
        moves.into_iter()
    }

    fn apply(&self, layout: &mut Layout, (card, base): (u8, u8)) {
        layout[usize::from(card)] = base;
    }

    fn is_goal(&self, layout: &Layout) -> bool {
        self.score(layout) == 0
    }

    fn encode(&self, layout: &Layout) -> Layout {
        *layout
    }

    fn score(&self, layout: &Layout) -> u32 {
        layout.iter().map(|&base| u8::from(base != FOUNDATION)).sum::<u8>().into()
    }
}
