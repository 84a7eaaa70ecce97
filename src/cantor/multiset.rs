//! Arrangements of a multiset: any bytes, where equal ones cannot be told apart.
//!
//! ```
//! use puzzle_search::cantor::multiset;
//!
//! assert_eq!(multiset::rank(b"AAB")?, 0);
//! assert_eq!(multiset::rank(b"ABA")?, 1);
//!
//! let mut word = *b"AAB";
//! multiset::unrank(2, &mut word)?;
//! assert_eq!(&word, b"BAA");
//! # Ok::<(), puzzle_search::cantor::RankError>(())
//! ```

use super::{RankError, check_rank};

/// The number of different arrangements of `elements`, in linear time.
///
/// # Errors
///
/// [`RankError::Overflow`] if it does not fit a `u64`.
pub fn count(elements: &[u8]) -> Result<u64, RankError> {
    let mut bag = Bag::new();
    elements.iter().try_for_each(|&element| bag.add(element))?;
    Ok(bag.arrangements)
}

/// The rank of `elements` among its arrangements. Takes its length times the span of its values.
///
/// # Errors
///
/// Those of [`count`].
pub fn rank(elements: &[u8]) -> Result<u64, RankError> {
    let mut bag = Bag::new();
    let mut rank = 0;
    for &element in elements.iter().rev() {
        bag.add(element)?;
        rank += bag.share(bag.copies[bag.least..usize::from(element)].iter().sum());
    }
    Ok(rank)
}

/// Rearranges `elements`, given in any order, to have this rank. Costs as much as [`rank`].
///
/// # Errors
///
/// A rank that is too large, and those of [`count`]. The slice is then unchanged.
pub fn unrank(mut rank: u64, elements: &mut [u8]) -> Result<(), RankError> {
    let mut bag = Bag::new();
    elements.iter().try_for_each(|&element| bag.add(element))?;
    check_rank(rank, bag.arrangements)?;
    for element in elements {
        // The arrangements divide evenly among the copies that could come next, in sorted order.
        let copy = scale(rank, bag.len, bag.arrangements) as u64;
        let (mut value, mut smaller) = (bag.least, 0);
        while smaller + bag.copies[value] <= copy {
            smaller += bag.copies[value];
            value += 1;
        }
        rank -= bag.share(smaller);
        bag.remove(value);
        *element = value as u8;
    }
    Ok(())
}

/// `a * b / c`, without overflow.
fn scale(a: u64, b: u64, c: u64) -> u128 {
    u128::from(a) * u128::from(b) / u128::from(c)
}

/// A multiset that knows its number of arrangements.
struct Bag {
    copies: [u64; 256],
    /// No element is smaller than this.
    least: usize,
    len: u64,
    arrangements: u64,
}

impl Bag {
    fn new() -> Self {
        Self { copies: [0; 256], least: 255, len: 0, arrangements: 1 }
    }

    fn add(&mut self, element: u8) -> Result<(), RankError> {
        let value = usize::from(element);
        self.copies[value] += 1;
        self.least = self.least.min(value);
        self.len += 1;
        let arrangements = scale(self.arrangements, self.len, self.copies[value]);
        self.arrangements = arrangements.try_into().map_err(|_| RankError::Overflow)?;
        Ok(())
    }

    fn remove(&mut self, value: usize) {
        self.arrangements = self.share(self.copies[value]);
        self.copies[value] -= 1;
        self.len -= 1;
    }

    /// The number of arrangements that start with one of this many elements.
    fn share(&self, elements: u64) -> u64 {
        scale(self.arrangements, elements, self.len) as u64
    }
}
