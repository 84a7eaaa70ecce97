//! The ways to look a board up, and where each pattern's distance goes in the estimate.
//!
//! A *symmetry* takes the board as it is, or reflected. There are one or two *partitions* of the
//! tiles into patterns, and a *look-up* is a choice of both. The tiles fall into at most two
//! *components*, which no pattern spans, so each component can take the partition that gives it the
//! larger sum.

use super::partition::{MAX_PARTITIONS, MAX_PATTERNS, Partition};
use super::pattern::Slide;
use crate::run::IndirectSort;
use crate::sliding::board::SlidingBoard;
use crate::sliding::direction::Direction;
use crate::sliding::shape::Shape;

const SYMMETRIES: usize = 2;
const COMPONENTS: usize = 2;
pub(super) const LOOKUPS: usize = SYMMETRIES * MAX_PARTITIONS;
pub(super) const TERMS: usize = SYMMETRIES * MAX_PATTERNS;
const SUMS: usize = SYMMETRIES * COMPONENTS * MAX_PARTITIONS;

/// A symmetry in bit 1, and a partition in bit 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lookup(u8);

impl Lookup {
    #[inline]
    pub fn new(symmetry: usize, partition_index: usize) -> Self {
        Self((symmetry << 1 | partition_index) as u8)
    }

    /// Switches to the second partition if `is_second`. This look-up must have the first.
    #[inline]
    pub fn with_partition(self, is_second: bool) -> Self {
        Self(self.0 | u8::from(is_second))
    }

    /// The look-ups in use are closed under XOR. So XOR with each nonzero one lists all the others
    /// without a branch: 2 with 1, 2 and 3 gives 3, 0 and 1.
    #[inline]
    pub fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0) % LOOKUPS
    }
}

/// A move on a board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TileMove {
    tile: u8,
    /// Four times the blank's square, plus its direction.
    blank_move: u8,
}

impl TileMove {
    #[inline]
    pub fn new(tile: usize, blank: usize, direction: Direction) -> Self {
        Self { tile: tile as u8, blank_move: 4 * blank as u8 + direction as u8 }
    }
}

/// Where a memo keeps a pattern, as one symmetry sees it. The remainders in its methods change
/// nothing, but spare the bounds checks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TermIndex {
    /// `symmetry * MAX_PATTERNS + table`.
    term: u8,
    sum: u8,
}

impl TermIndex {
    #[inline]
    pub fn table(self) -> usize {
        usize::from(self.term) % MAX_PATTERNS
    }

    #[inline]
    pub fn term(self) -> usize {
        usize::from(self.term) % TERMS
    }

    /// Its sum: the symmetry in bit 2, the component in bit 1, and the partition in bit 0.
    #[inline]
    pub fn sum(self) -> usize {
        usize::from(self.sum) % SUMS
    }
}

/// A pattern of the partition.
#[derive(Clone)]
pub(super) struct PatternHomes {
    /// The cells of its tiles' homes, ascending.
    pub homes: Vec<u8>,
    table: usize,
    partition_index: usize,
    component: usize,
}

impl PatternHomes {
    /// The patterns in the order of their tables. The largest goes first, so that the scratch
    /// memory to build it does not come on top of the other tables.
    pub fn all(partition: &Partition) -> Vec<Self> {
        let (goal, cell_of) = (partition.goal(), cell_of(partition.goal().shape()));
        let mut patterns = Vec::new();
        for (partition_index, tile_sets) in partition.partitions().iter().enumerate() {
            for tiles in tile_sets {
                let homes = goal.tiles().enumerate().filter(|(_, tile)| tiles.contains(tile));
                let mut homes: Vec<u8> = homes.map(|(square, _)| cell_of[square]).collect();
                homes.sort_indirect();
                patterns.push(Self { homes, table: 0, partition_index, component: 1 });
            }
        }
        Self::mark_first_component(&mut patterns);
        patterns.sort_indirect_by_key(|pattern| std::cmp::Reverse(pattern.homes.len()));
        patterns.iter_mut().enumerate().for_each(|(table, pattern)| pattern.table = table);
        patterns
    }

    /// Moves to component 0 the first pattern, and all that shared tiles connect to it.
    fn mark_first_component(patterns: &mut [Self]) {
        let mut cells = patterns[0].homes.clone();
        let joins = |pattern: &Self, cells: &[u8]| {
            pattern.component == 1 && pattern.homes.iter().any(|home| cells.contains(home))
        };
        while let Some(pattern) = patterns.iter_mut().find(|pattern| joins(pattern, &cells)) {
            pattern.component = 0;
            cells.extend(&pattern.homes);
        }
    }

    /// Every way to keep one partition for each component; none if there is only one partition.
    pub fn selections(patterns: &[Self]) -> Vec<Vec<Self>> {
        let has_pattern = |component, index| {
            patterns.iter().any(|it| it.component == component && it.partition_index == index)
        };
        // An empty component still needs one choice.
        let partitions = |component| {
            (0..MAX_PARTITIONS).filter(move |&index| index == 0 || has_pattern(component, index))
        };
        let choices =
            partitions(0).flat_map(|first| partitions(1).map(move |second| [first, second]));
        let selection = |choice: [usize; COMPONENTS]| {
            let kept = patterns
                .iter()
                .filter(|pattern| pattern.partition_index == choice[pattern.component]);
            kept.map(|pattern| Self { partition_index: 0, ..pattern.clone() }).collect::<Vec<_>>()
        };
        choices.map(selection).filter(|selection| selection.len() < patterns.len()).collect()
    }
}

/// A pattern under a symmetry: the tiles that the symmetry maps to the pattern's own, in order.
struct PatternImage {
    symmetry: usize,
    term_index: TermIndex,
    tiles: Vec<u8>,
}

/// How every look-up sees the tiles and the moves.
pub(super) struct Lookups {
    /// By look-up and tile.
    term_indices: [[TermIndex; 32]; LOOKUPS],
    /// By symmetry, the blank's square and its direction.
    slides: [[[Slide; 4]; 32]; SYMMETRIES],
    /// By symmetry and square: the cell where it is seen.
    cells: [[u8; 32]; SYMMETRIES],
    images: Vec<PatternImage>,
    /// The look-ups in use, which are one, two or all four.
    used: [Lookup; LOOKUPS],
    used_len: usize,
}

impl Lookups {
    pub fn new(goal: SlidingBoard, patterns: &[PatternHomes]) -> Self {
        let (term_indices, slides, cells, images, used) = Default::default();
        let mut lookups = Self { term_indices, slides, cells, images, used, used_len: 0 };
        let partitions =
            patterns.iter().map(|pattern| pattern.partition_index + 1).max().unwrap_or(1);
        for (symmetry, image) in symmetries(goal).enumerate() {
            lookups.add_symmetry(goal, patterns, symmetry, &image);
            for partition_index in 0..partitions {
                lookups.used[lookups.used_len] = Lookup::new(symmetry, partition_index);
                lookups.used_len += 1;
            }
        }
        lookups
    }

    /// Fills in the tables for a symmetry. It moves each square to its `image`, and renames each
    /// tile to the one whose home is the image of its own. So it maps the goal to itself.
    fn add_symmetry(
        &mut self,
        goal: SlidingBoard,
        patterns: &[PatternHomes],
        symmetry: usize,
        image: &[usize],
    ) {
        let (cell_of, mut tile_at) = (cell_of(goal.shape()), [0; 32]);
        for (square, tile) in goal.tiles().enumerate() {
            let cell = cell_of[image[square]];
            (self.cells[symmetry][square], tile_at[usize::from(cell)]) = (cell, tile);
            self.slides[symmetry][square] = Direction::ALL.map(|direction| {
                let from = goal.shape().neighbour(square, direction);
                from.map_or(Slide::default(), |from| Slide::new(cell_of[image[from]], cell))
            });
        }
        for PatternHomes { homes, table, partition_index, component } in patterns {
            let term = symmetry * MAX_PATTERNS + table;
            let sum = symmetry << 2 | component << 1 | partition_index;
            let term_index = TermIndex { term: term as u8, sum: sum as u8 };
            let tiles: Vec<u8> = homes.iter().map(|&home| tile_at[usize::from(home)]).collect();
            let lookup = Lookup::new(symmetry, *partition_index);
            for &tile in &tiles {
                self.term_indices[lookup.index()][usize::from(tile)] = term_index;
            }
            self.images.push(PatternImage { symmetry, term_index, tiles });
        }
    }

    #[inline(always)]
    pub fn term_index(&self, lookup: Lookup, step: TileMove) -> TermIndex {
        self.term_indices[lookup.index()][usize::from(step.tile % 32)]
    }

    /// By reference, so that its fields are loaded one by one and not shifted out of a word.
    #[inline(always)]
    pub fn slide(&self, lookup: Lookup, step: TileMove) -> &Slide {
        &self.slides[lookup.index() / MAX_PARTITIONS].as_flattened()
            [usize::from(step.blank_move % 128)]
    }

    /// Calls `visit` with every look-up but the first, numbered from 0. The loop is unrolled, so
    /// that each number is a constant.
    #[inline(always)]
    pub fn for_each_other(&self, mut visit: impl FnMut(usize, Lookup)) {
        if self.used_len > 1 {
            visit(0, self.used[1]);
        }
        if self.used_len > 2 {
            visit(1, self.used[2]);
            visit(2, self.used[3]);
        }
    }

    /// Each pattern in each symmetry, with the cells of its tiles and of the blank.
    pub fn placements(
        &self,
        board: &SlidingBoard,
    ) -> impl Iterator<Item = (TermIndex, Vec<u8>, u8)> {
        let mut squares = [0; 32];
        board.tiles().enumerate().for_each(|(square, tile)| squares[usize::from(tile)] = square);
        self.images.iter().map(move |PatternImage { symmetry, term_index, tiles }| {
            let cell = |&tile: &u8| self.cells[*symmetry][squares[usize::from(tile)]];
            (*term_index, tiles.iter().map(cell).collect(), cell(&0))
        })
    }
}

/// By square: its *cell*, which is its number when the board is read in lines along its shorter
/// side.
pub(super) fn cell_of(shape: Shape) -> [u8; 32] {
    let mut cells = [0; 32];
    shape.by_lines().enumerate().for_each(|(cell, square)| cells[square] = cell as u8);
    cells
}

/// Each square's image: as it is, then under a reflection that keeps the goal's blank, if any does.
fn symmetries(goal: SlidingBoard) -> impl Iterator<Item = Vec<usize>> {
    let shape = goal.shape();
    let (bottom, right) = (shape.rows() - 1, shape.columns() - 1);
    let image = move |reflection| {
        let reflect = |(row, column)| match reflection {
            Reflection::Identity => (row, column),
            Reflection::Diagonal => (column, row),
            Reflection::AntiDiagonal => (right - column, bottom - row),
            Reflection::LeftRight => (row, right - column),
            Reflection::TopBottom => (bottom - row, column),
        };
        let squares = (0..shape.squares()).map(|square| reflect(shape.row_and_column(square)));
        squares.map(|(row, column)| row * shape.columns() + column).collect::<Vec<_>>()
    };
    let fits_shape = move |reflection: &Reflection| {
        bottom == right || !matches!(reflection, Reflection::Diagonal | Reflection::AntiDiagonal)
    };
    let images = Reflection::ALL.into_iter().filter(fits_shape).map(image);
    images.filter(move |image| image[goal.blank()] == goal.blank()).take(SYMMETRIES)
}

#[derive(Clone, Copy)]
enum Reflection {
    Identity,
    Diagonal,
    AntiDiagonal,
    LeftRight,
    TopBottom,
}

impl Reflection {
    /// In order of preference.
    const ALL: [Self; 5] =
        [Self::Identity, Self::Diagonal, Self::AntiDiagonal, Self::LeftRight, Self::TopBottom];
}
