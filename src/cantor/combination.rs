//! Combinations: `k` elements of `0..n` in ascending order, for `n` up to 64.
//!
//! ```
//! use puzzle_search::cantor::combination;
//!
//! // 01 02 03 12 13 23
//! assert_eq!(combination::rank(&[1, 3], 4)?, 4);
//! assert_eq!(combination::count(4, 2)?, 6);
//! # Ok::<(), puzzle_search::cantor::RankError>(())
//! ```

use super::{RankError, Unused, check_length, check_rank};

/// Pascal's triangle, with zeros where `k > n`.
static BINOMIALS: [[u64; Unused::MAX + 1]; Unused::MAX + 1] = {
    let mut table = [[0; Unused::MAX + 1]; Unused::MAX + 1];
    let mut n = 0;
    while n <= Unused::MAX {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The number of combinations, `n` choose `k`, in constant time.
///
/// # Errors
///
/// `n` above 64, or `k` above `n`.
#[inline]
pub fn count(n: usize, k: usize) -> Result<u64, RankError> {
    check_length(n, Unused::MAX)?;
    check_length(k, n)?;
    Ok(BINOMIALS[n][k])
}

/// The rank of `elements` among the combinations of its size, in time linear in `k`.
///
/// # Errors
///
/// A repeated, out-of-range or out-of-order element, and those of [`count`].
#[inline]
pub fn rank(elements: &[u8], n: usize) -> Result<u64, RankError> {
    let k = elements.len();
    // Start from the last rank and take off the combinations that come later.
    let mut rank = count(n, k)? - 1;
    let mut unused = Unused::all(n);
    let mut previous = 0;
    for (i, &element) in elements.iter().enumerate() {
        unused.take(element)?;
        if element < previous {
            return Err(RankError::Unsorted { element });
        }
        rank -= BINOMIALS[n - 1 - usize::from(element)][k - i];
        previous = element;
    }
    Ok(rank)
}

/// Fills `elements` with the combination of its size that has this rank, in time linear in `n`.
///
/// # Errors
///
/// A rank that is too large, and those of [`count`]. The slice is then unchanged.
#[inline]
pub fn unrank(rank: u64, n: usize, elements: &mut [u8]) -> Result<(), RankError> {
    let k = elements.len();
    let count = count(n, k)?;
    check_rank(rank, count)?;
    let mut later = count - 1 - rank;
    let mut above = n;
    for (i, element) in elements.iter_mut().enumerate() {
        above -= 1;
        while BINOMIALS[above][k - i] > later {
            above -= 1;
        }
        later -= BINOMIALS[above][k - i];
        *element = (n - 1 - above) as u8;
    }
    Ok(())
}
