//! The lines above the first board.

use std::collections::HashSet;

use super::error::{ParseError, ParseErrorKind};
use super::lines::Line;
use super::words::{UNDECODED, has_word, unpadded};

/// Decides which lines are titles, and keeps what they imply for the boards.
#[derive(Default)]
pub(super) struct Titles {
    /// Whether one named a table's columns. A line of numbers below it is then no header.
    pub has_column_names: bool,
    /// The first title that had nothing legible in it.
    illegible_line: Option<u64>,
    /// The most squares that such titles could hold, if they were full-width digits.
    illegible_squares: usize,
}

impl Titles {
    /// Takes the line if it is a title.
    pub fn accept(&mut self, line: Line<'_>, resembles_board: impl Fn(&str) -> bool) -> bool {
        if line.text.chars().any(|c| c.is_control() && c != '\t') {
            return false;
        }
        // Shift JIS ends a full-width digit with a letter, so letters alone do not show a name.
        let has_real_letters = line.garbled.is_none_or(is_mostly_letters);
        if has_real_letters && let Some(columns) = column_names(line.text) {
            // Fewer may be prose with commas.
            self.has_column_names |= columns >= 4;
            return true;
        }
        let is_legible = has_word(line.text) || line.garbled.is_some_and(is_mostly_letters);
        if is_legible {
            return !resembles_board(line.text);
        }
        let Some(garbled) = line.garbled.filter(|text| has_illegible_word(text)) else {
            return false;
        };
        self.illegible_line.get_or_insert(line.number);
        self.illegible_squares += most_squares(garbled);
        true
    }

    /// The fault, if the illegible titles may have been a board of so many squares.
    pub fn hidden_board(&self, squares: usize) -> Option<ParseError> {
        let line = self.illegible_line.filter(|_| self.illegible_squares + 1 >= squares)?;
        Some(ParseError::new(line, ParseErrorKind::NotUtf8))
    }
}

/// The number of columns, if the line is a header such as `t0,t1,t2` or `id,Tile 1,Tile 2,length`:
/// different names, each of which begins with a letter and is too short to hold a board.
fn column_names(text: &str) -> Option<usize> {
    let delimiter = [',', ';', '\t', '|'].into_iter().find(|&it| text.contains(it));
    let cells = text.split(delimiter.unwrap_or(' ')).map(unpadded).filter(|cell| !cell.is_empty());
    let mut names = HashSet::new();
    for cell in cells {
        let is_name = cell.starts_with(char::is_alphabetic)
            && !cell.eq_ignore_ascii_case("x")
            && cell.bytes().filter(u8::is_ascii_digit).count() <= 5;
        if !is_name || !names.insert(cell) {
            return None;
        }
    }
    let fewest = if delimiter.is_some() { 2 } else { 3 };
    (names.len() >= fewest).then_some(names.len())
}

/// Whether letters outnumber the bytes that did not decode, as in Latin-1's "Día".
fn is_mostly_letters(garbled: &str) -> bool {
    let letters = garbled.chars().filter(|&c| c.is_alphabetic() && !"xXbB".contains(c));
    letters.count() > garbled.matches(UNDECODED).count()
}

/// Whether the text has what may be a word in another script: three characters in a row, of which
/// at least two did not decode.
fn has_illegible_word(garbled: &str) -> bool {
    let mut words = garbled.split(|c: char| c.is_ascii_digit() || c == ' ' || c == ',');
    words.any(|word| word.chars().count() >= 3 && word.matches(UNDECODED).count() >= 2)
}

/// The East Asian encodings take two bytes for a full-width digit, and neither is a digit.
fn most_squares(garbled: &str) -> usize {
    let digits = garbled.bytes().filter(u8::is_ascii_digit).count();
    let others = garbled.chars().filter(|&c| c == UNDECODED || c.is_alphabetic()).count();
    digits + others.div_ceil(2)
}
