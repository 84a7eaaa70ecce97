use super::tree::Tree;
use super::{Outcome, Search, Verdict};
use crate::Puzzle;
use crate::heuristic::Zero;

impl Search {
    /// Breadth-first search from `start`: the first shortest solution in the order of
    /// [`Puzzle::moves`].
    ///
    /// Needs no heuristic and no list of goals. Takes time and memory in proportion to the states
    /// nearer than the goal, and says `Unsolvable` when it has met them all.
    ///
    /// ```
    /// use puzzle_search::{EightPuzzle, Search};
    ///
    /// let outcome = Search::new().bfs(&EightPuzzle::new(), &"1234x5786".parse()?);
    /// assert_eq!(outcome.into_solution().unwrap().moves().to_string(), "rd");
    /// # Ok::<(), puzzle_search::notation::ParseError>(())
    /// ```
    pub fn bfs<P: Puzzle>(&mut self, puzzle: &P, start: &P::State) -> Outcome<P::State, P::Move> {
        self.solve(puzzle, start, &Zero, |monitor| {
            let mut tree = Tree::new(puzzle, start, monitor)?;
            let mut meter = monitor.meter();
            for depth in 1..=monitor.max_depth() {
                monitor.set_depth(depth);
                if let Some(moves) = tree.grow(puzzle, &mut meter, |state| puzzle.is_goal(state))? {
                    return Ok(Verdict::Solved(moves));
                }
                if tree.width() == 0 {
                    return Ok(Verdict::Unsolvable);
                }
            }
            Ok(Verdict::none_within(monitor.max_depth(), monitor))
        })
    }
}
