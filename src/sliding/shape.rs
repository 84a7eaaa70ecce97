use super::Direction;
use crate::notation::BoardError;

pub(super) const MAX_SQUARES: usize = 25;

/// A rectangle of at least 2x2 and at most 25 squares, which are numbered row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    rows: u8,
    columns: u8,
}

impl Shape {
    pub const EIGHT: Self = Self { rows: 3, columns: 3 };

    pub fn new(rows: usize, columns: usize) -> Result<Self, BoardError> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > MAX_SQUARES {
            return Err(BoardError::UnsupportedShape { rows, columns });
        }
        Ok(Self { rows: rows as u8, columns: columns as u8 })
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    #[inline]
    pub fn squares(self) -> usize {
        self.rows() * self.columns()
    }

    pub fn sides(self) -> (usize, usize) {
        (self.rows(), self.columns())
    }

    /// A square's row and column.
    pub fn place(self, square: usize) -> (usize, usize) {
        (square / self.columns(), square % self.columns())
    }

    pub fn neighbour(self, square: usize, direction: Direction) -> Option<usize> {
        let (row, column) = self.place(square);
        match direction {
            Direction::Down => (row + 1 < self.rows()).then(|| square + self.columns()),
            Direction::Left => (column > 0).then(|| square - 1),
            Direction::Right => (column + 1 < self.columns()).then(|| square + 1),
            Direction::Up => (row > 0).then(|| square - self.columns()),
        }
    }

    /// The squares in *lines* along the shorter side. Read so, a tile that moves overtakes as few
    /// others as possible: fewer than [`line_len`](Self::line_len).
    pub fn by_lines(self) -> impl Iterator<Item = usize> {
        let (rows, columns) = self.sides();
        (0..self.squares())
            .map(move |i| if columns <= rows { i } else { i % rows * columns + i / rows })
    }

    #[inline]
    pub fn line_len(self) -> usize {
        self.rows().min(self.columns())
    }
}
