//! One depth-first pass within a bound: the core of `bounded_dfs` and both forms of IDA*.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Meter, Monitor, Stack, StopReason};
use crate::puzzle::after;
use crate::{Heuristic, Puzzle};

/// A state on the current path. Invariant: `estimate <= left`.
#[derive(Clone)]
pub(super) struct Node<S, M, X> {
    pub state: S,
    pub memo: X,
    pub previous: Option<M>,
    pub estimate: u32,
    /// The moves that the bound still allows.
    pub left: u32,
}

pub(super) type NodeOf<P, H> =
    Node<<P as Puzzle>::State, <P as Puzzle>::Move, <H as Heuristic<P>>::Memo>;

/// Why a pass ends early.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Found,
    Stopped(StopReason),
    /// Another thread has solved an earlier subtree.
    Overtaken,
}

/// Walks subtrees in the order of `moves`, pruning by the heuristic.
pub(super) struct Walker<'a, P: Puzzle, H> {
    puzzle: &'a P,
    heuristic: &'a H,
    pub meter: Meter<'a>,
    /// The least that the bound must grow to admit a pruned node; `u32::MAX` if there is none.
    pub overshoot: u32,
    /// On threads: this subtree's number, and the least number of a subtree that has a solution.
    pub race: Option<(usize, &'a AtomicUsize)>,
    /// The solution, last move first. It is written while the recursion unwinds.
    reversed: Vec<P::Move>,
}

impl<'a, P: Puzzle, H: Heuristic<P>> Walker<'a, P, H> {
    /// Recursion is fastest, so it does the last levels, where nearly all nodes are. This many
    /// keep it to some hundred kilobytes of stack, however large a state is.
    const RECURSION: u32 = {
        let levels = (32 << 10) / (size_of::<NodeOf<P, H>>() + 128);
        levels as u32
    };

    #[inline]
    pub fn new(puzzle: &'a P, heuristic: &'a H, monitor: &'a Monitor<'a>) -> Self {
        let (meter, overshoot) = (monitor.meter(), u32::MAX);
        Self { puzzle, heuristic, meter, overshoot, race: None, reversed: Vec::new() }
    }

    /// Searches the subtree of `root`. After `Halt::Found`, `take_moves` gives the way from it.
    #[inline]
    pub fn search(&mut self, root: &NodeOf<P, H>) -> Result<(), Halt> {
        if root.left <= Self::RECURSION || self.puzzle.is_goal(&root.state) {
            return self.visit(root);
        }
        let mut top = Top::new(self.puzzle, root.clone(), Self::RECURSION);
        while let Some(node) = top.next(self)? {
            self.visit(&node).inspect_err(|_| self.reversed.extend(top.moves().iter().rev()))?;
        }
        Ok(())
    }

    pub fn take_moves(&mut self) -> Vec<P::Move> {
        self.reversed.reverse();
        std::mem::take(&mut self.reversed)
    }

    #[inline(always)]
    fn visit(&mut self, node: &NodeOf<P, H>) -> Result<(), Halt> {
        if node.estimate == 0 {
            if self.puzzle.is_goal(&node.state) {
                self.reversed.reserve(32);
                return Err(Halt::Found);
            }
            if node.left == 0 {
                self.overshoot = 1;
                return Ok(());
            }
        }
        self.expand(node)
    }

    fn expand(&mut self, node: &NodeOf<P, H>) -> Result<(), Halt> {
        for mv in self.puzzle.moves(&node.state) {
            if let Some(child) = self.child(node, mv)? {
                self.visit(&child).inspect_err(|_| self.reversed.push(mv))?;
            }
        }
        Ok(())
    }

    /// The node that `mv` leads to, unless it is pruned. `node` must have a move left.
    #[inline(always)]
    fn child(&mut self, node: &NodeOf<P, H>, mv: P::Move) -> Result<Option<NodeOf<P, H>>, Halt> {
        if node.previous.is_some_and(|previous| self.puzzle.is_redundant(previous, mv)) {
            return Ok(None);
        }
        if self.meter.is_due() && self.is_overtaken() {
            return Err(Halt::Overtaken);
        }
        self.meter.tick().map_err(Halt::Stopped)?;
        let (left, mut memo) = (node.left - 1, node.memo.clone());
        let estimate = self.heuristic.update(self.puzzle, &node.state, mv, &mut memo, left);
        if estimate > left {
            self.overshoot = self.overshoot.min(estimate - left);
            return Ok(None);
        }
        let state = after(self.puzzle, &node.state, mv);
        Ok(Some(Node { state, memo, previous: Some(mv), estimate, left }))
    }

    #[cold]
    fn is_overtaken(&self) -> bool {
        self.race.is_some_and(|(ours, first)| first.load(Ordering::Relaxed) < ours)
    }
}

/// The top of a pass, walked on the heap. It hands out, in order, the nodes that have only `cut`
/// moves left, and any goal above them.
pub(super) struct Top<P: Puzzle, H: Heuristic<P>> {
    stack: Stack<NodeOf<P, H>, P::Move>,
    cut: u32,
}

impl<P: Puzzle, H: Heuristic<P>> Top<P, H> {
    /// `root` must have more than `cut` moves left.
    pub fn new(puzzle: &P, root: NodeOf<P, H>, cut: u32) -> Self {
        let mut top = Self { stack: Stack::new(), cut };
        top.push(puzzle, root);
        top
    }

    fn push(&mut self, puzzle: &P, node: NodeOf<P, H>) {
        self.stack.push(node, |node, moves| moves.extend(puzzle.moves(&node.state)));
    }

    pub fn next(&mut self, walker: &mut Walker<'_, P, H>) -> Result<Option<NodeOf<P, H>>, Halt> {
        while let Some((parent, mv)) = self.stack.advance() {
            let Some(node) = walker.child(parent, mv)? else { continue };
            if node.left <= self.cut || walker.puzzle.is_goal(&node.state) {
                return Ok(Some(node));
            }
            if let bytes @ 1.. = self.stack.bytes_to_grow() {
                // The stack is all that this engine holds, so it needs no lasting claim.
                walker.meter.monitor.claim(bytes).map_err(Halt::Stopped)?;
                walker.meter.monitor.release(bytes);
            }
            self.push(walker.puzzle, node);
        }
        Ok(None)
    }

    /// The moves from the root to the node last handed out.
    pub fn moves(&self) -> Vec<P::Move> {
        self.stack.moves()
    }
}
