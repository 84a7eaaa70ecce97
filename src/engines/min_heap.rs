//! A binary heap within the memory budget, for priorities too many and too unruly for buckets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::puzzle::StopReason;
use crate::run::{Claim, Monitor, footprint};

/// Gives the least entry.
pub(crate) struct MinHeap<E> {
    entries: BinaryHeap<Reverse<E>>,
    claim: Claim,
}

impl<E: Ord> MinHeap<E> {
    pub fn new() -> Self {
        Self { entries: BinaryHeap::new(), claim: Claim::new() }
    }

    pub fn push(&mut self, entry: E, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        if self.entries.len() == self.entries.capacity() {
            self.grow(monitor)?;
        }
        self.entries.push(Reverse(entry));
        Ok(())
    }

    pub fn peek(&self) -> Option<&E> {
        self.entries.peek().map(|entry| &entry.0)
    }

    pub fn pop(&mut self) -> Option<E> {
        self.entries.pop().map(|entry| entry.0)
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &E> {
        self.entries.iter().map(|entry| &entry.0)
    }

    #[cold]
    fn grow(&mut self, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        let more = self.entries.len() / 2 + 16;
        let bytes = (self.entries.len() + more) as u64 * footprint::<E>();
        // The allocator may have to copy, and then holds the old array beside the new.
        self.claim.grow(bytes, monitor)?;
        self.entries.try_reserve_exact(more).map_err(|_| StopReason::MemoryLimit)?;
        self.claim.shrink_to(bytes);
        Ok(())
    }
}

/// Gives the state's number of least priority, and among equals the lowest.
pub(super) struct NumberHeap(
    /// A priority in the high half, and a number in the low.
    MinHeap<u64>,
);

impl NumberHeap {
    pub fn new() -> Self {
        Self(MinHeap::new())
    }

    pub fn push(
        &mut self,
        priority: u32,
        number: u32,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        self.0.push(u64::from(priority) << 32 | u64::from(number), monitor)
    }

    /// The priority and the number.
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        self.0.pop().map(|entry| ((entry >> 32) as u32, entry as u32))
    }
}
