//! Iterative deepening: `bounded_dfs` and IDA*.

use super::walker::{Halt, Node, NodeOf, Walker};
use super::{Monitor, Outcome, Search, StopReason, Verdict};
use crate::heuristic::LowerBound;
use crate::{Heuristic, Law, Puzzle};

/// A shortest solution of at most `bound` moves, or the proof that there is none.
///
/// This is [`Search::bounded_dfs`] with no other limit.
///
/// ```
/// use puzzle_search::{KnightsFen, Outcome, bounded_dfs};
///
/// let knights = KnightsFen::new();
/// let board = "10110/01*11/10111/01001/00000".parse()?;
/// assert_eq!(bounded_dfs(&knights, &board, 7).into_solution().unwrap().len(), 7);
/// assert_eq!(bounded_dfs(&knights, &board, 6), Outcome::NoneWithin(6));
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
pub fn bounded_dfs<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    bound: u32,
) -> Outcome<P::State, P::Move> {
    Search::new().bounded_dfs(puzzle, start, bound)
}

impl Search {
    /// Depth-first search for a shortest solution of at most `bound` moves, or of
    /// [`max_depth`](Self::max_depth) if that is less.
    ///
    /// It deepens step by step and prunes by [`Puzzle::lower_bound`] and [`Puzzle::is_redundant`].
    /// The result is the first shortest solution, in the order of [`Puzzle::moves`], that has no
    /// redundant pair.
    ///
    /// There is no visited set: memory is linear in the depth, and no depth overflows the stack.
    /// Time is exponential in the depth, even in a small space if it has cycles; there,
    /// [`bfs`](Self::bfs) is the better engine.
    pub fn bounded_dfs<P: Puzzle>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        bound: u32,
    ) -> Outcome<P::State, P::Move> {
        self.solve(puzzle, start, &LowerBound, |monitor| {
            let mut walker = Walker::new(puzzle, &LowerBound, monitor);
            let root = root(puzzle, start, &LowerBound);
            let bound = bound.min(monitor.max_depth());
            deepen(root, bound, Law::LowerBound, monitor, |root| pass(&mut walker, root))
        })
    }

    /// IDA\*: [`bounded_dfs`](Self::bounded_dfs) with any heuristic, and no bound unless
    /// [`max_depth`](Self::max_depth) sets one.
    ///
    /// Deepening alone would never end in an unsolvable space with cycles. So a long search spends
    /// about one node in a hundred, uncounted, on finding out whether the start is shut in. That
    /// settles spaces of up to half a million moves, whose states it holds for a moment within the
    /// memory budget. Larger ones need [`Puzzle::is_unsolvable`] or a limit.
    ///
    /// ```
    /// use puzzle_search::sliding::Manhattan;
    /// use puzzle_search::{Search, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(4, 4)?;
    /// let board = "2 3 4 0/1 5 7 8/9 6 10 12/13 14 11 15".parse()?;
    /// let outcome = Search::new().ida_star(&puzzle, &board, &Manhattan);
    /// assert_eq!(outcome.into_solution().unwrap().moves().to_string(), "llldrdrdr");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ida_star<P: Puzzle>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        heuristic: &impl Heuristic<P>,
    ) -> Outcome<P::State, P::Move> {
        self.solve(puzzle, start, heuristic, |monitor| run(puzzle, start, heuristic, monitor, pass))
    }
}

/// What a pass within one bound has found.
pub(super) enum Pass<M> {
    Solved(Vec<M>),
    /// No solution; the bound must grow by this much to admit another node.
    Overshoot(u32),
}

/// One pass on this thread.
#[inline]
pub(super) fn pass<P: Puzzle, H: Heuristic<P>>(
    walker: &mut Walker<'_, P, H>,
    root: &NodeOf<P, H>,
) -> Result<Pass<P::Move>, StopReason> {
    walker.overshoot = u32::MAX;
    match walker.search(root) {
        Ok(()) | Err(Halt::Overtaken) => Ok(Pass::Overshoot(walker.overshoot)),
        Err(Halt::Found) => Ok(Pass::Solved(walker.take_moves())),
        Err(Halt::Stopped(reason)) => Err(reason),
    }
}

/// IDA* with the given way of making a pass.
#[inline]
pub(super) fn run<P: Puzzle, H: Heuristic<P>>(
    puzzle: &P,
    start: &P::State,
    heuristic: &H,
    monitor: &Monitor<'_>,
    mut pass: impl FnMut(&mut Walker<'_, P, H>, &NodeOf<P, H>) -> Result<Pass<P::Move>, StopReason>,
) -> Result<Verdict<P::Move>, StopReason> {
    let (mut walker, mut probe) = (Walker::new(puzzle, heuristic, monitor), Probe::new());
    deepen(root(puzzle, start, heuristic), monitor.max_depth(), Law::Heuristic, monitor, |root| {
        // With an exact count, when the probe runs depends on neither the clock nor the threads.
        walker.meter.flush();
        if probe.proves_unsolvable(puzzle, start, monitor) {
            return Ok(Pass::Overshoot(u32::MAX));
        }
        pass(&mut walker, root)
    })
}

#[inline]
fn root<P: Puzzle, H: Heuristic<P>>(puzzle: &P, start: &P::State, heuristic: &H) -> NodeOf<P, H> {
    let (estimate, memo) = heuristic.estimate(puzzle, start);
    Node { state: start.clone(), memo, previous: None, left: estimate }
}

/// Makes passes with growing bounds. Invariant: no solution is shorter than `root.left`, so
/// finding a shorter one exposes an estimate that breaks `law`.
#[inline]
fn deepen<S, M, X>(
    mut root: Node<S, M, X>,
    max_depth: u32,
    law: Law,
    monitor: &Monitor<'_>,
    mut pass: impl FnMut(&Node<S, M, X>) -> Result<Pass<M>, StopReason>,
) -> Result<Verdict<M>, StopReason> {
    while root.left < u32::MAX {
        monitor.set_depth(root.left);
        if root.left > max_depth {
            return Ok(Verdict::NoneWithin(max_depth));
        }
        match pass(&root)? {
            Pass::Solved(moves) if moves.len() < root.left as usize => {
                return Err(StopReason::BrokenLaw(law));
            }
            Pass::Solved(moves) => return Ok(Verdict::Solved(moves)),
            Pass::Overshoot(more) => root.left = root.left.saturating_add(more),
        }
    }
    Ok(Verdict::Unsolvable)
}

/// Tries now and then to exhaust the start's component breadth first, with a small share of the
/// nodes spent so far.
struct Probe {
    /// The least allowance that makes the next try worth while.
    next: u64,
}

impl Probe {
    const SHARE: u64 = 128;
    const MAX_NODES: u64 = 1 << 19;

    #[inline]
    fn new() -> Self {
        Self { next: 128 }
    }

    #[inline]
    fn proves_unsolvable<P: Puzzle>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        monitor: &Monitor<'_>,
    ) -> bool {
        let allowance = (monitor.nodes() / Self::SHARE).min(Self::MAX_NODES);
        if allowance < self.next {
            return false;
        }
        let mut search = Search::new().max_nodes(allowance);
        search.max_memory = monitor.search.max_memory;
        search.cancel.clone_from(&monitor.search.cancel);
        let outcome = search.bfs(puzzle, start);
        // This cannot fail: the probe had the same budget, and IDA* holds no other claim.
        let _ = monitor.claim_briefly(search.stats.peak_memory);
        let try_again = matches!(outcome, Outcome::Stopped(StopReason::NodeLimit));
        self.next = match allowance {
            ..Self::MAX_NODES if try_again => (4 * allowance).min(Self::MAX_NODES),
            _ => u64::MAX,
        };
        matches!(outcome, Outcome::Unsolvable)
    }
}
