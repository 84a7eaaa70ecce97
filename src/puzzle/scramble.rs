use std::iter;

use super::{Goals, Predecessors};

/// An endless supply of solvable states, each made by playing `moves` random moves backwards from
/// a random goal.
///
/// A walk does not step straight back unless it must, and ends early where nothing comes before,
/// so each state is at most `moves` from a goal. For an exact distance, see
/// [`Table::random_states`](crate::Table::random_states). A seed gives the same states on every
/// run and platform. The iterator is empty if the puzzle has no goal.
///
/// ```
/// use puzzle_search::{KnightsFen, bounded_dfs, scrambles};
///
/// let knights = KnightsFen::new();
/// for board in scrambles(&knights, 8, 42).take(10) {
///     assert!(bounded_dfs(&knights, &board, 8).into_solution().is_some());
/// }
/// ```
pub fn scrambles<P: Goals + Predecessors>(
    puzzle: &P,
    moves: u32,
    seed: u64,
) -> impl Iterator<Item = P::State> {
    let goals: Vec<_> = puzzle.goals().collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    // Drawn as `u64`, because a `usize` would differ between platforms.
    let mut pick = move |len: usize| (len > 0).then(|| rng.u64(..len as u64) as usize);
    let mut choices = Vec::new();
    iter::from_fn(move || {
        let mut state = goals[pick(goals.len())?].clone();
        let mut came_from = None;
        for _ in 0..moves {
            let is_onward = |next: &P::State| Some(puzzle.encode(next)) != came_from;
            choices.clear();
            choices.extend(puzzle.predecessors(&state));
            if choices.iter().any(is_onward) {
                choices.retain(is_onward);
            }
            let Some(choice) = pick(choices.len()) else { break };
            came_from = Some(puzzle.encode(&state));
            state = choices.swap_remove(choice);
        }
        Some(state)
    })
}
