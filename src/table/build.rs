//! Chooses a table's storage, and runs the search that suits it.

use super::distances::Width;
use super::hashed::{Flood, Hashed};
use super::sweep::Sweep;
use super::{Storage, Table, TableError};
use crate::search::Monitor;
use crate::{Goals, Predecessors, Ranking, Search};

/// The distance table of a whole puzzle.
///
/// This is [`Search::reverse_bfs_table`] with no limit but the machine's memory.
///
/// # Errors
///
/// Those of [`Search::reverse_bfs_table`].
///
/// ```
/// use puzzle_search::{EightPuzzle, reverse_bfs_table};
///
/// let table = reverse_bfs_table(EightPuzzle::new())?;
/// assert_eq!(table.depth_counts().iter().sum::<u64>(), 181_440);
/// let solution = table.solve(&"12x453786".parse()?).into_solution().unwrap();
/// assert_eq!(solution.moves().to_string(), "dd");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn reverse_bfs_table<P>(puzzle: P) -> Result<Table<P>, TableError>
where
    P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
{
    Search::new().reverse_bfs_table(puzzle)
}

impl Search {
    /// Searches back from the goals, breadth first, and keeps every distance up to
    /// [`max_depth`](Self::max_depth).
    ///
    /// Time is linear in the number of states and moves; [`Table`] gives the memory.
    ///
    /// # Errors
    ///
    /// [`TableError::TooLarge`], at once, if there is no depth limit and an array over the
    /// puzzle's ranking would not fit the memory budget. With any depth limit the table stays a
    /// hash map instead, so set one if only a small part of a huge ranking is solvable.
    /// [`TableError::Stopped`] if a limit runs out or a law is broken.
    pub fn reverse_bfs_table<P>(&mut self, puzzle: P) -> Result<Table<P>, TableError>
    where
        P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
    {
        Ok(self.explore(&puzzle, Some(Width::Byte))?.into_table(puzzle))
    }

    /// Like [`reverse_bfs_table`](Self::reverse_bfs_table) in a quarter of the memory, with the
    /// same answers.
    ///
    /// It keeps each distance modulo 3, which is enough to tell downhill from uphill. In return,
    /// [`Table::distance`] walks to the goal and [`Table::states_at`] searches again.
    ///
    /// # Errors
    ///
    /// [`TableError::NotRanked`], [`TableError::NotReversible`], and those of `reverse_bfs_table`.
    ///
    /// ```
    /// use puzzle_search::{EightPuzzle, Search};
    ///
    /// let table = Search::new().compact_table(EightPuzzle::new())?;
    /// assert_eq!(table.memory(), 181_440 / 4);
    /// assert_eq!(table.distance(&"23415x768".parse()?), Some(19));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compact_table<P>(&mut self, puzzle: P) -> Result<Table<P>, TableError>
    where
        P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
    {
        if puzzle.ranking().is_none() {
            return Err(TableError::NotRanked);
        }
        if !puzzle.is_reversible() {
            return Err(TableError::NotReversible);
        }
        Ok(self.explore(&puzzle, Some(Width::Compact))?.into_table(puzzle))
    }

    /// The [`depth_counts`](Table::depth_counts) of a table, without keeping one. With a ranking
    /// this takes three bits per rank; without, as much as the table would.
    ///
    /// # Errors
    ///
    /// Those of [`reverse_bfs_table`](Self::reverse_bfs_table).
    ///
    /// ```
    /// use puzzle_search::{Search, SlidingPuzzle};
    ///
    /// let counts = Search::new().max_depth(5).count_states(&SlidingPuzzle::new(4, 4)?)?;
    /// assert_eq!(counts, [1, 2, 4, 10, 24, 54]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_states<P>(&mut self, puzzle: &P) -> Result<Vec<u64>, TableError>
    where
        P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
    {
        Ok(self.explore(puzzle, None)?.counts)
    }

    fn explore<P>(
        &mut self,
        puzzle: &P,
        width: Option<Width>,
    ) -> Result<Explored<P::State, P::Key>, TableError>
    where
        P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
    {
        self.monitored(|monitor| {
            let explored = explore(puzzle, width, monitor)?;
            monitor.set_depth(explored.counts.len().saturating_sub(1) as u32);
            Ok(explored)
        })
    }
}

struct Explored<S, K> {
    counts: Vec<u64>,
    complete: bool,
    storage: Storage<S, K>,
}

impl<S, K> Explored<S, K> {
    fn into_table<P: Goals<State = S, Key = K>>(self, puzzle: P) -> Table<P> {
        Table { puzzle, counts: self.counts, complete: self.complete, storage: self.storage }
    }
}

impl<P: Goals> From<Flood<'_, P>> for Explored<P::State, P::Key> {
    fn from(flood: Flood<'_, P>) -> Self {
        Self {
            counts: flood.counts,
            complete: flood.complete,
            storage: Storage::Hashed(flood.table),
        }
    }
}

/// Every search starts hashed, because only searching shows how much of a ranking is solvable. It
/// moves to an array of this width, or to bare bitmaps, once that is likely to be smaller.
fn explore<P>(
    puzzle: &P,
    width: Option<Width>,
    monitor: &Monitor<'_>,
) -> Result<Explored<P::State, P::Key>, TableError>
where
    P: Goals<State: Send + Sync, Key: Send + Sync> + Predecessors + Sync,
{
    let Some(size) = puzzle.ranking().map(|ranking| ranking.size()) else {
        return Ok(Flood::run(puzzle, monitor, u64::MAX)?.into());
    };
    let state_bytes = Hashed::<P::State, P::Key>::STATE_BYTES;
    let needed = Sweep::<P>::bytes_needed(size, width);
    let array_bytes = width.map_or(needed, |width| width.bytes_for(size));
    let break_even = array_bytes / state_bytes;
    let fits = monitor.has_room(needed);
    // What the hashed start holds must fit beside the array.
    let spare = || monitor.budget().saturating_sub(needed) / (2 * state_bytes);
    let cap = match (monitor.search.max_depth, fits) {
        (Some(_), true) => break_even.min(spare()),
        (Some(_), false) => u64::MAX,
        (None, true) => (break_even / 32).min(1 << 10),
        (None, false) => (monitor.budget() / (8 * state_bytes)).min(1 << 16),
    };
    let flood = Flood::run(puzzle, monitor, cap)?;
    let array_is_better =
        || width.is_some() && array_bytes < flood.table.bytes() && monitor.has_room(needed);
    if flood.is_finished() && !array_is_better() {
        return Ok(flood.into());
    }

    let mut sweep = hand_over(puzzle, flood, size, width, monitor)?;
    let complete = sweep.run()?;
    let (counts, distances) = sweep.finish();
    let storage = match distances {
        None => Storage::Hashed(Hashed::new()),
        Some(distances) => Storage::Dense(distances),
    };
    // So little of the ranking is solvable that a hash map is smaller after all.
    if width.is_some() && counts.iter().sum::<u64>() < break_even / 3 {
        drop(storage);
        return Ok(Flood::run(puzzle, monitor, u64::MAX)?.into());
    }
    Ok(Explored { counts, complete, storage })
}

/// A sweep that goes on where a flood gave up, or from the goals if there is no room for both.
fn hand_over<'a, P: Goals + Predecessors + Sync>(
    puzzle: &'a P,
    flood: Flood<'_, P>,
    size: u64,
    width: Option<Width>,
    monitor: &'a Monitor<'a>,
) -> Result<Sweep<'a, P>, TableError> {
    let (states, counts) = (flood.table.into_states(monitor), flood.counts);
    let resume = |states: &[P::State], counts: &[u64]| {
        let mut sweep = Sweep::new(puzzle, monitor, size, width)?;
        sweep.resume(states, counts)?;
        Ok(sweep)
    };
    let list_bytes = 16 * states.len() as u64;
    if monitor.has_room(Sweep::<P>::bytes_needed(size, width).saturating_add(list_bytes)) {
        return resume(&states, &counts).inspect(|_| monitor.free(states));
    }
    let goals = states[..counts.first().map_or(0, |&count| count as usize)].to_vec();
    monitor.free(states);
    resume(&goals, &counts[..counts.len().min(1)])
}
