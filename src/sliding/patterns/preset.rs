//! The ready-made partitions.

use super::partition::{MAX_PATTERNS, MAX_TILES, Partition, Patterns, placements};
use crate::run::IndirectSort;
use crate::sliding::board::SlidingBoard;
use crate::sliding::puzzle::SlidingPuzzle;
use crate::sliding::shape::Shape;

/// A ready-made size of [`Partition`], for any shape and goal.
///
/// | Preset | 4x4 | Tables | 5x5 | Tables |
/// |---|---|---|---|---|
/// | `Quick` | 6-6-3 | 6 MB | 5-5-5-5-4 | 8 MB |
/// | `Large` | 7-8 | 390 MB | 6-6-6-6 | 181 MB |
/// | `Huge` | 7-8, in two ways | 780 MB | 6-6-6-6, in two ways | 362 MB |
///
/// Building takes up to one and a half times the largest table on top. A later release may
/// choose better patterns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// Built in about a second or less.
    #[default]
    Quick,
    /// Built in some seconds, and worth it for many boards or for hard ones.
    Large,
    /// Twice `Large`, with two ways to divide the tiles. A [`Solver`](crate::Solver) tries
    /// which patterns suit each hard board.
    Huge,
}

/// The most placements that one pattern of a preset may have.
const QUICK_PLACEMENTS: u64 = 8_000_000;
const LARGE_PLACEMENTS: u64 = 600_000_000;
/// Smaller patterns than this know little more than `LinearConflict`.
const FEWEST_USEFUL_TILES: usize = 4;

/// Each square's pattern as a letter, for a goal with the blank at the top left.
type PatternMap = Vec<u8>;

impl Partition {
    /// A ready-made partition.
    #[must_use]
    pub fn preset(puzzle: impl AsRef<SlidingPuzzle>, preset: Preset) -> Self {
        let goal = puzzle.as_ref().goal();
        Self::from_maps(goal, maps(goal.shape(), preset))
    }

    /// Partitions to fall back on if this one is too large, from the strongest to the weakest.
    pub(in crate::sliding) fn smaller(&self) -> Vec<Self> {
        let (goal, shape) = (self.goal(), self.goal().shape());
        let presets = [Preset::Large, Preset::Quick].map(|preset| maps(shape, preset));
        let plain = (FEWEST_USEFUL_TILES..most_tiles(shape, QUICK_PLACEMENTS)).rev();
        let plain = plain.map(|tiles| vec![bands(shape, shape.by_lines(), tiles)]);
        let mut fewest = self.placements();
        let partitions = presets.into_iter().chain(plain).map(|it| Self::from_maps(goal, it));
        let is_smaller = |partition: &Self| {
            let before = fewest;
            fewest = fewest.min(partition.placements());
            fewest < before
        };
        partitions.filter(is_smaller).collect()
    }

    fn from_maps(goal: SlidingBoard, maps: Vec<PatternMap>) -> Self {
        Self::from_partitions(goal, maps.into_iter().map(|it| divide(goal, it)).collect())
    }
}

/// The tiles of each pattern, when a map is laid over this goal.
fn divide(goal: SlidingBoard, mut map: PatternMap) -> Patterns {
    let shape = goal.shape();
    // Maps have the blank at the top left, so flip the board to bring it nearest to there.
    let (row, column) = shape.row_and_column(goal.blank());
    let flip =
        |at: usize, blank: usize, len: usize| if 2 * blank >= len { len - 1 - at } else { at };
    let flipped = |square: usize| {
        let (r, c) = shape.row_and_column(square);
        flip(r, row, shape.rows()) * shape.columns() + flip(c, column, shape.columns())
    };
    // The corner's tile stands in for the blank in its pattern.
    map.swap(0, flipped(goal.blank()));
    let mut patterns = vec![Vec::new(); MAX_PATTERNS];
    for (square, tile) in goal.tiles().enumerate().filter(|&(_, tile)| tile != 0) {
        patterns[usize::from(map[flipped(square)] - b'a')].push(tile);
    }
    patterns.retain(|pattern| !pattern.is_empty());
    patterns
}

/// One map for each way to divide the tiles: drawn by hand for the common shapes, or else in bands.
fn maps(shape: Shape, preset: Preset) -> Vec<PatternMap> {
    let drawn: &[&str] = match (shape.sides(), preset) {
        ((4, 4), Preset::Quick) => &[".aaa aaac bbbc bbbc"],
        ((4, 4), Preset::Large) => &[".aaa aaaa bbbb bbbb"],
        ((4, 4), Preset::Huge) => &[".aaa aaaa bbbb bbbb", ".aab aaab aabb bbbb"],
        ((5, 5), Preset::Quick) => &[".aabb caabb ccdeb cddee cddee"],
        ((5, 5), Preset::Large) => &[".aabb aaabb ccabb ccddd ccddd"],
        ((5, 5), Preset::Huge) => {
            &[".abbb aabbb aaacc dddcc dddcc", ".aabb aabbb aabcc ccccd ddddd"]
        }
        _ => return banded(shape, preset),
    };
    drawn.iter().map(|it| it.bytes().filter(|&letter| letter != b' ').collect()).collect()
}

/// Cuts the board across its longer side, and for `Huge` along it too.
fn banded(shape: Shape, preset: Preset) -> Vec<PatternMap> {
    let most = if preset == Preset::Quick { QUICK_PLACEMENTS } else { LARGE_PLACEMENTS };
    let tiles = most_tiles(shape, most);
    let mut maps = vec![bands(shape, shape.by_lines(), tiles)];
    // One pattern of all the tiles is exact already.
    if preset == Preset::Huge && tiles < shape.squares() - 1 {
        let mut lengthwise: Vec<_> = shape.by_lines().enumerate().collect();
        lengthwise.sort_indirect_by_key(|&(index, _)| index % shape.line_len());
        maps.push(bands(shape, lengthwise.into_iter().map(|(_, square)| square), tiles));
    }
    maps
}

/// The tiles of the largest pattern that has at most so many placements.
fn most_tiles(shape: Shape, most: u64) -> usize {
    let sizes = 1..=MAX_TILES.min(shape.squares() - 1);
    sizes.take_while(|&tiles| placements(shape, tiles) <= most).count()
}

/// Assigns the squares, which begin with the blank's, to the fewest even patterns of at most
/// `most_tiles`.
fn bands(shape: Shape, squares: impl Iterator<Item = usize>, most_tiles: usize) -> PatternMap {
    let tiles = shape.squares() - 1;
    let count = tiles.div_ceil(most_tiles);
    let mut map = vec![b'.'; shape.squares()];
    for (index, square) in squares.skip(1).enumerate() {
        map[square] = b'a' + (index * count / tiles) as u8;
    }
    map
}
