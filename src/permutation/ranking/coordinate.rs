//! Coordinates: the parts of a position that moves change without regard to the rest.

use crate::permutation::compiled::CompiledPuzzle;
use crate::permutation::layout::Codebook;
use crate::permutation::orbit::Orbit;
use crate::run::IndirectSort;

/// An abstraction of one orbit. Its value after a move depends only on its value before.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::permutation) struct Coordinate {
    /// An index into the puzzle's orbits.
    pub orbit: usize,
    pub kind: CoordinateKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::permutation) enum CoordinateKind {
    /// Which kind of piece each slot holds, with its orientation too unless the orbit
    /// [has separate twists](Orbit::has_separate_twists).
    Permutation,
    /// The orientation in each slot, where the orbit has separate twists.
    Orientation,
    /// Where the pieces of some classes are. A class is a list of indices into [`Orbit::kinds`],
    /// which are not told apart. Kociemba's UD-slice coordinate is one class of four edges.
    Locations { classes: Vec<Vec<usize>>, oriented: bool },
}

/// A perfect hash of some coordinates: the sum, over some slots, of a weight for the code that the
/// slot holds. Being a sum, it can be rewritten for a rotated or inverted position.
#[derive(Clone, Default)]
pub(in crate::permutation) struct Weights {
    /// Each slot with its weights. A slot may come twice.
    pub slots: Vec<(usize, Vec<u64>)>,
}

impl Weights {
    #[inline]
    pub fn sum(&self, codes: &[u8]) -> u64 {
        let weights = self.slots.iter().filter_map(|(slot, by_code)| {
            let code = *codes.get(*slot)?;
            by_code.get(usize::from(code))
        });
        weights.fold(0, |sum, &weight| sum.wrapping_add(weight))
    }

    pub fn bytes(&self) -> usize {
        self.slots.iter().map(|(_, weights)| size_of_val(&weights[..])).sum()
    }
}

impl Coordinate {
    fn orbit<'a>(&self, puzzle: &'a CompiledPuzzle) -> (&'a Orbit, &'a Codebook) {
        let orbit = &puzzle.orbits[self.orbit];
        (orbit, orbit.codebook(&puzzle.layout))
    }

    /// The term of a code that this coordinate determines. A code is
    /// `kind + orientation * oriented`, so the terms of the permutation and of the orientation add
    /// up to it. With 8 oriented kinds, kind 3 twisted twice has the code 19 and the terms 3 and
    /// 16.
    pub fn code_term(&self, puzzle: &CompiledPuzzle, code: u8) -> u8 {
        let (orbit, codebook) = self.orbit(puzzle);
        let piece = codebook.piece(code);
        match self.kind {
            CoordinateKind::Orientation => piece.orientation * codebook.oriented,
            _ if orbit.has_separate_twists() && codebook.is_oriented(piece.kind) => piece.kind,
            _ => code,
        }
    }

    /// The most values that it can have.
    pub fn max_values(&self, puzzle: &CompiledPuzzle) -> f64 {
        let (orbit, codebook) = self.orbit(puzzle);
        let twists = f64::from(orbit.orientations);
        match &self.kind {
            CoordinateKind::Orientation if orbit.is_untwisted => 1.0,
            CoordinateKind::Orientation => {
                twists.powi(orbit.slots.len() as i32 - i32::from(orbit.keeps_twist_sum))
            }
            CoordinateKind::Permutation => {
                let counts = orbit.kinds.iter().map(|(_, homes)| homes.len());
                let oriented = if orbit.is_mixed() { orbit.oriented as i32 } else { 0 };
                placements(orbit, counts) * twists.powi(oriented)
            }
            CoordinateKind::Locations { classes, oriented } => {
                let classes =
                    classes.iter().map(|it| PieceClass::new(orbit, codebook, it, *oriented));
                let twists =
                    classes.clone().map(|it| (it.orientations as f64).powi(it.pieces as i32));
                placements(orbit, classes.map(|class| class.pieces)) * twists.product::<f64>()
            }
        }
    }

    /// Appends this coordinate to a hash, as further digits of a mixed-radix number. `bound` is
    /// above every sum so far, and the new bound is returned. `None` if that does not fit.
    pub fn add_weights(
        &self,
        puzzle: &CompiledPuzzle,
        bound: u64,
        weights: &mut Weights,
    ) -> Option<u64> {
        let (orbit, codebook) = self.orbit(puzzle);
        let by_slot = vec![vec![0; codebook.codes().len()]; orbit.slots.len()];
        let mut hash = MixedRadixHash { by_slot, bound };
        if let CoordinateKind::Locations { classes, oriented } = &self.kind {
            for kinds in classes {
                let class = PieceClass::new(orbit, codebook, kinds, *oriented);
                let label = |code| {
                    let piece = codebook.piece(code);
                    let is_member = kinds.iter().any(|&kind| orbit.kinds[kind].0 == piece.kind);
                    is_member.then_some(u64::from(piece.orientation) % class.orientations)
                };
                let labels: Vec<_> = codebook.codes().map(label).collect();
                match class.pieces {
                    1 => hash.add_digit_for_piece(&labels, class.orientations)?,
                    _ => hash.add_digit_for_each_slot(&labels, class.orientations)?,
                }
            }
        } else {
            let (labels, count) = self.labels(puzzle);
            hash.add_digit_for_each_slot(&labels, count)?;
        }
        weights.slots.extend(orbit.slots.iter().copied().zip(hash.by_slot));
        Some(hash.bound)
    }

    /// Numbers the different terms of the codes, and counts them. Another orbit's piece gets none.
    fn labels(&self, puzzle: &CompiledPuzzle) -> (Vec<Option<u64>>, u64) {
        let (orbit, codebook) = self.orbit(puzzle);
        let term = |code| self.code_term(puzzle, code);
        let is_of_orbit =
            |&code: &u8| orbit.kinds.iter().any(|&(kind, _)| kind == codebook.piece(code).kind);
        let mut terms: Vec<_> = codebook.codes().filter(is_of_orbit).map(term).collect();
        terms.sort_indirect();
        terms.dedup();
        if self.kind == CoordinateKind::Orientation {
            terms.remove(0); // Orientation 0 can be the absence of a label: the sums stay dense.
        }
        let label = |code| terms.binary_search(&term(code)).ok().map(|label| label as u64);
        (codebook.codes().map(label).collect(), terms.len() as u64)
    }
}

/// The numbers of the pieces in a class, and of their orientations that are told apart.
struct PieceClass {
    pieces: usize,
    orientations: u64,
}

impl PieceClass {
    fn new(orbit: &Orbit, codebook: &Codebook, kinds: &[usize], oriented: bool) -> Self {
        let has_twists = kinds.iter().all(|&kind| codebook.is_oriented(orbit.kinds[kind].0));
        Self {
            pieces: kinds.iter().map(|&kind| orbit.kinds[kind].1.len()).sum(),
            orientations: if oriented && has_twists { orbit.orientations.into() } else { 1 },
        }
    }
}

/// The ways to put groups of identical pieces into an orbit's slots: a multinomial coefficient.
fn placements(orbit: &Orbit, counts: impl Iterator<Item = usize>) -> f64 {
    let free = (1..=orbit.slots.len()).rev();
    let factors = counts.flat_map(|count| 1..=count).zip(free);
    factors.fold(1.0, |ways, (copy, free)| ways * free as f64 / copy as f64)
}

/// The weights for one orbit. Its methods take a label below `count` for each code that matters.
struct MixedRadixHash {
    by_slot: Vec<Vec<u64>>,
    /// The place value of the next digit.
    bound: u64,
}

impl MixedRadixHash {
    /// Adds one digit for a class of a single piece: `slot * count + label`.
    fn add_digit_for_piece(&mut self, labels: &[Option<u64>], count: u64) -> Option<()> {
        let place_value = self.bound;
        self.bound = place_value.checked_mul(count * self.by_slot.len() as u64)?;
        for (weights, slot) in self.by_slot.iter_mut().zip(0..) {
            for (weight, label) in weights.iter_mut().zip(labels) {
                *weight += label.map_or(0, |label| (slot * count + label) * place_value);
            }
        }
        Some(())
    }

    /// Adds a digit for each slot: one more than its label, or 0 if it has none.
    fn add_digit_for_each_slot(&mut self, labels: &[Option<u64>], count: u64) -> Option<()> {
        for weights in &mut self.by_slot {
            let place_value = self.bound;
            self.bound = place_value.checked_mul(count + 1)?;
            for (weight, label) in weights.iter_mut().zip(labels) {
                *weight += label.map_or(0, |label| (label + 1) * place_value);
            }
        }
        Some(())
    }
}
