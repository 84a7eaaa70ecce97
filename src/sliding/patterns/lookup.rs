//! A pattern database as a heuristic.

use std::mem::replace;

use super::PatternDatabase;
use super::partition::MAX_PATTERNS;
use super::pattern::{Placement, Slide};
use crate::sliding::{Direction, SlidingBoard, SlidingPuzzle};
use crate::{Heuristic, Puzzle};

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

impl PatternMemo {
    fn filled(total: u32) -> Self {
        let terms = [[Term::default(); MAX_PATTERNS]; 2];
        Self { terms, totals: [total; 2], ahead: [[(Term::default(), total); 2]; 4] }
    }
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

impl<P> Heuristic<P> for PatternDatabase
where
    P: Puzzle<State: AsRef<SlidingBoard>, Move = Direction> + AsRef<SlidingPuzzle>,
{
    type Memo = PatternMemo;

    /// Walks each pattern to its goal, which takes some microseconds. A board of another shape
    /// is estimated as unsolvable.
    fn estimate(&self, puzzle: &P, board: &P::State) -> (u32, PatternMemo) {
        let (puzzle, board) = (puzzle.as_ref(), board.as_ref());
        let fits = [board.shape(), puzzle.shape()] == [self.partition().goal().shape(); 2];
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
        puzzle.as_ref().goal() == self.partition().goal()
    }
}

impl PatternDatabase {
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
    /// Each look-up misses the cache. So all are requested before any is read, and the misses
    /// overlap. That beats sparing the reflected look-up of a child that the first one prunes.
    fn look_ahead(
        &self,
        puzzle: &SlidingPuzzle,
        board: &SlidingBoard,
        memo: &mut PatternMemo,
        known: Option<Direction>,
    ) {
        let (mut moves, mut len) = ([Direction::Down; 4], 0);
        for mv in puzzle.moves(board) {
            moves[len % 4] = mv;
            len += usize::from(Some(mv) != known);
        }
        let mut requests = [[(0, 0); 2]; 4];
        for (&mv, requests) in moves[..len].iter().zip(&mut requests) {
            let from = puzzle.target(board, mv);
            for (side, (view, request)) in self.views.iter().zip(requests).enumerate() {
                let pattern = view.pattern(board.tile(from));
                let slide =
                    Slide { from: view.places[from].into(), to: view.places[board.blank()].into() };
                let (term, state) = self.request(pattern, memo.terms[side][pattern], slide);
                (memo.ahead[mv as usize][side].0, *request) = (term, (pattern, state));
            }
        }
        for (&mv, requests) in moves[..len].iter().zip(requests) {
            for (side, (pattern, state)) in requests.into_iter().enumerate().take(self.views.len())
            {
                let (term, total) = &mut memo.ahead[mv as usize][side];
                let before = term.distance();
                // Moves can be undone, so the neighbour of a solvable state is in the table.
                let distance = self.tables[pattern].distance_near(&state, before).unwrap_or(0);
                term.packed = term.packed + distance - before;
                *total = memo.totals[side] + distance - before;
            }
        }
    }

    /// The term after a slide, still with the old distance, and the state to look up for the new.
    #[inline(always)]
    fn request(&self, pattern: usize, term: Term, slide: Slide) -> (Term, Placement) {
        let table = &self.tables[pattern];
        let (order, state) = table.puzzle().space.after(term.occupied, term.order(), slide);
        table.prefetch(&state);
        (Term::new(slide.apply(term.occupied), order, term.distance()), state)
    }
}
