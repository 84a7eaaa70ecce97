use std::fmt;
use std::path::Path;

use super::abstraction::AbstractPuzzle;
use super::end_moves::EndMoves;
use super::lanes::{LANES, LaneWeights};
use super::lookup::LookupSymmetry;
use super::pattern::CoordinatePattern;
use super::plan::choose_patterns;
use super::selection::{SymmetricLookup, select};
use super::table::{CoordinateTable, Entries};
use super::two_bit::TwoBitBuilder;
use crate::explore::{EntrySize, TableError};
use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::puzzle::PermutationPuzzle;
use crate::run::IndirectSort;
use crate::search::{Search, Stages};
use crate::solver::{TableBuilder, UnfinishedTable};
use crate::table::{Cache, FileError};

/// Further look-ups would cost more time than they save nodes.
pub(super) const MOST_VECTORS: usize = 3;
/// What the engine that builds a table needs besides its arrays.
const ENGINE_BYTES: u64 = 64 << 10;

/// A [`Heuristic`](crate::Heuristic) for a [`PermutationPuzzle`]: the distances of some of its
/// pieces and orientations, chosen to fit a memory budget.
///
/// Each table is looked up through those of the definition's rotations that map the searched moves
/// and the goal to themselves, and through the inverse position if all pieces and orientations are
/// told apart. A [`Solver`](crate::permutation::Solver) chooses the size for you.
///
/// ```
/// use puzzle_search::Search;
/// use puzzle_search::permutation::{PatternDatabase, PermutationPuzzle};
///
/// let cube = PermutationPuzzle::new(std::fs::read_to_string("puzzles/3x3x3.tws")?.parse()?)?;
/// let mut search = Search::new();
/// let database = PatternDatabase::build(&mut search, &cube, 500_000)?;
/// let outcome = search.ida_star(&cube, &cube.scramble("R U F2 D'")?, &database);
/// assert_eq!(cube.spell(outcome.into_solution().unwrap().moves()), "D F2 U' R'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PatternDatabase {
    pub(super) fingerprint: u128,
    pub(super) tables: Vec<CoordinateTable>,
    /// The table of each look-up, in the order in which they are made.
    pub(super) lookups: Vec<usize>,
    /// Their weights, in the same order and [`LANES`] to a vector.
    pub(super) vectors: Vec<LaneWeights>,
    pub(super) end_moves: EndMoves,
    vector_bytes: u64,
}

impl PatternDatabase {
    /// Builds tables that take at most `bytes`, even while they are built, and no more than the
    /// search's memory budget. That takes up to 40 nanoseconds for each byte, on all of the search's
    /// threads. Its depth limit does not apply.
    ///
    /// # Errors
    ///
    /// One of the search's other limits ran out.
    pub fn build(
        search: &mut Search,
        puzzle: &PermutationPuzzle,
        bytes: u64,
    ) -> Result<Self, TableError> {
        let mut builder = TableBuilder { cache: None, unfinished: &mut UnfinishedTable::default() };
        GrowingDatabase::new(bytes).finish(search, puzzle.compiled(), &mut builder)
    }

    /// Like [`build`](Self::build), but keeps the tables in a folder, as
    /// [`Solver::cache`](crate::Solver::cache) does.
    ///
    /// # Errors
    ///
    /// Those of [`build`](Self::build).
    pub fn build_cached(
        search: &mut Search,
        puzzle: &PermutationPuzzle,
        bytes: u64,
        folder: impl AsRef<Path>,
        mut warn: impl FnMut(&Path, &FileError),
    ) -> Result<Self, TableError> {
        let cache = Some(Cache { folder: folder.as_ref(), warn: &mut warn });
        let mut builder = TableBuilder { cache, unfinished: &mut UnfinishedTable::default() };
        GrowingDatabase::new(bytes).finish(search, puzzle.compiled(), &mut builder)
    }

    /// The bytes that it takes.
    #[must_use]
    pub fn memory(&self) -> u64 {
        let tables: u64 = self.tables.iter().map(CoordinateTable::bytes).sum();
        tables + self.vectors.len() as u64 * self.vector_bytes
    }
}

/// A database whose first few tables are ready.
pub(in crate::permutation) struct GrowingDatabase {
    /// The most that it may take.
    pub bytes: u64,
    /// The patterns that have no table yet, last first; `None` until they are chosen.
    pub(super) patterns: Option<Vec<CoordinatePattern>>,
    /// The abstraction whose table is being built.
    abstraction: Option<AbstractPuzzle>,
    two_bits: Option<TwoBitBuilder>,
    tables: Vec<CoordinateTable>,
}

impl GrowingDatabase {
    pub fn new(bytes: u64) -> Self {
        Self { bytes, patterns: None, abstraction: None, two_bits: None, tables: Vec::new() }
    }

    /// Gets the other tables, and chooses the look-ups. After an error, another call goes on from there.
    pub fn finish(
        &mut self,
        search: &mut Search,
        puzzle: &CompiledPuzzle,
        builder: &mut TableBuilder<'_>,
    ) -> Result<PatternDatabase, TableError> {
        let mut stages = search.stages();
        let symmetries = LookupSymmetry::all(puzzle);
        let (bytes, vector_bytes) =
            (self.bytes.min(stages.memory_left()), LaneWeights::bytes(puzzle));
        // Vectors after the first may take up to a quarter of the budget.
        let vectors = (1 + bytes / 4 / vector_bytes).min(symmetries.len().min(MOST_VECTORS) as u64);
        if self.patterns.is_none() {
            let bytes = bytes.saturating_sub(ENGINE_BYTES + vectors * vector_bytes);
            let patterns = stages.run(|search| {
                search.run(|monitor| choose_patterns(puzzle, bytes, symmetries.len(), monitor))
            })?;
            self.patterns = Some(patterns.into_iter().rev().collect());
        }
        self.build_tables(&mut stages, puzzle, builder)?;

        let most = LANES * vectors as usize;
        let mut chosen = stages.run(|search| {
            search.run(|monitor| select(puzzle, &self.tables, &symmetries, most, monitor))
        })?;
        // A parent that is not pruned has low direct look-ups, and so have its children. An inverse
        // look-up can jump, and prunes far more of them.
        chosen.sort_indirect_by_key(|lookup| !symmetries[lookup.symmetry].is_inverse());
        let tables = std::mem::take(&mut self.tables);
        let weights = |lookup: &SymmetricLookup| {
            tables[lookup.table].weights(&puzzle.layout, &symmetries[lookup.symmetry])
        };
        let weights: Vec<_> = chosen.iter().map(weights).collect();
        let inverse = chosen.iter().filter(|it| symmetries[it.symmetry].is_inverse()).count();
        Ok(PatternDatabase {
            fingerprint: puzzle.fingerprint,
            lookups: chosen.iter().map(|lookup| lookup.table).collect(),
            vectors: weights.chunks(LANES).map(|it| LaneWeights::new(puzzle, it)).collect(),
            end_moves: EndMoves::new(puzzle, &weights, inverse),
            vector_bytes,
            tables,
        })
    }

    fn build_tables(
        &mut self,
        stages: &mut Stages<'_>,
        puzzle: &CompiledPuzzle,
        builder: &mut TableBuilder<'_>,
    ) -> Result<(), TableError> {
        stages.hold(self.tables.iter().map(CoordinateTable::bytes).sum());
        let patterns = self.patterns.get_or_insert_default();
        while let Some(pattern) = patterns.last() {
            let abstraction = match self.abstraction.take() {
                Some(abstraction) => abstraction,
                None => stages.run(|search| {
                    search.run(|monitor| AbstractPuzzle::new(puzzle, pattern.clone(), monitor))
                })?,
            };
            self.abstraction = Some(abstraction.clone());
            stages.hold(abstraction.space.bytes() as u64);
            let (name, space) = (abstraction.file_name(), abstraction.space.clone());
            let entries = if pattern.has_two_bits {
                let table = self.two_bits.get_or_insert_with(|| TwoBitBuilder::new(space.clone()));
                Entries::TwoBits(stages.run(|it| table.finish(it, builder.cache.as_mut()))?)
            } else {
                let table = stages.run(|it| builder.table(it, abstraction, &name, EntrySize::Byte));
                Entries::Bytes(table?.into())
            };
            let table = CoordinateTable::new(space.clone(), entries);
            stages.hold(table.bytes() - space.bytes() as u64);
            self.tables.push(table);
            self.two_bits = None;
            self.abstraction = None;
            patterns.pop();
        }
        Ok(())
    }
}

impl fmt::Debug for PatternDatabase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase")
            .field("tables", &self.tables.len())
            .field("lookups", &self.lookups.len())
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}
