use super::layout::{CodeLayout, Codebook};
use super::transform::Transform;
use super::turns::Turns;
use crate::run::IndirectSort;

/// Slots among which the searched moves carry pieces. A piece that none moves has its own.
pub(super) struct Orbit {
    /// Ascending, and all of one set.
    pub slots: Vec<usize>,
    /// The kinds that the goal has here, each with its slots in the goal.
    pub kinds: Vec<(u8, Vec<usize>)>,
    /// The number of its pieces whose orientation matters.
    pub oriented: usize,
    /// The set's number of orientations, or 1 if none matters here.
    pub orientations: u8,
    /// Whether no move changes the sum of the orientations, all of which matter.
    pub keeps_twist_sum: bool,
    /// Whether all solvable positions have the same orientations here.
    pub is_untwisted: bool,
}

impl Orbit {
    pub fn all(layout: &CodeLayout, turns: &Turns) -> Vec<Self> {
        let mut seen = vec![false; layout.slots()];
        let mut orbits = Vec::new();
        for start in 0..layout.slots() {
            let (mut slots, mut pending) = (Vec::new(), vec![start]);
            while let Some(slot) = pending.pop() {
                if !std::mem::replace(&mut seen[slot], true) {
                    slots.push(slot);
                    pending.extend(turns.generators().map(|turn| turn.0[slot].source()));
                }
            }
            slots.sort_indirect();
            orbits.extend((!slots.is_empty()).then(|| Self::new(layout, turns, slots)));
        }
        orbits
    }

    fn new(layout: &CodeLayout, turns: &Turns, slots: Vec<usize>) -> Self {
        let codebook = layout.codebook(slots[0]);
        let kind = |slot: usize| layout.piece(&layout.goal, slot).kind;
        let mut by_kind = slots.clone();
        by_kind.sort_indirect_by_key(|&slot| kind(slot));
        let homes = by_kind.chunk_by(|&a, &b| kind(a) == kind(b));
        let oriented = slots.iter().filter(|&&slot| codebook.is_oriented(kind(slot))).count();
        let twists =
            |turn: &Transform| slots.iter().map(|&it| u32::from(turn.0[it].twist)).sum::<u32>();
        let orientation = |slot: usize| layout.piece(&layout.goal, slot).orientation;
        Self {
            keeps_twist_sum: oriented == slots.len()
                && turns.generators().all(|it| twists(it) % u32::from(codebook.orientations) == 0),
            is_untwisted: turns.generators().all(|turn| twists(turn) == 0)
                && slots.iter().all(|&slot| orientation(slot) == orientation(slots[0])),
            kinds: homes.map(|homes| (kind(homes[0]), homes.to_vec())).collect(),
            orientations: if oriented == 0 { 1 } else { codebook.orientations },
            oriented,
            slots,
        }
    }

    pub fn codebook<'a>(&self, layout: &'a CodeLayout) -> &'a Codebook {
        layout.codebook(self.slots[0])
    }

    /// Whether it can look any different from the goal.
    pub fn is_visible(&self) -> bool {
        self.kinds.len() > 1 || self.orientations > 1
    }

    /// Whether some orientations matter here and others do not.
    pub fn is_mixed(&self) -> bool {
        self.orientations > 1 && self.oriented < self.slots.len()
    }

    /// Whether the orientations change in the same way whichever pieces are in the slots.
    pub fn has_separate_twists(&self) -> bool {
        self.orientations > 1 && !self.is_mixed()
    }

    /// Whether a position shows all that the moves have done here.
    pub fn is_faithful(&self) -> bool {
        self.kinds.len() == self.slots.len() && !self.is_mixed()
    }
}
