//! A breadth-first search in no more memory than the table.
//!
//! The *ball* of depth `d` is the ranks within `d` moves. It is in bitmap `d % 2`, and the next is
//! made from it in the other. Once that next ball is large, `d` is the base, and the two bitmaps have
//! three of the codes. The layer after them goes in the first bitmap alone, which is the fourth.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::table::TwoBitTable;
use crate::permutation::ranking::{CoordinateSpace, RankBits};
use crate::platform::memory;
use crate::puzzle::{RankRun, StopReason};
use crate::run::{Claim, Monitor};

/// The two bits, the fallback, and the queues of the first layers.
pub(in crate::permutation::patterns) const BYTES_PER_ENTRY: f64 =
    1.0 / 4.0 + 1.0 / 64.0 + 16.0 / RANKS_PER_QUEUED as f64;
/// One entry in so many, at most, is within the base depth, and costs a second cache miss.
const ENTRIES_PER_FALLBACK: u64 = 32;
/// A layer is expanded rank by rank if it has at most one in so many. That costs less than a pass.
const RANKS_PER_QUEUED: u64 = 4096;
/// The words of each bitmap in one thread's piece of work.
const CHUNK_WORDS: usize = 1 << 12;
/// Leaves room in a byte for the distances above it.
const DEEPEST_BASE: u8 = 250;

/// The zeroed arrays for so many entries.
pub(super) fn allocate<W: bytemuck::Zeroable>(
    size: u64,
    monitor: &Monitor<'_>,
) -> Result<(Vec<W>, Vec<u8>, Claim), StopReason> {
    let claim = Claim::of((size as f64 * BYTES_PER_ENTRY) as u64, monitor)?;
    let arrays = memory::zeroed(2 * size.div_ceil(64)).zip(memory::zeroed(size.div_ceil(64) + 1));
    let (words, fallback) = arrays.ok_or(StopReason::MemoryLimit)?;
    Ok((words, fallback, claim))
}

pub(super) struct BallSearch {
    words: Vec<AtomicU64>,
    fallback: Vec<u8>,
    /// The depth of the last whole ball, and its ranks.
    depth: u8,
    ball_len: u64,
    is_last_step: bool,
    /// The ranks of that depth that are still to be expanded, if they were few enough to list.
    queue: Option<Vec<u64>>,
    next_queue: Vec<u64>,
    /// Of the step under way: the chunks that a pass has finished, and the new ranks.
    is_done: Vec<bool>,
    found: AtomicU64,
    _claim: Claim,
}

/// One of the two bitmaps.
#[derive(Clone, Copy)]
struct Bitmap<'a> {
    words: &'a [AtomicU64],
    parity: usize,
}

impl Bitmap<'_> {
    #[inline(always)]
    fn load(self, word: usize) -> u64 {
        self.words.get(2 * word + self.parity).map_or(0, |bits| bits.load(Relaxed))
    }

    #[inline(always)]
    fn store(self, word: usize, bits: u64) {
        self.words[2 * word + self.parity].store(bits, Relaxed);
    }

    /// Says whether the rank is new.
    fn insert(self, rank: u64) -> bool {
        let (word, bit) = ((rank / 64) as usize, 1 << (rank % 64));
        let before = self.load(word);
        self.store(word, before | bit);
        before & bit == 0
    }
}

impl RankBits for Bitmap<'_> {
    const RANKS_PER_LINE: u64 = 256;

    #[inline(always)]
    fn word(&self, first: u64) -> u64 {
        let word = (first / 64) as usize;
        let pair = u128::from(self.load(word + 1)) << 64 | u128::from(self.load(word));
        (pair >> (first % 64)) as u64
    }
}

impl BallSearch {
    /// The goal has rank 0.
    pub fn new(size: u64, monitor: &Monitor<'_>) -> Result<Self, StopReason> {
        let (words, mut fallback, claim) = allocate::<AtomicU64>(size, monitor)?;
        words[0].store(1, Relaxed);
        fallback[0] = 1;
        Ok(Self {
            is_done: vec![false; (words.len() / 2).div_ceil(CHUNK_WORDS)],
            words,
            fallback,
            depth: 0,
            ball_len: 1,
            is_last_step: false,
            queue: Some(vec![0]),
            next_queue: Vec::new(),
            found: 0.into(),
            _claim: claim,
        })
    }

    pub fn run(
        &mut self,
        space: &CoordinateSpace,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        monitor.expect_nodes(space.size);
        monitor.set_nodes(self.ball_len);
        loop {
            monitor.set_depth(u32::from(self.depth) + 1);
            if self.queue.is_some() {
                self.expand_queue(space, monitor)?;
            } else {
                self.expand_all(space, monitor)?;
            }
            if self.is_last_step {
                return Ok(());
            }
            self.close_step(space.size, monitor)?;
        }
    }

    pub fn into_table(self) -> TwoBitTable {
        TwoBitTable::new(self.words.into_iter().map(AtomicU64::into_inner).collect(), self.fallback)
    }

    fn close_step(&mut self, size: u64, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        let found = std::mem::take(self.found.get_mut());
        self.ball_len += found;
        self.is_last_step =
            self.ball_len > size / ENTRIES_PER_FALLBACK || found == 0 || self.depth == DEEPEST_BASE;
        let is_listed = self.next_queue.len() as u64 == found && !self.is_last_step;
        self.queue = Some(std::mem::take(&mut self.next_queue)).filter(|_| is_listed);
        *self.fallback.last_mut().expect("the base has its byte") = self.depth;
        self.depth += 1;
        self.is_done.fill(false);
        monitor.add_nodes(found)
    }

    /// A top-down step. The other bitmap lacks only the queue's layer and the next.
    fn expand_queue(
        &mut self,
        space: &CoordinateSpace,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let [ball, next] = bitmaps(&self.words, self.depth);
        let (queue, mut poller) = (self.queue.get_or_insert_default(), monitor.poller());
        let most_listed = (space.size / RANKS_PER_QUEUED) as usize;
        self.next_queue.reserve_exact(most_listed - self.next_queue.len());
        while let Some(&rank) = queue.last() {
            poller.tick()?;
            next.insert(rank);
            for neighbour in space.all_neighbours(rank) {
                if ball.word(neighbour) & 1 == 0 && next.insert(neighbour) {
                    note_depth(&mut self.fallback[(neighbour / 64) as usize], self.depth + 1);
                    *self.found.get_mut() += 1;
                    if self.next_queue.len() < most_listed {
                        self.next_queue.push(neighbour);
                    }
                }
            }
            queue.pop();
        }
        Ok(())
    }

    /// A bottom-up step. A thread reads the whole ball, and writes its own chunk of the other bitmap.
    fn expand_all(
        &mut self,
        space: &CoordinateSpace,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let Self { depth, is_last_step, .. } = *self;
        let ([ball, next], found) = (bitmaps(&self.words, depth), &self.found);
        let chunks = self.fallback[..self.words.len() / 2].chunks_mut(CHUNK_WORDS);
        let chunks = chunks.zip(&mut self.is_done).zip((0..).step_by(CHUNK_WORDS));
        let due = chunks.filter(|((_, is_done), _)| !**is_done);
        let threads = monitor.threads();
        monitor.run_tasks(threads, due, RankRun::new, |run, ((fallback, is_done), first)| {
            monitor.poll()?;
            run.reset(64 * first as u64..space.size.min(64 * (first + fallback.len()) as u64));
            assert!(space.expand(&ball, run), "a table of two bits has many rows");
            let mut new_ranks = 0;
            for ((&reached, least), word) in run.exact_words().iter().zip(fallback).zip(first..) {
                let new = reached & !ball.load(word);
                next.store(word, new | if is_last_step { next } else { ball }.load(word));
                new_ranks += u64::from(new.count_ones());
                if new != 0 {
                    note_depth(least, depth + 1);
                }
            }
            found.fetch_add(new_ranks, Relaxed);
            *is_done = true;
            Ok(())
        })
    }
}

/// The bitmap of the ball of this depth, and the other.
fn bitmaps(words: &[AtomicU64], depth: u8) -> [Bitmap<'_>; 2] {
    [depth, depth + 1].map(|depth| Bitmap { words, parity: usize::from(depth % 2) })
}

/// Depths come in order, so the first is the least.
fn note_depth(fallback: &mut u8, depth: u8) {
    if *fallback == 0 {
        *fallback = depth + 1;
    }
}
