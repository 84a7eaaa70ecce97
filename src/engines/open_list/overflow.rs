//! The items of an open list whose priorities fit neither its buckets nor its radix heap.

use std::cmp::{Ordering, Reverse};

use crate::engines::min_heap::MinHeap;
use crate::puzzle::StopReason;
use crate::run::Monitor;

/// Gives the item of least priority, and among equals the newest.
pub(super) struct Overflow<T> {
    heap: MinHeap<OverflowEntry<T>>,
    /// The items that have come so far.
    arrivals: u64,
}

impl<T> Overflow<T> {
    pub fn new() -> Self {
        Self { heap: MinHeap::new(), arrivals: 0 }
    }

    pub fn push(
        &mut self,
        priority: u64,
        item: T,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        self.arrivals += 1;
        self.heap.push(OverflowEntry { order: (priority, Reverse(self.arrivals)), item }, monitor)
    }

    #[inline]
    pub fn least(&self) -> Option<u64> {
        self.heap.peek().map(|entry| entry.order.0)
    }

    /// The next item, if it has this priority.
    pub fn pop(&mut self, priority: u64) -> Option<T> {
        self.least().filter(|&least| least == priority)?;
        self.heap.pop().map(|entry| entry.item)
    }

    /// Every item with its priority, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.heap.iter().map(|entry| (entry.order.0, &entry.item))
    }
}

/// Compares by `order` alone: the priority, and the arrival.
struct OverflowEntry<T> {
    order: (u64, Reverse<u64>),
    item: T,
}

impl<T> Ord for OverflowEntry<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.order.cmp(&other.order)
    }
}

impl<T> PartialOrd for OverflowEntry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for OverflowEntry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl<T> Eq for OverflowEntry<T> {}
