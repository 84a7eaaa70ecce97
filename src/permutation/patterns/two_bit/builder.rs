//! Gets a table from a cache or by a search, in as many calls as that takes.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::search::{BallSearch, allocate};
use super::table::TwoBitTable;
use crate::explore::TableError;
use crate::permutation::ranking::CoordinateSpace;
use crate::run::Monitor;
use crate::search::Search;
use crate::solver::ResumableBuild;
use crate::table::Cache;

pub(in crate::permutation::patterns) struct TwoBitBuilder {
    space: Arc<CoordinateSpace>,
    work: ResumableBuild<BallSearch>,
}

impl TwoBitBuilder {
    pub fn new(space: Arc<CoordinateSpace>) -> Self {
        Self { space, work: ResumableBuild::default() }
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
        let Self { space, work } = self;
        if let Some(cache) = &mut cache
            && let Some(table) = work.load(search, |it| load(space, cache, (&name, seed), it))?
        {
            return Ok(table);
        }
        let ended = work.build(
            search,
            |monitor| Ok(BallSearch::new(space.size, monitor)?),
            |ball, monitor| ball.run(space, monitor),
        )?;
        let table = ended.into_table();
        if let Some(cache) = cache {
            cache.save_arrays(&name, seed, &[bytemuck::cast_slice(&table.words), &table.fallback]);
        }
        Ok(table)
    }
}

fn load(
    space: &CoordinateSpace,
    cache: &mut Cache<'_>,
    (name, seed): (&str, u64),
    monitor: &Monitor<'_>,
) -> Result<Option<TwoBitTable>, TableError> {
    let (mut words, mut fallback, _claim) = allocate::<u64>(space.size, monitor)?;
    let arrays = &mut [bytemuck::cast_slice_mut(&mut words), &mut fallback[..]];
    let is_loaded = cache.load_arrays(name, seed, arrays, monitor)?;
    Ok(is_loaded.then(|| TwoBitTable::new(words, fallback)))
}
