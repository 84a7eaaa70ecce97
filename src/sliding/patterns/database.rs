use std::fmt;
use std::mem::replace;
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
pub struct PatternMemo {
    /// By view and pattern.
    terms: [[Term; MAX_PATTERNS]; 2],
    /// By view.
    totals: [u32; 2],
    /// By direction and view: the term that the move changes, and the new total.
    ahead: [[(Term, u32); 2]; 4],
}

/// One pattern on one board.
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

    #[inline]
    fn order(self) -> u32 {
        self.packed >> DISTANCE_BITS
    }

    #[inline]
    fn distance(self) -> u32 {
        self.packed & ((1 << DISTANCE_BITS) - 1)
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
    fn fresh(&self, board: &SlidingBoard) -> Option<PatternMemo> {
        let mut memo = PatternMemo::filled(0);
        for (side, view) in self.views.iter().enumerate() {
            let mut places = [[0; 32]; MAX_PATTERNS];
            for (square, tile) in board.tiles().enumerate().filter(|&(_, tile)| tile != 0) {
                let (pattern, index) = view.roles[usize::from(tile)];
                places[usize::from(pattern)][usize::from(index)] = view.places[square];
            }
            let blank = view.places[board.blank()].into();
            for ((table, places), term) in
                self.tables.iter().zip(&places).zip(&mut memo.terms[side])
            {
                let space = &table.puzzle().space;
                let (occupied, order, state) = space.locate(&places[..space.tiles], blank);
                *term = Term::new(occupied, order, table.distance(&state)?);
                memo.totals[side] += term.distance();
            }
        }
        Some(memo)
    }

    /// Looks up the boards after every move but `known`.
    ///
    /// Each look-up misses the cache. So all the indices are worked out first, and the tables are
    /// then read in a loop that is short enough for the misses to overlap.
    fn look_ahead(
        &self,
        puzzle: &SlidingPuzzle,
        board: &SlidingBoard,
        memo: &mut PatternMemo,
        known: Option<Direction>,
    ) {
        let mut moves = [Direction::Down; 4];
        let mut len = 0;
        for mv in puzzle.moves(board) {
            moves[len % 4] = mv;
            len += usize::from(Some(mv) != known);
        }
        let mut wanted = [[(0, 0); 2]; 4];
        for (&mv, wanted) in moves[..len].iter().zip(&mut wanted) {
            let from = puzzle.target(board, mv);
            let tile = board.tile(from);
            for (side, (view, wanted)) in self.views.iter().zip(wanted).enumerate() {
                let pattern = view.pattern(tile);
                let (table, term) = (&self.tables[pattern], memo.terms[side][pattern]);
                let slide =
                    Slide { from: view.places[from].into(), to: view.places[board.blank()].into() };
                let (order, state) = table.puzzle().space.after(term.occupied, term.order(), slide);
                table.prefetch(&state);
                *wanted = (pattern, state);
                memo.ahead[mv as usize][side].0 =
                    Term::new(slide.apply(term.occupied), order, term.distance());
            }
        }
        for (&mv, wanted) in moves[..len].iter().zip(wanted) {
            for (side, (pattern, state)) in wanted.into_iter().enumerate().take(self.views.len()) {
                let (term, total) = &mut memo.ahead[mv as usize][side];
                let before = term.distance();
                // Moves can be undone, so the neighbour of a solvable state is in the table.
                let distance = self.tables[pattern].distance_near(&state, before).unwrap_or(0);
                term.packed = term.packed + distance - before;
                *total = memo.totals[side] + distance - before;
            }
        }
    }
}

impl PatternMemo {
    fn filled(total: u32) -> Self {
        let terms = [[Term::default(); MAX_PATTERNS]; 2];
        Self { terms, totals: [total; 2], ahead: [[(Term::default(), total); 2]; 4] }
    }
}

impl<P> Heuristic<P> for PatternDatabase
where
    P: Puzzle<State: AsRef<SlidingBoard>, Move = Direction> + AsRef<SlidingPuzzle>,
{
    type Memo = PatternMemo;

    /// Walks each pattern to its goal, which takes some microseconds. A board of another shape
    /// is estimated as unsolvable.
    fn estimate(&self, puzzle: &P, board: &P::State) -> (u32, PatternMemo) {
        let (puzzle, board) = (puzzle.as_ref(), board.as_ref());
        let fits = [board.shape(), puzzle.shape()] == [self.partition.goal().shape(); 2];
        let Some(mut memo) = fits.then(|| self.fresh(board)).flatten() else {
            return (u32::MAX, PatternMemo::filled(u32::MAX));
        };
        self.look_ahead(puzzle, board, &mut memo, None);
        (memo.totals[0].max(memo.totals[1]), memo)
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
        let ahead = memo.ahead[mv as usize];
        let estimate = ahead[0].1.max(ahead[1].1);
        if estimate > limit || estimate == u32::MAX {
            return estimate;
        }
        let (puzzle, mut board) = (puzzle.as_ref(), *board.as_ref());
        let from = puzzle.target(&board, mv);
        for (side, (view, (term, total))) in self.views.iter().zip(ahead).enumerate() {
            let changed = &mut memo.terms[side][view.pattern(board.tile(from))];
            let way_back = (replace(changed, term), replace(&mut memo.totals[side], total));
            memo.ahead[mv.opposite() as usize][side] = way_back;
        }
        board.move_blank(from);
        self.look_ahead(puzzle, &board, memo, Some(mv.opposite()));
        estimate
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
    #[inline]
    fn pattern(&self, tile: usize) -> usize {
        usize::from(self.roles[tile].0) % MAX_PATTERNS
    }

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
