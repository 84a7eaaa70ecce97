//! One way of reading an input: titles, an optional count, then boards by some grammar.

use std::collections::{BTreeSet, VecDeque};

use super::{Line, ParseError, ParseErrorKind};

/// How one kind of board `B` is written. It keeps the squares of a board that is under way.
pub(crate) trait Grammar<B>: Send + Sync {
    fn feed(&mut self, line: Line<'_>, found: &mut Found<B>) -> Result<(), ParseError>;

    /// Fails if a board is under way.
    fn finish(&self) -> Result<(), ParseError>;

    /// Whether a line that has a word in it could still be a mistyped board or row.
    fn resembles_board(&self, text: &str) -> bool;

    /// What a number alone on the first line can be.
    fn role(&self, digits: &str) -> Role;

    /// The number that course files put before a single board to give its size.
    fn side(&self) -> Option<u64> {
        None
    }

    fn boxed_clone(&self) -> Box<dyn Grammar<B>>;
}

/// What a lone first number can be.
pub(crate) enum Role {
    Count,
    Squares,
    Either,
}

/// Boards that have been read but not handed out, each with its first line.
pub(crate) struct Found<B> {
    boards: VecDeque<(B, u64)>,
    /// The last board is valid, but its layout hints that it borrowed squares from a neighbour.
    /// It waits until the next board, or a clean end, bears it out.
    in_doubt: bool,
    total: u64,
}

impl<B> Found<B> {
    pub fn push(&mut self, board: B, line: u64, in_doubt: bool) {
        self.boards.push_back((board, line));
        self.in_doubt = in_doubt;
        self.total += 1;
    }

    pub fn doubt_last(&mut self) {
        self.in_doubt = !self.boards.is_empty();
    }
}

/// Tracks the empty lines inside a board. Some but not all is the mark of a missing row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gaps {
    with: bool,
    without: bool,
}

impl Gaps {
    /// Notes a line that continues a board.
    pub fn note(&mut self, line: Line<'_>) {
        self.with |= line.after_gap;
        self.without |= !line.after_gap;
    }

    pub fn are_uneven(self) -> bool {
        self.with && self.without
    }
}

/// The count at the head of an input.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub value: u64,
    /// The boards that it promises.
    pub boards: u64,
    pub line: u64,
}

pub(super) struct Reading<B> {
    pub grammar: Box<dyn Grammar<B>>,
    pub count: Option<Count>,
    /// Whether the titles are over.
    pub started: bool,
    /// The first fault. Nothing is read after it.
    pub error: Option<ParseError>,
    found: Found<B>,
}

impl<B> Reading<B> {
    pub fn new(grammar: Box<dyn Grammar<B>>) -> Self {
        let found = Found { boards: VecDeque::new(), in_doubt: false, total: 0 };
        Self { grammar, count: None, started: false, error: None, found }
    }

    /// The number of valid boards so far.
    pub fn boards(&self) -> u64 {
        self.found.total
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub fn fail(&mut self, error: ParseError) {
        self.error.get_or_insert(error);
    }

    pub fn is_title(&self, text: &str) -> bool {
        !self.started
            && has_word(text)
            && !text.chars().any(|c| c.is_control() && c != '\t')
            && !self.grammar.resembles_board(text)
    }

    /// If this line is a lone number before any board or count: what it can be, and its count.
    pub fn first_number(&self, line: Line<'_>, boards_per_case: u64) -> Option<(Role, Count)> {
        if self.started || self.count.is_some() {
            return None;
        }
        let digits = lone_number(line.text)?;
        let value: u64 = digits.parse().ok()?;
        let count =
            Count { value, boards: value.saturating_mul(boards_per_case), line: line.number };
        Some((self.grammar.role(digits), count))
    }

    pub fn feed(&mut self, line: Line<'_>) {
        if !self.has_failed() && !self.is_title(line.text) {
            self.started = true;
            self.error = self.grammar.feed(line, &mut self.found).err();
        }
    }

    /// Ends the input.
    pub fn finish(&mut self) {
        if let Err(error) = self.grammar.finish() {
            self.fail(error);
        }
        self.found.in_doubt &= self.has_failed();
    }

    /// The fault, if the input has ended with fewer boards than its count.
    pub fn shortfall(&self) -> Option<ParseError> {
        let (count, found) = (self.count?, self.boards());
        let is_size = found == 1 && Some(count.value) == self.grammar.side();
        let kind = ParseErrorKind::TooFewBoards { expected: count.boards, found };
        (found < count.boards && !is_size).then(|| ParseError::new(count.line, kind))
    }

    /// Takes the fault, and with it any board that is still in doubt.
    pub fn take_error(&mut self) -> Option<ParseError> {
        self.error.take().inspect(|_| self.found.boards.clear())
    }

    /// The next board, and its line. One that is in doubt comes only if the caller is `eager`.
    pub fn pop(&mut self, eager: bool) -> Option<(B, u64)> {
        let held = self.found.in_doubt && (self.has_failed() || !eager);
        if self.found.boards.len() > usize::from(held) {
            self.found.boards.pop_front()
        } else {
            None
        }
    }
}

/// Whether the text has three letters in a row, other than what people type for squares: certain
/// letters, or one or two of any over and over.
pub(crate) fn has_word(text: &str) -> bool {
    let is_word = |word: &str| {
        let len = word.chars().count();
        let different = word.to_lowercase().chars().collect::<BTreeSet<_>>().len();
        len >= 3 && different >= (len - 1).min(3) && !word.chars().all(|c| "xXbBwWoOlI".contains(c))
    };
    text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3).any(is_word)
}

/// A line without the spaces, quotes and empty cells that a spreadsheet puts around it.
pub(super) fn unpadded(text: &str) -> &str {
    text.trim_matches([' ', '\t', ',', ';', '|', '"', '\''])
}

/// The digits of a line that has one number and nothing else.
pub(crate) fn lone_number(text: &str) -> Option<&str> {
    Some(unpadded(text)).filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()))
}
