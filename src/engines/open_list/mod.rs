//! The priority queues: [`BucketRing`] for a small search, and [`OpenList`] for a large one.

mod bucket;
mod bucket_queue;
mod overflow;
mod radix;
mod ring;

pub(super) use bucket_queue::OpenList;
pub(super) use ring::BucketRing;
