//! Hashes a sample of a puzzle's moves, to notice rules that changed while their id did not.
//!
//! The hashes are a part of the folder's format, and must never change. None depends on the order
//! of the roots or of the moves, or on their repeats.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::bytes::hash_words;
use super::records::space::RecordSpace;
use crate::explore::error::TableError;
use crate::puzzle::StopReason;
use crate::run::{ClaimedVec, Monitor};

const SAMPLED_RANKS: u64 = 1024;
const BEAM_WIDTH: usize = 32;
const BEAM_DEPTH: u32 = 32;

/// One hash for the moves from ranks all over the space, and then one for each step of a beam from
/// the roots. The beam stops at the depth limit, so compare two samples as far as both go.
pub(super) fn sample_moves(
    space: &dyn RecordSpace,
    roots: &[u8],
    monitor: &Monitor<'_>,
) -> Result<Vec<u64>, TableError> {
    let mut hashes = vec![sample_ranks(space, monitor)?];
    let mut beam = SampleBeam::default();
    for root in roots.chunks_exact(space.format().len) {
        beam.offer(xxh3_64(root), root);
    }
    for _ in 0..BEAM_DEPTH.min(monitor.max_depth()) {
        hashes.push(beam.step(space, monitor)?);
    }
    Ok(hashes)
}

fn sample_ranks(space: &dyn RecordSpace, monitor: &Monitor<'_>) -> Result<u64, StopReason> {
    let size = space.format().ranks.unwrap_or(0);
    let mut poller = monitor.poller();
    let mut hashes = Vec::new();
    for number in 0..SAMPLED_RANKS.min(size) {
        poller.tick()?;
        let rank = if size <= SAMPLED_RANKS { number } else { hash_words(&[number]) % size };
        hashes.push(space.successor_ranks(rank).map_or(0, hash_set));
    }
    Ok(hash_words(&hashes))
}

fn hash_set(mut words: Vec<u64>) -> u64 {
    words.sort_unstable();
    words.dedup();
    hash_words(&words)
}

/// A beam search that keeps the records with the least hashes, which is a random choice.
#[derive(Default)]
struct SampleBeam {
    /// The records to expand next, in the order of their hashes.
    next: Vec<(u64, Vec<u8>)>,
    expanded: HashSet<u64>,
}

impl SampleBeam {
    fn offer(&mut self, hash: u64, record: &[u8]) {
        if let Err(place) = self.next.binary_search_by_key(&hash, |(hash, _)| *hash)
            && place < BEAM_WIDTH
            && !self.expanded.contains(&hash)
        {
            self.next.insert(place, (hash, record.to_vec()));
            self.next.truncate(BEAM_WIDTH);
        }
    }

    /// Moves on by one layer, and returns a hash of each record's set of children.
    fn step(&mut self, space: &dyn RecordSpace, monitor: &Monitor<'_>) -> Result<u64, TableError> {
        let layer = std::mem::take(&mut self.next);
        self.expanded.extend(layer.iter().map(|(hash, _)| hash));
        let (mut batch, mut hashes) = (Vec::new(), Vec::new());
        for (_, record) in &layer {
            let mut children = ClaimedVec::new();
            space.expand(record, monitor, &mut batch, &mut |records| {
                for child in records.chunks_exact(record.len()) {
                    let hash = xxh3_64(child);
                    children.push(hash, monitor)?;
                    self.offer(hash, child);
                }
                Ok(monitor.poll().map(drop)?)
            })?;
            hashes.push(hash_set(children.into_vec()));
        }
        Ok(hash_words(&hashes))
    }
}
