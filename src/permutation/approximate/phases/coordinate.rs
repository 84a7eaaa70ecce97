//! The values that some invariants take together, numbered, with a move table.

use std::collections::{HashMap, VecDeque};

use foldhash::fast::FixedState;

use super::invariants::{Invariant, InvariantSet};
use super::powers::members;
use crate::permutation::approximate::file::{Decoder, Encoder};
use crate::permutation::group::points::{Permutation, Point};
use crate::puzzle::StopReason;
use crate::run::{Claim, IndirectSort, Monitor};

/// What a value takes in a hash map that is less than half full.
const INDEX_BYTES: u64 = 36;

/// The goal has the value 0.
pub(super) struct CosetCoordinate {
    invariants: InvariantSet,
    /// The value of each hash.
    index: HashMap<u64, u32, FixedState>,
    /// For each value, a row of those that the phase's moves lead to.
    pub successors: Vec<u32>,
}

impl CosetCoordinate {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// `None` for an element that is not in the phase's group.
    #[inline]
    pub fn value(&self, element: &[Point], invariants: &[Invariant]) -> Option<u32> {
        self.index.get(&self.hash(element, invariants)).copied()
    }

    #[inline]
    fn hash(&self, element: &[Point], invariants: &[Invariant]) -> u64 {
        members(self.invariants).fold(0, |sum, it| sum.wrapping_add(invariants[it].hash(element)))
    }

    pub fn bytes_for(values: usize, moves: usize) -> u64 {
        values as u64 * (INDEX_BYTES + (moves * size_of::<u32>()) as u64)
    }

    pub fn encode(&self, encoder: &mut Encoder) {
        let mut hashes = vec![0; self.len()];
        self.index.iter().for_each(|(&hash, &value)| hashes[value as usize] = hash);
        encoder.number(self.invariants);
        encoder.list(&hashes, |hash| hash.to_le_bytes());
        encoder.list(&self.successors, |value| value.to_le_bytes());
    }

    pub fn decode(decoder: &mut Decoder<'_>, invariants: usize, moves: usize) -> Option<Self> {
        let coordinate = Self {
            invariants: decoder.number()?,
            index: decoder.list()?.iter().map(|&it| u64::from_le_bytes(it)).zip(0..).collect(),
            successors: decoder.list()?.iter().map(|&it| u32::from_le_bytes(it)).collect(),
        };
        let mut values = coordinate.successors.iter().chain(coordinate.index.values());
        let is_sound = members(coordinate.invariants).all(|it| it < invariants)
            && coordinate.successors.len() == coordinate.len() * moves
            && values.all(|&value| (value as usize) < coordinate.len());
        is_sound.then_some(coordinate)
    }
}

/// How a move of a phase acts on a coordinate.
pub(super) enum MoveRule<'a> {
    /// As this permutation does.
    Permutation(&'a Permutation),
    /// As the move before it does, followed by the one that has this index.
    PreviousThen(usize),
    /// It undoes the move before it.
    Inverse,
}

/// A breadth-first search for the values of a coordinate.
pub(super) struct CoordinateListing {
    coordinate: CosetCoordinate,
    /// The points that its invariants follow.
    points: Vec<Point>,
    /// Their images in one element for each value that has no row yet.
    queue: VecDeque<Point>,
    /// An element of which only those images are kept up to date.
    element: Permutation,
    /// The rows that have the moves of every rule.
    whole_rows: usize,
}

impl CoordinateListing {
    pub fn new(set: InvariantSet, invariants: &[Invariant], identity: Permutation) -> Self {
        let mut points: Vec<_> =
            members(set).flat_map(|it| invariants[it].points.clone()).collect();
        points.sort_indirect();
        points.dedup();
        let mut coordinate =
            CosetCoordinate { invariants: set, index: HashMap::default(), successors: Vec::new() };
        coordinate.index.insert(coordinate.hash(&identity, invariants), 0);
        Self { coordinate, queue: points.clone().into(), points, element: identity, whole_rows: 0 }
    }

    /// After an error it can be called again.
    pub fn run(
        &mut self,
        rules: &[MoveRule<'_>],
        invariants: &[Invariant],
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let (mut claim, mut poller) = (Claim::new(), monitor.poller());
        let mut images = Vec::new();
        while self.coordinate.successors.len() < self.coordinate.len() * rules.len() {
            poller.tick()?;
            let bytes = CosetCoordinate::bytes_for(self.coordinate.len(), rules.len());
            let queued = (self.queue.capacity() * size_of::<Point>()) as u64;
            if bytes + queued > claim.bytes() {
                claim.grow_to((bytes + queued) * 9 / 8, monitor)?;
            }
            images.clear();
            images.extend(self.queue.drain(..self.points.len()));
            for rule in rules {
                let value = match rule {
                    MoveRule::Permutation(it) => self.value_after(&images, it, invariants),
                    _ => 0,
                };
                self.coordinate.successors.push(value);
            }
        }
        while self.whole_rows < self.coordinate.len() {
            poller.tick()?;
            self.complete_row(rules);
        }
        Ok(())
    }

    fn value_after(
        &mut self,
        images: &[Point],
        permutation: &[Point],
        invariants: &[Invariant],
    ) -> u32 {
        let Self { coordinate, points, queue, element, .. } = self;
        for (&point, &image) in points.iter().zip(images) {
            element[usize::from(point)] = permutation[usize::from(image)];
        }
        let (hash, next) = (coordinate.hash(element, invariants), coordinate.len() as u32);
        *coordinate.index.entry(hash).or_insert_with(|| {
            queue.extend(points.iter().map(|&point| element[usize::from(point)]));
            next
        })
    }

    /// Fills in what the next row tells about the moves that follow from others.
    fn complete_row(&mut self, rules: &[MoveRule<'_>]) {
        let (successors, row) = (&mut self.coordinate.successors, self.whole_rows);
        let at = |value: usize, index: usize| value * rules.len() + index;
        for (index, rule) in rules.iter().enumerate().skip(1) {
            let previous = successors[at(row, index - 1)] as usize;
            match *rule {
                MoveRule::Permutation(_) => {}
                MoveRule::PreviousThen(next) => {
                    successors[at(row, index)] = successors[at(previous, next)]
                }
                MoveRule::Inverse => successors[at(previous, index)] = row as u32,
            }
        }
        self.whole_rows += 1;
    }

    /// The coordinate, once [`run`](Self::run) has succeeded.
    pub fn finish(mut self) -> CosetCoordinate {
        self.coordinate.successors.shrink_to_fit();
        self.coordinate
    }
}
