//! What a solver keeps for later starts.

use super::best_first_perimeter::{BestFirstPerimeter, PerimeterSearch};
use super::perimeter::GoalTree;
use crate::engines::sampling::BackwardRules;
use crate::engines::{LearnedScore, Training};
use crate::puzzle::{Puzzle, StopReason};
use crate::run::Monitor;

pub(in crate::solver) struct Precomputed<P: Puzzle> {
    pub backward_rules: Option<BackwardRules<P>>,
    pub score: Option<LearnedScore>,
    /// The examples of the score that is in the cache.
    pub cached_examples: u64,
    pub(super) perimeter: Option<GoalTree<P>>,
    pub(super) best_first_perimeter: Option<BestFirstPerimeter<P>>,
}

impl<P: Puzzle> Precomputed<P> {
    pub fn new() -> Self {
        Self {
            backward_rules: None,
            score: None,
            cached_examples: 0,
            perimeter: None,
            best_first_perimeter: None,
        }
    }

    /// A run up to so many examples in all, unless the score has learned half as many already.
    pub(super) fn begin_training(
        &mut self,
        puzzle: &P,
        examples: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Training>, StopReason> {
        let Some(rules) = &self.backward_rules else { return Ok(None) };
        let score = match &mut self.score {
            Some(score) => score,
            vacant => vacant.insert(LearnedScore::untrained(puzzle, rules, monitor)?),
        };
        let is_due = score.examples() < examples / 2;
        is_due.then(|| Training::new(score, examples, monitor)).transpose()
    }

    /// A perimeter to grow for so many nodes, unless the one that is kept will do.
    pub(super) fn begin_perimeter(
        &self,
        puzzle: &P,
        nodes: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Option<GoalTree<P>>, StopReason> {
        let Some(rules) = self.given_rules() else { return Ok(None) };
        let is_due = self.perimeter.as_ref().is_none_or(|kept| kept.is_outgrown_by(nodes));
        is_due.then(|| GoalTree::new(puzzle, rules, monitor)).transpose()
    }

    /// The same for the best-first perimeter.
    pub(super) fn begin_best_first(
        &self,
        nodes: u64,
        monitor: &Monitor<'_>,
    ) -> Result<Option<PerimeterSearch<P>>, StopReason> {
        let (Some(rules), Some(score)) = (self.given_rules(), &self.score) else { return Ok(None) };
        let kept = self.best_first_perimeter.as_ref();
        let is_due = kept.is_none_or(|kept| kept.is_outgrown_by(nodes));
        is_due.then(|| PerimeterSearch::new(rules, score, monitor)).transpose()
    }

    /// The backward rules, if they are the puzzle's own. A guess will do to learn from, but not for
    /// the steps of a solution.
    pub(super) fn given_rules(&self) -> Option<&BackwardRules<P>> {
        self.backward_rules.as_ref().filter(|rules| !rules.is_guess)
    }

    pub(super) fn drop_perimeters(&mut self) {
        (self.perimeter, self.best_first_perimeter) = (None, None);
    }

    pub(super) fn bytes(&self) -> u64 {
        let perimeter = self.perimeter.as_ref().map_or(0, |perimeter| perimeter.tree.bytes());
        let best_first = self.best_first_perimeter.as_ref().map_or(0, |it| it.tree.bytes());
        perimeter + best_first + self.score.as_ref().map_or(0, LearnedScore::memory)
    }
}
