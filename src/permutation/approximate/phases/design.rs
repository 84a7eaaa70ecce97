//! Chooses the tables of a phase, without building any.
//!
//! A table has an entry for each pair of values of two coordinates, and a coordinate is some
//! invariants together. What a table is worth is its *information*: the logarithm of the number of
//! its entries that can occur, over those that the goal takes. All amounts of it here are in nats.

use super::invariants::{Invariant, InvariantSet, invariants};
use super::lattice::MoveSubgroup;
use super::powers::{CERTAINTY, Powers, members};
use super::sizes::SizeEstimates;
use crate::permutation::approximate::group::MoveGroup;
use crate::puzzle::{Rng, StopReason};
use crate::run::{Claim, IndirectSort, Monitor};

pub(super) const MOST_TABLES: usize = 8;
/// A table after so many must tell something that none of them does.
const USUAL_TABLES: usize = 4;
/// Each table is the best of so many random ones.
const TRIES: usize = 24;
/// The most values of a coordinate of several invariants.
const MOST_VALUES: f64 = 5e4;
/// The same for a lone invariant, which may be all that there is.
const MOST_LONE_VALUES: f64 = 1e6;
/// A phase with more cosets than this for each entry gets tables up to [`MOST_GROWTH`] times as large.
const COSETS_PER_ENTRY: f64 = 1e5;
const MOST_GROWTH: f64 = 8.0;
const GOAL_SAMPLES: usize = 2000;
/// Less information than this is within the error of the estimates.
const NOISE: f64 = 0.35;

/// The logarithm of the factor by which a phase's tables are larger than usual.
pub(super) fn ln_growth(ln_index: f64, ln_entries: f64) -> f64 {
    (ln_index - COSETS_PER_ENTRY.ln() - ln_entries).clamp(0.0, MOST_GROWTH.ln())
}

#[derive(Clone)]
pub(super) struct PhaseDesign {
    pub upper: MoveSubgroup,
    pub lower: MoveSubgroup,
    /// The invariants of each coordinate, and about how many values it has.
    pub coordinates: Vec<(InvariantSet, f64)>,
    /// The indexes of each table's coordinates.
    pub tables: Vec<[usize; 2]>,
    /// That of the best table.
    information: f64,
}

impl PhaseDesign {
    fn add_table(&mut self, coordinates: [(InvariantSet, f64); 2]) {
        let indexes = coordinates.map(|coordinate| {
            self.coordinates.iter().position(|it| it.0 == coordinate.0).unwrap_or_else(|| {
                self.coordinates.push(coordinate);
                self.coordinates.len() - 1
            })
        });
        self.tables.push(indexes);
    }

    /// The information that the best table lacks. A search takes about `e` to this power in nodes.
    pub fn gap(&self) -> f64 {
        self.upper.ln_index(&self.lower) - self.information
    }

    /// About how many entries each table has.
    pub fn entries(&self) -> impl Iterator<Item = f64> {
        self.tables.iter().map(|table| table.iter().map(|&it| self.coordinates[it].1).product())
    }
}

#[derive(Clone, Copy, Default)]
struct TableDesign {
    coordinates: [InvariantSet; 2],
    information: f64,
    /// The part of that which is from invariants that no earlier table settles.
    new_information: f64,
}

impl TableDesign {
    fn invariants(&self) -> InvariantSet {
        self.coordinates[0] | self.coordinates[1]
    }
}

/// The work on one phase's design.
pub(super) struct Designer {
    ends: [MoveSubgroup; 2],
    invariants: Vec<Invariant>,
    /// The indexes of those that are worth trying, among the first `examined`.
    useful: Vec<usize>,
    examined: usize,
    /// Over the upper group.
    all: SizeEstimates,
    /// Over the lower one. Only with identical pieces does an invariant have several values there.
    goal: SizeEstimates,
    /// The most of a table, and the most values of an invariant.
    entries: f64,
    most_values: f64,
    generators: f64,
    is_distinct: bool,
    tables: Vec<TableDesign>,
    /// For each of those, the invariants whose values follow from its own.
    closures: Vec<InvariantSet>,
    /// The tries for the next table so far, and the best of them with its score.
    tries: usize,
    best: Option<(f64, TableDesign)>,
    rng: Rng,
    pub bytes: u64,
}

impl Designer {
    /// One for tables of about so many `entries` at most.
    pub fn new(
        [upper, lower]: [MoveSubgroup; 2],
        entries: f64,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        let ln_index = upper.ln_index(&lower);
        let entries = entries * ln_growth(ln_index, entries.ln()).exp();
        let invariants = invariants([upper.powers, lower.powers], powers, group, monitor)?;
        // Enough for some twenty collisions among the entries of the largest table.
        let samples = (6.0 * entries.min(ln_index.exp() * 1e3).sqrt()) as usize + GOAL_SAMPLES;
        let sample_bytes = SizeEstimates::sample_bytes(group.element_bytes(), invariants.len());
        let bytes = (samples + GOAL_SAMPLES) as u64 * sample_bytes;
        let _held = Claim::of(bytes, monitor)?;
        let mut rng = Rng::with_seed(5);
        let mut estimates = |subgroup: MoveSubgroup, samples| {
            let chain = powers.chain(subgroup.powers, CERTAINTY, group, monitor)?;
            Ok::<_, StopReason>(SizeEstimates::new(&chain, samples, &mut rng))
        };
        Ok(Self {
            ends: [upper, lower],
            all: estimates(upper, samples)?,
            goal: estimates(lower, if group.is_distinct { 2 } else { GOAL_SAMPLES })?,
            invariants,
            useful: Vec::new(),
            examined: 0,
            entries,
            most_values: most_values([upper, lower], powers, group).min(entries / 4.0),
            generators: powers.least(upper.powers).count() as f64,
            is_distinct: group.is_distinct,
            tables: Vec::new(),
            closures: Vec::new(),
            tries: 0,
            best: None,
            rng,
            bytes,
        })
    }

    /// After an error it can be called again.
    pub fn finish(&mut self, monitor: &Monitor<'_>) -> Result<PhaseDesign, StopReason> {
        let _held = Claim::of(self.bytes, monitor)?;
        self.find_useful(monitor)?;
        self.choose_tables(monitor)?;
        let [upper, lower] = self.ends;
        let (coordinates, tables) = (Vec::new(), Vec::new());
        let mut design = PhaseDesign { upper, lower, coordinates, tables, information: 0.0 };
        for table in self.tables.clone() {
            design.information = design.information.max(table.information);
            design.add_table(table.coordinates.map(|set| (set, self.size(set))));
        }
        Ok(design)
    }

    fn size(&mut self, set: InvariantSet) -> f64 {
        self.all.size(set, &self.invariants)
    }

    /// Whether an invariant's value follows from those of a set. The same samples then collide.
    fn settles(&mut self, set: InvariantSet, invariant: usize) -> bool {
        self.size(set | 1 << invariant) == self.size(set)
    }

    fn find_useful(&mut self, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        for index in self.examined..self.invariants.len() {
            monitor.poll()?;
            self.examined += 1;
            let size = self.size(1 << index);
            if size > self.most_values || size < 1.3 * self.goal.size(1 << index, &self.invariants)
            {
                continue;
            }
            let mut earlier = self.useful.clone().into_iter();
            if !earlier.any(|it| self.size(1 << it) == size && self.settles(1 << it, index)) {
                self.useful.push(index);
            }
        }
        Ok(())
    }

    fn choose_tables(&mut self, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        while self.tables.len() < MOST_TABLES {
            while self.tries < TRIES {
                monitor.poll()?;
                self.try_table();
            }
            let Some((_, table)) = self.best.take() else { break };
            if table.information > self.ends[0].ln_index(&self.ends[1]) - NOISE {
                self.tables = vec![table];
                break;
            }
            if self.tables.len() >= USUAL_TABLES && table.new_information < 1.0 {
                break;
            }
            let settled =
                self.useful.clone().into_iter().filter(|&it| self.settles(table.invariants(), it));
            let closure = settled.fold(0, |set, invariant| set | 1 << invariant);
            self.closures.push(closure);
            self.tables.push(table);
            self.tries = 0;
        }
        Ok(())
    }

    fn try_table(&mut self) {
        self.tries += 1;
        let table = self.random_table();
        // Few large invariants prune better for their size, but a large coordinate is slow to list.
        let values = self.size(table.coordinates[0]) + self.size(table.coordinates[1]);
        let score = table.information + 0.4 * table.new_information
            - 0.3 * f64::from(table.invariants().count_ones())
            - (5.0 * values * self.generators / self.entries).ln_1p();
        let is_new = self.closures.iter().all(|closure| table.invariants() & !closure != 0);
        if table.invariants() != 0 && is_new && self.best.is_none_or(|(best, _)| score > best) {
            self.best = Some((score, table));
        }
    }

    /// Takes the invariants in a random order, each if it fits and tells enough for its size.
    fn random_table(&mut self) -> TableDesign {
        let settled = self.closures.iter().fold(0, |all, closure| all | closure);
        let (mut table, mut entries) = (TableDesign::default(), 1.0);
        for invariant in self.random_order(settled) {
            let Some((coordinates, larger)) = self.fit(table.coordinates, invariant) else {
                continue;
            };
            let set = coordinates[0] | coordinates[1];
            let information =
                (self.size(set).min(larger) / self.goal.size(set, &self.invariants)).ln();
            let gain = information - table.information;
            // With identical pieces the goal takes many entries, so no table is that dense.
            if gain > NOISE && (gain > 0.5 * (larger / entries).ln() || !self.is_distinct) {
                let new = if settled >> invariant & 1 == 0 { gain } else { 0.0 };
                table = TableDesign {
                    coordinates,
                    information,
                    new_information: table.new_information + new,
                };
                entries = larger;
            }
        }
        table
    }

    /// Half of the orders have the invariants that are not `settled` first, and half favour large ones.
    fn random_order(&mut self, settled: InvariantSet) -> Vec<usize> {
        let put_off = if self.rng.index(2) == 0 { settled } else { 0 };
        let bias = 100.0 * self.rng.index(2) as f64;
        let mut order = Vec::new();
        for index in self.useful.clone() {
            let rank = self.rng.index(1000) as i64 - (bias * self.size(1 << index).ln()) as i64;
            order.push((put_off >> index & 1, rank, index));
        }
        order.sort_indirect();
        order.into_iter().map(|(.., index)| index).collect()
    }

    /// The coordinates with one more invariant, and the entries of their table. It joins the
    /// smaller one, unless the other makes a much smaller table.
    fn fit(
        &mut self,
        [mut small, mut large]: [InvariantSet; 2],
        invariant: usize,
    ) -> Option<([InvariantSet; 2], f64)> {
        if self.size(small) > self.size(large) {
            (small, large) = (large, small);
        }
        let mut best = None;
        for sets in [[small | 1 << invariant, large], [small, large | 1 << invariant]] {
            let entries = self.size(sets[0]) * self.size(sets[1]);
            let are_listable =
                sets.iter().all(|&it| members(it).count() == 1 || self.size(it) <= MOST_VALUES);
            if are_listable
                && entries <= self.entries
                && best.is_none_or(|(_, other)| entries < 0.7 * other)
            {
                best = Some((sets, entries));
            }
        }
        best
    }
}

/// Pieces that the lower group fixes have small invariants, which make large ones needless.
fn most_values([upper, lower]: [MoveSubgroup; 2], powers: &Powers, group: &MoveGroup) -> f64 {
    let is_fixed = |subgroup: MoveSubgroup, point: usize| {
        powers.generators(subgroup.powers).all(|it| usize::from(it[point]) == point)
    };
    let fixes_more = (0..group.points.len()).any(|it| is_fixed(lower, it) && !is_fixed(upper, it));
    if fixes_more && lower.ln_order > 0.0 { MOST_VALUES } else { MOST_LONE_VALUES }
}
