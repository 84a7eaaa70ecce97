//! The subgroups that powers of the moves generate, one for each class of those that look alike.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use xxhash_rust::xxh3::xxh3_64;

use super::powers::{PowerSet, Powers};
use crate::permutation::approximate::group::MoveGroup;
use crate::permutation::group::points::PointOrbits;
use crate::puzzle::StopReason;
use crate::run::{Claim, IndirectSort, Monitor};

/// A wrong order only gives the planner a class too many.
const CERTAINTY: u32 = 18;
/// The search is given up after so many runs of Schreier-Sims. The 4x4x4 takes 13,000.
const MOST_SUBGROUPS: usize = 25_000;
/// What a subgroup takes in the maps and lists here, at most.
const SUBGROUP_BYTES: u64 = 256;

#[derive(Clone, Copy)]
pub(super) struct MoveSubgroup {
    /// All that it has.
    pub powers: PowerSet,
    /// The logarithm of its order.
    pub ln_order: f64,
    /// The same for its positions, where identical pieces make that an estimate.
    pub ln_positions: f64,
    /// The same for the factor by which its sequences of moves grow.
    pub ln_branching: f64,
    /// The same for subgroups that a symmetry maps to each other, and for few others.
    pub class: u64,
}

impl MoveSubgroup {
    pub fn generated_by(
        mut set: PowerSet,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let chain = powers.chain(set, CERTAINTY, group, monitor)?;
        for root in powers.roots(set).filter(|&root| chain.has(&powers.permutations[root])) {
            set |= powers.multiples(root);
        }
        let ln_order = chain.coset_counts().map(|count| f64::from(count).ln()).sum();
        Ok(Self {
            powers: set,
            ln_order,
            ln_positions: group.ln_positions(&chain),
            ln_branching: branching(powers.searched(set, group), powers, group).ln(),
            class: class(set, ln_order, powers, group),
        })
    }

    /// The logarithm of the number of cosets that a phase from here to `lower` must tell apart.
    pub fn ln_index(&self, lower: &Self) -> f64 {
        (self.ln_positions - lower.ln_positions).max(0.0)
    }

    /// The number of moves that it takes to have as many sequences as there are cosets.
    pub fn typical_depth(&self, lower: &Self) -> f64 {
        self.ln_index(lower) / self.ln_branching
    }
}

/// The growth of the sequences in which commuting moves are in order, by power iteration.
fn branching(searched: PowerSet, powers: &Powers, group: &MoveGroup) -> f64 {
    const LEAST: f64 = 1.5;
    let family = |power| {
        (powers.letters[power], f64::from((searched & powers.family_of(power)).count_ones()))
    };
    let families: Vec<_> = powers.least(searched).map(family).collect();
    let mut shares: Vec<f64> = families.iter().map(|it| it.1).collect();
    let mut growth = 0.0;
    for _ in 0..12 {
        let ending_in = |next: usize| {
            let (letter, count) = families[next];
            let may_precede =
                |&it: &usize| it < next || !group.alphabet.commute(families[it].0, letter);
            count * (0..families.len()).filter(may_precede).map(|it| shares[it]).sum::<f64>()
        };
        shares = (0..families.len()).map(ending_in).collect();
        growth = shares.iter().sum();
        if growth == 0.0 {
            break;
        }
        shares.iter_mut().for_each(|share| *share /= growth);
    }
    // Where nearly all moves commute, the sequences are few and short.
    if growth < LEAST { f64::from(searched.count_ones()).max(LEAST) } else { growth }
}

/// A hash of the order, the number of moves, and each point's orbit size and number of moves.
fn class(set: PowerSet, ln_order: f64, powers: &Powers, group: &MoveGroup) -> u64 {
    let hash = |a: u64, b: u64| xxh3_64([a, b].map(u64::to_le_bytes).as_flattened());
    let labels = PointOrbits::of(&group.points, powers.generators(set)).labels();
    let (mut sizes, mut degrees) = (vec![0; labels.len()], vec![0; labels.len()]);
    labels.iter().for_each(|&label| sizes[usize::from(label)] += 1);
    for (generator, family) in group.alphabet.generators.iter().zip(&powers.families) {
        for (point, &image) in generator.permutation.iter().enumerate() {
            degrees[point] +=
                u64::from((set & family).count_ones()) * u64::from(usize::from(image) != point);
        }
    }
    let of_points =
        labels.iter().zip(degrees).map(|(&it, degree)| hash(sizes[usize::from(it)], degree));
    of_points
        .fold(!hash((ln_order * 1e4).round() as u64, set.count_ones().into()), u64::wrapping_add)
}

/// Climbs from the trivial group, adding one power at a time.
#[derive(Default)]
pub(super) struct Lattice {
    /// One subgroup of each class, the trivial one first.
    pub classes: Vec<MoveSubgroup>,
    /// For each class that has been climbed from, those just above it.
    pub covers: Vec<Vec<usize>>,
    index_of: HashMap<u64, usize, FixedState>,
    known: HashMap<PowerSet, MoveSubgroup, FixedState>,
}

impl Lattice {
    /// Finds every class, or says that there are too many. After an error it can be called again.
    pub fn finish(
        &mut self,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<bool, StopReason> {
        if self.classes.is_empty() {
            self.add(MoveSubgroup::generated_by(0, powers, group, monitor)?);
        }
        let mut claim = Claim::new();
        while let Some(&subgroup) = self.classes.get(self.covers.len()) {
            if self.known.len() > MOST_SUBGROUPS {
                return Ok(false);
            }
            claim.grow_to(self.bytes(), monitor)?;
            let above = self.above(&subgroup, powers, group, monitor)?;
            let mut covers: Vec<_> = above.into_iter().map(|it| self.add(it)).collect();
            covers.sort_indirect();
            covers.dedup();
            self.covers.push(covers);
        }
        Ok(true)
    }

    fn add(&mut self, subgroup: MoveSubgroup) -> usize {
        *self.index_of.entry(subgroup.class).or_insert_with(|| {
            self.classes.push(subgroup);
            self.classes.len() - 1
        })
    }

    pub fn index_of(&self, subgroup: &MoveSubgroup) -> Option<usize> {
        self.index_of.get(&subgroup.class).copied()
    }

    /// The subgroups that have one more power, by the least step: `R2` before `R`.
    pub fn above(
        &mut self,
        subgroup: &MoveSubgroup,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Vec<MoveSubgroup>, StopReason> {
        let grown = |root| subgroup.powers | powers.multiples(root);
        let sets: Vec<PowerSet> = powers.roots(subgroup.powers).map(grown).collect();
        let is_least =
            |set: &&PowerSet| sets.iter().all(|other| other == *set || other & !**set != 0);
        let mut above = Vec::new();
        for &set in sets.iter().filter(is_least) {
            let larger = match self.known.get(&set) {
                Some(&known) => known,
                None => MoveSubgroup::generated_by(set, powers, group, monitor)?,
            };
            self.known.extend([(set, larger), (larger.powers, larger)]);
            above.push(larger);
        }
        Ok(above)
    }

    pub fn bytes(&self) -> u64 {
        self.known.len() as u64 * SUBGROUP_BYTES
    }
}
