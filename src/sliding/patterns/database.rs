use std::fmt;
use std::sync::Arc;

use super::Partition;
use super::partition::MAX_PATTERNS;
use super::pattern::{Pattern, Slide, Space};
use crate::sliding::shape::Shape;
use crate::sliding::{Direction, SlidingBoard, SlidingPuzzle};
use crate::{Heuristic, Puzzle, Search, Table, TableError};

/// Additive pattern databases: the strongest heuristic for sliding puzzles.
///
/// For each pattern of a [`Partition`], a table gives the moves that its own tiles need. No move is
/// counted twice, so these add up. Where a reflection of the board keeps the goal's blank in place,
/// the reflected board is looked up too, and the larger sum wins. A move costs one look-up, or two
/// if the first fails to prune.
///
/// ```
/// use puzzle_search::sliding::{Partition, PatternDatabase};
/// use puzzle_search::{EightPuzzle, Search};
///
/// let puzzle = EightPuzzle::new();
/// let mut search = Search::new();
/// let partition = Partition::new(&puzzle, [[1, 2, 4, 5], [3, 6, 7, 8]])?;
/// let database = PatternDatabase::build(&mut search, &partition)?;
/// let outcome = search.ida_star(&puzzle, &"8672543x1".parse()?, &database);
/// assert_eq!(outcome.solution().unwrap().len(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PatternDatabase {
    partition: Partition,
    tables: Vec<Table<Pattern>>,
    /// The board as it is, then reflected if the goal allows.
    views: Vec<View>,
}

/// A way of seeing a board as one with the same distance to the goal.
struct View {
    /// By square: the place where it is seen.
    places: [u8; 32],
    /// By tile: the pattern that it is seen in, and as which of its tiles.
    roles: [(u8, u8); 32],
}

/// What a [`PatternDatabase`] carries from a board to the next.
#[derive(Clone, Copy, Debug)]
pub struct PatternMemo([Sum; 2]);

#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    total: u32,
    terms: [Term; MAX_PATTERNS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Term {
    occupied: u32,
    /// The pattern's order above `DISTANCE_BITS`, and its distance below.
    packed: u32,
}

const DISTANCE_BITS: u32 = 12;

impl Term {
    #[inline]
    fn new(occupied: u32, order: u32, distance: u32) -> Self {
        Self { occupied, packed: order << DISTANCE_BITS | distance }
    }
}

impl PatternDatabase {
    /// Builds the tables one after another, with the search's threads, progress and limits. Its
    /// depth limit is ignored. [`Preset`](super::Preset) gives some sizes.
    ///
    /// # Errors
    ///
    /// Those of [`Search::reverse_bfs_table`].
    pub fn build(search: &mut Search, partition: &Partition) -> Result<Self, TableError> {
        Self::from_tables(search, partition, |search, pattern| search.compact_table(pattern))
    }

    /// The partition that the tables are for.
    #[must_use]
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The bytes that the tables take.
    #[must_use]
    pub fn memory(&self) -> u64 {
        self.tables.iter().map(Table::memory).sum()
    }

    pub(super) fn from_tables(
        search: &mut Search,
        partition: &Partition,
        mut get_table: impl FnMut(&mut Search, Pattern) -> Result<Table<Pattern>, TableError>,
    ) -> Result<Self, TableError> {
        let (goal, shape) = (partition.goal(), partition.goal().shape());
        let place_of = place_of(shape);
        let homes_of = |tiles: &[u8]| {
            let homes = goal.tiles().enumerate().filter(|(_, tile)| tiles.contains(tile));
            let mut homes: Vec<u8> = homes.map(|(square, _)| place_of[square]).collect();
            homes.sort_unstable();
            homes
        };
        // The largest goes first, so that its scratch memory does not come on top of the others.
        let mut patterns: Vec<_> = partition.patterns().map(homes_of).collect();
        patterns.sort_by_key(|homes| std::cmp::Reverse(homes.len()));

        let mut tables: Vec<Table<Pattern>> = Vec::new();
        let mut stages = search.stages();
        for homes in &patterns {
            let last = tables.last().map(|table| &table.puzzle().space);
            let space = last.filter(|space| space.tiles == homes.len()).cloned();
            let space = space.unwrap_or_else(|| Arc::new(Space::new(shape, homes.len())));
            let pattern = Pattern::new(space, homes, place_of[goal.blank()].into());
            let table = stages.run(|search| {
                search.max_depth = None;
                get_table(search, pattern)
            })?;
            stages.hold(table.memory());
            tables.push(table);
        }
        let views = symmetries(goal).map(|image| View::new(goal, &patterns, &image)).collect();
        Ok(Self { partition: partition.clone(), tables, views })
    }

    /// `None` if a pattern cannot be solved.
    fn sum(&self, view: &View, board: &SlidingBoard) -> Option<Sum> {
        let mut places = [[0; 32]; MAX_PATTERNS];
        for (square, tile) in board.tiles().enumerate().filter(|&(_, tile)| tile != 0) {
            let (pattern, index) = view.roles[usize::from(tile)];
            places[usize::from(pattern)][usize::from(index)] = view.places[square];
        }
        let mut sum = Sum::default();
        for ((table, places), term) in self.tables.iter().zip(&places).zip(&mut sum.terms) {
            let space = &table.puzzle().space;
            let (occupied, state) =
                space.placement(&places[..space.tiles], view.places[board.blank()].into());
            let distance = table.distance(&state)?;
            *term = Term::new(occupied, state.order, distance);
            sum.total += distance;
        }
        Some(sum)
    }

    /// Moves a tile into the blank's square, and returns the new total.
    #[inline(always)]
    fn slide(&self, view: &View, sum: &mut Sum, tile: usize, from: usize, blank: usize) -> u32 {
        let pattern = usize::from(view.roles[tile].0) % MAX_PATTERNS;
        let (table, Term { occupied, packed }) = (&self.tables[pattern], sum.terms[pattern]);
        let slide = Slide { from: view.places[from].into(), to: view.places[blank].into() };
        let state = table.puzzle().space.after(occupied, packed >> DISTANCE_BITS, slide);
        let before = packed & ((1 << DISTANCE_BITS) - 1);
        let Some(distance) = table.distance_near(&state, before) else {
            return u32::MAX;
        };
        sum.terms[pattern] = Term::new(slide.apply(occupied), state.order, distance);
        sum.total = sum.total + distance - before;
        sum.total
    }
}

impl<P> Heuristic<P> for PatternDatabase
where
    P: Puzzle<State: AsRef<SlidingBoard>, Move = Direction> + AsRef<SlidingPuzzle>,
{
    type Memo = PatternMemo;

    /// Walks each pattern to its goal, which takes some microseconds. A board of another shape
    /// is estimated as unsolvable.
    fn estimate(&self, _: &P, board: &P::State) -> (u32, PatternMemo) {
        let board = board.as_ref();
        let unsolvable = Sum { total: u32::MAX, ..Sum::default() };
        let mut sums = [Sum::default(); 2];
        for (view, sum) in self.views.iter().zip(&mut sums) {
            let fits = board.shape() == self.partition.goal().shape();
            *sum = fits.then(|| self.sum(view, board)).flatten().unwrap_or(unsolvable);
        }
        (sums[0].total.max(sums[1].total), PatternMemo(sums))
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &P,
        board: &P::State,
        mv: Direction,
        memo: &mut PatternMemo,
        limit: u32,
    ) -> u32 {
        let (board, [plain, reflected]) = (board.as_ref(), &mut memo.0);
        if plain.total == u32::MAX {
            return u32::MAX;
        }
        let from = puzzle.as_ref().target(board, mv);
        let tile = board.tile(from);
        let total = self.slide(&self.views[0], plain, tile, from, board.blank());
        match self.views.get(1) {
            Some(view) if total <= limit => {
                total.max(self.slide(view, reflected, tile, from, board.blank()))
            }
            _ => total,
        }
    }

    fn suits(&self, puzzle: &P) -> bool {
        puzzle.as_ref().goal() == self.partition.goal()
    }
}

impl fmt::Debug for PatternDatabase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase")
            .field("partition", &self.partition)
            .finish_non_exhaustive()
    }
}

impl View {
    /// The view that sees each square at its `image`, and each tile as the one at its home's image.
    fn new(goal: SlidingBoard, patterns: &[Vec<u8>], image: &[usize]) -> Self {
        let place_of = place_of(goal.shape());
        let mut view = Self { places: [0; 32], roles: [(0, 0); 32] };
        for (square, tile) in goal.tiles().enumerate() {
            let place = place_of[image[square]];
            view.places[square] = place;
            for (pattern, homes) in patterns.iter().enumerate() {
                if let Ok(index) = homes.binary_search(&place) {
                    view.roles[usize::from(tile)] = (pattern as u8, index as u8);
                }
            }
        }
        view
    }
}

fn place_of(shape: Shape) -> [u8; 32] {
    let mut places = [0; 32];
    shape.by_lines().enumerate().for_each(|(place, square)| places[square] = place as u8);
    places
}

/// Each square's image: as it is, then under a reflection that keeps the goal's blank, if any does.
fn symmetries(goal: SlidingBoard) -> impl Iterator<Item = Vec<usize>> {
    let shape = goal.shape();
    let (bottom, right) = (shape.rows() - 1, shape.columns() - 1);
    let image = move |kind: usize| {
        let moved = |(r, c)| match kind {
            0 => (r, c),
            1 => (c, r),
            2 => (right - c, bottom - r),
            3 => (r, right - c),
            _ => (bottom - r, c),
        };
        let squares = (0..shape.squares()).map(|square| moved(shape.place(square)));
        squares.map(|(row, column)| row * shape.columns() + column).collect::<Vec<_>>()
    };
    let kinds = (0..5).filter(move |kind| bottom == right || !(1..=2).contains(kind));
    kinds.map(image).filter(move |image| image[goal.blank()] == goal.blank()).take(2)
}
