//! Finds the chain of subgroups that promises the shortest solutions.
//!
//! It is a cheapest path through the lattice. A phase's cost depends on its tables, which take a
//! while to design. So each is first taken to have a perfect table of the full size, and only those
//! on the cheapest path are designed, until that path holds no more surprises.

use std::collections::{HashMap, HashSet};
use std::f64::consts::LN_10;

use foldhash::fast::FixedState;

use super::design::{Designer, PhaseDesign, ln_growth};
use super::lattice::{Lattice, MoveSubgroup};
use super::powers::{PowerSet, Powers};
use crate::permutation::approximate::group::MoveGroup;
use crate::puzzle::StopReason;
use crate::run::{Claim, IndirectSort, Monitor};

/// The moves that a phase takes beyond its typical depth.
const OVERHEAD: f64 = 2.0;
/// Up to this gap, a search finds as many solutions as the next phase can use: about ln 4,000.
const EASY_GAP: f64 = 3.6 * LN_10;
/// The last phase needs only one.
const EASY_LAST_GAP: f64 = 5.0 * LN_10;
/// Beyond this, even one takes too long.
const WIDEST_GAP: f64 = 7.0 * LN_10;
/// The moves that tables `e` times as large as usual must save.
const GROWTH_COST: f64 = 4.0;
/// The most paths that are designed.
const MOST_PATHS: usize = 40;

#[derive(Default)]
pub(super) struct Planner {
    lattice: Lattice,
    /// The entries of a table.
    entries: f64,
    /// For each class, the larger ones that a phase could start from.
    ancestors: Vec<Vec<u32>>,
    /// For the classes above and below a phase, its gap where that is known.
    gaps: HashMap<[usize; 2], f64, FixedState>,
    banned: HashSet<[usize; 2], FixedState>,
    designs: HashMap<[PowerSet; 2], PhaseDesign, FixedState>,
    /// The cheapest chain that has been designed, and its cost.
    best: Option<(f64, Vec<PhaseDesign>)>,
    paths: usize,
    /// The path that is being designed, and the phase of it.
    path: Option<Vec<usize>>,
    designer: Option<Designer>,
}

impl Planner {
    /// Starts again, with tables of this size.
    pub fn reset(&mut self, entries: f64) {
        *self = Self { lattice: std::mem::take(&mut self.lattice), entries, ..Self::default() };
    }

    pub fn entries(&self) -> f64 {
        self.entries
    }

    /// Keeps a phase, and those like it, out of the next plan.
    pub fn ban(&mut self, design: &PhaseDesign) {
        let classes = [design.upper, design.lower].map(|it| self.lattice.index_of(&it));
        if let [Some(upper), Some(lower)] = classes {
            self.banned.insert([upper, lower]);
        }
        (self.best, self.paths) = (None, 0);
    }

    /// The phases from the whole group down, if a chain costs less than `most`. After an error it
    /// can be called again.
    pub fn plan(
        &mut self,
        most: f64,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Vec<PhaseDesign>>, StopReason> {
        if !self.lattice.finish(powers, group, monitor)? {
            return Ok(None);
        }
        let _held = self.find_ancestors(monitor)?;
        while self.paths < MOST_PATHS {
            let to_beat = self.best.as_ref().map_or(most, |best| best.0);
            if self.path.is_none() {
                let cheapest = self.cheapest_path(powers, monitor)?;
                self.path = cheapest.filter(|it| it.0 + 0.5 < to_beat).map(|(_, path)| path);
            }
            let Some(path) = self.path.clone() else { break };
            let (cost, designs) = self.design_path(&path, powers, group, monitor)?;
            self.path = None;
            if cost < to_beat {
                self.best = Some((cost, designs));
            }
            self.paths += 1;
        }
        Ok(self.best.clone().map(|(_, designs)| designs))
    }

    fn find_ancestors(&mut self, monitor: &Monitor<'_>) -> Result<Claim, StopReason> {
        let mut claim = Claim::of(self.bytes(), monitor)?;
        let Lattice { classes, covers, .. } = &self.lattice;
        let most = WIDEST_GAP + self.entries.ln();
        while let Some(lower) = classes.get(self.ancestors.len()) {
            monitor.poll()?;
            let (mut found, mut is_seen) = (Vec::new(), vec![false; classes.len()]);
            let mut pending = vec![self.ancestors.len()];
            while let Some(class) = pending.pop() {
                for &above in &covers[class] {
                    if !std::mem::replace(&mut is_seen[above], true)
                        && classes[above].ln_index(lower) <= most
                    {
                        found.push(above as u32);
                        pending.push(above);
                    }
                }
            }
            found.shrink_to_fit();
            claim.grow(size_of_val(&found[..]) as u64, monitor)?;
            self.ancestors.push(found);
        }
        Ok(claim)
    }

    /// The classes after the trivial one, up to the whole group, and what they are expected to cost.
    fn cheapest_path(
        &self,
        powers: &Powers,
        monitor: &Monitor<'_>,
    ) -> Result<Option<(f64, Vec<usize>)>, StopReason> {
        let (classes, all, ln_entries) = (&self.lattice.classes, powers.all(), self.entries.ln());
        let mut order: Vec<usize> = (0..classes.len()).collect();
        order.sort_indirect_by(|&a, &b| classes[b].ln_order.total_cmp(&classes[a].ln_order));
        let cost_at = |it: &MoveSubgroup| if it.powers == all { 0.0 } else { f64::INFINITY };
        let mut costs: Vec<f64> = classes.iter().map(cost_at).collect();
        let mut above = vec![None; classes.len()];
        for lower in order {
            monitor.poll()?;
            for upper in self.ancestors[lower].iter().map(|&upper| upper as usize) {
                let ends = [&classes[upper], &classes[lower]];
                let ideal_gap = ends[0].ln_index(ends[1]) - ln_entries;
                let gap = self.gaps.get(&[upper, lower]).copied().unwrap_or(ideal_gap);
                let cost = costs[upper] + phase_cost(ends, gap, ln_entries);
                if cost < costs[lower] && !self.banned.contains(&[upper, lower]) {
                    (costs[lower], above[lower]) = (cost, Some(upper));
                }
            }
        }
        let path = std::iter::successors(above[0], |&class| above[class]);
        Ok(above[0].map(|_| (costs[0], path.collect())))
    }

    /// Finds subgroups of these classes that lie within each other, and designs their phases. The
    /// cost is infinite if that fails.
    fn design_path(
        &mut self,
        path: &[usize],
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<(f64, Vec<PhaseDesign>), StopReason> {
        let (mut cost, mut designs) = (0.0, Vec::new());
        let (mut lower, mut lower_class) = (self.lattice.classes[0], 0);
        for &class in path {
            let Some(upper) = self.overgroup(lower, class, powers, group, monitor)? else {
                self.banned.insert([class, lower_class]);
                return Ok((f64::INFINITY, designs));
            };
            let design = self.design([upper, lower], powers, group, monitor)?;
            self.gaps.insert([class, lower_class], design.gap());
            cost += phase_cost([&upper, &lower], design.gap(), self.entries.ln());
            designs.insert(0, design);
            (lower, lower_class) = (upper, class);
        }
        Ok((cost, designs))
    }

    fn design(
        &mut self,
        ends: [MoveSubgroup; 2],
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<PhaseDesign, StopReason> {
        let key = ends.map(|subgroup| subgroup.powers);
        if let Some(design) = self.designs.get(&key) {
            return Ok(design.clone());
        }
        let mut designer = match self.designer.take() {
            Some(designer) => designer,
            None => Designer::new(ends, self.entries, powers, group, monitor)?,
        };
        let design = designer.finish(monitor).inspect_err(|_| self.designer = Some(designer))?;
        self.designs.insert(key, design.clone());
        Ok(design)
    }

    /// A subgroup of a class that has `lower` in it, by depth-first search of those in between.
    fn overgroup(
        &mut self,
        lower: MoveSubgroup,
        class: usize,
        powers: &Powers,
        group: &MoveGroup,
        monitor: &Monitor<'_>,
    ) -> Result<Option<MoveSubgroup>, StopReason> {
        let (mut pending, mut seen) = (vec![lower], HashSet::with_hasher(FixedState::default()));
        while let Some(subgroup) = pending.pop() {
            monitor.poll()?;
            for larger in self.lattice.above(&subgroup, powers, group, monitor)? {
                let Some(index) = self.lattice.index_of(&larger) else { continue };
                if index == class {
                    return Ok(Some(larger));
                }
                if self.ancestors[index].contains(&(class as u32)) && seen.insert(larger.powers) {
                    pending.push(larger);
                }
            }
        }
        Ok(None)
    }

    pub fn bytes(&self) -> u64 {
        let ancestors = self.ancestors.iter().map(|it| size_of_val(&it[..]) as u64);
        self.lattice.bytes()
            + ancestors.sum::<u64>()
            + self.designer.as_ref().map_or(0, |it| it.bytes)
    }
}

/// In moves. A gap that is too wide leaves the next phase few positions to choose from, and
/// larger tables must be worth the wait for them.
fn phase_cost([upper, lower]: [&MoveSubgroup; 2], gap: f64, ln_entries: f64) -> f64 {
    if gap > WIDEST_GAP {
        return f64::INFINITY;
    }
    let easy = if lower.ln_order == 0.0 { EASY_LAST_GAP } else { EASY_GAP };
    let excess_digits = (gap - easy).max(0.0) / LN_10;
    let growth = ln_growth(upper.ln_index(lower), ln_entries);
    upper.typical_depth(lower)
        + OVERHEAD
        + 3.0 * excess_digits * excess_digits
        + GROWTH_COST * growth
}
