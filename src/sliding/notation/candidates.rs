//! Follows every format that the first line allows, until one is left.

use std::collections::HashSet;

use super::board::{Board, Shapes};
use super::builder::RowEvidence;
use super::format::{Format, Prefix};
use super::titles::{different_digits, resembles_board};
use super::tokens::{self, MAX_RUN_TOGETHER, tokens};
use crate::notation::ParseErrorKind::{
    AmbiguousShape, CutShort, NumberTooLong, StrayCharacter, UnknownShape,
};
use crate::notation::{BoardError, BoardQueue, Grammar, Line, NumberRole, ParseError};
use crate::run::IndirectSort;

/// After this many boards, formats that still agree are no longer told apart.
const MAX_UNDECIDED_BOARDS: u64 = 64;

#[derive(Clone)]
pub(super) struct SlidingGrammar<B> {
    shapes: Shapes,
    /// The likeliest first. There are none before the first line, or after one has been chosen.
    candidates: Vec<CandidateFormat<B>>,
    chosen: Option<Format>,
}

/// A format, with the boards that it has read and its fault.
#[derive(Clone)]
struct CandidateFormat<B> {
    format: Format,
    queue: BoardQueue<B>,
    error: Option<ParseError>,
}

/// How well a candidate explains the input. The fields are compared in order, and the greatest wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    NoBoards(Diagnosis),
    Boards { is_sound: bool, count: u64, rows: RowEvidence, is_default_shape: bool },
}

/// How well a failed parse explains the input. The greatest is reported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Diagnosis {
    Unlikely,
    /// The default shape lacks tiles.
    Incomplete,
    /// The shape that the first line suggests, or one whose rows show, has a faulty board.
    LikelyShape,
    /// The shape that the size line gives has a faulty board.
    AfterSizeLine,
    /// All tiles are there, but they show no rows and make no square.
    NotSquare,
    /// All tiles are there, but they may make either of two shapes.
    TwoShapes,
    /// Something is no tile in any shape.
    BadToken,
}

impl<B: Board> CandidateFormat<B> {
    fn new(format: Format, line: Line<'_>, fault: Option<BoardError>) -> Self {
        let sides = (format.builder.rows, format.builder.columns);
        let error = fault.or(B::check_shape(sides).err()).map(|fault| line.error(fault));
        Self { format, queue: BoardQueue::new(), error }
    }

    fn is_viable(&self) -> bool {
        self.error.is_none() && self.format.builder.is_viable()
    }

    /// `highest` is the highest tile that any candidate has met.
    fn merit(&self, is_likeliest: bool, highest: u32, at_end: bool) -> Merit {
        let is_cut_short = at_end && !self.format.builder.is_empty();
        let is_sound = self.is_viable() && !is_cut_short;
        match self.format.trusted_boards(&self.queue, is_sound) {
            0 => Merit::NoBoards(self.diagnosis(is_likeliest, highest)),
            count => Merit::Boards {
                is_sound,
                count,
                rows: self.format.builder.row_evidence,
                is_default_shape: self.format.is_default_shape(),
            },
        }
    }

    fn diagnosis(&self, is_likeliest: bool, highest: u32) -> Diagnosis {
        let format = &self.format;
        let has_all_tiles = format.builder.squares >= highest as usize;
        let shows_rows = format.builder.row_evidence != RowEvidence::None && self.queue.total == 0;
        match self.error.as_ref().map(ParseError::kind) {
            Some(StrayCharacter(_) | NumberTooLong(_)) => Diagnosis::BadToken,
            Some(AmbiguousShape(_)) if has_all_tiles => Diagnosis::TwoShapes,
            Some(UnknownShape(_)) if has_all_tiles && format.has_blank() => Diagnosis::NotSquare,
            _ if format.prefix == Prefix::Size => Diagnosis::AfterSizeLine,
            Some(CutShort { .. }) | None if format.is_default_shape() => Diagnosis::Incomplete,
            Some(CutShort { .. }) | None => Diagnosis::Unlikely,
            Some(_) if is_likeliest || shows_rows => Diagnosis::LikelyShape,
            Some(_) => Diagnosis::Unlikely,
        }
    }
}

/// The formats that a file may have if this is its first line, the likeliest first.
fn candidates<B: Board>(shapes: Shapes, line: Line<'_>) -> Vec<CandidateFormat<B>> {
    let mut candidates = Vec::new();
    let mut add = |sides, prefix, fault| {
        candidates.push(CandidateFormat::new(Format::new(sides, shapes, prefix), line, fault));
    };
    let size = tokens::size(line.text);
    if let Some(found) = size {
        let expected = shapes.only().unwrap_or(found);
        let may_be_row = expected.1 == 2 && found.0 != found.1;
        if expected == found {
            add(expected, Prefix::Size, None);
        } else if !may_be_row {
            add(expected, Prefix::Size, Some(BoardError::WrongShape { expected, found }));
        }
    }
    // Two equal numbers cannot be tiles.
    if size.is_none_or(|(rows, columns)| rows != columns) {
        let all = shapes.only().map_or_else(|| possible_shapes::<B>(line.text), |only| vec![only]);
        for prefix in [Prefix::Nothing, Prefix::PossibleId] {
            all.iter().for_each(|&sides| add(sides, prefix, None));
        }
    }
    candidates
}

/// The shapes that a board may have if this is its first line, the likeliest first.
fn possible_shapes<B: Board>(text: &str) -> Vec<(usize, usize)> {
    let tiles = tokens::only_tiles(text, usize::from(u16::MAX));
    let count = tokens(&tiles).count();
    let likeliest = likeliest_shape::<B>(if count == 1 { text.trim().len().min(9) } else { count });
    // A row of a table may have an empty cell for the blank.
    let longest_row = count + usize::from(text.contains([',', ';', '|', '\t']));
    // Each candidate reads the whole line, so a long one is spared the shapes with too few tiles.
    let numbers: HashSet<u16> = tokens(&tiles).filter_map(|(it, _)| it.parse().ok()).collect();
    let has_room = |squares: usize| numbers.len() <= (squares + 1).max(100);

    let mut shapes = vec![likeliest];
    for rows in 2..=B::MAX_SIDE {
        let small = 2..=25 / rows;
        // The line may be the whole board, with an id more or a blank less. Or it may be a row.
        let in_one_line = count.saturating_sub(1).div_ceil(rows)..=(count + 1) / rows;
        let mut widths = vec![rows];
        for range in [small, in_one_line, count..=longest_row] {
            widths.extend(range);
        }
        widths.sort_indirect();
        widths.dedup();
        for sides in widths.into_iter().map(|columns| (rows, columns)) {
            if sides != likeliest && has_room(rows * sides.1) && B::check_shape(sides).is_ok() {
                shapes.push(sides);
            }
        }
    }
    shapes
}

/// The square that has so many tiles in all, or else in a row.
fn likeliest_shape<B: Board>(tiles: usize) -> (usize, usize) {
    let root = tiles.isqrt();
    let takes_large_boards = B::MAX_SIDE > 12;
    let side = if root > 2 && root * root == tiles {
        root
    } else if tiles > 2 && (tiles <= 5 || takes_large_boards) {
        tiles
    } else {
        4
    };
    (side, side)
}

impl<B: Board> SlidingGrammar<B> {
    pub fn new(shapes: Shapes) -> Self {
        Self { shapes, candidates: Vec::new(), chosen: None }
    }

    /// Whether the candidates have read enough for a choice.
    fn is_decided(&self, is_interactive: bool, is_first_line: bool) -> bool {
        let viable = || self.candidates.iter().filter(|candidate| candidate.is_viable());
        let count = viable().count();
        let wins = |CandidateFormat { format, queue, .. }: &CandidateFormat<B>| {
            // What may be a header says nothing about the lines below it.
            let may_hurry = is_interactive || queue.header.is_none();
            let is_clear =
                count == 1 || (may_hurry && format.wins_at_once(is_interactive, is_first_line));
            queue.total >= MAX_UNDECIDED_BOARDS
                || (is_clear && format.trusted_boards(queue, true) > 0)
        };
        count == 0 || viable().any(wins)
    }

    /// Goes on with the candidate of greatest merit, or the likeliest among equals.
    fn choose(&mut self, target: &mut BoardQueue<B>, at_end: bool) -> Result<(), ParseError> {
        let candidates = std::mem::take(&mut self.candidates);
        let highest = candidates.iter().map(|it| it.format.builder.highest).max().unwrap_or(0);
        let best = candidates
            .into_iter()
            .enumerate()
            .rev()
            .max_by_key(|(index, candidate)| candidate.merit(*index == 0, highest, at_end));
        let Some((_, CandidateFormat { format, mut queue, error })) = best else { return Ok(()) };
        // One more row would have made another shape.
        queue.in_doubt |= queue.total == 1 && format.may_be_part_of_board();
        queue.is_interactive = target.is_interactive;
        *target = queue;
        self.chosen = Some(format);
        error.map_or(Ok(()), Err)
    }
}

impl<B: Board> Grammar<B> for SlidingGrammar<B> {
    fn feed(&mut self, line: Line<'_>, queue: &mut BoardQueue<B>) -> Result<(), ParseError> {
        if let Some(format) = &mut self.chosen {
            return format.feed(line, queue);
        }
        let is_first_line = self.candidates.is_empty();
        if is_first_line {
            self.candidates = candidates(self.shapes, line);
        }
        for candidate in self.candidates.iter_mut().filter(|it| it.error.is_none()) {
            candidate.error = candidate.format.feed(line, &mut candidate.queue).err();
        }
        if self.is_decided(queue.is_interactive, is_first_line) {
            self.choose(queue, false)?;
        }
        Ok(())
    }

    fn finish(&mut self, queue: &mut BoardQueue<B>) -> Result<(), ParseError> {
        self.choose(queue, true)?;
        self.chosen.as_ref().map_or(Ok(()), |format| format.builder.finish())
    }

    fn resembles_board(&self, text: &str) -> bool {
        match self.shapes.only() {
            Some(sides) => resembles_board(text, sides),
            None => {
                resembles_board(text, (4, 4))
                    || (different_digits(text) >= 8 && resembles_board(text, (3, 3)))
            }
        }
    }

    fn role(&self, digits: &str) -> NumberRole {
        let squares = self.shapes.only().map_or(16, |(rows, columns)| rows * columns);
        let is_nearly_board = squares <= MAX_RUN_TOGETHER
            && digits.len() >= (squares - 1).max(4)
            && different_digits(digits) >= (squares - 2).max(3);
        // A board has only one blank, though that may be written `00`.
        let has_two_blanks = digits.matches('0').count() >= 2 && digits != "00";
        if digits.len() >= 9 || is_nearly_board {
            NumberRole::Squares
        } else if has_two_blanks {
            NumberRole::Count
        } else {
            NumberRole::Either
        }
    }
}
