//! Several calls that share one search's limits, and add up to one set of statistics.

use super::{Search, Stats};
use crate::memory;

pub(crate) struct Stages<'a> {
    search: &'a mut Search,
    /// The bytes that earlier stages have left in use.
    held: u64,
}

impl Search {
    pub(crate) fn stages(&mut self) -> Stages<'_> {
        self.stats = Stats::default();
        Stages { search: self, held: 0 }
    }
}

impl Stages<'_> {
    /// Calls `stage` with a search that has what is left of the limits.
    pub fn run<T>(&mut self, stage: impl FnOnce(&mut Search) -> T) -> T {
        let mut rest = self.search.clone();
        let spent = std::mem::take(&mut rest.stats);
        rest.max_nodes = rest.max_nodes.map(|max| max.saturating_sub(spent.nodes));
        rest.timeout = rest.timeout.map(|limit| limit.saturating_sub(spent.elapsed));
        if self.held > 0 {
            rest.max_memory = Some(
                rest.max_memory.unwrap_or_else(memory::default_budget).saturating_sub(self.held),
            );
        }
        let result = stage(&mut rest);
        self.search.stats = Stats {
            nodes: spent.nodes + rest.stats.nodes,
            expected_nodes: None,
            depth: spent.depth.max(rest.stats.depth),
            peak_memory: spent.peak_memory.max(self.held + rest.stats.peak_memory),
            elapsed: spent.elapsed + rest.stats.elapsed,
        };
        result
    }

    /// Notes memory that stays in use during the later stages.
    pub fn hold(&mut self, bytes: u64) {
        self.held += bytes;
    }
}
