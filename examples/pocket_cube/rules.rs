//! The 2x2x2 cube as two coordinates, each with a move table.
//!
//! One corner is held still, so only the U, R and F faces turn. The other seven corners have 7!
//! arrangements and 3^6 twists: the last twist follows from the rest.

use std::iter;

use puzzle_search::{Goals, Predecessors, Puzzle, Ranking, cantor, successors};

const ARRANGEMENTS: u16 = 5040;
const TWISTS: u16 = 729;

/// A quarter turn of each face: the place that each corner comes from, and the twist that it gains.
/// The places are URF, UFL, ULB, UBR, DFR, DLF and DRB.
const FACES: [([usize; 7], [u8; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube {
    arrangement: u16,
    twist: u16,
}

/// Move `m` turns face `m % 3`: clockwise below 3, anticlockwise below 6, then by half.
pub struct PocketCube {
    moves: usize,
    arrangements: Vec<[u16; 9]>,
    twists: Vec<[u16; 9]>,
}

impl PocketCube {
    pub fn new(half_turns: bool) -> Self {
        let moves = if half_turns { 9 } else { 6 };
        Self {
            moves,
            arrangements: move_table(ARRANGEMENTS, rearranged),
            twists: move_table(TWISTS, twisted),
        }
    }
}

/// For each value of a coordinate, what each move makes of it.
fn move_table(values: u16, quarter_turn: fn(u16, usize) -> u16) -> Vec<[u16; 9]> {
    let quarters: Vec<[u16; 3]> =
        (0..values).map(|value| [0, 1, 2].map(|face| quarter_turn(value, face))).collect();
    let turn = |value, m: usize| {
        (0..[1, 3, 2][m / 3]).fold(value, |value, _| quarters[usize::from(value)][m % 3])
    };
    (0..values).map(|value| std::array::from_fn(|m| turn(value, m))).collect()
}

fn rearranged(arrangement: u16, face: usize) -> u16 {
    let mut corners = [0; 7];
    cantor::unrank(arrangement.into(), &mut corners).expect("there are 7! arrangements");
    cantor::rank(&FACES[face].0.map(|from| corners[from])).expect("a turn permutes the corners")
        as u16
}

fn twisted(twist: u16, face: usize) -> u16 {
    let mut twists: [u16; 7] = std::array::from_fn(|place| twist / 3u16.pow(place as u32) % 3);
    twists[6] = 2 * twists.iter().sum::<u16>() % 3;
    let (from, gain) = FACES[face];
    (0..6)
        .rev()
        .fold(0, |twist, place| 3 * twist + (twists[from[place]] + u16::from(gain[place])) % 3)
}

impl Puzzle for PocketCube {
    type State = Cube;
    type Move = usize;
    type Key = u32;

    fn moves(&self, _: &Cube) -> impl Iterator<Item = usize> {
        0..self.moves.min(9)
    }

    fn apply(&self, cube: &mut Cube, m: usize) {
        cube.arrangement = self.arrangements[usize::from(cube.arrangement)][m];
        cube.twist = self.twists[usize::from(cube.twist)][m];
    }

    fn is_goal(&self, cube: &Cube) -> bool {
        *cube == Cube::default()
    }

    fn encode(&self, cube: &Cube) -> u32 {
        u32::from(cube.arrangement) * u32::from(TWISTS) + u32::from(cube.twist)
    }

    fn ranking(&self) -> Option<impl Ranking<Cube>> {
        Some(self)
    }
}

impl Ranking<Cube> for PocketCube {
    fn size(&self) -> u64 {
        u64::from(ARRANGEMENTS) * u64::from(TWISTS)
    }

    fn rank(&self, cube: &Cube) -> Option<u64> {
        Some(self.encode(cube).into())
    }

    fn unrank(&self, rank: u64) -> Option<Cube> {
        let (arrangement, twist) = (rank / u64::from(TWISTS), rank % u64::from(TWISTS));
        Some(Cube { arrangement: arrangement as u16, twist: twist as u16 })
    }
}

impl Goals for PocketCube {
    fn goals(&self) -> impl Iterator<Item = Cube> {
        iter::once(Cube::default())
    }
}

impl Predecessors for PocketCube {
    fn predecessors(&self, cube: &Cube) -> impl Iterator<Item = Cube> {
        successors(self, cube)
    }

    fn is_reversible(&self) -> bool {
        true
    }
}
