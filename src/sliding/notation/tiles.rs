//! Cuts a stream of tiles into boards of a known shape.

use super::tokens::{self, MAX_RUN_TOGETHER, is_separator, tokens};
use crate::notation::{BoardError, Found, Gaps, Grammar, Line, ParseError, ParseErrorKind, Role};
use crate::sliding::SlidingBoard;
use crate::sliding::shape::{MAX_SQUARES, Shape};

/// The tiles of the board that is under way.
pub(in crate::sliding) struct Tiles<B> {
    shape: Shape,
    wrap: fn(SlidingBoard) -> B,
    tiles: [u8; MAX_SQUARES],
    lines: [u64; MAX_SQUARES],
    len: usize,
    /// A bit for each tile that the text shows at the start of a row.
    row_starts: u32,
    gaps: Gaps,
}

impl<B> Tiles<B> {
    pub fn new(shape: Shape, wrap: fn(SlidingBoard) -> B) -> Self {
        let (tiles, lines) = ([0; MAX_SQUARES], [0; MAX_SQUARES]);
        Self { shape, wrap, tiles, lines, len: 0, row_starts: 0, gaps: Gaps::default() }
    }

    /// Adds a line's tiles, and passes on each board that they complete with its line and doubt.
    fn add_line(
        &mut self,
        line: Line<'_>,
        mut board_done: impl FnMut(SlidingBoard, u64, bool),
    ) -> Result<(), ParseError> {
        let squares = self.shape.squares();
        let mut starts_row = true;
        tokens::read(line.text, squares, |tile, after_break| {
            let tile = tile.map_err(|kind| line.error(kind))?;
            self.row_starts |=
                u32::from(std::mem::take(&mut starts_row) || after_break) << self.len;
            (self.tiles[self.len], self.lines[self.len]) = (tile, line.number);
            self.len += 1;
            if self.len == squares {
                board_done(self.board()?, self.lines[0], self.gaps.are_uneven());
                (self.len, self.row_starts, self.gaps) = (0, 0, Gaps::default());
            }
            Ok(())
        })
    }

    fn board(&mut self) -> Result<SlidingBoard, ParseError> {
        let (rows, columns) = self.shape.sides();
        let tiles = &mut self.tiles[..self.len];
        if !tiles.contains(&0) {
            // The highest number stands for the blank.
            tiles
                .iter_mut()
                .filter(|tile| usize::from(**tile) == rows * columns)
                .for_each(|tile| *tile = 0);
        }
        if rows != columns
            && self.row_starts | 1 == (0..columns).map(|row| 1 << (row * rows)).sum::<u32>()
        {
            let transposed =
                BoardError::WrongShape { expected: (rows, columns), found: (columns, rows) };
            return Err(ParseError::new(self.lines[0], transposed));
        }
        SlidingBoard::checked(self.shape, tiles).map_err(|(square, error)| {
            self.uneven_row().unwrap_or_else(|| ParseError::new(self.lines[square], error))
        })
    }

    /// In a faulty board that has a line for each row, a row of the wrong length is the real cause.
    fn uneven_row(&self) -> Option<ParseError> {
        let (rows, expected) = self.shape.sides();
        let lines: Vec<_> = self.lines[..self.len].chunk_by(|a, b| a == b).collect();
        let by_rows = lines.len() >= rows && lines.iter().any(|line| line.len() == expected);
        let uneven = lines.iter().find(|line| by_rows && line.len() != expected)?;
        Some(ParseError::new(
            uneven[0],
            ParseErrorKind::RowLength { expected, found: uneven.len() },
        ))
    }

    /// Whether what follows a board on its line looks like more of that board rather than the start
    /// of another: less than a row, or the higher tiles of a larger shape.
    fn has_spilled_over(&self, line: Line<'_>, result: &Result<(), ParseError>) -> bool {
        match result.as_ref().map_err(ParseError::kind) {
            Ok(()) => (1..self.shape.columns()).contains(&self.len),
            Err(ParseErrorKind::Board(BoardError::TileOutOfRange { .. })) => {
                !tokens(line.text).count().is_multiple_of(self.shape.squares())
            }
            Err(_) => false,
        }
    }

    /// Whether a line is whole boards by itself, and so continues no other.
    fn stands_alone(&self, line: Line<'_>) -> bool {
        let mut alone = Self::new(self.shape, self.wrap);
        line.text.len() >= self.shape.squares()
            && alone.add_line(line, |_, _, _| ()).is_ok()
            && alone.len == 0
    }
}

impl<B: 'static> Grammar<B> for Tiles<B> {
    fn feed(&mut self, line: Line<'_>, found: &mut Found<B>) -> Result<(), ParseError> {
        if self.len > 0 {
            if self.stands_alone(line) {
                return self.finish();
            }
            self.gaps.note(line);
        }
        let (wrap, mut ended_a_board) = (self.wrap, false);
        let result = self.add_line(line, |board, first_line, in_doubt| {
            found.push(wrap(board), first_line, in_doubt);
            ended_a_board = true;
        });
        if ended_a_board && self.has_spilled_over(line, &result) {
            found.doubt_last();
        }
        result
    }

    fn finish(&self) -> Result<(), ParseError> {
        if self.len == 0 {
            return Ok(());
        }
        let kind = ParseErrorKind::CutShort { expected: self.shape.squares(), found: self.len };
        Err(ParseError::new(self.lines[0], kind))
    }

    fn resembles_board(&self, text: &str) -> bool {
        let squares = self.shape.squares();
        let words: Vec<&str> = text
            .split(|c: char| is_separator(c) || c == ':' || c == '=')
            .filter(|it| !it.is_empty())
            .collect();
        let tile = |word: &str| word.parse::<usize>().ok().filter(|&tile| tile <= squares);
        let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
        let digit_set = |word: &str| {
            word.bytes().filter(u8::is_ascii_digit).fold(0u32, |set, b| set | 1 << (b - b'0'))
        };
        // A row or a board that is run together, as opposed to a year or a problem's number.
        let is_run = |word: &str| {
            let (len, repeats) =
                (word.len(), digit_set(word).count_ones() as usize != digits(word));
            let fits = len.is_multiple_of(self.shape.columns()) || len + 1 >= squares;
            squares <= MAX_RUN_TOGETHER && fits && digits(word) + 1 >= len && (len > 4 || !repeats)
        };
        let different = words.iter().fold(0u32, |set, word| match tile(word) {
            Some(tile) => set | 1 << tile,
            None if is_run(word) => set | digit_set(word),
            None => set,
        });
        let mostly_tiles = 2 * words.iter().filter_map(|word| tile(word)).count() > words.len();
        let mostly_digits = matches!(words[..], [word] if 2 * digits(word) > word.len());
        mostly_tiles
            || mostly_digits
            || different.count_ones() as usize >= (3 * squares).div_ceil(4)
    }

    fn role(&self, digits: &str) -> Role {
        let squares = self.shape.squares();
        let different = ('0'..='9').filter(|&digit| digits.contains(digit)).count();
        let is_board_or_nearly =
            digits.len() >= (squares - 1).max(4) && different >= (squares - 2).max(3);
        if digits.len() >= 9 || (squares <= MAX_RUN_TOGETHER && is_board_or_nearly) {
            Role::Squares
        } else if digits.matches('0').count() >= 2 && digits != "00" {
            Role::Count
        } else {
            Role::Either
        }
    }

    fn side(&self) -> Option<u64> {
        (self.shape.rows() == self.shape.columns()).then(|| self.shape.rows() as u64)
    }

    fn boxed_clone(&self) -> Box<dyn Grammar<B>> {
        Box::new(Self { ..*self })
    }
}
