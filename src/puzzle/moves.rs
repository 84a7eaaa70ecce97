use std::fmt;
use std::ops::Deref;

/// A sequence of moves: a slice that can be printed and, for the built-in puzzles, parsed.
///
/// Moves are printed with spaces between them, unless each of them is a single letter.
///
/// ```
/// use puzzle_search::Moves;
/// use puzzle_search::sliding::Direction;
///
/// let moves: Moves<Direction> = "U L dr".parse()?;
/// assert_eq!(moves[0], Direction::Up);
/// assert_eq!(moves.to_string(), "uldr");
/// assert_eq!(Moves::from(vec![3, 12]).to_string(), "3 12");
/// # Ok::<(), puzzle_search::notation::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Moves<M>(Vec<M>);

impl<M> Default for Moves<M> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<M> Deref for Moves<M> {
    type Target = [M];

    fn deref(&self) -> &[M] {
        &self.0
    }
}

impl<M> AsRef<[M]> for Moves<M> {
    fn as_ref(&self) -> &[M] {
        &self.0
    }
}

impl<M> From<Vec<M>> for Moves<M> {
    fn from(moves: Vec<M>) -> Self {
        Self(moves)
    }
}

impl<M> From<Moves<M>> for Vec<M> {
    fn from(moves: Moves<M>) -> Self {
        moves.0
    }
}

impl<M> FromIterator<M> for Moves<M> {
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl<M> IntoIterator for Moves<M> {
    type Item = M;
    type IntoIter = std::vec::IntoIter<M>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, M> IntoIterator for &'a Moves<M> {
    type Item = &'a M;
    type IntoIter = std::slice::Iter<'a, M>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<M: fmt::Display> fmt::Display for Moves<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        let mut text = String::with_capacity(2 * self.len());
        let mut all_letters = true;
        for mv in self {
            let start = text.len();
            write!(text, "{mv}")?;
            all_letters &= matches!(text.as_bytes()[start..], [c] if c.is_ascii_alphabetic());
            text.push(' ');
        }
        text.pop();
        if all_letters {
            text.retain(|c| c != ' ');
        }
        f.pad(&text)
    }
}
