//! Finds the first state of a path that repeats an earlier one.

use crate::engines::search_tree::have_same_key;
use crate::explore::fibonacci::fibonacci_hash;
use crate::puzzle::{Puzzle, StopReason};
use crate::run::{ClaimedVec, Monitor};

/// Ends a chain. No index into a `ClaimedVec` is this large.
const NO_STATE: u32 = u32::MAX;

/// The hashes of a path's first states, in a table with chaining. States leave in the opposite order
/// to that in which they came, so the one that leaves is always at the head of its chain.
#[derive(Default)]
pub(super) struct PathHashes {
    /// By state: its hash, and the state before it in its chain.
    links: ClaimedVec<(u32, u32)>,
    /// The chains, no fewer than the states.
    heads: ClaimedVec<u32>,
}

impl PathHashes {
    /// Brings the table up to a path of `len` states, of which the first `unchanged` are as they were
    /// at the last call. Returns the index of the first that repeats an earlier one.
    #[inline]
    pub fn first_repeat<'a, P: Puzzle<State: 'a>>(
        &mut self,
        puzzle: &P,
        (unchanged, len): (usize, usize),
        state_at: impl Fn(usize) -> &'a P::State,
        monitor: &Monitor<'_>,
    ) -> Result<Option<usize>, StopReason> {
        self.truncate(unchanged);
        if self.heads.len() < len {
            self.grow(len, monitor)?;
        }
        for index in self.links.len()..len {
            let hash = with_key(puzzle, state_at(index), fibonacci_hash);
            let (chain, mut earlier) = (self.chain_of(hash), self.heads[self.chain_of(hash)]);
            while let Some(&(other, before)) = self.links.get(earlier as usize) {
                if other == hash
                    && have_same_key(puzzle, state_at(index), state_at(earlier as usize))
                {
                    return Ok(Some(index));
                }
                earlier = before;
            }
            self.links.push((hash, self.heads[chain]), monitor)?;
            self.heads[chain] = index as u32;
        }
        Ok(None)
    }

    #[inline]
    fn chain_of(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.heads.len() as u64) >> 32) as usize
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        for index in (len..self.links.len()).rev() {
            let (hash, before) = self.links[index];
            let chain = self.chain_of(hash);
            self.heads[chain] = before;
        }
        self.links.truncate(len);
    }

    #[cold]
    fn grow(&mut self, len: usize, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        self.heads = ClaimedVec::filled((4 * len).next_power_of_two().max(64), NO_STATE, monitor)?;
        for index in 0..self.links.len() {
            let chain = self.chain_of(self.links[index].0);
            self.links[index].1 = std::mem::replace(&mut self.heads[chain], index as u32);
        }
        Ok(())
    }
}

/// Lends a state's key to `work`, without a clone if the state is its own.
#[inline(always)]
fn with_key<P: Puzzle, T>(puzzle: &P, state: &P::State, work: impl FnOnce(&P::Key) -> T) -> T {
    match P::OWN_KEY {
        Some(own) => work((own.as_key)(state)),
        None => work(&puzzle.encode(state)),
    }
}
