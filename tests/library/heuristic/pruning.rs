//! Learned pruning changes no solution, and refuses the puzzles that it would harm.

use proptest::collection::vec;
use proptest::prelude::*;
use puzzle_search::heuristic::{Automaton, LearnError, Pruned, Uniform, Zero};
use puzzle_search::laws::Checker;
use puzzle_search::sliding::Manhattan;
use puzzle_search::{Law, Outcome, Puzzle, Search, SlidingPuzzle, StopReason};

use crate::support::{oracle, seeded};

type Pieces = [u8; 5];

/// Five pieces under random permutations. Which are legal depends on where piece 0 is.
#[derive(Clone, Debug)]
struct Shuffles {
    moves: Vec<Pieces>,
    /// By move: a bit for each position of piece 0 at which it is legal.
    legal: Vec<u8>,
    goal: Pieces,
    redundant: Option<(usize, usize)>,
}

impl Shuffles {
    fn always_legal(moves: &[Pieces]) -> Self {
        Self {
            moves: moves.into(),
            legal: vec![31; moves.len()],
            goal: [0, 1, 2, 3, 4],
            redundant: None,
        }
    }
}

impl Puzzle for Shuffles {
    type State = Pieces;
    type Move = usize;
    type Key = Pieces;

    fn moves(&self, pieces: &Pieces) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(|&mv| self.legal[mv] >> self.context(pieces) & 1 == 1)
    }
    fn apply(&self, pieces: &mut Pieces, mv: usize) {
        *pieces = self.moves[mv].map(|from| pieces[usize::from(from)]);
    }
    fn is_goal(&self, pieces: &Pieces) -> bool {
        *pieces == self.goal
    }
    fn encode(&self, pieces: &Pieces) -> Pieces {
        *pieces
    }
    fn is_redundant(&self, previous: usize, next: usize) -> bool {
        self.redundant == Some((previous, next))
    }
}

impl Uniform for Shuffles {
    fn move_number(&self, mv: usize) -> usize {
        mv
    }
    fn context(&self, pieces: &Pieces) -> usize {
        pieces.iter().position(|&piece| piece == 0).unwrap()
    }
}

fn permutations() -> impl Strategy<Value = Pieces> {
    Just([0, 1, 2, 3, 4]).prop_shuffle()
}

fn puzzles() -> impl Strategy<Value = Shuffles> {
    (vec((permutations(), 0..32u8, 0..32u8), 2..5), permutations()).prop_map(|(moves, goal)| {
        let (moves, legal) = moves.into_iter().map(|(mv, some, more)| (mv, some | more)).unzip();
        Shuffles { moves, legal, goal, redundant: None }
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn an_automaton_keeps_the_first_shortest_solution(
        puzzle in puzzles(),
        starts in vec(permutations(), 6),
        length in 0..9u32,
    ) {
        let mut search = Search::new().max_depth(8);
        let automaton = Automaton::learn(&mut search, &puzzle, &starts[0], length).unwrap();
        for start in &starts {
            let pruned = search.ida_star(&puzzle, start, &Pruned::new(Zero, &automaton));
            prop_assert!(!matches!(pruned, Outcome::Stopped(_)));
            prop_assert_eq!(pruned.into_solution(), search.bfs(&puzzle, start).into_solution());
        }
    }

    /// As deep as it has learned, a pass meets each state once.
    #[test]
    fn an_automaton_misses_no_duplicate(puzzle in puzzles(), start in permutations(), length in 1..7u32) {
        let unsolvable = Shuffles { goal: [9; 5], ..puzzle };
        let mut search = Search::new().max_depth(length);
        let automaton = Automaton::learn(&mut search, &unsolvable, &start, length).unwrap();
        let outcome = search.ida_star(&unsolvable, &start, &Pruned::new(Zero, &automaton));
        let depths = oracle::distances(&unsolvable, start, length);
        let passes = length.min(1 + depths.values().max().unwrap());
        let nodes: u32 = depths.values().filter(|&&it| it > 0).map(|depth| passes + 1 - depth).sum();
        prop_assert_eq!(search.stats().nodes, u64::from(nodes), "{:?}", outcome);
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn sliding_boards_of_every_shape_keep_their_solutions() {
    let (mut rng, mut search) = (fastrand::Rng::with_seed(1), Search::new());
    for (rows, columns) in [(2, 2), (2, 3), (5, 2), (3, 3), (3, 4), (5, 5)] {
        let puzzle = oracle::random_goal(rows, columns, &mut rng);
        let pruned = Pruned::new(
            Manhattan,
            &Automaton::learn(&mut search, &puzzle, &puzzle.goal(), 9).unwrap(),
        );
        Checker::new(&puzzle).goals().heuristic(&pruned).budget(1000).run().unwrap();
        for board in puzzle_search::scrambles(&puzzle, 26, 1).take(10) {
            let expected = search.ida_star(&puzzle, &board, &Manhattan);
            assert_eq!(search.ida_star(&puzzle, &board, &pruned), expected);
        }
    }
}

const SWAP_FIRST: Pieces = [0, 2, 1, 3, 4];
const SWAP_LAST: Pieces = [0, 1, 2, 4, 3];

fn learn(puzzle: &Shuffles, start: Pieces) -> Result<Automaton<Pieces>, LearnError> {
    Automaton::learn(&mut Search::new(), puzzle, &start, 4)
}

#[test]
fn pieces_that_look_alike_are_refused() {
    let puzzle = Shuffles::always_legal(&[SWAP_FIRST, [0, 2, 3, 4, 1]]);
    assert_eq!(learn(&puzzle, [0, 1, 1, 2, 2]).unwrap_err(), LearnError::UnlikeEffects(0));
}

#[test]
fn is_redundant_must_keep_the_earlier_of_two_orders() {
    let with = |pair| Shuffles {
        redundant: Some(pair),
        ..Shuffles::always_legal(&[SWAP_FIRST, SWAP_LAST])
    };
    assert!(learn(&with((1, 0)), SWAP_FIRST).is_ok());
    assert_eq!(learn(&with((0, 1)), SWAP_FIRST).unwrap_err(), LearnError::Redundancy(0, 1));
}

#[test]
fn wrong_numbers_and_contexts_are_refused() {
    let many = Shuffles::always_legal(&[SWAP_FIRST; 257]);
    assert_eq!(learn(&many, SWAP_FIRST).unwrap_err(), LearnError::MoveNumber(256));
    // With two pieces numbered 0, the first one's position does not say where a move takes it.
    let rotation = Shuffles::always_legal(&[[1, 2, 3, 4, 0]]);
    assert!(matches!(learn(&rotation, [0, 1, 0, 2, 3]), Err(LearnError::UnlikeMoves(_))));
}

#[test]
fn an_automaton_for_other_rules_is_noticed() {
    let (wide, tall) = (SlidingPuzzle::new(2, 3).unwrap(), SlidingPuzzle::new(3, 2).unwrap());
    let automaton = Automaton::learn(&mut Search::new(), &wide, &wide.goal(), 4).unwrap();
    let outcome = Search::new().ida_star(&tall, &tall.goal(), &Pruned::new(Manhattan, &automaton));
    assert_eq!(outcome, Outcome::Stopped(StopReason::WrongHeuristic));

    // These have the same moves by number, so only the checker can tell.
    let commuting = Shuffles::always_legal(&[SWAP_FIRST, SWAP_LAST]);
    let other = Shuffles::always_legal(&[SWAP_FIRST, [0, 1, 3, 2, 4]]);
    let pruned = Pruned::new(Zero, &learn(&commuting, SWAP_FIRST).unwrap());
    let violation = Checker::new(&other).start(other.goal).heuristic(&pruned).run().unwrap_err();
    assert_eq!(violation.law(), Law::Heuristic);
}

#[test]
fn learning_keeps_its_limits() {
    let puzzle = SlidingPuzzle::new(5, 5).unwrap();
    for (mut search, reason) in [
        (Search::new().max_nodes(5000), StopReason::NodeLimit),
        (Search::new().max_memory(200_000), StopReason::MemoryLimit),
        (Search::new().timeout(std::time::Duration::from_millis(10)), StopReason::TimeLimit),
    ] {
        let error = Automaton::learn(&mut search, &puzzle, &puzzle.goal(), u32::MAX).unwrap_err();
        assert_eq!(error, reason.into());
    }
}
