//! Rubik's cube as the colours of its 54 stickers, with nothing said about pieces.

use std::array::from_fn;

use puzzle_search::{Goals, Locality, Predecessors, Puzzle, successors};

use crate::out_of_place;

/// Face by face in the order U, R, F, D, L, B, and each row by row.
type Colours = [u8; 54];

/// For each face, the stickers around it: three of each neighbour, clockwise.
const RINGS: [[u8; 12]; 6] = [
    [47, 46, 45, 11, 10, 9, 20, 19, 18, 38, 37, 36],
    [8, 5, 2, 45, 48, 51, 35, 32, 29, 26, 23, 20],
    [6, 7, 8, 9, 12, 15, 29, 28, 27, 44, 41, 38],
    [24, 25, 26, 15, 16, 17, 51, 52, 53, 42, 43, 44],
    [0, 3, 6, 18, 21, 24, 27, 30, 33, 53, 50, 47],
    [2, 1, 0, 36, 39, 42, 33, 34, 35, 17, 14, 11],
];
/// A face's own stickers but for its centre, clockwise.
const RIM: [u8; 8] = [0, 1, 2, 5, 8, 7, 6, 3];

pub struct StickerCube {
    /// For each of the 18 moves, where each sticker comes from.
    sources: [[u8; 54]; 18],
    solved: Colours,
}

pub fn puzzle() -> StickerCube {
    let sources = from_fn(|mv| {
        let (face, quarters) = (mv / 3, mv % 3 + 1);
        let mut sources = from_fn(|sticker| sticker as u8);
        for cycle in [&RINGS[face][..], &RIM.map(|it| 9 * face as u8 + it)] {
            let moved = cycle.iter().cycle().skip(quarters * cycle.len() / 4);
            cycle.iter().zip(moved).for_each(|(&from, &to)| sources[usize::from(to)] = from);
        }
        sources
    });
    let cube = StickerCube { sources, solved: from_fn(|sticker| sticker as u8 / 9) };
    // OEIS A080601.
    let counts = puzzle_search::Search::new().max_depth(3).count_states(&cube).unwrap();
    assert_eq!(counts, [1, 18, 243, 3240]);
    cube
}

impl Puzzle for StickerCube {
    type State = Colours;
    type Move = usize;
    type Key = Colours;

    fn moves(&self, _: &Colours) -> impl Iterator<Item = usize> {
        0..self.sources.len()
    }

    fn apply(&self, colours: &mut Colours, mv: usize) {
        *colours = from_fn(|sticker| colours[usize::from(self.sources[mv][sticker])]);
    }

    fn is_goal(&self, colours: &Colours) -> bool {
        *colours == self.solved
    }

    fn encode(&self, colours: &Colours) -> Colours {
        *colours
    }

    fn score(&self, colours: &Colours) -> u32 {
        out_of_place(colours, &self.solved) as u32
    }

    fn locality(&self) -> Locality {
        Locality::Reversible
    }
}

impl Goals for StickerCube {
    fn goals(&self) -> impl Iterator<Item = Colours> {
        [self.solved].into_iter()
    }
}

impl Predecessors for StickerCube {
    fn predecessors(&self, colours: &Colours) -> impl Iterator<Item = Colours> {
        successors(self, colours)
    }
}
