//! How sliding boards are written, and the shape of one that stands alone.

mod tiles;
mod tokens;

use std::str::FromStr;

pub(super) use tiles::Tiles;
use tokens::{MAX_RUN_TOGETHER, Style, tokens};

use super::SlidingBoard;
use super::shape::Shape;
use crate::notation::{
    BoardError, Lines, ParseError, ParseErrorKind, has_word, lone_number, parse_one,
};

fn parse_as(shape: Shape, text: &str) -> Result<SlidingBoard, ParseError> {
    parse_one(text, Tiles::new(shape, |board| board))
}

impl FromStr for SlidingBoard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let layout = Layout::of(text);
        let squares = match layout.shape() {
            Ok(shape) => return parse_as(shape, text),
            Err(squares) => squares,
        };
        // A fault that does not depend on the shape, such as a stray character, is the better news.
        parse_as(Shape::EIGHT, text).map_err(|error| match error.kind() {
            ParseErrorKind::CutShort { .. }
            | ParseErrorKind::RowLength { .. }
            | ParseErrorKind::Board(_) => {
                ParseError::new(layout.first_line, ParseErrorKind::UnknownShape(squares))
            }
            _ => error,
        })
    }
}

/// Parses one board of a known shape. A good board of another shape is named as such.
pub(super) fn parse_for(shape: Shape, text: &str) -> Result<SlidingBoard, ParseError> {
    let error = match parse_as(shape, text) {
        Ok(board) => return Ok(board),
        Err(error) => error,
    };
    let other = text.parse::<SlidingBoard>().ok().filter(|other| other.shape() != shape);
    let found = other.ok_or(error.clone())?.shape().sides();
    Err(ParseError::new(error.line(), BoardError::WrongShape { expected: shape.sides(), found }))
}

/// The rows that a text shows.
#[derive(Default)]
struct Layout {
    rows: Vec<RowLength>,
    first_line: u64,
    /// Whether the first row is a lone digit, which may be a count or a size.
    may_have_count: bool,
}

#[derive(Clone, Copy, Default)]
struct RowLength {
    /// If each number is a tile.
    spaced: usize,
    /// If digits are run together wherever they can be.
    run_together: usize,
}

impl Layout {
    fn of(text: &str) -> Self {
        let (mut layout, mut lines) = (Self::default(), Lines::new(text.as_bytes()));
        while let Ok(Some(line)) = lines.next() {
            if layout.rows.is_empty() {
                if has_word(line.text) {
                    continue;
                }
                layout.first_line = line.number;
                layout.may_have_count =
                    lone_number(line.text).is_some_and(|digits| digits.len() == 1);
            }
            layout.add(line.text);
        }
        layout
    }

    fn add(&mut self, line: &str) {
        let is_spaced = Style::of(line, MAX_RUN_TOGETHER) == Style::Spaced;
        let mut row = RowLength::default();
        for (token, after_break) in tokens(line) {
            if after_break && row.spaced > 0 {
                self.rows.push(std::mem::take(&mut row));
            }
            row.spaced += 1;
            row.run_together += if is_spaced { 1 } else { token.len() };
        }
        self.rows.extend((row.spaced > 0).then_some(row));
    }

    /// The shape, or else the number of squares.
    fn shape(&self) -> Result<Shape, usize> {
        let without_count = self.may_have_count.then(|| shape_of(&self.rows[1..]).ok()).flatten();
        without_count.map_or_else(|| shape_of(&self.rows), Ok)
    }
}

/// The shape of the rows if they are even, or else a square.
fn shape_of(rows: &[RowLength]) -> Result<Shape, usize> {
    let is_small = rows.iter().map(|row| row.run_together).sum::<usize>() <= MAX_RUN_TOGETHER;
    let lengths: Vec<_> =
        rows.iter().map(|row| if is_small { row.run_together } else { row.spaced }).collect();
    let squares: usize = lengths.iter().sum();
    let even = lengths.first().filter(|&first| lengths.iter().all(|length| length == first));
    let shown = even.and_then(|&columns| Shape::new(rows.len(), columns).ok());
    let side = Some(squares.isqrt()).filter(|side| side * side == squares);
    shown.or_else(|| Shape::new(side?, side?).ok()).ok_or(squares)
}
