//! A priority queue for whole numbers.

use super::bucket::Bucket;
use super::overflow::Overflow;
use super::radix::RadixHeap;
use crate::puzzle::StopReason;
use crate::run::{ClaimedVec, Monitor};

/// The priorities that have a bucket of their own. Empty, those take at most 200 kB.
const WINDOW: u64 = 1 << 12;

/// Gives the item of least priority, and among equals the newest. Priorities may come in any order.
///
/// Each priority in a window has its own bucket, so that a push or a pop takes constant time (Dial
/// 1969). Higher ones go to a radix heap, and the few that fit neither to a binary heap.
pub(crate) struct OpenList<T> {
    /// The priority of `buckets[0]`.
    base: u64,
    buckets: ClaimedVec<Bucket<T>>,
    /// Every bucket before this one is empty.
    first: usize,
    /// Its floor is never below the end of the window.
    high: RadixHeap<T>,
    /// Those below the window, or between it and that floor.
    overflow: Overflow<T>,
}

impl<T> OpenList<T> {
    /// A queue whose window begins at `base`.
    pub fn new(base: u64) -> Self {
        let base = base.min(u64::MAX - WINDOW);
        let high = RadixHeap::new(base + WINDOW);
        Self { base, buckets: ClaimedVec::new(), first: 0, high, overflow: Overflow::new() }
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        priority: u64,
        item: T,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let Some(index @ ..WINDOW) = priority.checked_sub(self.base) else {
            return self.push_outside(priority, item, monitor);
        };
        let index = index as usize;
        if index >= self.buckets.len() {
            self.add_buckets(index + 1, monitor)?;
        }
        self.first = self.first.min(index);
        self.buckets[index].push(item, monitor)
    }

    #[cold]
    fn add_buckets(&mut self, len: usize, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        (self.buckets.len()..len).try_for_each(|_| self.buckets.push(Bucket::new(), monitor))
    }

    #[inline(never)]
    fn push_outside(
        &mut self,
        priority: u64,
        item: T,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        if priority >= self.high.floor() {
            return self.high.push(priority, item, monitor);
        }
        self.overflow.push(priority, item, monitor)
    }

    /// The least priority. After an error the queue is fit only to be dropped.
    #[inline]
    pub fn least(&mut self, monitor: &Monitor<'_>) -> Result<Option<u64>, StopReason> {
        while self.buckets.get(self.first).is_some_and(Bucket::is_empty) {
            self.first += 1;
        }
        let bucketed = (self.first < self.buckets.len()).then(|| self.base + self.first as u64);
        match (bucketed, self.overflow.least()) {
            (_, Some(least)) => Ok(Some(least.min(bucketed.unwrap_or(u64::MAX)))),
            (Some(_), None) => Ok(bucketed),
            (None, None) => self.high.least(monitor),
        }
    }

    /// The newest item of this priority, which [`least`](Self::least) has given since the last push.
    #[inline]
    pub fn pop(&mut self, priority: u64) -> Option<T> {
        match priority.checked_sub(self.base) {
            Some(index @ ..WINDOW) => self.buckets[index as usize].pop(),
            _ if priority == self.high.floor() => self.high.pop(),
            _ => self.overflow.pop(priority),
        }
    }

    /// Gives back the memory of a bucket that has just been emptied.
    #[inline]
    pub fn shrink(&mut self) {
        if let Some(bucket) = self.buckets.get_mut(self.first) {
            bucket.shrink();
        }
    }

    /// The items of each bucket in the window that has any, oldest first. The others are dropped.
    pub fn into_buckets(self) -> impl Iterator<Item = impl Iterator<Item = T>> {
        self.buckets.into_iter().filter(|bucket| !bucket.is_empty()).map(Bucket::into_items)
    }

    /// Empties the queue for another use, with a window that begins at `base`.
    pub fn reset(&mut self, base: u32) {
        self.buckets[self.first..].iter_mut().for_each(Bucket::clear);
        (self.base, self.first) = (base.into(), self.buckets.len());
        self.high.reset(self.base + WINDOW);
        self.overflow = Overflow::new();
    }

    /// Every item with its priority, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        let buckets = self.buckets.iter().zip(self.base..);
        buckets
            .flat_map(|(bucket, priority)| bucket.iter().map(move |item| (priority, item)))
            .chain(self.high.iter())
            .chain(self.overflow.iter())
    }
}
