//! Several coordinates as the digits of one rank.

use std::cmp::Reverse;

use xxhash_rust::xxh3::Xxh3;

use super::move_table::MoveTable;
use super::symmetry::{MoveSymmetry, SymmetryReduction};
use crate::permutation::position::Position;
use crate::run::IndirectSort;

/// Rows of up to this many ranks let 64 of them share the run that an engine expands at once.
pub(in crate::permutation) const SHORT_ROW: usize = 4096;
/// Rows of fewer ranks than this leave most of each word empty.
const TINY_ROW: usize = 8;

/// Every combination of the values of some move tables, perhaps reduced by symmetry.
///
/// The lowest digits are the *column* and the others the *row*. A move takes a whole row to
/// another, and permutes the columns in the same way in all of them, up to a symmetry. That makes
/// [`expand`](Self::expand) fast.
pub(in crate::permutation) struct CoordinateSpace {
    /// A table for each digit, the lowest first. A symmetry-reduced one is last.
    pub axes: Vec<MoveTable>,
    /// What a step in each digit adds to the rank.
    strides: Vec<u64>,
    reduction: Option<SymmetryReduction>,
    pub size: u64,
    /// The number of moves.
    pub turns: usize,
    /// The ranks in a row: `rank = row * columns + column`.
    pub(super) columns: usize,
    /// By move and symmetry, the inverse of their permutation of the columns. If they take column 2
    /// to column 5, entry 5 is 2.
    columns_before: Vec<u32>,
}

impl CoordinateSpace {
    /// A space that is reduced if there are several `symmetries`. `None` if they do not apply, or
    /// if there would be more ranks than fit 64 bits.
    pub fn new(
        mut tables: Vec<MoveTable>,
        turns: usize,
        symmetries: Vec<MoveSymmetry>,
    ) -> Option<Self> {
        tables.sort_indirect_by_key(|table| Reverse(table.size));
        // Reduce the largest coordinate: a symmetry fixes the smallest share of its values.
        let is_reduced = symmetries.len() > 1;
        let reduced = is_reduced.then(|| tables.remove(0));
        let (mut axes, row_axes) = choose_columns(tables);
        let columns = axes.iter().map(|table| table.size).product();
        axes.extend(row_axes.into_iter().chain(reduced));
        let reduction =
            if is_reduced { Some(SymmetryReduction::new(&axes, symmetries)?) } else { None };

        let mut radices: Vec<_> = axes.iter().map(|table| table.size).collect();
        if let (Some(reduction), Some(classes)) = (&reduction, radices.last_mut()) {
            *classes = reduction.representatives.len();
        }
        let (mut strides, mut size) = (Vec::new(), 1_u64);
        for radix in radices {
            strides.push(size);
            size = size.checked_mul(radix as u64)?;
        }
        let mut space =
            Self { axes, strides, reduction, size, turns, columns, columns_before: Vec::new() };
        if space.has_rows() {
            space.columns_before = space.list_columns_before();
        }
        Some(space)
    }

    fn list_columns_before(&self) -> Vec<u32> {
        let mut before = vec![0; self.turns * self.symmetries() * self.columns];
        for (index, before) in before.chunks_mut(self.columns).enumerate() {
            let (turn, symmetry) = (index / self.symmetries(), index % self.symmetries());
            for column in 0..self.columns as u32 {
                let after = self.rank_after(column.into(), turn, symmetry);
                before[(after % self.columns as u64) as usize] = column;
            }
        }
        before
    }

    /// Whether there is more than one row.
    pub fn has_rows(&self) -> bool {
        self.size > self.columns as u64
    }

    #[inline]
    pub(super) fn symmetries(&self) -> usize {
        self.reduction.as_ref().map_or(1, |reduction| reduction.symmetries.len())
    }

    /// For each column, the one that a move and then a symmetry take there.
    #[inline]
    pub(super) fn columns_before(&self, turn: usize, symmetry: usize) -> &[u32] {
        &self.columns_before[(turn * self.symmetries() + symmetry) * self.columns..][..self.columns]
    }

    /// Each table's value in a rank.
    #[inline]
    fn values(&self, mut rank: u64) -> impl Iterator<Item = (&MoveTable, usize)> {
        self.axes.iter().enumerate().map(move |(axis, table)| {
            let digit = (rank % table.size as u64) as usize;
            rank /= table.size as u64;
            let reduction = self.reduction.as_ref().filter(|_| axis + 1 == self.axes.len());
            (table, reduction.map_or(digit, |reduction| reduction.representatives[digit] as usize))
        })
    }

    /// The rank after a move and a symmetry, which must take the reduced value to its
    /// representative.
    #[inline]
    fn rank_after(&self, rank: u64, turn: usize, symmetry: usize) -> u64 {
        let digits = self.values(rank).enumerate().map(|(axis, (table, value))| {
            let value = table.moves[value * self.turns + turn];
            match &self.reduction {
                Some(reduction) if axis + 1 == self.axes.len() => reduction.classify(value).0,
                Some(reduction) => reduction.conjugate(axis, value, symmetry),
                None => value,
            }
        });
        digits.zip(&self.strides).map(|(digit, stride)| u64::from(digit) * stride).sum()
    }

    /// The reduction, if there is one, and the value of the reduced coordinate after a move.
    #[inline]
    fn reduced_after(&self, rank: u64, turn: usize) -> Option<(&SymmetryReduction, u32)> {
        let reduction = self.reduction.as_ref()?;
        let representative =
            reduction.representatives[(rank / self.strides.last()?) as usize] as usize;
        Some((reduction, self.axes.last()?.moves[representative * self.turns + turn]))
    }

    /// The rank after a move, and the symmetry that reduced it.
    #[inline]
    pub fn neighbour(&self, rank: u64, turn: usize) -> (u64, usize) {
        let symmetry = self
            .reduced_after(rank, turn)
            .map_or(0, |(reduction, reduced)| reduction.classify(reduced).1);
        (self.rank_after(rank, turn, symmetry), symmetry)
    }

    /// Fills `found` with the [`neighbour`](Self::neighbour) by each move.
    #[inline]
    pub(super) fn neighbours(&self, rank: u64, found: &mut [(u64, usize)]) {
        if self.reduction.is_some() {
            for (turn, neighbour) in found.iter_mut().enumerate() {
                *neighbour = self.neighbour(rank, turn);
            }
            return;
        }
        found.fill((0, 0));
        for ((table, value), stride) in self.values(rank).zip(&self.strides) {
            for ((rank, _), &next) in found.iter_mut().zip(&table.moves[value * self.turns..]) {
                *rank += u64::from(next) * stride;
            }
        }
    }

    /// Every rank that stands for a position one move away. Where a symmetry leaves the reduced
    /// coordinate alone, a position has several.
    pub fn all_neighbours(&self, rank: u64) -> Vec<u64> {
        let mut ranks = Vec::with_capacity(self.turns);
        for turn in 0..self.turns {
            match self.reduced_after(rank, turn) {
                Some((reduction, reduced)) => ranks.extend(
                    reduction
                        .symmetries_to_representative(reduced)
                        .map(|it| self.rank_after(rank, turn, it)),
                ),
                None => ranks.push(self.rank_after(rank, turn, 0)),
            }
        }
        ranks
    }

    /// The rank of the hashes that `hash` gives for each axis. `None` proves them unsolvable.
    #[inline(always)]
    pub fn rank(&self, hash: impl Fn(usize, &MoveTable) -> u64) -> Option<u64> {
        let mut axes = self.axes.iter().zip(&self.strides).enumerate().rev();
        let value = |axis, table: &MoveTable| table.index.get(hash(axis, table));
        // Plain loops, since `try_fold` is not inlined here.
        let mut rank = 0;
        if let Some(reduction) = &self.reduction {
            let (axis, (reduced, stride)) = axes.next()?;
            let (class, symmetry) = reduction.classify_hash(hash(axis, reduced))?;
            rank += u64::from(class) * stride;
            for (axis, (table, stride)) in axes {
                rank +=
                    u64::from(reduction.conjugate(axis, value(axis, table)?, symmetry)) * stride;
            }
        } else {
            for (axis, (table, stride)) in axes {
                rank += u64::from(value(axis, table)?) * stride;
            }
        }
        Some(rank)
    }

    /// Starts to load what [`rank`](Self::rank) will read for this hash of the last axis.
    #[inline(always)]
    pub fn prefetch_class(&self, hash: u64) {
        if let Some(reduction) = &self.reduction {
            reduction.classes_by_hash.prefetch(hash);
        }
    }

    /// The position with this rank, if the coordinates cover all of it.
    #[inline]
    pub fn unrank(&self, rank: u64, slots: usize) -> Position {
        let mut position = Position::zeroed(slots);
        self.values(rank).for_each(|(table, value)| table.add_to(value, &mut position));
        position
    }

    /// A hash of the move tables and the symmetries, which are all that the distances depend on.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        for table in &self.axes {
            hasher.update(&(table.size as u64).to_le_bytes());
            for values in table.moves.chunks(1024) {
                hasher.update(&values.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
            }
        }
        for &turn in
            self.reduction.iter().flat_map(|reduction| reduction.symmetries.iter().flatten())
        {
            hasher.update(&(turn as u16).to_le_bytes());
        }
        hasher.digest128()
    }

    pub fn bytes(&self) -> usize {
        let tables: usize = self.axes.iter().map(MoveTable::bytes).sum();
        tables
            + size_of_val(&self.columns_before[..])
            + self.reduction.as_ref().map_or(0, SymmetryReduction::bytes)
    }
}

/// Splits tables, the largest first, into those of the column and those of the row.
fn choose_columns(tables: Vec<MoveTable>) -> (Vec<MoveTable>, Vec<MoveTable>) {
    let (mut of_column, mut of_row, mut columns) = (Vec::new(), Vec::new(), 1);
    for table in tables {
        if table.size <= SHORT_ROW / columns {
            columns *= table.size;
            of_column.push(table);
        } else {
            of_row.push(table);
        }
    }
    // A long row is better than a tiny one.
    if columns < TINY_ROW
        && let Some(smallest) = of_row.pop()
    {
        of_row.append(&mut of_column);
        of_column.push(smallest);
    }
    (of_column, of_row)
}
