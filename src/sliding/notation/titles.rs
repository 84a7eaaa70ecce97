//! Tells a title from a mistyped board, which must not vanish as one.

use std::collections::HashSet;

use super::tokens::{self, MAX_RUN_TOGETHER, separator};

pub(super) fn resembles_board(text: &str, (rows, columns): (usize, usize)) -> bool {
    let squares = rows * columns;
    let words = text.split(|c| separator(c).is_some() || c == ':' || c == '=');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    is_mostly_tiles(&words, squares)
        || has_most_tiles(text, &words, squares, columns)
        || text.split(char::is_alphabetic).any(|part| has_digit_for_each_square(part, squares))
        || has_lettered_tiles(text, squares)
}

/// As in `one 2 3` or `abc45678x`.
fn is_mostly_tiles(words: &[&str], squares: usize) -> bool {
    words.iter().all(|word| tokens::tile(word).is_ok())
        || 2 * words.iter().filter_map(|word| as_tile(word, squares)).count() > words.len()
        || matches!(words, [word] if 2 * digits(word).count() > word.len())
}

/// Whether three quarters of the tiles occur, as in `Start: 123/455/780`.
fn has_most_tiles(text: &str, words: &[&str], squares: usize, columns: usize) -> bool {
    let numbers = text.split(|c: char| !c.is_ascii_digit());
    let mut tiles: HashSet<_> = numbers.filter_map(|number| as_tile(number, squares)).collect();
    for word in words.iter().filter(|word| is_run_together(word, squares, columns)) {
        tiles.extend(digits(word));
    }
    4 * tiles.len() >= 3 * squares
}

/// Whether a word is a row or a board, as opposed to a year or a problem's number.
fn is_run_together(word: &str, squares: usize, columns: usize) -> bool {
    let len = word.len();
    let fits = squares <= MAX_RUN_TOGETHER && (len.is_multiple_of(columns) || len + 1 >= squares);
    let has_repeats = different_digits(word) != digits(word).count();
    fits && digits(word).count() + 1 >= len && (len > 4 || !has_repeats)
}

/// About one digit for each square, with fewer repeats than a date has.
fn has_digit_for_each_square(text: &str, squares: usize) -> bool {
    digits(text).count().abs_diff(squares) <= 1 && different_digits(text) >= (squares - 2).max(5)
}

/// Some write the tiles from 10 on as `A`, `B` and so on.
fn has_lettered_tiles(text: &str, squares: usize) -> bool {
    let symbols = || text.chars().filter(|c| c.is_alphanumeric());
    let tiles = symbols().filter(|symbol| symbol.is_digit(squares.min(36) as u32)).count();
    tiles + 1 >= squares.max(symbols().count()) && different_digits(text) > 0
}

fn as_tile(word: &str, squares: usize) -> Option<usize> {
    word.parse().ok().filter(|&tile| tile <= squares)
}

fn digits(text: &str) -> impl Iterator<Item = usize> {
    text.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'))
}

pub(super) fn different_digits(text: &str) -> usize {
    ('0'..='9').filter(|&digit| text.contains(digit)).count()
}
