//! Plans a symmetry-reduced table, which knows many times as much for its memory.

use super::pattern::{BUILDING_BYTES, CoordinatePattern, bits_for};
use super::symmetries::move_symmetries;
use super::two_bit::BYTES_PER_ENTRY;
use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::ranking::{
    Coordinate, CoordinateKind, MoveSymmetry, MoveTable, SHORT_ROW, ValueIndex,
};
use crate::puzzle::StopReason;
use crate::run::{IndirectSort, Monitor};

const MOST_CANDIDATES: usize = 48;
/// A candidate's move table may have this many entries, or one for so many bytes of the budget.
const FEW_MOVE_ENTRIES: u64 = 1 << 18;
const BYTES_PER_MOVE_ENTRY: u64 = 128;
const MOST_COORDINATES: usize = 4;
/// With fewer moves, the distances spread over more depths than two bits can tell apart.
const LEAST_MOVES_FOR_TWO_BITS: usize = 12;
/// What an entry of two bits is worth beside an exact one, in positions told apart.
const TWO_BIT_WORTH: f64 = 0.7;
/// The same for a pattern that all moves [fix](super::end_moves). A third of them, as on the cube,
/// are worth the cube root of this.
const FIXED_WORTH: f64 = 27.0;

/// A coordinate, with what its move table would take and the symmetries that apply to it.
struct CandidateCoordinate {
    coordinate: Coordinate,
    values: f64,
    bytes: f64,
    hash_bits: u32,
    /// Bit `i` says that symmetry `i` applies.
    symmetries: u128,
    /// For each symmetry, the number of values that it leaves alone.
    fixed_points: Vec<usize>,
    /// For each move, whether it leaves the goal's value alone.
    is_fixed_by: Vec<bool>,
}

/// The reduced pattern that is worth the most within `bytes`.
pub(super) fn best_pattern(
    puzzle: &CompiledPuzzle,
    bytes: u64,
    monitor: &Monitor<'_>,
) -> Result<Option<CoordinatePattern>, StopReason> {
    let symmetries = move_symmetries(puzzle);
    let move_entries = FEW_MOVE_ENTRIES.max(bytes / BYTES_PER_MOVE_ENTRY);
    let most_values = (move_entries as f64 / puzzle.turns.list.len() as f64)
        .min(MoveTable::most_values(puzzle) as f64);
    let mut candidates = Vec::new();
    for coordinate in likely_symmetric(puzzle) {
        if (2.0..=most_values).contains(&coordinate.max_values(puzzle)) {
            candidates.extend(CandidateCoordinate::new(puzzle, coordinate, &symmetries, monitor)?);
        }
    }
    // So the first of any subset is its largest, which is the one that is reduced.
    candidates.sort_indirect_by(|a, b| b.values.total_cmp(&a.values));
    let mut search = SubsetSearch {
        turns: puzzle.turns.list.len(),
        budget: bytes as f64,
        chosen: Vec::new(),
        best: None,
    };
    search.extend_from(&candidates);
    Ok(search.best.map(|BestSubset { coordinates: best, has_two_bits, .. }| CoordinatePattern {
        has_two_bits,
        coordinates: best.iter().map(|candidate| candidate.coordinate.clone()).collect(),
        symmetries: members(shared_symmetries(&best), symmetries).collect(),
        positions: positions(&best),
    }))
}

/// Orientations, the pieces of a face, and those of the slice between a face and the faces that
/// commute with it.
fn likely_symmetric(puzzle: &CompiledPuzzle) -> Vec<Coordinate> {
    let mut coordinates = Vec::new();
    for (index, orbit) in puzzle.orbits.iter().enumerate() {
        if orbit.is_visible() && orbit.has_separate_twists() {
            coordinates.push(Coordinate { orbit: index, kind: CoordinateKind::Orientation });
        }
    }
    let faces: Vec<_> = puzzle.turns.generators().collect();
    for face in faces.iter().take(MOST_CANDIDATES) {
        let axis: Vec<_> = faces.iter().filter(|other| other.commutes_with(face)).collect();
        let is_on_face = |slot: usize| face.0[slot].source() != slot;
        let is_in_slice = |slot: usize| axis.iter().all(|face| face.0[slot].source() == slot);
        for orbit in 0..puzzle.orbits.len() {
            let mut found = locations(puzzle, orbit, is_on_face, false);
            found.extend(locations(puzzle, orbit, is_in_slice, false));
            // A slice's own twists keep symmetries that those of the whole orbit lack.
            if puzzle.orbits[orbit].has_separate_twists() {
                found.extend(locations(puzzle, orbit, is_in_slice, true));
            }
            for coordinate in found {
                if coordinates.len() < MOST_CANDIDATES && !coordinates.contains(&coordinate) {
                    coordinates.push(coordinate);
                }
            }
        }
    }
    coordinates.truncate(MOST_CANDIDATES);
    coordinates
}

/// The coordinates of an orbit's pieces that are at home in a region: told apart, and as one class.
fn locations(
    puzzle: &CompiledPuzzle,
    orbit: usize,
    is_in_region: impl Fn(usize) -> bool,
    oriented: bool,
) -> Vec<Coordinate> {
    let all = &puzzle.orbits[orbit].kinds;
    let kinds: Vec<_> =
        (0..all.len()).filter(|&kind| all[kind].1.iter().copied().all(&is_in_region)).collect();
    if kinds.is_empty() {
        return Vec::new();
    }
    let told_apart = kinds.iter().map(|&kind| vec![kind]).collect();
    let of = |classes| Coordinate { orbit, kind: CoordinateKind::Locations { classes, oriented } };
    vec![of(told_apart), of(vec![kinds])]
}

impl CandidateCoordinate {
    /// `None` if its hash does not fit.
    fn new(
        puzzle: &CompiledPuzzle,
        coordinate: Coordinate,
        symmetries: &[MoveSymmetry],
        monitor: &Monitor<'_>,
    ) -> Result<Option<Self>, StopReason> {
        let most = coordinate.max_values(puzzle).ceil() as usize;
        let Some(table) = MoveTable::new(puzzle, vec![coordinate.clone()], most, monitor)? else {
            return Ok(None);
        };
        let mut candidate = Self {
            coordinate,
            values: table.size as f64,
            bytes: table.bytes() as f64,
            hash_bits: bits_for(table.hash_bound),
            symmetries: 0,
            fixed_points: vec![0; symmetries.len()],
            is_fixed_by: table.moves[..puzzle.turns.list.len()].iter().map(|&to| to == 0).collect(),
        };
        for (index, conjugates) in table.conjugates(symmetries).into_iter().enumerate() {
            if let Some(conjugates) = conjugates {
                let fixed = conjugates.into_iter().zip(0..).filter(|(image, value)| image == value);
                candidate.symmetries |= 1 << index;
                candidate.fixed_points[index] = fixed.count();
            }
        }
        Ok(Some(candidate))
    }

    /// Two coordinates of the same locations, or of the same twists, would waste ranks.
    fn overlaps(&self, other: &Self) -> bool {
        use CoordinateKind::{Locations, Orientation};
        let is_apart = |one: &Self, other: &Self| {
            one.coordinate.kind == Orientation
                && matches!(other.coordinate.kind, Locations { oriented: false, .. })
        };
        self.coordinate.orbit == other.coordinate.orbit
            && !(is_apart(self, other) || is_apart(other, self))
    }
}

/// Backtracks over every subset of a few candidates.
struct SubsetSearch<'a> {
    turns: usize,
    budget: f64,
    chosen: Vec<&'a CandidateCoordinate>,
    best: Option<BestSubset<'a>>,
}

struct BestSubset<'a> {
    coordinates: Vec<&'a CandidateCoordinate>,
    has_two_bits: bool,
    worth: f64,
}

impl<'a> SubsetSearch<'a> {
    fn extend_from(&mut self, candidates: &'a [CandidateCoordinate]) {
        for (index, next) in candidates.iter().enumerate() {
            if self.chosen.iter().any(|chosen| chosen.overlaps(next)) {
                continue;
            }
            self.chosen.push(next);
            let fits_bytes = self.fits(1.0 + BUILDING_BYTES);
            if fits_bytes || self.turns >= LEAST_MOVES_FOR_TWO_BITS && self.fits(BYTES_PER_ENTRY) {
                self.note_chosen(!fits_bytes);
                if self.chosen.len() < MOST_COORDINATES {
                    self.extend_from(&candidates[index + 1..]);
                }
            }
            self.chosen.pop();
        }
    }

    fn note_chosen(&mut self, has_two_bits: bool) {
        let fixes = |&turn: &usize| self.chosen.iter().all(|it| it.is_fixed_by[turn]);
        let fixing = (0..self.turns).filter(fixes).count() as f64 / self.turns as f64;
        let precision = if has_two_bits { TWO_BIT_WORTH } else { 1.0 };
        let worth = positions(&self.chosen) * precision * FIXED_WORTH.powf(fixing);
        if self.best.as_ref().is_none_or(|best| worth > best.worth) {
            self.best = Some(BestSubset { coordinates: self.chosen.clone(), has_two_bits, worth });
        }
    }

    /// Whether the chosen coordinates share a symmetry, and fit both a word and the budget.
    fn fits(&self, entry_bytes: f64) -> bool {
        let shared = shared_symmetries(&self.chosen);
        let hash_bits: u32 = self.chosen.iter().map(|candidate| candidate.hash_bits).sum();
        shared.count_ones() > 1
            && hash_bits <= u64::BITS
            && self.bytes(shared, entry_bytes) <= self.budget
    }

    fn bytes(&self, shared: u128, entry_bytes: f64) -> f64 {
        let (reduced, others) = (self.chosen[0], &self.chosen[1..]);
        let order = f64::from(shared.count_ones());
        // Burnside's lemma: the number of classes is the mean number of fixed points.
        let classes = members(shared, &reduced.fixed_points).sum::<usize>() as f64 / order;
        let entries = classes * positions(others);

        let values: f64 = self.chosen.iter().map(|candidate| candidate.values).sum();
        let columns = others.first().map_or(0.0, |second| second.values).max(SHORT_ROW as f64);
        let conjugation_tables =
            (2.0 * values + columns * self.turns as f64) * order * size_of::<u32>() as f64;
        let class_index = reduced.values * ValueIndex::BYTES_PER_VALUE as f64;
        let move_tables: f64 = self.chosen.iter().map(|candidate| candidate.bytes).sum();
        entries * entry_bytes + conjugation_tables + class_index + move_tables
    }
}

fn positions(candidates: &[&CandidateCoordinate]) -> f64 {
    candidates.iter().map(|candidate| candidate.values).product()
}

fn shared_symmetries(candidates: &[&CandidateCoordinate]) -> u128 {
    candidates.iter().fold(u128::MAX, |shared, candidate| shared & candidate.symmetries)
}

/// The items whose bits are set.
fn members<T>(set: u128, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let numbered = items.into_iter().zip(0..u128::BITS);
    numbered.filter_map(move |(item, bit)| (set >> bit & 1 == 1).then_some(item))
}
