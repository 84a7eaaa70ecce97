//! Partial permutations: `k` different elements of `0..n` in some order, for `n` up to 64.
//!
//! ```
//! use puzzle_search::cantor::partial;
//!
//! // 01 02 03 10 12 13 20 ...
//! assert_eq!(partial::rank(&[1, 2], 4)?, 4);
//! assert_eq!(partial::count(4, 2)?, 12);
//! # Ok::<(), puzzle_search::cantor::RankError>(())
//! ```

use super::{RankError, Unused, check_length, check_rank};

/// The number of such sequences, `n! / (n - k)!`, in time linear in `k`.
///
/// # Errors
///
/// `n` above 64, `k` above `n`, or a count that does not fit a `u64`.
#[inline]
pub fn count(n: usize, k: usize) -> Result<u64, RankError> {
    check_length(n, Unused::MAX)?;
    check_length(k, n)?;
    (n - k..n).try_fold(1u64, |count, i| count.checked_mul(i as u64 + 1)).ok_or(RankError::Overflow)
}

/// The rank of `elements` among the sequences of its length, in linear time.
///
/// # Errors
///
/// A repeated or out-of-range element, and those of [`count`].
#[inline]
pub fn rank(elements: &[u8], n: usize) -> Result<u64, RankError> {
    count(n, elements.len())?;
    let mut unused = Unused::all(n);
    let mut rank = 0;
    for (i, &element) in elements.iter().enumerate() {
        rank = rank * (n - i) as u64 + u64::from(unused.take(element)?);
    }
    Ok(rank)
}

/// Fills `elements` with the sequence of its length that has this rank, in linear time.
///
/// # Errors
///
/// A rank that is too large, and those of [`count`]. The slice is then unchanged.
#[inline]
pub fn unrank(mut rank: u64, n: usize, elements: &mut [u8]) -> Result<(), RankError> {
    check_rank(rank, count(n, elements.len())?)?;
    for (i, digit) in elements.iter_mut().enumerate().rev() {
        let radix = (n - i) as u64;
        *digit = (rank % radix) as u8;
        rank /= radix;
    }
    let mut unused = Unused::all(n);
    for element in elements {
        *element = unused.take_nth(u32::from(*element));
    }
    Ok(())
}
