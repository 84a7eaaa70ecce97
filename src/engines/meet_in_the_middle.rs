//! MM (Holte, Felner, Sharon and Sturtevant 2016): A\* from both ends, of which neither passes the middle.
//!
//! A state at depth `g` has the priority `max(g + h, 2g + 1)`, and the side with the least goes next.
//! Until a shortest solution is found, each side has one of its states open at that state's true
//! depth, and the shallower of the two is before the middle. Its priority is then at most the
//! solution's length. So the search ends once a solution is no longer than the least priority. Unlike
//! BAE\*, this needs the heuristics only to be admissible.

use super::open_list::BucketRing;
use super::search_tree::moves_along;
use super::verdict::{Verdict, outcome};
use crate::explore::{Meters, StateSet};
use crate::puzzle::{Goals, Heuristic, Law, Outcome, Predecessors, Puzzle, StopReason};
use crate::run::Monitor;

pub(crate) fn meet_in_the_middle<P: Goals + Predecessors>(
    puzzle: &P,
    start: &P::State,
    to_goal: &impl Heuristic<P>,
    from_start: impl Fn(&P::State) -> u32,
    monitor: &Monitor<'_>,
) -> Outcome<P::State, P::Move> {
    outcome(puzzle, start, to_goal, monitor, || {
        let to_goal = |state: &P::State| to_goal.estimate(puzzle, state).0;
        monitor.note_estimate(to_goal(start).into());
        let sides = [Side::new(&to_goal, monitor)?, Side::new(&from_start, monitor)?];
        let mut search = Mm { puzzle, sides, best: None, meters: Meters::new(monitor) };
        search.offer(FORWARD, start.clone(), None)?;
        for goal in puzzle.goals() {
            search.meters.poller.tick()?;
            search.offer(BACKWARD, goal, None)?;
        }
        search.run()
    })
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

struct Mm<'a, P: Puzzle> {
    puzzle: &'a P,
    sides: [Side<'a, P>; 2],
    /// The length of the best solution so far, and each side's number for the state where they met.
    best: Option<(u32, [u32; 2])>,
    meters: Meters<'a>,
}

struct Side<'a, P: Puzzle> {
    /// Of the moves to the other end.
    estimate: &'a dyn Fn(&P::State) -> u32,
    states: StateSet<P, Label>,
    open: BucketRing<u32>,
}

#[derive(Clone, Copy)]
struct Label {
    depth: u32,
    parent: Option<u32>,
    is_open: bool,
}

impl<'a, P: Puzzle> Side<'a, P> {
    fn new(
        estimate: &'a dyn Fn(&P::State) -> u32,
        monitor: &Monitor<'_>,
    ) -> Result<Self, StopReason> {
        Ok(Self { estimate, states: StateSet::new(monitor)?, open: BucketRing::new(monitor)? })
    }

    /// Takes the open state of least priority from the list. A state is listed again for each shorter
    /// way to it, and the first to come out closes it.
    fn next(&mut self) -> Option<(u64, u32)> {
        let mut listed = std::iter::from_fn(|| self.open.pop());
        listed.find(|&(_, number)| self.states.value(number).is_open)
    }

    /// The states from this one back to a root.
    fn ancestors(&self, number: u32) -> impl Iterator<Item = &P::State> {
        std::iter::successors(Some(number), |&number| self.states.value(number).parent)
            .map(|number| self.states.state(number))
    }
}

impl<P: Predecessors> Mm<'_, P> {
    fn run(&mut self) -> Result<Verdict<P::Move>, StopReason> {
        let monitor = self.meters.nodes.monitor;
        let mut next = self.sides.each_mut().map(Side::next);
        // A side that has run out has met every state of every solution.
        while let [Some(forward), Some(backward)] = next {
            let side = if forward.0 <= backward.0 { FORWARD } else { BACKWARD };
            let (least, number) = [forward, backward][side];
            if self.best.is_some_and(|(length, _)| u64::from(length) <= least) {
                break;
            }
            if least > u64::from(monitor.max_depth()) {
                return Ok(Verdict::none_within(monitor.max_depth(), monitor));
            }
            monitor.set_depth(least as u32);
            self.expand(side, number)?;
            next[side] = self.sides[side].next();
        }
        match self.best {
            None => Ok(Verdict::Unsolvable),
            Some((length, _)) if length > monitor.max_depth() => {
                Ok(Verdict::none_within(monitor.max_depth(), monitor))
            }
            Some((_, meeting)) => self.moves(meeting).map(Verdict::Solved),
        }
    }

    fn expand(&mut self, side: usize, number: u32) -> Result<(), StopReason> {
        self.meters.poller.tick()?;
        self.meters.nodes.expanded += 1;
        let (puzzle, states) = (self.puzzle, &mut self.sides[side].states);
        states.value_mut(number).is_open = false;
        let parent = states.state(number).clone();
        let mut generate = |state| {
            self.meters.nodes.tick()?;
            self.offer(side, state, Some(number))
        };
        match side {
            FORWARD => puzzle.children(&parent).try_for_each(|(_, child)| generate(child)),
            _ => puzzle.predecessors(&parent).try_for_each(generate),
        }
    }

    /// Opens a state if this is the shortest way to it so far, and looks for it on the other side.
    fn offer(
        &mut self,
        side: usize,
        state: P::State,
        parent: Option<u32>,
    ) -> Result<(), StopReason> {
        let (puzzle, monitor) = (self.puzzle, self.meters.nodes.monitor);
        let met = self.sides[1 - side].states.find(puzzle, &state).number();
        let Side { estimate, states, open } = &mut self.sides[side];
        let depth = parent.map_or(0, |parent| states.value(parent).depth + 1);
        let place = states.find(puzzle, &state);
        match place.number().map(|number| states.value(number)) {
            Some(known) if known.depth <= depth => return Ok(()),
            Some(known) if !known.is_open => monitor.count_reopened(),
            _ => {}
        }
        let left = estimate(&state);
        if left == u32::MAX {
            return Ok(());
        }
        let label = Label { depth, parent, is_open: true };
        let number = states.put(puzzle, place, (state, label), monitor)?;
        open.push(u64::from(depth) + u64::from(left.max(depth + 1)), number, monitor)?;
        if let Some(met) = met {
            let length = depth + self.sides[1 - side].states.value(met).depth;
            if self.best.is_none_or(|(best, _)| length < best) {
                self.best =
                    Some((length, if side == FORWARD { [number, met] } else { [met, number] }));
            }
        }
        Ok(())
    }

    /// The moves from the start, through the meeting, to the goal that the backward half began at.
    fn moves(&self, meeting: [u32; 2]) -> Result<Vec<P::Move>, StopReason> {
        let mut path: Vec<_> = self.sides[FORWARD].ancestors(meeting[FORWARD]).cloned().collect();
        path.reverse();
        path.extend(self.sides[BACKWARD].ancestors(meeting[BACKWARD]).skip(1).cloned());
        if path.last().is_some_and(|end| !self.puzzle.is_goal(end)) {
            return Err(StopReason::BrokenLaw(Law::Goals));
        }
        moves_along(self.puzzle, &path, Law::Predecessors)
    }
}
