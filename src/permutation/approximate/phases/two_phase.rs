//! Kociemba's algorithm: ever longer solutions of the first phase, each with a shortest one of the
//! second, as long as that makes a better whole.
//!
//! Short solutions of the first phase are few. Each view of the puzzle has its own, and so has the
//! inverse, and so has the position after one or two premoves, as in Chen Shuang's min2phase.

use std::ops::Range;

use super::phase::{CosetValues, Phase};
use super::powers::members;
use super::traversal::{Traversal, TraversalNode};
use crate::permutation::approximate::alphabet::Word;
use crate::permutation::approximate::effort::{Effort, Halt};
use crate::permutation::approximate::group::MoveGroup;
use crate::permutation::approximate::partial::PartialSolution;
use crate::permutation::group::points::{Permutation, inverse};
use crate::run::IndirectSort;

const MOST_PREMOVES: usize = 2;
/// Taking a position from one phase to the next counts as so many nodes.
const NODES_TO_ENTER: u64 = 40;

/// Positions that the first phase cannot tell apart, so that one search serves them all. After the
/// premove `R` or `R'`, say, they differ by `R2`, which is in the second phase's group.
struct FirstPhaseStart {
    view: usize,
    partials: Vec<PartialSolution>,
    values: CosetValues,
    estimate: u8,
}

pub(super) struct TwoPhaseSearch<'a> {
    pub phases: &'a [Phase; 2],
    pub group: &'a MoveGroup,
    /// The second phase's.
    pub traversal: Traversal<'a>,
    /// From a cost that is good enough, to that of the best known solution.
    pub costs: Range<u32>,
    /// The effort to make if the second phase has been solved at all by then.
    pub nodes: u64,
    /// The best solution so far, and the view that it is for.
    pub best: Option<(usize, Word)>,
}

impl TwoPhaseSearch<'_> {
    /// Searches from one start for each view, until no first phase is short enough to help.
    pub fn run(
        &mut self,
        views: Vec<PartialSolution>,
        effort: &mut Effort<'_>,
    ) -> Result<(), Halt> {
        let first = &self.phases[0];
        let mut roots: Vec<_> = views.into_iter().enumerate().collect();
        if self.group.is_distinct {
            roots.extend(roots.clone().iter().map(|(view, start)| (*view, start.inverted())));
        }
        // For each number of premoves.
        let mut starts = vec![self.starts(&roots, 0, effort)?];
        let typical = first.typical_depth() as usize;
        let (mut traversal, all_moves) = (Traversal::new(first), first.all_moves());
        for length in 0..u8::MAX {
            if u32::from(length) >= self.costs.end {
                break;
            }
            let has_premoves = self.group.is_distinct && starts.len() <= MOST_PREMOVES;
            if has_premoves && usize::from(length) + 1 >= typical + starts.len() {
                starts.push(self.starts(&roots, starts.len(), effort)?);
            }
            for (starts, left) in starts.iter().zip((0..=length).rev()) {
                let near = starts.iter().enumerate().filter(|(_, start)| start.estimate <= left);
                let mut roots =
                    near.map(|(index, it)| TraversalNode::root(index, it.values, all_moves));
                traversal.run(&mut roots, left, effort, &mut |index, path, effort| {
                    self.finish(&starts[index], path, length, effort)
                })?;
            }
        }
        Ok(())
    }

    /// The positions with so many premoves. The outermost comes just after the second phase in a
    /// solution, and so is not one of that phase's own moves.
    fn starts(
        &self,
        roots: &[(usize, PartialSolution)],
        premoves: usize,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<FirstPhaseStart>, Halt> {
        let (first, alphabet) = (&self.phases[0], &self.group.alphabet);
        let mut starts = Vec::new();
        for (view, root) in roots {
            for sequences in self.premove_sequences(premoves) {
                effort.spend(NODES_TO_ENTER)?;
                let premove = |partial: PartialSolution, &index: &usize| {
                    partial.preceded_by(
                        first.moves[index].letter,
                        &first.moves[index].permutation,
                        alphabet,
                    )
                };
                let partials: Vec<_> = sequences
                    .iter()
                    .map(|it| it.iter().rev().fold(root.clone(), premove))
                    .collect();
                if let Some((values, estimate)) = first.enter(&partials[0].element, u8::MAX) {
                    starts.push(FirstPhaseStart { view: *view, partials, values, estimate });
                }
            }
        }
        Ok(starts)
    }

    /// The sequences of so many premoves, in groups whose first moves are in one coset.
    fn premove_sequences(&self, premoves: usize) -> Vec<Vec<Vec<usize>>> {
        let [first, second] = self.phases;
        if premoves == 0 {
            return vec![vec![Vec::new()]];
        }
        let coset = |index: usize| {
            let letter = first.moves[index].letter;
            let least = second.moves.iter().find(|it| it.letter.generator == letter.generator);
            (
                letter.generator,
                least.map_or(letter.exponent, |it| letter.exponent % it.letter.exponent),
            )
        };
        let mut outer: Vec<usize> = members(first.outer).collect();
        outer.sort_indirect_by_key(|&index| coset(index));
        let mut groups = Vec::new();
        for alike in outer.chunk_by(|&a, &b| coset(a) == coset(b)) {
            let after = |rest: &[usize]| alike.iter().map(|&it| [&[it], rest].concat()).collect();
            if premoves < MOST_PREMOVES {
                groups.push(after(&[]));
            } else {
                groups.extend(members(first.moves[alike[0]].followers).map(|next| after(&[next])));
            }
        }
        groups
    }

    /// Tries the second phase after a solution of the first, which has `length` with its premoves.
    fn finish(
        &mut self,
        start: &FirstPhaseStart,
        path: &[u8],
        length: u8,
        effort: &mut Effort<'_>,
    ) -> Result<(), Halt> {
        let (first, alphabet) = (&self.phases[0], &self.group.alphabet);
        for partial in &start.partials {
            effort.spend(NODES_TO_ENTER)?;
            let room = self.costs.end.checked_sub(u32::from(length) + 1).ok_or(Halt::Done)?;
            let element = first.replay(&partial.element, path);
            let Some(rest) = self.second_phase(element, room, effort)? else { continue };
            effort.allow(self.nodes);
            let mut moves = first.word(path, self.group);
            alphabet.append(&mut moves, &rest);
            let solution = partial.solution(&moves, alphabet);
            if solution.cost < self.costs.end {
                self.costs.end = solution.cost;
                self.best = Some((start.view, solution));
            }
            if self.costs.end <= self.costs.start {
                return Err(Halt::Done);
            }
        }
        Ok(())
    }

    /// A solution of the fewest moves, if there is one that may cost no more than `room`. One that is
    /// longer than is typical would take more time than another solution of the first phase does.
    fn second_phase(
        &mut self,
        mut element: Permutation,
        room: u32,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Word>, Halt> {
        let (second, group) = (&self.phases[1], self.group);
        let total_cost: u32 = second.moves.iter().map(|it| group.alphabet.cost(it.letter)).sum();
        let affordable = room.saturating_mul(second.moves.len() as u32).div_ceil(total_cost);
        let most = affordable.min(second.typical_depth() as u32) as u8;
        let Some((mut values, mut estimate)) = second.enter(&element, most) else {
            return Ok(None);
        };
        // The inverse is just as far from the goal. The one that the tables know better is searched.
        let mut is_inverted = false;
        if group.is_distinct {
            let other = inverse(&element);
            let Some(entered) = second.enter(&other, most) else { return Ok(None) };
            if entered.1 > estimate {
                (element, (values, estimate), is_inverted) = (other, entered, true);
            }
        }
        for length in estimate..=most {
            let mut found = None;
            let mut root = [TraversalNode::root(0, values, second.all_moves())].into_iter();
            let searched = self.traversal.run(&mut root, length, effort, &mut |_, path, effort| {
                effort.spend(NODES_TO_ENTER)?;
                if !group.is_solved(&second.replay(&element, path)) {
                    return Ok(());
                }
                found = Some(second.word(path, group));
                Err(Halt::Done)
            });
            if let Some(word) = found {
                return Ok(Some(if is_inverted { group.alphabet.inverse(&word) } else { word }));
            }
            searched?;
        }
        Ok(None)
    }
}
