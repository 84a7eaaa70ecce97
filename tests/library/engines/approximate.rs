use std::time::Duration;

use proptest::prelude::*;
use puzzle_search::heuristic::{self, LowerBound, Zero};
use puzzle_search::sliding::{Manhattan, SlidingBoard};
use puzzle_search::{
    Attempt, EightPuzzle, Ending, Law, Puzzle, Search, Sliced, SlidingPuzzle, Solution, StopReason,
};

use crate::support::attempts::{is_truthful, len, to_the_end};
use crate::support::graph::{Chain, graphs};
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn weighted_a_star_keeps_its_factor(graph in graphs(20), weight in 1.0..4.0, depth in 0..12u32) {
        for (start, &distance) in graph.distances.iter().enumerate() {
            let attempt = Search::new().max_depth(depth).weighted_a_star(&graph, &start, &LowerBound, weight);
            let found = is_truthful(&graph, start, &attempt);
            prop_assert_eq!(found.is_some(), distance.is_some_and(|distance| distance <= depth));
            prop_assert!(found <= Some(depth) && attempt.factor().is_none_or(|factor| factor <= weight));
            prop_assert!(found.is_some() || attempt.ending() != Ending::Unproved);
        }
    }

    #[test]
    fn a_beam_takes_any_score_and_a_wide_one_is_exact(graph in graphs(20), seed: u32) {
        let score = heuristic::from_fn(|&state: &usize| seed.wrapping_mul(state as u32) >> (1 + seed % 31));
        for (start, &distance) in graph.distances.iter().enumerate() {
            for width in [0, 1, 3, usize::MAX] {
                let found = is_truthful(&graph, start, &Search::new().beam(&graph, &start, &score, width));
                prop_assert!(width < usize::MAX || found == distance);
            }
            let short = Search::new().max_depth(2).beam(&graph, &start, &score, 20);
            prop_assert_eq!(is_truthful(&graph, start, &short), distance.filter(|&it| it <= 2));
        }
    }

    #[test]
    fn the_anytime_search_ends_with_a_proof(graph in graphs(30), depth in 0..12u32, nodes in 0..40u64) {
        let misleading = heuristic::from_fn(|&state: &usize| [900, 5, u32::MAX, 0][state % 4]);
        for (start, &distance) in graph.distances.iter().enumerate() {
            let mut search = Search::new();
            let whole = search.anytime(&graph, &start, &LowerBound);
            let mut sliced = Sliced::anytime(&graph, start, LowerBound);
            prop_assert_eq!(&to_the_end(&mut Search::new().max_nodes(1), &mut sliced), &whole);
            prop_assert_eq!(sliced.stats().nodes, search.stats().nodes);
            for attempt in [
                whole,
                search.anytime(&graph, &start, &Zero),
                search.anytime_with(&graph, &start, &LowerBound, &misleading, |_| {}),
            ] {
                prop_assert_eq!(is_truthful(&graph, start, &attempt), distance);
                prop_assert!(matches!(attempt.ending(), Ending::Shortest | Ending::Unsolvable));
            }
            let short = Search::new().max_depth(depth).anytime(&graph, &start, &LowerBound);
            prop_assert_eq!(is_truthful(&graph, start, &short), distance.filter(|&it| it <= depth));
            is_truthful(&graph, start, &Search::new().max_nodes(nodes).anytime(&graph, &start, &LowerBound));
        }
    }
}

fn hard_board() -> (SlidingPuzzle, SlidingBoard) {
    let puzzle = SlidingPuzzle::new(5, 5).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    (puzzle, board)
}

#[test]
#[ignore = "slow without optimisation"]
fn every_improvement_is_reported_and_the_last_is_kept() {
    let ((puzzle, board), mut lengths) = (hard_board(), Vec::new());
    let report = |attempt: &Attempt<_, _>| lengths.push(len(&puzzle, attempt).unwrap());
    let mut search = Search::new().max_nodes(1_000_000);
    let attempt = search.anytime_with(&puzzle, &board, &Manhattan, &Manhattan, report);
    assert!(lengths.len() > 1 && lengths.is_sorted_by(|a, b| a > b), "{lengths:?}");
    assert_eq!(len(&puzzle, &attempt), lengths.pop());
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::NodeLimit));
    assert!(attempt.lower_bound() > puzzle.lower_bound(&board));
    assert_eq!((search.stats().nodes, search.stats().depth), (1_000_000, attempt.lower_bound()));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_node_limit_gives_one_result_at_any_thread_count_and_in_any_slices() {
    let (puzzle, board) = hard_board();
    let limited = |threads| Search::new().threads(threads).max_nodes(200_000);
    let attempts =
        [1, 2, 3, 8, 33].map(|threads| limited(threads).anytime(&puzzle, &board, &Manhattan));
    assert!(attempts[0].solution().is_some() && attempts.iter().all(|it| *it == attempts[0]));

    let mut sliced = Sliced::anytime(&puzzle, board, Manhattan);
    assert!((0..2000).all(|_| Search::new().max_nodes(100).advance(&mut sliced).is_none()));
    let so_far = sliced.so_far().unwrap();
    assert_eq!((so_far.solution(), so_far.ending()), (attempts[0].solution(), Ending::Unproved));
}

#[test]
fn slices_of_time_change_nothing_however_short() {
    let (puzzle, board) = (EightPuzzle::new(), "8672543x1".parse().unwrap());
    let mut search = Search::new();
    let whole = search.anytime(&puzzle, &board, &Manhattan);
    assert_eq!((len(&puzzle, &whole), whole.ending()), (Some(31), Ending::Shortest));
    for slice in [Duration::ZERO, Duration::from_micros(20)] {
        let mut sliced = Sliced::anytime(&puzzle, board, Manhattan);
        assert_eq!(to_the_end(&mut Search::new().timeout(slice), &mut sliced), whole);
        assert_eq!(sliced.stats().nodes, search.stats().nodes);
    }
}

#[test]
fn a_blind_search_is_proved_too() {
    let (puzzle, board) = (EightPuzzle::new(), "23415x768".parse().unwrap());
    let attempt = Search::new().anytime(&puzzle, &board, &Zero);
    assert_eq!((len(&puzzle, &attempt), attempt.ending()), (Some(19), Ending::Shortest));

    let chain = Chain::new(50_000);
    let attempt = Search::new().anytime(&chain, &40_000, &Zero);
    assert_eq!((attempt.lower_bound(), attempt.ending()), (40_000, Ending::Shortest));
}

#[test]
fn a_narrow_beam_does_not_circle() {
    let (puzzle, board) = (EightPuzzle::new(), "8672543x1".parse().unwrap());
    let mut search = Search::new().max_nodes(4 * 181_440);
    assert_eq!(search.beam(&puzzle, &board, &Zero, 2).ending(), Ending::Unproved);
}

#[test]
fn any_weight_will_do() {
    let (puzzle, board) = (EightPuzzle::new(), "8672543x1".parse().unwrap());
    for weight in [f64::NAN, -1.0, 0.5, 1.0, 1e300, f64::INFINITY] {
        let attempt = Search::new().weighted_a_star(&puzzle, &board, &Manhattan, weight);
        assert!(attempt.lower_bound() <= 31 && len(&puzzle, &attempt) >= Some(31));
        assert!(weight > 1.0 || attempt.ending() == Ending::Shortest);
    }
}

#[test]
fn bad_input_is_named_and_a_solution_kept() {
    let (_, board) = hard_board();
    let small = SlidingPuzzle::new(2, 2).unwrap();
    let invalid = Search::new().anytime(&small, &board, &Manhattan);
    assert_eq!(invalid.ending(), Ending::Stopped(StopReason::InvalidStart));

    let (puzzle, board) = (Chain::new(10), 5);
    let inflated = heuristic::from_fn(|&state: &usize| 3 * state as u32);
    let attempt = Search::new().anytime(&puzzle, &board, &inflated);
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::BrokenLaw(Law::Heuristic)));
    assert_eq!((len(&puzzle, &attempt), attempt.lower_bound()), (Some(5), 0));
}

#[test]
fn an_attempt_made_by_hand_does_not_contradict_itself() {
    let chain = Chain::new(3);
    let two = Solution::new(&chain, 2, vec![-1, -1].into()).ok();
    let claims = |solution: &Option<_>, bound, ending| {
        let attempt = Attempt::new(solution.clone(), bound, ending);
        (attempt.lower_bound(), attempt.ending())
    };
    let stopped = Ending::Stopped(StopReason::TimeLimit);
    assert_eq!(claims(&two, 1, stopped), (1, stopped));
    assert_eq!(claims(&two, 2, stopped), (2, Ending::Shortest));
    assert_eq!(claims(&two, 0, Ending::Shortest), (2, Ending::Shortest));
    assert_eq!(claims(&two, 1, Ending::Unsolvable), (1, Ending::Unproved));
    assert_eq!(claims(&None, 1, Ending::Shortest), (1, Ending::Unproved));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_poor_heuristic_is_helped_by_a_learned_score() {
    let (puzzle, board) = hard_board();
    let misplaced = heuristic::from_fn(|board: &SlidingBoard| {
        board.tiles().zip(1..).filter(|&(tile, home)| tile != 0 && tile != home).count() as u32
    });
    let attempt = Search::new().max_nodes(3_000_000).anytime(&puzzle, &board, &misplaced);
    // A random board needs about 100 moves. Beams by this heuristic alone take many hundreds.
    assert!(len(&puzzle, &attempt).unwrap() < 250, "{attempt:?}");

    let mut sliced = Sliced::anytime(&puzzle, board, &misplaced);
    assert!((0..3000).all(|_| Search::new().max_nodes(1000).advance(&mut sliced).is_none()));
    assert_eq!(sliced.so_far().unwrap().solution(), attempt.solution());
}
