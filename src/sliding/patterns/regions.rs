//! Where a pattern's tiles stand, and which of the regions between them holds the blank.
//!
//! Sets of squares are bitmaps by *place*: the board read in lines along its shorter side.

use std::iter;

use crate::sliding::shape::Shape;

/// A set of occupied places, and one region of the others.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub occupied: u32,
    pub region: u32,
}

/// Numbers every node for a shape and a number of tiles.
pub(super) struct Regions {
    line: u32,
    all: u32,
    /// The places that begin a line.
    line_starts: u32,
    /// A set's number is the sum of two look-ups, one for each half of its bits.
    low_bits: u32,
    by_low: Vec<u32>,
    by_high: Vec<u32>,
    /// By set: a nibble for each free place with its region; above them, the set's first node.
    sets: Vec<u128>,
    nodes: Vec<Node>,
}

const FIRST_NODE: u32 = 100;

impl Regions {
    pub fn new(shape: Shape, tiles: u32) -> Self {
        let (places, line) = (shape.squares() as u32, shape.line_len() as u32);
        let low_bits = places / 2;
        let mut regions = Self {
            line,
            all: (1 << places) - 1,
            line_starts: (0..places).step_by(line as usize).map(|place| 1 << place).sum(),
            low_bits,
            by_low: vec![0; 1 << low_bits],
            by_high: vec![0; 1 << (places - low_bits)],
            sets: Vec::new(),
            nodes: Vec::new(),
        };
        // Ascending order keeps the sets with one high half together, sorted by their low halves.
        let mut last_high = None;
        for occupied in sets_of(tiles, places) {
            let (high, low) = regions.halves(occupied);
            if last_high.replace(high) != Some(high) {
                regions.by_high[high] = regions.sets.len() as u32;
            }
            regions.by_low[low] = regions.sets.len() as u32 - regions.by_high[high];
            regions.add_set(occupied);
        }
        regions
    }

    fn add_set(&mut self, occupied: u32) {
        let first = self.nodes.len();
        let mut set = (first as u128) << FIRST_NODE;
        let mut free = self.all & !occupied;
        while free != 0 {
            let mut region = free & free.wrapping_neg();
            while let more @ 1.. = self.neighbours(region) & free & !region {
                region |= more;
            }
            for place in places(region) {
                set |= ((self.nodes.len() - first) as u128) << (4 * place);
            }
            self.nodes.push(Node { occupied, region });
            free &= !region;
        }
        self.sets.push(set);
    }

    #[inline]
    fn halves(&self, occupied: u32) -> (usize, usize) {
        ((occupied >> self.low_bits) as usize, (occupied & ((1 << self.low_bits) - 1)) as usize)
    }

    /// The places next to any of `set`.
    #[inline]
    pub fn neighbours(&self, set: u32) -> u32 {
        let along = set << 1 & !self.line_starts | (set & !self.line_starts) >> 1;
        (along | set << self.line | set >> self.line) & self.all
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The number of the node with the blank at a free place.
    #[inline]
    pub fn node(&self, occupied: u32, blank: u32) -> u32 {
        let (high, low) = self.halves(occupied);
        let set = self.sets[(self.by_high[high] + self.by_low[low]) as usize];
        (set >> FIRST_NODE) as u32 + (set.wrapping_shr(4 * blank) as u32 & 15)
    }
}

/// The places of a set, ascending.
pub(super) fn places(set: u32) -> impl Iterator<Item = u32> {
    let rests = iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(u32::trailing_zeros)
}

/// The sets of `len` places, ascending, by Gosper's rule.
fn sets_of(len: u32, places: u32) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    iter::successors(Some((1 << len) - 1), next).take_while(move |&set| set >> places == 0)
}
