//! Sorting for code that runs once, as when a table is planned.
//!
//! The standard sorts are compiled anew for each type and closure, at about a fifth of a second
//! apiece. An indirect sort orders the indices, so that all its callers share one copy.

use std::cmp::Ordering;

/// Stable sorts that are quick to compile, and several times slower to run than the standard ones.
pub(crate) trait IndirectSort<T> {
    fn sort_indirect_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn sort_indirect_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_indirect_by(|a, b| key(a).cmp(&key(b)));
    }

    fn sort_indirect(&mut self)
    where
        T: Ord,
    {
        self.sort_indirect_by(T::cmp);
    }
}

impl<T> IndirectSort<T> for [T] {
    fn sort_indirect_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = sorting_swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        for (index, &other) in swaps.iter().enumerate() {
            self.swap(index, other);
        }
    }
}

/// For each index in turn, the one to swap it with. `[c, a, b]` gives `[1, 2, 2]`.
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..len).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for index in 0..len {
        // An item that stood before this index has been swapped away since.
        while sources[index] < index {
            sources[index] = sources[sources[index]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 0..100 {
            let mut ours: Vec<_> = (0..len).map(|index| (rng.u8(..9), index)).collect();
            let mut standard = ours.clone();
            ours.sort_indirect_by_key(|item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
