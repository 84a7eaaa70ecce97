//! Loads or builds one table, in as many calls as the time limits make it take.

use std::sync::Arc;

use crate::explore::TableError;
use crate::puzzle::StopReason;
use crate::run::{Budget, Monitor};
use crate::search::Search;

/// Loading cannot go on where it stopped. After so many tries in vain, the table is built instead.
const MOST_LOADS: u32 = 2;

/// What a time limit has left of the work on a table, which a search of type `S` builds.
pub(crate) struct ResumableBuild<S> {
    /// The loads that have run out of time.
    loads: u32,
    begun: Option<S>,
    /// Has the search's claims.
    memory: Arc<Budget>,
}

impl<S> Default for ResumableBuild<S> {
    fn default() -> Self {
        Self { loads: 0, begun: None, memory: Arc::new(Budget::new(None)) }
    }
}

impl<S> ResumableBuild<S> {
    /// Calls `load`, unless it is time to build.
    pub fn load<T>(
        &mut self,
        search: &mut Search,
        load: impl FnOnce(&Monitor<'_>) -> Result<Option<T>, TableError>,
    ) -> Result<Option<T>, TableError> {
        if self.begun.is_some() || self.loads == MOST_LOADS {
            return Ok(None);
        }
        let loaded = search.run(load);
        self.loads += u32::from(matches!(loaded, Err(TableError::Stopped(StopReason::TimeLimit))));
        loaded
    }

    /// Runs the search that was begun, or else a new one, and returns it once it has ended.
    pub fn build(
        &mut self,
        search: &mut Search,
        begin: impl FnOnce(&Monitor<'_>) -> Result<S, TableError>,
        run: impl FnOnce(&mut S, &Monitor<'_>) -> Result<(), StopReason>,
    ) -> Result<S, TableError> {
        search.run_slice(&self.memory, |monitor| {
            let mut build = self.begun.take().map_or_else(|| begin(monitor), Ok)?;
            if let Err(reason) = run(&mut build, monitor) {
                self.begun = (reason == StopReason::TimeLimit).then_some(build);
                return Err(reason.into());
            }
            Ok(build)
        })
    }
}
