//! Lower bounds that guide [`Search::ida_star`](crate::Search::ida_star) and
//! [`Search::a_star`](crate::Search::a_star).
//!
//! | Heuristic | Its estimate |
//! |---|---|
//! | [`Zero`] | 0: a blind search |
//! | [`LowerBound`] | The puzzle's own [`lower_bound`](Puzzle::lower_bound) |
//! | [`from_fn`] | A closure's |
//! | [`Max`] | The larger of two others |
//! | [`Perimeter`] | The exact distance near the goal |
//! | [`Projection`] | The distance in a simpler puzzle: a pattern database |
//!
//! The [`sliding`](crate::sliding) module has three more for sliding puzzles.

mod tables;

use std::fmt;

pub use tables::{Perimeter, Projection};

use crate::Puzzle;
use crate::puzzle::after;

/// A lower bound on the moves to a goal, with a memo carried from parent to child.
///
/// It must never overestimate. It need not be consistent: it may change by more than one in a
/// move. `u32::MAX` says that there is no solution.
///
/// [`from_fn`] is enough where the estimate is cheap. Implement the trait to update it
/// incrementally:
///
/// ```
/// use puzzle_search::sliding::{Direction, EightBoard};
/// use puzzle_search::{EightPuzzle, Heuristic, Search};
///
/// /// The number of rows between the blank and the bottom.
/// struct BlankRow;
///
/// impl Heuristic<EightPuzzle> for BlankRow {
///     type Memo = u32;
///
///     fn estimate(&self, _: &EightPuzzle, board: &EightBoard) -> (u32, u32) {
///         let rows = 2 - board.blank() as u32 / 3;
///         (rows, rows)
///     }
///
///     fn update(
///         &self,
///         _: &EightPuzzle,
///         _: &EightBoard,
///         mv: Direction,
///         rows: &mut u32,
///         _limit: u32,
///     ) -> u32 {
///         *rows = *rows + u32::from(mv == Direction::Up) - u32::from(mv == Direction::Down);
///         *rows
///     }
/// }
///
/// let outcome = Search::new().ida_star(&EightPuzzle::new(), &"12x453786".parse()?, &BlankRow);
/// assert_eq!(outcome.into_solution().unwrap().moves().to_string(), "dd");
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
pub trait Heuristic<P: Puzzle> {
    /// What [`update`](Self::update) needs to know about a state besides the state itself. It is
    /// cloned for every move tried.
    type Memo: Clone;

    /// The estimate for a valid state and its memo, from scratch.
    fn estimate(&self, puzzle: &P, state: &P::State) -> (u32, Self::Memo);

    /// The estimate for the state that `mv` leads to. `state` and `memo` are those *before* the
    /// move, so a pruned child is never built; `memo` must be left as the child's.
    ///
    /// The engine prunes a child whose estimate exceeds `limit`. Once that is certain, this may
    /// return any value above `limit` and up to the full estimate, and leave `memo` unfinished.
    #[inline]
    fn update(
        &self,
        puzzle: &P,
        state: &P::State,
        mv: P::Move,
        memo: &mut Self::Memo,
        limit: u32,
    ) -> u32 {
        let _ = limit;
        let estimate;
        (estimate, *memo) = self.estimate(puzzle, &after(puzzle, state, mv));
        estimate
    }

    /// Whether this heuristic was made for this puzzle and goal. Asked once per search, which
    /// otherwise stops with [`WrongHeuristic`](crate::StopReason::WrongHeuristic).
    fn suits(&self, _puzzle: &P) -> bool {
        true
    }
}

/// The heuristic that knows nothing, for blind search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    type Memo = ();

    #[inline]
    fn estimate(&self, _: &P, _: &P::State) -> (u32, ()) {
        (0, ())
    }

    #[inline]
    fn update(&self, _: &P, _: &P::State, _: P::Move, (): &mut (), _: u32) -> u32 {
        0
    }
}

/// The puzzle's own [`lower_bound`](Puzzle::lower_bound), computed afresh for each state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LowerBound;

impl<P: Puzzle> Heuristic<P> for LowerBound {
    type Memo = ();

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State) -> (u32, ()) {
        (puzzle.lower_bound(state), ())
    }
}

/// The larger of two heuristics. Nest it for more.
///
/// The second is consulted only when the first fails to prune, so put the cheaper one first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Max<A, B>(pub A, pub B);

impl<P: Puzzle, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for Max<A, B> {
    type Memo = (A::Memo, B::Memo);

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State) -> (u32, Self::Memo) {
        let (a, memo_a) = self.0.estimate(puzzle, state);
        let (b, memo_b) = self.1.estimate(puzzle, state);
        (a.max(b), (memo_a, memo_b))
    }

    #[inline]
    fn update(
        &self,
        puzzle: &P,
        state: &P::State,
        mv: P::Move,
        memo: &mut Self::Memo,
        limit: u32,
    ) -> u32 {
        let a = self.0.update(puzzle, state, mv, &mut memo.0, limit);
        if a > limit {
            return a;
        }
        a.max(self.1.update(puzzle, state, mv, &mut memo.1, limit))
    }

    fn suits(&self, puzzle: &P) -> bool {
        self.0.suits(puzzle) && self.1.suits(puzzle)
    }
}

/// A heuristic that calls `estimate` for each state.
///
/// ```
/// use puzzle_search::sliding::EightBoard;
/// use puzzle_search::{EightPuzzle, Search, heuristic};
///
/// let misplaced = heuristic::from_fn(|board: &EightBoard| {
///     board.tiles().zip(1..).filter(|&(tile, home)| tile != 0 && tile != home).count() as u32
/// });
/// let outcome = Search::new().a_star(&EightPuzzle::new(), &"23415x768".parse()?, &misplaced);
/// assert_eq!(outcome.into_solution().unwrap().len(), 19);
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
#[must_use]
pub fn from_fn<S, F: Fn(&S) -> u32>(estimate: F) -> FromFn<F> {
    FromFn(estimate)
}

/// The heuristic that [`from_fn`] returns.
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}

impl<P: Puzzle, F: Fn(&P::State) -> u32> Heuristic<P> for FromFn<F> {
    type Memo = ();

    #[inline]
    fn estimate(&self, _: &P, state: &P::State) -> (u32, ()) {
        (self.0(state), ())
    }
}
