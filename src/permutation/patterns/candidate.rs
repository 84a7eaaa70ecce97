//! Greedily fills a pattern with orientations and pieces, as far as its budget goes.

use super::pattern::{BUILDING_BYTES, bits_for};
use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::orbit::Orbit;
use crate::permutation::ranking::{
    Coordinate, CoordinateKind, MoveTable, SHORT_ROW, ValueIndex, Weights,
};
use crate::puzzle::StopReason;
use crate::run::{IndirectSort, Monitor};

/// How many ways to track the first orbit are tried.
const FIRST_ORBIT_CHOICES: usize = 4;
/// The most coordinates that share the pieces of one orbit.
const MOST_COORDINATES_PER_ORBIT: usize = 3;
/// Such coordinates also number the impossible cases of two pieces in a slot. This bounds the ratio
/// of all cases to the real ones.
const MOST_WASTE: f64 = 6.0;
/// The largest part of a table's budget that may go to move tables.
const MOVE_TABLE_SHARE: f64 = 1.0 / 4.0;

/// A pattern without symmetry reduction that is being planned.
#[derive(Clone)]
pub(super) struct CandidatePattern<'a> {
    puzzle: &'a CompiledPuzzle,
    budget: f64,
    bytes_per_entry: f64,
    pub coordinates: Vec<Coordinate>,
    entries: f64,
    /// The entries that stand for real positions.
    pub positions: f64,
    move_table_bytes: f64,
    /// What is left of the word in which a look-up hashes all the coordinates.
    free_bits: u32,
    /// For each orbit, how many kinds of piece this pattern and the earlier ones have tracked.
    pub tracked: Vec<usize>,
}

impl<'a> CandidatePattern<'a> {
    /// An empty pattern, for one of so many tables that share `bytes`.
    pub fn new(puzzle: &'a CompiledPuzzle, bytes: f64, tables: usize) -> Self {
        Self {
            puzzle,
            budget: bytes / tables as f64,
            // Only one table is built at a time.
            bytes_per_entry: 1.0 + BUILDING_BYTES / tables as f64,
            coordinates: Vec::new(),
            entries: 1.0,
            positions: 1.0,
            move_table_bytes: 0.0,
            free_bits: u64::BITS,
            tracked: vec![0; puzzle.orbits.len()],
        }
    }

    /// The best of a few ways to fill the pattern. Each begins with one of the `first_orbits` that
    /// have been tracked least.
    pub fn best_completion(
        &self,
        is_first_table: bool,
        first_orbits: usize,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let mut orbits: Vec<_> = (0..self.tracked.len()).collect();
        orbits.retain(|&orbit| self.orbit(orbit).is_visible());
        orbits.sort_indirect_by(|&a, &b| self.coverage(a).total_cmp(&self.coverage(b)));
        // Orientations say something about every piece for few entries.
        let with_all_orientations = is_first_table
            .then(|| orbits.iter().copied().fold(self.clone(), Self::with_orientation));

        let mut best = self.clone();
        for start in with_all_orientations.iter().chain([self]) {
            for (index, &first) in orbits.iter().enumerate().take(first_orbits) {
                monitor.poll()?;
                // Fewer pieces of the first orbit may leave room that the others fill better.
                for mut candidate in start.clone().extensions(first).take(FIRST_ORBIT_CHOICES) {
                    for &orbit in orbits[index + 1..].iter().chain(&orbits[..index]) {
                        monitor.poll()?;
                        candidate = candidate.extensions(orbit).next().expect("one adds nothing");
                    }
                    if candidate.positions > best.positions {
                        best = candidate;
                    }
                }
            }
        }
        Ok(best)
    }

    fn orbit(&self, index: usize) -> &'a Orbit {
        &self.puzzle.orbits[index]
    }

    /// The part of an orbit's kinds that has been tracked. The last goes where the others do not.
    pub fn coverage(&self, orbit: usize) -> f64 {
        match self.orbit(orbit).kinds.len() - 1 {
            0 => 1.0,
            needed => self.tracked[orbit] as f64 / needed as f64,
        }
    }

    /// Whether the orbit has twists that the pattern does not know yet.
    fn lacks_orientation(&self, index: usize) -> bool {
        let orbit = self.orbit(index);
        let orientation = Coordinate { orbit: index, kind: CoordinateKind::Orientation };
        orbit.orientations > 1 && !orbit.is_untwisted && !self.coordinates.contains(&orientation)
    }

    /// Adds an orbit's orientation coordinate, if it has one that helps and fits.
    fn with_orientation(self, orbit: usize) -> Self {
        if !self.orbit(orbit).has_separate_twists() || !self.lacks_orientation(orbit) {
            return self;
        }
        self.with_coordinate(Coordinate { orbit, kind: CoordinateKind::Orientation })
            .unwrap_or(self)
    }

    /// The ways to add an orbit's orientation and some of its pieces, the largest first.
    fn extensions(self, orbit: usize) -> impl Iterator<Item = Self> {
        let base = self.with_orientation(orbit);
        let mut extensions = base.with_untracked_kinds(orbit, false);
        if base.lacks_orientation(orbit) {
            extensions.extend(base.with_untracked_kinds(orbit, true));
        }
        extensions.sort_indirect_by(|a, b| b.positions.total_cmp(&a.positions));
        extensions.into_iter().chain([base])
    }

    /// The ways to track some of the kinds after those that have been tracked.
    fn with_untracked_kinds(&self, index: usize, oriented: bool) -> Vec<Self> {
        let orbit = self.orbit(index);
        let mut kinds: Vec<_> = (0..orbit.kinds.len()).collect();
        kinds.sort_indirect_by_key(|&kind| orbit.kinds[kind].1.len());
        // The most numerous kind fills the slots that are left, so only its twists could tell more.
        let codebook = orbit.codebook(&self.puzzle.layout);
        kinds.pop_if(|last| !(oriented && codebook.is_oriented(orbit.kinds[*last].0)));
        let first_untracked = self.tracked[index] % kinds.len().max(1);
        kinds.rotate_left(first_untracked);

        let told_apart =
            (1..=kinds.len()).map_while(|count| self.with_kinds(index, &kinds[..count], oriented));
        // Pieces that are not told apart give sizes between those of one more piece and one less.
        let as_one_class = (2..=orbit.kinds.len() / 2).map_while(|count| {
            let kind =
                CoordinateKind::Locations { classes: vec![kinds[..count].to_vec()], oriented };
            self.with_coordinate(Coordinate { orbit: index, kind })
        });
        told_apart.chain(as_one_class).collect()
    }

    /// Tracks these kinds in as few coordinates as will do.
    fn with_kinds(&self, orbit: usize, kinds: &[usize], oriented: bool) -> Option<Self> {
        let locations = |kinds: &[usize]| {
            let classes = kinds.iter().map(|&kind| vec![kind]).collect();
            Coordinate { orbit, kind: CoordinateKind::Locations { classes, oriented } }
        };
        let positions = locations(kinds).max_values(self.puzzle);
        // A long first chunk wastes less, but makes a larger move table.
        let mut lens = (kinds.len().div_ceil(MOST_COORDINATES_PER_ORBIT)..=kinds.len()).rev();
        let mut candidate = lens
            .find_map(|len| self.with_coordinates(kinds.chunks(len).map(locations), positions))?;
        candidate.tracked[orbit] += kinds.len();
        Some(candidate)
    }

    fn with_coordinate(&self, coordinate: Coordinate) -> Option<Self> {
        let positions = coordinate.max_values(self.puzzle);
        self.with_coordinates([coordinate], positions)
    }

    /// Adds coordinates that together tell so many `positions` apart, if they fit.
    fn with_coordinates(
        &self,
        coordinates: impl IntoIterator<Item = Coordinate>,
        positions: f64,
    ) -> Option<Self> {
        let mut candidate = self.clone();
        for coordinate in coordinates {
            candidate.push(coordinate)?;
        }
        candidate.positions *= positions;
        let is_dense = candidate.entries <= MOST_WASTE * candidate.positions;
        (candidate.fits() && is_dense).then_some(candidate)
    }

    /// `None` if the coordinate does not fit.
    fn push(&mut self, coordinate: Coordinate) -> Option<()> {
        // A coordinate of the column has its move table twice.
        let move_bytes = 2 * size_of::<u32>() * self.puzzle.turns.list.len();
        let slots = self.orbit(coordinate.orbit).slots.len();
        let values = coordinate.max_values(self.puzzle);
        self.entries *= values;
        self.move_table_bytes += values * (move_bytes + slots + ValueIndex::BYTES_PER_VALUE) as f64;
        if values > MoveTable::most_values(self.puzzle) as f64 || !self.fits() {
            return None;
        }
        let mut weights = Weights::default();
        let hash_bound = coordinate.add_weights(self.puzzle, 1, &mut weights)?;
        self.free_bits = self.free_bits.checked_sub(bits_for(hash_bound))?;
        self.move_table_bytes += weights.bytes() as f64;
        self.coordinates.push(coordinate);
        Some(())
    }

    fn fits(&self) -> bool {
        // Several small coordinates may share a column, which has a move table of its own.
        let column_bytes = self.entries.min(SHORT_ROW as f64)
            * (size_of::<u32>() * self.puzzle.turns.list.len()) as f64;
        let bytes = self.entries * self.bytes_per_entry + self.move_table_bytes + column_bytes;
        self.move_table_bytes <= MOVE_TABLE_SHARE * self.budget && bytes <= self.budget
    }
}
