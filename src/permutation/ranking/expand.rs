//! A layer of a breadth-first search over coordinates, 64 rows at a time.
//!
//! To permute the bits of one row takes a step for each bit. But a move permutes all rows alike. So
//! 64 rows are transposed, which makes each column one word, and the permutation moves whole words.

use std::ops::Range;

use super::space::{CoordinateSpace, SHORT_ROW};
use crate::platform::shuffle::with_wide_vectors;
use crate::puzzle::{RankLayer, RankRun};

/// The words in a vector register: so many squares of 64 by 64 bits are transposed side by side.
const LANES: usize = 4;
const TILE_COLUMNS: usize = 64 * LANES;

/// A block of 64 rows by [`TILE_COLUMNS`] columns, a bit for each rank.
type Tile = [[u64; LANES]; 64];

/// A set of ranks, a bit for each.
pub(in crate::permutation) trait RankBits {
    /// The ranks in a cache line.
    const RANKS_PER_LINE: u64;

    /// As [`RankLayer::word`].
    fn word(&self, first: u64) -> u64;
}

impl RankBits for RankLayer {
    const RANKS_PER_LINE: u64 = 512;

    #[inline(always)]
    fn word(&self, first: u64) -> u64 {
        self.word(first)
    }
}

impl CoordinateSpace {
    /// A bottom-up step, as [`Ranking::expand`](crate::Ranking::expand): adds to `run` its ranks
    /// that have a move into `layer`. Declines if the space is a single row.
    pub fn expand(&self, layer: &impl RankBits, run: &mut RankRun) -> bool {
        let (ranks, columns) = (run.ranks(), self.columns as u64);
        let rows = ranks.start / columns..ranks.end.div_ceil(columns);
        if !self.has_rows() {
            return false;
        } else if self.columns > SHORT_ROW {
            rows.for_each(|row| self.expand_long_row(row, layer, run));
        } else {
            for first in rows.clone().step_by(64) {
                with_wide_vectors(
                    #[inline(always)]
                    || self.expand_rows(first..rows.end.min(first + 64), layer, run),
                );
            }
        }
        true
    }

    /// For each row and then each move, the first rank of the row that the move leads to, and the
    /// symmetry on the way.
    fn rows_after(&self, rows: Range<u64>) -> Vec<(u64, usize)> {
        let columns = self.columns as u64;
        let mut sources = vec![(0, 0); self.turns * (rows.end - rows.start) as usize];
        for (row, sources) in rows.zip(sources.chunks_mut(self.turns)) {
            self.neighbours(row * columns, sources);
            sources.iter_mut().for_each(|(rank, _)| *rank -= *rank % columns);
        }
        sources
    }

    /// Expands up to 64 rows. For each move, it loads the rows that they lead to, transposes those,
    /// and ORs each column's word into the column that the move came from.
    #[inline(always)]
    fn expand_rows(&self, rows: Range<u64>, layer: &impl RankBits, run: &mut RankRun) {
        let sources = self.rows_after(rows.clone());
        // Bit `i` of word `c` is column `c` of row `i`.
        let mut found = [0; SHORT_ROW];
        // For one move: a bit for each row, under the symmetry that reduces it after that move.
        let mut rows_by_symmetry = vec![0; self.symmetries()];
        for turn in 0..self.turns {
            let sources = || sources[turn..].iter().step_by(self.turns);
            let starts = || sources().map(|&(start, _)| start);
            rows_by_symmetry.fill(0);
            for (&(_, symmetry), row) in sources().zip(0..) {
                rows_by_symmetry[symmetry] |= 1 << row;
            }
            self.prefetch_rows(layer, starts());
            for first in (0..self.columns).step_by(TILE_COLUMNS) {
                let mut tile = [[0; LANES]; 64];
                if !load(&mut tile, layer, starts().map(|start| start + first as u64)) {
                    continue;
                }
                transpose(&mut tile);
                for (symmetry, &rows) in rows_by_symmetry.iter().enumerate() {
                    if rows != 0 {
                        let targets = &self.columns_before(turn, symmetry)[first..];
                        scatter(&tile, rows, targets, &mut found);
                    }
                }
            }
        }
        self.insert_rows(rows, &found, run);
    }

    /// Transposes the words of each column back into rows.
    #[inline(always)]
    fn insert_rows(&self, rows: Range<u64>, found: &[u64; SHORT_ROW], run: &mut RankRun) {
        for first in (0..self.columns).step_by(TILE_COLUMNS) {
            let mut tile: Tile = std::array::from_fn(|column| {
                std::array::from_fn(|lane| found[first + 64 * lane + column])
            });
            transpose(&mut tile);
            for (row, words) in rows.clone().zip(tile) {
                let ranks = (row * self.columns as u64 + first as u64..).step_by(64);
                ranks.zip(words).for_each(|(rank, word)| run.insert_word(rank, word));
            }
        }
    }

    /// Reads a word from each cache line of some rows. The misses overlap far more in this short
    /// loop than they would while tiles are loaded.
    #[inline(always)]
    fn prefetch_rows<B: RankBits>(&self, layer: &B, starts: impl Iterator<Item = u64>) {
        let mut any = 0;
        for start in starts {
            for line in
                start / B::RANKS_PER_LINE..=(start + self.columns as u64) / B::RANKS_PER_LINE
            {
                any |= layer.word(line * B::RANKS_PER_LINE);
            }
        }
        std::hint::black_box(any);
    }

    /// Expands a row that is too long to share a run with many others, bit by bit.
    fn expand_long_row(&self, row: u64, layer: &impl RankBits, run: &mut RankRun) {
        let mut found = vec![0_u64; self.columns.div_ceil(64)];
        for (turn, (start, symmetry)) in self.rows_after(row..row + 1).into_iter().enumerate() {
            let columns_before = self.columns_before(turn, symmetry);
            for (first, columns_before) in (start..).step_by(64).zip(columns_before.chunks(64)) {
                let mut word = layer.word(first);
                // An empty word gives index 64, and so does not differ from the end of the row.
                while let Some(&column) = columns_before.get(word.trailing_zeros() as usize) {
                    found[column as usize / 64] |= 1 << (column % 64);
                    word &= word - 1;
                }
            }
        }
        let ranks = (row * self.columns as u64..).step_by(64);
        ranks.zip(found).for_each(|(rank, word)| run.insert_word(rank, word));
    }
}

/// Fills each line of a tile with the ranks from one of `firsts` on, and says whether it met any.
#[inline(always)]
fn load(tile: &mut Tile, layer: &impl RankBits, firsts: impl Iterator<Item = u64>) -> bool {
    let mut any = 0;
    for (words, first) in tile.iter_mut().zip(firsts) {
        for (lane, word) in words.iter_mut().enumerate() {
            *word = layer.word(first + 64 * lane as u64);
            any |= *word;
        }
    }
    any != 0
}

/// ORs column `c` of a transposed tile into `found[columns[c]]`, in the rows of the mask `rows`.
#[inline(always)]
fn scatter(tile: &Tile, rows: u64, columns: &[u32], found: &mut [u64; SHORT_ROW]) {
    for (lane, columns) in columns.chunks(64).take(LANES).enumerate() {
        for (words, &column) in tile.iter().zip(columns) {
            // The remainder changes nothing but spares a bounds check.
            found[column as usize % SHORT_ROW] |= words[lane] & rows;
        }
    }
}

/// Transposes the square of bits in each lane: swaps its two off-diagonal quarters, then theirs in
/// each quarter, and so on (Warren, *Hacker's Delight*, section 7-3).
fn transpose(tile: &mut Tile) {
    with_wide_vectors(
        #[inline(always)]
        || {
            swap_quarters::<32>(tile);
            swap_quarters::<16>(tile);
            swap_quarters::<8>(tile);
            swap_quarters::<4>(tile);
            swap_quarters::<2>(tile);
            swap_quarters::<1>(tile);
        },
    );
}

#[inline(always)]
fn swap_quarters<const SIDE: usize>(tile: &mut Tile) {
    // The low half of every `2 * SIDE` bits: 0x3333... for a side of 2.
    let mask = u64::MAX / ((1 << SIDE) + 1);
    for square in tile.chunks_exact_mut(2 * SIDE) {
        let (top, bottom) = square.split_at_mut(SIDE);
        for (top, bottom) in top.as_flattened_mut().iter_mut().zip(bottom.as_flattened_mut()) {
            let difference = (*top >> SIDE ^ *bottom) & mask;
            *top ^= difference << SIDE;
            *bottom ^= difference;
        }
    }
}
