//! Gets a table from a cache or by a search, in as many calls as that takes.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::search::{BallSearch, allocate};
use super::table::TwoBitTable;
use crate::explore::TableError;
use crate::permutation::ranking::CoordinateSpace;
use crate::puzzle::StopReason;
use crate::run::{Budget, Monitor};
use crate::search::Search;
use crate::table::Cache;

pub(in crate::permutation::patterns) struct TwoBitBuilder {
    space: Arc<CoordinateSpace>,
    /// A load cannot go on where it stopped, so after a few in vain the table is built.
    loads_left: u32,
    search: Option<BallSearch>,
    /// Has the search's claim.
    memory: Arc<Budget>,
}

impl TwoBitBuilder {
    pub fn new(space: Arc<CoordinateSpace>) -> Self {
        Self { space, loads_left: 2, search: None, memory: Arc::new(Budget::new(None)) }
    }

    pub fn finish(
        &mut self,
        search: &mut Search,
        mut cache: Option<&mut Cache<'_>>,
    ) -> Result<TwoBitTable, TableError> {
        let fingerprint = self.space.fingerprint();
        let name = format!("permutation-{fingerprint:032x}.two-bit-v1");
        // The words are saved in this machine's byte order, so another must find the checksum wrong.
        let seed = xxh3_64(&fingerprint.to_ne_bytes());
        if let Some(cache) = cache.as_mut().filter(|_| self.loads_left > 0) {
            self.loads_left -= 1;
            if let Some(table) = search.run(|it| self.load(cache, (&name, seed), it))? {
                return Ok(table);
            }
            self.loads_left = 0;
        }
        let table = search.run_slice(&self.memory.clone(), |monitor| self.go_on(monitor))?;
        if let Some(cache) = cache {
            cache.save_arrays(&name, seed, &[bytemuck::cast_slice(&table.words), &table.fallback]);
        }
        Ok(table)
    }

    fn load(
        &self,
        cache: &mut Cache<'_>,
        (name, seed): (&str, u64),
        monitor: &Monitor<'_>,
    ) -> Result<Option<TwoBitTable>, TableError> {
        let (mut words, mut fallback, _claim) = allocate::<u64>(self.space.size, monitor)?;
        let arrays = &mut [bytemuck::cast_slice_mut(&mut words), &mut fallback[..]];
        let is_loaded = cache.load_arrays(name, seed, arrays, monitor)?;
        Ok(is_loaded.then(|| TwoBitTable::new(words, fallback)))
    }

    fn go_on(&mut self, monitor: &Monitor<'_>) -> Result<TwoBitTable, StopReason> {
        let mut search = match self.search.take() {
            Some(search) => search,
            None => BallSearch::new(self.space.size, monitor)?,
        };
        if let Err(reason) = search.run(&self.space, monitor) {
            self.search = (reason == StopReason::TimeLimit).then_some(search);
            return Err(reason);
        }
        Ok(search.into_table())
    }
}
