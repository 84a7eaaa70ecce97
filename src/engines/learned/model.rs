//! A linear function of a state's features.

use crate::puzzle::{ABSENT, Features, ones};

/// The weight that stands for 1. Whole numbers add up alike in any order and on any machine.
pub(super) const UNIT: f32 = (1 << 20) as f32;
/// The score counts in steps of this many bits of a weight, which is fine enough to rank by.
const SCORE_SHIFT: u32 = 13;
/// The variables and words that are heeded.
const MOST_VARIABLES: usize = 1 << 10;
const MOST_WORDS: usize = 1 << 8;
const LONGEST_ROW: usize = 64;

/// The features of one state, in the model's shape.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub values: &'a [u8],
    pub words: &'a [u64],
}

/// How many features a state has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Shape {
    pub variables: usize,
    pub words: usize,
    /// The low bits of a value that tell it from the others.
    pub value_bits: u32,
    /// The variables in a row, if they seem to form a grid, and otherwise 0.
    pub row: usize,
}

impl Shape {
    /// Grows to hold this state too.
    pub fn include(&mut self, features: &Features) {
        self.variables = self.variables.max(features.values.len()).min(MOST_VARIABLES);
        self.words = self.words.max(features.words.len()).min(MOST_WORDS);
        // An absent value becomes the highest, so that one is kept free.
        let present = features.values.iter().filter(|&&value| value != ABSENT);
        let highest = present.max().map_or(0, |value| value + 1);
        self.value_bits = self.value_bits.max(u8::BITS - highest.leading_zeros());
    }

    /// Takes the most common gap between variables that change together for the length of a row: a
    /// tile that slides up a board of five columns changes two that are five apart.
    pub fn find_row(&mut self, gaps: &[usize]) {
        let count = |gap: &usize| gaps.iter().filter(|&other| other == gap).count();
        let commonest = (2..self.variables.min(LONGEST_ROW)).max_by_key(count);
        self.row = commonest.filter(|gap| 5 * count(gap) > gaps.len()).unwrap_or(0);
    }

    /// Pads or cuts a state's features to this shape.
    #[inline]
    pub fn fit(self, features: &mut Features) -> Input<'_> {
        features.values.resize(self.variables, ABSENT);
        features.words.resize(self.words, 0);
        let mask = ((1_u32 << self.value_bits) - 1) as u8;
        features.values.iter_mut().for_each(|value| *value &= mask);
        Input { values: &features.values, words: &features.words }
    }
}

/// The weights lie in this order:
///
/// 1. One for each bit.
/// 2. One for each variable and value, such as "tile 7 is on square 3".
/// 3. One for each two values side by side, wherever they are, such as "pancake 8 lies on 7".
/// 4. The same for two values above each other, in a grid.
/// 5. One for each two values of each pair in `related`, such as the colours of one edge of a cube.
#[derive(Clone)]
pub(super) struct Model {
    pub shape: Shape,
    pub related: Vec<[u16; 2]>,
    pub weights: Vec<i32>,
}

impl Model {
    /// A model whose weights are yet to be made.
    pub fn new(shape: Shape) -> Self {
        Self { shape, related: Vec::new(), weights: Vec::new() }
    }

    /// The number of weights that it needs.
    pub fn len(&self) -> usize {
        let Shape { variables, words, value_bits, .. } = self.shape;
        64 * words + (variables << value_bits) + ((2 + self.related.len()) << (2 * value_bits))
    }

    /// The sum of a state's weights.
    pub fn sum(&self, input: Input<'_>) -> i64 {
        let mut visitor = WeightSum { weights: &self.weights, sum: 0 };
        visit_indices(self.shape, &self.related, input, &mut visitor);
        visitor.sum
    }

    /// The sum as a positive number, from that of a goal on.
    pub fn score(&self, input: Input<'_>, goal_sum: i64) -> u32 {
        /// Room for the states that seem better than the goal.
        const MARGIN: i64 = 1 << 11;
        (((self.sum(input) - goal_sum) >> SCORE_SHIFT) + MARGIN).clamp(1, i32::MAX.into()) as u32
    }

    /// Lists the indices of a state's weights, in the order in which [`sum`](Self::sum) adds them.
    pub fn list_indices(&self, input: Input<'_>, indices: &mut Vec<u32>) {
        indices.clear();
        visit_indices(self.shape, &self.related, input, indices);
    }
}

/// Takes the indices of a state's weights, a kind of weight at a time. So each kind has a loop of
/// its own, which the compiler can vectorise.
trait IndexVisitor {
    fn visit(&mut self, indices: impl Iterator<Item = u32>);
}

impl IndexVisitor for Vec<u32> {
    #[inline(always)]
    fn visit(&mut self, indices: impl Iterator<Item = u32>) {
        self.extend(indices);
    }
}

struct WeightSum<'a> {
    weights: &'a [i32],
    sum: i64,
}

impl IndexVisitor for WeightSum<'_> {
    #[inline(always)]
    fn visit(&mut self, indices: impl Iterator<Item = u32>) {
        self.sum += indices.map(|index| i64::from(self.weights[index as usize])).sum::<i64>();
    }
}

/// Hands over the index of each weight that applies to a state.
#[inline(always)]
fn visit_indices(
    shape: Shape,
    related: &[[u16; 2]],
    Input { values, words }: Input<'_>,
    visitor: &mut impl IndexVisitor,
) {
    let bits = shape.value_bits;
    let pair = |one: u8, other: u8| u32::from(one) << bits | u32::from(other);
    visitor.visit(ones(words.iter().copied(), 0).map(|bit| bit as u32));

    let first = 64 * shape.words as u32;
    let numbered = values.iter().enumerate();
    visitor.visit(numbered.map(|(at, &value)| first + ((at as u32) << bits | u32::from(value))));

    let mut first = first + ((values.len() as u32) << bits);
    for gap in [1, shape.row] {
        let others = values.get(gap..).filter(|_| gap > 0).unwrap_or(&[]);
        visitor.visit(values.iter().zip(others).map(|(&one, &other)| first + pair(one, other)));
        first += 1 << (2 * bits);
    }

    let value = |variable: u16| values[usize::from(variable)];
    visitor.visit(related.iter().enumerate().map(|(at, &[one, other])| {
        first + ((at as u32) << (2 * bits) | pair(value(one), value(other)))
    }));
}
