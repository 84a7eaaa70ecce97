//! The options of a search, and the engines that solve one state.

mod a_star;
mod all_shortest;
mod bfs;
mod bidirectional;
mod ida_star;
mod monitor;
mod outcome;
mod parallel_ida_star;
mod stack;
mod stages;
mod tree;
mod visited;
mod walker;
mod workers;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use ida_star::bounded_dfs;
pub(crate) use monitor::{Meter, Monitor};
pub use outcome::{Outcome, Stats, StopReason};
pub(crate) use stack::Stack;
pub(crate) use visited::Visited;
pub(crate) use workers::share;

use crate::{Heuristic, Puzzle, Solution};

/// Limits and options, with every engine as a method.
///
/// A `Search` can be used any number of times. Limits apply to each call afresh, and
/// [`stats`](Self::stats) describes the last call. Unless a limit stops it, a call gives the same
/// moves on every run and at any thread count.
///
/// ```
/// use std::time::Duration;
/// use puzzle_search::{EightPuzzle, Outcome, Search, StopReason};
///
/// let (puzzle, hardest) = (EightPuzzle::new(), "8672543x1".parse()?);
/// let mut search = Search::new().max_nodes(1_000).timeout(Duration::from_secs(10));
/// assert_eq!(search.bfs(&puzzle, &hardest), Outcome::Stopped(StopReason::NodeLimit));
/// assert_eq!(search.stats().nodes, 1_000);
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
///
/// # Engines
///
/// | Method | Needs | Memory |
/// |---|---|---|
/// | [`bounded_dfs`](Self::bounded_dfs) | A bound | The depth |
/// | [`ida_star`](Self::ida_star), [`parallel_ida_star`](Self::parallel_ida_star), [`all_shortest`](Self::all_shortest) | A [`Heuristic`] | The depth |
/// | [`a_star`](Self::a_star) | A [`Heuristic`] | The states met |
/// | [`bfs`](Self::bfs) | Nothing more | The states met |
/// | [`bidirectional_bfs`](Self::bidirectional_bfs) | [`Goals`](crate::Goals), [`Predecessors`](crate::Predecessors) | The states met |
/// | [`reverse_bfs_table`](Self::reverse_bfs_table), [`compact_table`](Self::compact_table), [`count_states`](Self::count_states) | [`Goals`](crate::Goals), [`Predecessors`](crate::Predecessors) | Every state |
#[derive(Clone, Default)]
#[must_use = "a `Search` does nothing until one of its engines is called"]
pub struct Search {
    pub(crate) max_depth: Option<u32>,
    pub(crate) max_nodes: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_memory: Option<u64>,
    pub(crate) stats: Stats,
    threads: usize,
    cancel: Option<CancelToken>,
    progress: Option<Arc<Callback>>,
}

type Callback = dyn Fn(&Stats) + Send + Sync;

/// What a solving engine returns, before it is dressed as an [`Outcome`].
enum Verdict<M> {
    Solved(Vec<M>),
    NoneWithin(u32),
    Unsolvable,
}

impl<M> Verdict<M> {
    /// The verdict of an engine that has ruled out every length up to `depth`.
    fn none_within(depth: u32, monitor: &Monitor<'_>) -> Self {
        monitor.set_depth(depth.saturating_add(1));
        Self::NoneWithin(depth)
    }
}

impl Search {
    /// A search on all cores, with no limit but the machine's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most `moves` moves, and stops tables at that depth.
    pub fn max_depth(mut self, moves: u32) -> Self {
        self.max_depth = Some(moves);
        self
    }

    /// Stops after this many [nodes](Stats::nodes). A solver on one thread stops exactly there;
    /// threads and tables work in batches, and may go a little further.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.max_nodes = Some(nodes);
        self
    }

    /// Stops once a call has taken this long.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// Limits the memory that a call holds at once. The default is three quarters of what the
    /// machine, or the container, had available when the process first needed to know.
    ///
    /// An engine cannot see into a state or key that owns heap memory, such as a `Vec`, and
    /// allows 64 bytes for each.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Uses at most this many threads of the current rayon pool; 0, the default, means all of
    /// them. Only tables and [`parallel_ida_star`](Self::parallel_ida_star) use more than one, and
    /// only with the `parallel` feature.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Stops within about 100 ms of the token being cancelled.
    pub fn cancel_on(mut self, token: &CancelToken) -> Self {
        self.cancel = Some(token.clone());
        self
    }

    /// Calls `report` about every 50 ms while a call runs, and once when it ends. Reports come
    /// from any of the search's threads, one at a time. A [`Solver`](crate::sliding::Solver) or a
    /// pattern database makes several calls, whose reports each count from zero.
    pub fn on_progress(mut self, report: impl Fn(&Stats) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// The statistics of the last call, however it ended.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Runs `work` under this search's limits, and keeps its statistics.
    #[inline]
    pub(crate) fn monitored<T>(&mut self, work: impl FnOnce(&Monitor<'_>) -> T) -> T {
        let monitor = Monitor::new(self);
        let result = work(&monitor);
        self.stats = monitor.finish();
        result
    }

    /// Settles the cases that need no search, so `engine` gets a valid start that is not a goal.
    #[inline]
    fn solve<P: Puzzle>(
        &mut self,
        puzzle: &P,
        start: &P::State,
        heuristic: &impl Heuristic<P>,
        engine: impl FnOnce(&Monitor<'_>) -> Result<Verdict<P::Move>, StopReason>,
    ) -> Outcome<P::State, P::Move> {
        let verdict = self.monitored(|monitor| {
            if !puzzle.is_valid(start) {
                Err(StopReason::InvalidStart)
            } else if !heuristic.suits(puzzle) {
                Err(StopReason::WrongHeuristic)
            } else if puzzle.is_goal(start) {
                Ok(Verdict::Solved(Vec::new()))
            } else if puzzle.is_unsolvable(start) {
                Ok(Verdict::Unsolvable)
            } else {
                engine(monitor)
            }
        });
        match verdict {
            Ok(Verdict::Solved(moves)) => {
                self.stats.depth = moves.len() as u32;
                Outcome::Solved(Solution::found(start.clone(), moves))
            }
            Ok(Verdict::NoneWithin(depth)) => Outcome::NoneWithin(depth),
            Ok(Verdict::Unsolvable) => Outcome::Unsolvable,
            Err(reason) => Outcome::Stopped(reason),
        }
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("max_depth", &self.max_depth)
            .field("max_nodes", &self.max_nodes)
            .field("timeout", &self.timeout)
            .field("max_memory", &self.max_memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// A switch that stops searches from another thread. Clones share the switch.
///
/// ```
/// use puzzle_search::{CancelToken, KnightsFen, Outcome, Search, StopReason};
///
/// let token = CancelToken::new();
/// let mut search = Search::new().cancel_on(&token);
/// let far = "00000/10000/11*00/11110/11111".parse()?;
/// let searching = std::thread::spawn(move || search.bounded_dfs(&KnightsFen::new(), &far, 40));
/// token.cancel();
/// assert_eq!(searching.join().unwrap(), Outcome::Stopped(StopReason::Cancelled));
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that has this token, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
