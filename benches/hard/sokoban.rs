//! Sokoban by pushes. It knows the squares from which no box can reach a target, and no other deadlock.

use std::array::from_fn;
use std::iter;

use puzzle_search::{Goals, Predecessors, Puzzle};

pub const SMALL_LEVEL: &str = "#######\n#  $ .#\n#@ $  #\n#    .#\n#######";

/// A level has at most so many rows, and so many columns.
const SIDE: usize = 20;
const WORDS: usize = (SIDE * SIDE).div_ceil(64);
const STEPS: [isize; 4] = [-(SIDE as isize), SIDE as isize, -1, 1];

/// A bit for each square, in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares([u64; WORDS]);

impl Squares {
    fn has(&self, square: usize) -> bool {
        self.0[square / 64] >> (square % 64) & 1 == 1
    }

    fn toggle(mut self, square: usize) -> Self {
        self.0[square / 64] ^= 1 << (square % 64);
        self
    }

    fn without(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| {
            let rests = iter::successors(Some(self.0[word]), |it| Some(it & it.wrapping_sub(1)));
            rests.take_while(|&it| it != 0).map(move |it| 64 * word + it.trailing_zeros() as usize)
        })
    }

    /// Those that are connected to `square`: a flood fill, by shifts of the whole set.
    fn region(self, square: usize) -> Self {
        let mut region = Self::default().toggle(square).0;
        loop {
            let word = |at: usize| region.get(at).copied().unwrap_or(0);
            let grown = from_fn(|at| {
                let (lower, own, higher) = (word(at.wrapping_sub(1)), word(at), word(at + 1));
                let spread = |by| own << by | own >> by | lower >> (64 - by) | higher << (64 - by);
                (own | spread(1) | spread(SIDE)) & self.0[at]
            });
            if std::mem::replace(&mut region, grown) == grown {
                return Self(region);
            }
        }
    }
}

/// The boxes, and the first square that the player can walk to.
pub type Position = (Squares, u16);

pub struct Level {
    floor: Squares,
    targets: Squares,
    /// The squares from which a lone box can be pushed to a target.
    live: Squares,
}

/// The walled levels of an `.xsb` file.
pub fn read(text: &str) -> Vec<(Level, Position)> {
    let lines: Vec<_> = text.lines().collect();
    let drawings = lines.chunk_by(|a, b| a.contains('#') == b.contains('#'));
    drawings.filter(|rows| rows[0].contains('#')).map(Level::new).collect()
}

impl Level {
    fn new(rows: &[&str]) -> (Self, Position) {
        assert!(rows.len() <= SIDE && rows.iter().all(|row| row.len() <= SIDE), "too large");
        let marked = |signs: &str| {
            let is_marked = |square: &usize| {
                let sign = rows.get(square / SIDE).and_then(|row| row.chars().nth(square % SIDE));
                sign.is_some_and(|sign| signs.contains(sign))
            };
            (0..SIDE * SIDE).filter(is_marked).fold(Squares::default(), Squares::toggle)
        };
        let player = marked("@+").iter().next().expect("a level has a player");
        let (floor, targets) = (marked(" .$*@+").region(player), marked(".*+"));
        let level = Self { floor, targets, live: live_squares(floor, targets) };
        let start = level.position(marked("$*"), player);
        (level, start)
    }

    fn position(&self, boxes: Squares, player: usize) -> Position {
        let first = self.floor.without(boxes).region(player).iter().next();
        (boxes, first.unwrap_or(player) as u16)
    }
}

/// Pulls a box away from the targets.
fn live_squares(floor: Squares, targets: Squares) -> Squares {
    let (mut live, mut pending) = (targets, Vec::from_iter(targets.iter()));
    while let Some(square) = pending.pop() {
        for step in STEPS {
            let next = square.wrapping_add_signed(step);
            if floor.has(next) && floor.has(next.wrapping_add_signed(step)) && !live.has(next) {
                live = live.toggle(next);
                pending.push(next);
            }
        }
    }
    live
}

/// Each box with each step.
fn shifts(boxes: Squares) -> impl Iterator<Item = (usize, isize)> {
    boxes.iter().flat_map(|square| STEPS.map(|step| (square, step)))
}

impl Puzzle for Level {
    type State = Position;
    /// A box, and the step by which it is pushed.
    type Move = (usize, isize);
    type Key = Position;

    fn moves(&self, &(boxes, player): &Position) -> impl Iterator<Item = (usize, isize)> {
        let reached = self.floor.without(boxes).region(player.into());
        let open = self.live.without(boxes);
        shifts(boxes).filter(move |&(square, step)| {
            reached.has(square.wrapping_add_signed(-step))
                && open.has(square.wrapping_add_signed(step))
        })
    }

    fn apply(&self, position: &mut Position, (square, step): (usize, isize)) {
        let boxes = position.0.toggle(square).toggle(square.wrapping_add_signed(step));
        *position = self.position(boxes, square);
    }

    fn is_goal(&self, position: &Position) -> bool {
        position.0 == self.targets
    }

    fn encode(&self, position: &Position) -> Position {
        *position
    }

    fn score(&self, position: &Position) -> u32 {
        position.0.without(self.targets).0.iter().map(|word| word.count_ones()).sum()
    }
}

impl Goals for Level {
    /// One for each region in which the player may end.
    fn goals(&self) -> impl Iterator<Item = Position> {
        let players = self.floor.without(self.targets).iter();
        let goals = players.map(|player| (self.position(self.targets, player), player));
        goals.filter_map(|(goal, player)| (usize::from(goal.1) == player).then_some(goal))
    }
}

impl Predecessors for Level {
    fn predecessors(&self, &(boxes, player): &Position) -> impl Iterator<Item = Position> {
        let reached = self.floor.without(boxes).region(player.into());
        shifts(boxes).filter_map(move |(square, step)| {
            let before = Some(square.wrapping_add_signed(step)).filter(|&it| reached.has(it))?;
            let player = Some(before.wrapping_add_signed(step)).filter(|&it| reached.has(it))?;
            Some(self.position(boxes.toggle(square).toggle(before), player))
        })
    }
}
