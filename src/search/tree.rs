//! The states that a forward search has met, each with the move that first led to it.

use super::{Meter, Monitor, StopReason, Visited};
use crate::Puzzle;
use crate::puzzle::after;

/// A stored state, linked to its parent by index. The root has no move.
pub(super) struct Link<S, M> {
    pub state: S,
    pub parent: u32,
    pub mv: Option<M>,
}

/// The moves from the root to the link at `index`.
pub(super) fn path_to<'a, S: 'a, M: Copy + 'a>(
    mut index: usize,
    link_at: impl Fn(usize) -> &'a Link<S, M>,
) -> Vec<M> {
    let mut moves = Vec::new();
    while let Link { parent, mv: Some(mv), .. } = *link_at(index) {
        moves.push(mv);
        index = parent as usize;
    }
    moves.reverse();
    moves
}

/// A breadth-first tree that grows a layer at a time.
pub(super) struct Tree<P: Puzzle> {
    links: Vec<Link<P::State, P::Move>>,
    /// Where the deepest layer starts in `links`.
    layer: usize,
    visited: Visited<P::Key, ()>,
}

impl<P: Puzzle> Tree<P> {
    pub fn new(puzzle: &P, root: &P::State, monitor: &Monitor<'_>) -> Result<Self, StopReason> {
        let mut tree = Self { links: Vec::new(), layer: 0, visited: Visited::new() };
        tree.visited.insert(puzzle.encode(root), (), monitor)?;
        monitor.push(&mut tree.links, Link { state: root.clone(), parent: 0, mv: None })?;
        Ok(tree)
    }

    /// The number of states in the deepest layer.
    pub fn width(&self) -> usize {
        self.links.len() - self.layer
    }

    pub fn contains(&self, key: &P::Key) -> bool {
        self.visited.get(key).is_some()
    }

    /// Adds a layer. Stops at the first new state that `is_wanted`, and returns the way to it.
    #[inline]
    pub fn grow(
        &mut self,
        puzzle: &P,
        meter: &mut Meter<'_>,
        is_wanted: impl Fn(&P::State) -> bool,
    ) -> Result<Option<Vec<P::Move>>, StopReason> {
        let parents = self.layer..self.links.len();
        self.layer = parents.end;
        for parent in parents {
            let from = self.links[parent].state.clone();
            for mv in puzzle.moves(&from) {
                meter.tick()?;
                let state = after(puzzle, &from, mv);
                if self.visited.insert(puzzle.encode(&state), (), meter.monitor)? {
                    let wanted = is_wanted(&state);
                    let link = Link { state, parent: parent as u32, mv: Some(mv) };
                    meter.monitor.push(&mut self.links, link)?;
                    if wanted {
                        return Ok(Some(self.path_at(self.links.len() - 1)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The way to the state with this key, by a scan from the deepest layer up.
    pub fn path_to(&self, puzzle: &P, key: &P::Key) -> Option<Vec<P::Move>> {
        let index = self.links.iter().rposition(|link| puzzle.encode(&link.state) == *key)?;
        Some(self.path_at(index))
    }

    fn path_at(&self, index: usize) -> Vec<P::Move> {
        path_to(index, |index| &self.links[index])
    }
}
