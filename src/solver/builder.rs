//! Gets the tables of a pattern database, from a cache or by a search that can be paused.

use super::resumable::ResumableBuild;
use crate::explore::{Backward, DenseBfs, EntrySize, Explored, Storage, TableError};
use crate::puzzle::{Goals, Predecessors, Ranking};
use crate::run::Monitor;
use crate::search::Search;
use crate::table::{Cache, Table};

/// The table that a time limit has interrupted, if any.
#[derive(Default)]
pub(crate) struct UnfinishedTable {
    name: String,
    work: ResumableBuild<DenseBfs>,
}

/// Gets one table after another.
pub(crate) struct TableBuilder<'a> {
    pub cache: Option<Cache<'a>>,
    pub unfinished: &'a mut UnfinishedTable,
}

impl TableBuilder<'_> {
    /// The whole table of a ranked puzzle, as an array. `name` tells it from every other, and is its
    /// file's in the cache. Asked for the same table after an error, this goes on where it was.
    pub fn table<P>(
        &mut self,
        search: &mut Search,
        puzzle: P,
        name: &str,
        entries: EntrySize,
    ) -> Result<Table<P>, TableError>
    where
        P: Goals + Predecessors + Clone + Sync,
    {
        if self.unfinished.name != name {
            *self.unfinished = UnfinishedTable { name: name.into(), ..UnfinishedTable::default() };
        }
        let table = match self.load(search, &puzzle)? {
            Some(table) => table,
            None => self.build(search, puzzle, entries)?,
        };
        *self.unfinished = UnfinishedTable::default();
        Ok(table)
    }

    fn load<P: Goals + Clone>(
        &mut self,
        search: &mut Search,
        puzzle: &P,
    ) -> Result<Option<Table<P>>, TableError> {
        let UnfinishedTable { name, work } = self.unfinished;
        let Some(cache) = &mut self.cache else { return Ok(None) };
        work.load(search, |monitor| cache.load(puzzle.clone(), name, monitor))
    }

    fn build<P: Goals + Predecessors + Sync>(
        &mut self,
        search: &mut Search,
        puzzle: P,
        entries: EntrySize,
    ) -> Result<Table<P>, TableError> {
        let UnfinishedTable { name, work } = self.unfinished;
        let ended = work.build(
            search,
            |monitor| begin_at_goals(&puzzle, entries, monitor),
            |bfs, monitor| bfs.run(&Backward(&puzzle), u32::MAX, monitor).map(drop),
        )?;
        let (counts, distances) = ended.finish();
        let storage = Storage::Dense(distances.ok_or(TableError::NotRanked)?);
        let table = Table::new(puzzle, Explored { counts, complete: true, storage });
        if let Some(cache) = &mut self.cache {
            cache.save(&table, name);
        }
        Ok(table)
    }
}

fn begin_at_goals<P: Goals + Predecessors + Sync>(
    puzzle: &P,
    entries: EntrySize,
    monitor: &Monitor<'_>,
) -> Result<DenseBfs, TableError> {
    let size = puzzle.ranking().ok_or(TableError::NotRanked)?.size();
    let mut bfs = DenseBfs::new(size, Some(entries), monitor)?;
    let goals = puzzle.goals().count() as u64;
    bfs.start(&Backward(puzzle), puzzle.goals(), &[goals], monitor)?;
    Ok(bfs)
}
