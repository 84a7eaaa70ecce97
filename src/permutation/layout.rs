//! How pieces and their orientations are written as the bytes of a position.

use std::ops::Range;

use super::definition::{Definition, Set};
use super::position::Position;
use super::transform::{Transform, add_twists};
use crate::run::IndirectSort;

pub(super) struct CodeLayout {
    pub sets: Vec<Codebook>,
    pub goal: Position,
    /// For each slot, the index of its set.
    set_of_slot: Vec<u8>,
}

impl CodeLayout {
    pub fn new(definition: &Definition) -> Self {
        let sets: Vec<_> = definition.sets.iter().map(Codebook::new).collect();
        let mut goal = Position::zeroed(definition.identity.0.len());
        let mut set_of_slot = Vec::new();
        for (set, index) in sets.iter().zip(0..) {
            goal.codes_mut()[set.slots.clone()].copy_from_slice(&set.goal);
            set_of_slot.resize(set.slots.end, index);
        }
        Self { sets, goal, set_of_slot }
    }

    #[inline]
    pub fn slots(&self) -> usize {
        self.set_of_slot.len()
    }

    #[inline]
    pub fn codebook(&self, slot: usize) -> &Codebook {
        &self.sets[usize::from(self.set_of_slot[slot])]
    }

    #[inline]
    pub fn piece(&self, position: &Position, slot: usize) -> Piece {
        self.codebook(slot).piece(position.codes()[slot])
    }

    /// Whether each set has the pieces of the goal, in any order and with any orientations.
    pub fn is_valid(&self, position: &Position) -> bool {
        let codes = position.codes();
        codes.len() == self.goal.codes().len()
            && codes[self.slots()..].iter().all(|&code| code == 0)
            && self.sets.iter().all(|set| set.is_valid(&codes[set.slots.clone()]))
    }

    /// Makes a move slot by slot, which is quicker than to compile it if it is made only once.
    pub fn transformed(&self, position: &Position, transform: &Transform) -> Position {
        let mut next = position.clone();
        for (slot, (code, arrival)) in next.codes_mut().iter_mut().zip(&transform.0).enumerate() {
            *code = self.codebook(slot).twisted(position.codes()[arrival.source()], arrival.twist);
        }
        next
    }
}

/// What a slot holds. Pieces that cannot be told apart are of one kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Piece {
    pub kind: u8,
    /// 0 if it does not matter.
    pub orientation: u8,
}

/// The codes of one set.
///
/// The kinds whose orientation matters come first, and have the code
/// `kind + orientation * oriented`, so a twist is an addition modulo `oriented * orientations`. The
/// other kinds have one code each, from that modulus on.
pub(super) struct Codebook {
    pub slots: Range<usize>,
    pub orientations: u8,
    /// The number of kinds whose orientation matters.
    pub oriented: u8,
    /// For each kind, the numbers that the definition gives its pieces.
    pub numbers: Vec<Vec<u8>>,
    /// For each kind, how many pieces it has.
    counts: Vec<u8>,
    homes: Vec<usize>,
    /// For each code, its meaning.
    pieces: Vec<Piece>,
    goal: Vec<u8>,
}

impl Codebook {
    fn new(set: &Set) -> Self {
        let is_wild = |orientation: Option<u8>| orientation.is_none() && set.orientations > 1;
        let told_apart = set.goal.iter().filter(|(number, _)| !set.ignored.contains(number));
        let mut kinds: Vec<_> =
            told_apart.map(|&(number, it)| (is_wild(it), vec![number])).collect();
        if !set.ignored.is_empty() {
            kinds.push((is_wild(None), set.ignored.clone()));
        }
        kinds.sort_indirect();
        kinds.dedup();
        let oriented = kinds.iter().filter(|(wild, _)| !wild).count() as u8;
        let twisted = (0..set.orientations)
            .flat_map(|orientation| (0..oriented).map(move |kind| Piece { kind, orientation }));
        let wild = (oriented..kinds.len() as u8).map(|kind| Piece { kind, orientation: 0 });
        let mut codebook = Self {
            slots: set.slots.clone(),
            orientations: set.orientations,
            oriented,
            counts: vec![0; kinds.len()],
            homes: vec![0; kinds.len()],
            numbers: kinds.into_iter().map(|(_, numbers)| numbers).collect(),
            pieces: twisted.chain(wild).collect(),
            goal: Vec::new(),
        };
        for (slot, &(number, orientation)) in set.slots.clone().zip(&set.goal) {
            let kind = codebook.kind_of(number).expect("every piece of the goal has a kind");
            codebook.counts[usize::from(kind)] += 1;
            codebook.homes[usize::from(kind)] = slot;
            codebook
                .goal
                .push(codebook.code(Piece { kind, orientation: orientation.unwrap_or(0) }));
        }
        codebook
    }

    fn kind_of(&self, number: u8) -> Option<u8> {
        self.numbers.iter().position(|numbers| numbers.contains(&number)).map(|kind| kind as u8)
    }

    /// The slot that a kind has in the goal, or the last if it has several.
    pub fn home(&self, kind: u8) -> usize {
        self.homes[usize::from(kind)]
    }

    /// All codes.
    #[inline]
    pub fn codes(&self) -> Range<u8> {
        0..self.pieces.len() as u8
    }

    /// The least code that a twist leaves alone.
    #[inline]
    pub fn modulus(&self) -> u8 {
        self.oriented * self.orientations
    }

    #[inline]
    pub fn is_oriented(&self, kind: u8) -> bool {
        kind < self.oriented
    }

    #[inline]
    pub fn piece(&self, code: u8) -> Piece {
        self.pieces[usize::from(code)]
    }

    #[inline]
    pub fn code(&self, Piece { kind, orientation }: Piece) -> u8 {
        if self.is_oriented(kind) {
            kind + orientation * self.oriented
        } else {
            self.modulus() + (kind - self.oriented)
        }
    }

    pub fn twisted(&self, code: u8, twist: u8) -> u8 {
        let Piece { kind, orientation } = self.piece(code);
        self.code(Piece { kind, orientation: add_twists(orientation, twist, self.orientations) })
    }

    fn is_valid(&self, codes: &[u8]) -> bool {
        let mut counts = [0; 256];
        codes.iter().all(|&code| {
            self.pieces.get(usize::from(code)).is_some_and(|piece| {
                let kind = usize::from(piece.kind);
                counts[kind] += 1;
                counts[kind] <= self.counts[kind]
            })
        })
    }

    /// Writes this set's part of a position from checked lists. `None` if the numbers are not those
    /// of the goal.
    pub fn write(
        &self,
        position: &mut Position,
        numbers: &[u8],
        orientations: &[u8],
    ) -> Option<()> {
        let codes = &mut position.codes_mut()[self.slots.clone()];
        for (code, (&number, &orientation)) in
            codes.iter_mut().zip(numbers.iter().zip(orientations))
        {
            *code = self.code(Piece { kind: self.kind_of(number)?, orientation });
        }
        self.is_valid(codes).then_some(())
    }
}
