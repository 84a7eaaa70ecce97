//! The distances to a phase's goal for each pair of values of two coordinates.
//!
//! The crate's other tables are those of a puzzle with a ranking. These are laid out for the one
//! search that reads them, and are built a row at a time, in about a nanosecond for each move.

use super::coordinate::CosetCoordinate;
use super::paged::PagedBytes;
use crate::permutation::approximate::file::{Decoder, Encoder};
use crate::platform::prefetch;
use crate::puzzle::StopReason;
use crate::run::{IndirectSort, Monitor};

/// An entry of this much stands for any greater distance too.
const FARTHEST: u8 = 15;
const UNSEEN: u8 = u8::MAX;

pub(super) struct DistanceTable {
    /// The indexes of the coordinates of its rows and of its columns.
    pub coordinates: [usize; 2],
    pub columns: usize,
    nibbles: PagedBytes,
}

/// A table's entries, row by row. Each has four bits, and the first is the lowest.
#[derive(Clone, Copy)]
pub(super) struct Nibbles<'a>(&'a [u8]);

impl Nibbles<'_> {
    #[inline(always)]
    pub fn get(self, entry: usize) -> u8 {
        self.0[entry / 2] >> (entry % 2 * 4) & FARTHEST
    }

    #[inline(always)]
    pub fn prefetch(self, entry: usize) {
        prefetch(self.0, entry / 2);
    }
}

impl DistanceTable {
    #[inline(always)]
    pub fn nibbles(&self) -> Nibbles<'_> {
        Nibbles(&self.nibbles)
    }

    #[inline]
    pub fn distance(&self, [row, column]: [u32; 2]) -> u8 {
        self.nibbles().get(row as usize * self.columns + column as usize)
    }

    pub fn bytes(&self) -> u64 {
        PagedBytes::bytes_for(self.nibbles.len() as u64)
    }

    pub fn encode(&self, encoder: &mut Encoder) {
        self.coordinates.iter().for_each(|&index| encoder.number(index as u64));
        encoder.list(&self.nibbles, |&byte| [byte]);
    }

    pub fn decode(decoder: &mut Decoder<'_>, all: &[CosetCoordinate]) -> Option<Self> {
        let mut index = || usize::try_from(decoder.number()?).ok();
        let coordinates = [index()?, index()?];
        let (rows, columns) = (all.get(coordinates[0])?.len(), all.get(coordinates[1])?.len());
        let saved = decoder.list::<1>()?.as_flattened();
        (saved.len() == rows.checked_mul(columns)?.div_ceil(2)).then_some(())?;
        let mut nibbles = PagedBytes::zeroed(saved.len());
        nibbles.copy_from_slice(saved);
        Some(Self { coordinates, columns, nibbles })
    }
}

/// A breadth-first search from the goal, with a byte for each entry.
///
/// A move takes a whole row to another one, and permutes its columns. So the entries of one row are
/// expanded together, move by move, and the work stays in the cache.
pub(super) struct DistanceSearch {
    coordinates: [usize; 2],
    columns: usize,
    entries: PagedBytes,
    /// For each move, where it takes each column.
    column_moves: Vec<Vec<u32>>,
    /// The distance of the last whole layer, and its entries.
    depth: u8,
    layer: usize,
    /// Those of the layers up to that one, and the sum of their distances.
    seen: usize,
    total_distance: usize,
    next_row: usize,
}

impl DistanceSearch {
    /// A row of more entries than this would not stay in the cache.
    const MOST_COLUMNS: usize = 60_000;

    /// What the search takes at most, with its table.
    pub fn bytes_for(entries: u64, moves: usize) -> u64 {
        let lists = entries.min(Self::MOST_COLUMNS as u64) * (moves as u64 + 2) * 4;
        PagedBytes::bytes_for(entries) + PagedBytes::bytes_for(entries / 2) + lists
    }

    /// The goal is all that the `inner` moves reach from the solved position. Each of those is a
    /// move of the phase, and how many times to make it.
    pub fn new(
        mut coordinates: [usize; 2],
        all: &[CosetCoordinate],
        inner: &[(usize, u16)],
    ) -> Self {
        coordinates.sort_indirect_by_key(|&index| all[index].len());
        if all[coordinates[1]].len() > Self::MOST_COLUMNS {
            coordinates.reverse();
        }
        let [rows, columns] = coordinates.map(|index| &all[index]);
        let moves = rows.successors.len() / rows.len();
        let column =
            |index| columns.successors.iter().copied().skip(index).step_by(moves).collect();
        let mut entries = PagedBytes::zeroed(rows.len() * columns.len());
        entries[1..].fill(UNSEEN);

        let (mut pending, mut goals) = (vec![(0, 0)], 1);
        while let Some((row, column)) = pending.pop() {
            for &(index, times) in inner {
                let moved = |coordinate: &CosetCoordinate, value| {
                    (0..times)
                        .fold(value, |it, _| coordinate.successors[it * moves + index] as usize)
                };
                let (row, column) = (moved(rows, row), moved(columns, column));
                if std::mem::take(&mut entries[row * columns.len() + column]) != 0 {
                    pending.push((row, column));
                    goals += 1;
                }
            }
        }
        Self {
            coordinates,
            columns: columns.len(),
            entries,
            column_moves: (0..moves).map(column).collect(),
            depth: 0,
            layer: goals,
            seen: goals,
            total_distance: 0,
            next_row: 0,
        }
    }

    /// After an error it can be called again.
    pub fn run(
        &mut self,
        all: &[CosetCoordinate],
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let moves = self.column_moves.len();
        let (rows, mut poller) = (&all[self.coordinates[0]].successors, monitor.poller());
        let (mut listed, mut found) = (vec![0; self.columns + 1], vec![false; self.columns]);
        while self.layer > 0 && self.depth + 1 < FARTHEST {
            // Once few entries are left, it is quicker for each to look for a way into the layer.
            let is_bottom_up = 3 * self.layer > self.entries.len() - self.seen;
            for targets in rows.chunks(moves).skip(self.next_row) {
                poller.tick()?;
                if is_bottom_up {
                    self.bottom_up(targets, &mut listed, &mut found);
                } else {
                    self.top_down(targets, &mut listed);
                }
                self.next_row += 1;
            }
            (self.depth, self.next_row) = (self.depth + 1, 0);
            self.layer = count(&self.entries, self.depth);
            self.seen += self.layer;
            self.total_distance += self.layer * usize::from(self.depth);
        }
        Ok(())
    }

    fn top_down(&mut self, targets: &[u32], listed: &mut [u32]) {
        let (columns, next_depth) = (self.columns, self.depth + 1);
        let len = list(&self.entries[self.next_row * columns..][..columns], self.depth, listed);
        for (&target, moved) in targets.iter().zip(&self.column_moves).filter(|_| len > 0) {
            let row = &mut self.entries[target as usize * columns..][..columns];
            for &column in &listed[..len] {
                let entry = &mut row[moved[column as usize] as usize];
                *entry = next_depth.min(*entry);
            }
        }
    }

    /// The columns that have found a way are struck from the list after every few moves, since
    /// that takes as long as a move does.
    fn bottom_up(&mut self, targets: &[u32], unseen: &mut [u32], is_found: &mut [bool]) {
        const MOVES_PER_PASS: usize = 3;
        let (columns, depth, first) = (self.columns, self.depth, self.next_row * self.columns);
        let mut len = list(&self.entries[first..][..columns], UNSEEN, unseen);
        for (targets, moves) in
            targets.chunks(MOVES_PER_PASS).zip(self.column_moves.chunks(MOVES_PER_PASS))
        {
            is_found[..len].fill(false);
            for (&target, moved) in targets.iter().zip(moves) {
                let row = &self.entries[target as usize * columns..][..columns];
                for (is_found, &column) in is_found.iter_mut().zip(&unseen[..len]) {
                    *is_found |= row[moved[column as usize] as usize] == depth;
                }
            }
            let row = &mut self.entries[first..][..columns];
            for index in 0..std::mem::take(&mut len) {
                let column = unseen[index];
                row[column as usize] = if is_found[index] { depth + 1 } else { UNSEEN };
                unseen[len] = column;
                len += usize::from(!is_found[index]);
            }
        }
    }

    /// The table, and how early a search should ask it: it should prune much, and be small.
    pub fn finish(self) -> (DistanceTable, f64) {
        let far = if self.layer > 0 { self.entries.len() - self.seen } else { 0 };
        let mean =
            (self.total_distance + far * usize::from(FARTHEST)) as f64 / (self.seen + far) as f64;
        let mut nibbles = PagedBytes::zeroed(self.entries.len().div_ceil(2));
        let (pairs, odd) = self.entries.as_chunks();
        let pairs = pairs.iter().copied().chain(odd.first().map(|&last| [last, 0]));
        for (byte, [low, high]) in nibbles.iter_mut().zip(pairs) {
            *byte = low.min(FARTHEST) | high.min(FARTHEST) << 4;
        }
        let table = DistanceTable { coordinates: self.coordinates, columns: self.columns, nibbles };
        (table, mean - (self.entries.len() as f64).ln())
    }
}

/// Writes the columns that hold `wanted` to the start of a list, and returns their number.
fn list(row: &[u8], wanted: u8, columns: &mut [u32]) -> usize {
    const CHUNK: usize = 32;
    let mut len = 0;
    for (chunk, first) in row.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        // Unlike `contains`, this compares the whole chunk at once.
        if chunk.iter().fold(false, |has, &entry| has | (entry == wanted)) {
            for (&entry, column) in chunk.iter().zip(first..) {
                columns[len] = column;
                len += usize::from(entry == wanted);
            }
        }
    }
    len
}

/// Counts in bytes, which lets the compiler do many at once.
fn count(entries: &[u8], wanted: u8) -> usize {
    let of_chunk = |chunk: &[u8]| chunk.iter().map(|&it| u8::from(it == wanted)).sum::<u8>();
    entries.chunks(224).map(|chunk| usize::from(of_chunk(chunk))).sum()
}
