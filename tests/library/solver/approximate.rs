//! Every answer of `approximate` replays, and every claim holds.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use puzzle_search::sliding::SlidingBoard;
use puzzle_search::{
    CancelToken, Ending, Engine, FnPuzzle, Search, Sliced, SlidingPuzzle, Solver, StopReason,
    scrambles, successors,
};

use crate::support::attempts::{is_truthful, len, to_the_end};
use crate::support::graph::{Graph, graphs};
use crate::support::hanoi::Hanoi;
use crate::support::pancakes::{PANCAKES, Stack, gaps, shuffled};
use crate::support::seeded;

/// A ring with random chords, too large for the first round to exhaust, and its true distances.
fn ring(seed: u64) -> Graph {
    let (mut rng, states) = (fastrand::Rng::with_seed(seed), 1500);
    let edges = (0..states).map(|at| vec![(at + 1) % states, (at + rng.usize(..60)) % states]);
    let mut graph = Graph::new(edges.collect(), vec![states - 1]);
    graph.distances = vec![None; states];
    graph.distances[states - 1] = Some(0);
    for state in (0..3 * states).rev().map(|turn| turn % states) {
        let through = graph.edges[state].iter().filter_map(|&next| graph.distances[next]);
        graph.distances[state] = through.map(|it| it + 1).chain(graph.distances[state]).min();
    }
    graph.bounds = graph.distances.iter().map(|it| rng.u32(..=it.unwrap())).collect();
    graph
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_small_space_ends_with_a_proof(graph in graphs(12), depth in 0..8u32, nodes in 0..60u64) {
        let mut solver = Solver::new(&graph).backward();
        for (start, &distance) in graph.distances.iter().enumerate() {
            let forward = Solver::new(&graph).approximate(&mut Search::new(), &start);
            for attempt in [forward, solver.approximate(&mut Search::new(), &start)] {
                prop_assert_eq!(is_truthful(&graph, start, &attempt), distance);
                prop_assert!(matches!(attempt.ending(), Ending::Shortest | Ending::Unsolvable));
            }
            let short = solver.approximate(&mut Search::new().max_depth(depth), &start);
            prop_assert_eq!(is_truthful(&graph, start, &short), distance.filter(|&it| it <= depth));
            let mut search = Search::new().max_nodes(nodes);
            is_truthful(&graph, start, &solver.approximate(&mut search, &start));
            prop_assert!(search.stats().nodes <= nodes);
        }
    }

    #[test]
    fn claims_hold_wherever_a_limit_strikes(seed: u64, nodes in 500..20_000u64) {
        let (graph, mut search) = (ring(seed), Search::new().max_nodes(nodes));
        is_truthful(&graph, 0, &Solver::new(&graph).approximate(&mut search, &0));
        let whole = Solver::new(&graph).approximate(&mut Search::new(), &0);
        prop_assert_eq!(is_truthful(&graph, 0, &whole), graph.distances[0]);
        prop_assert_eq!(whole.ending(), Ending::Shortest);
    }
}

#[test]
fn it_learns_a_score_as_good_as_an_experts_and_keeps_it() {
    let (mut solver, mut search) =
        (Solver::new(&PANCAKES).backward(), Search::new().max_nodes(60_000));
    let first = solver.approximate(&mut search, &shuffled(0));
    assert!(len(&PANCAKES, &first).unwrap() as usize <= gaps(&shuffled(0)) + 2);
    assert_eq!(search.stats().engine, Some(Engine::LearnedBeam));
    assert_eq!(
        (first.ending(), search.stats().nodes),
        (Ending::Stopped(StopReason::NodeLimit), 60_000)
    );

    let mut nodes_of = |solver: Solver<_, _>| {
        let _ = solver
            .good_enough(gaps(&shuffled(1)) as u32 + 2)
            .approximate(&mut search, &shuffled(1));
        search.stats().nodes
    };
    assert!(nodes_of(solver) < nodes_of(Solver::new(&PANCAKES).backward()));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_node_limit_gives_one_result_at_any_thread_count_and_in_any_slices() {
    let (solver, nodes) = (|| Solver::new(&PANCAKES).backward(), 150_000);
    let limited = |threads| Search::new().threads(threads).max_nodes(nodes);
    let whole = solver().approximate(&mut limited(1), &shuffled(2));
    assert!(whole.solution().is_some());
    assert_eq!(solver().approximate(&mut limited(3), &shuffled(2)), whole);
    for mut slice in [Search::new().max_nodes(777), Search::new().timeout(Duration::ZERO)] {
        let sliced = to_the_end(&mut slice, &mut Sliced::approximate(solver(), shuffled(2), nodes));
        assert_eq!(
            (sliced.solution(), sliced.lower_bound()),
            (whole.solution(), whole.lower_bound())
        );
    }
}

#[test]
fn the_perimeter_and_a_beam_make_a_proof() {
    let hanoi = Hanoi { discs: 6 };
    let attempt = Solver::new(&hanoi).backward().approximate(&mut Search::new(), &0xfff);
    // Frame and Stewart's number for six discs.
    assert_eq!((len(&hanoi, &attempt), attempt.ending()), (Some(17), Ending::Shortest));
}

#[test]
fn a_reversible_puzzle_learns_from_the_goal_that_it_has_found() {
    let flips = |&stack: &Stack| {
        (2..=14).map(move |top| {
            let mut flipped = stack;
            flipped[..top].reverse();
            flipped
        })
    };
    // This leads to the goal, but by about two flips for each pancake.
    let unsorted =
        |stack: &Stack| (0..14).rposition(|at| stack[usize::from(at)] != at).map_or(0, |at| at + 1);
    let puzzle = FnPuzzle::new(flips, |stack| stack.is_sorted()).with_score(unsorted);
    let mut search = Search::new().max_nodes(100_000);
    let attempt = Solver::new(&puzzle).approximate(&mut search, &shuffled(3));
    assert!(len(&puzzle, &attempt).unwrap() as usize <= gaps(&shuffled(3)) + 2);
    assert_eq!(search.stats().engine, Some(Engine::LearnedBeam));
}

/// A first solution by misplaced tiles has thousands of moves. The shortest have about a hundred.
#[test]
#[ignore = "slow without optimisation"]
fn a_first_solution_that_is_far_too_long_gives_way_to_a_learned_one() {
    let sliding = SlidingPuzzle::new(5, 5).unwrap();
    let (goal, tiles) = (sliding.goal(), |board: SlidingBoard| Vec::from_iter(board.tiles()));
    let slides = |start: &Vec<u8>| {
        let board = SlidingBoard::new(5, 5, start).unwrap();
        successors(&sliding, &board).map(tiles).collect::<Vec<_>>()
    };
    let misplaced = |now: &Vec<u8>| goal.tiles().zip(now).filter(|(it, now)| it != *now).count();
    let puzzle = FnPuzzle::new(slides, |now| misplaced(now) == 0).with_score(misplaced);
    for start in sliding.random_boards(1).take(2).map(tiles) {
        let mut search = Search::new().max_nodes(3_000_000);
        let attempt = Solver::new(&puzzle).approximate(&mut search, &start);
        assert!(len(&puzzle, &attempt).unwrap() < 250);
    }
}

/// Two rings of 20 beads in four colours cross twice. A swap of two beads scores like the goal, but
/// takes many moves, so a beam ends among such states.
#[test]
#[ignore = "slow without optimisation"]
fn a_beam_that_is_caught_in_local_minima_is_met_from_the_goal() {
    let mut second = Vec::from_iter(20..38);
    second.insert(0, 0);
    second.insert(15, 5);
    let rings = [Vec::from_iter(0..20), second];
    let turns = |beads: &[u8; 38]| {
        [(0, 1), (0, 19), (1, 1), (1, 19)].map(|(ring, steps): (usize, usize)| {
            let (slots, mut turned) = (&rings[ring], *beads);
            (0..20).for_each(|at| turned[slots[at]] = beads[slots[(at + steps) % 20]]);
            turned
        })
    };
    let goal = std::array::from_fn(|slot| slot as u8 / 10);
    let puzzle = FnPuzzle::new(turns, |beads| *beads == goal).with_predecessors([goal], turns);
    let (solver, nodes) = (|| Solver::new(&puzzle).backward(), 2_000_000);
    for start in scrambles(&puzzle, 2000, 1).take(6) {
        let whole = solver().approximate(&mut Search::new().max_nodes(nodes), &start);
        assert!(len(&puzzle, &whole).is_some());
        let mut sliced = Sliced::approximate(solver(), start, nodes);
        let in_slices = to_the_end(&mut Search::new().max_nodes(77_777), &mut sliced);
        assert_eq!(in_slices.solution(), whole.solution());
    }
}

#[test]
fn it_keeps_any_memory_budget() {
    for bytes in [0, 3000, 40_000, 300_000, 2_000_000] {
        let mut search = Search::new().max_nodes(40_000).max_memory(bytes);
        let attempt = Solver::new(&PANCAKES).backward().approximate(&mut search, &shuffled(4));
        assert!(search.stats().peak_memory <= bytes);
        assert!(len(&PANCAKES, &attempt).is_some() || bytes < 300_000, "{bytes}");
        assert!(matches!(
            attempt.ending(),
            Ending::Stopped(StopReason::NodeLimit | StopReason::MemoryLimit)
        ));
    }
}

#[test]
fn a_timeout_and_a_cancel_end_it() {
    let (mut solver, began) = (Solver::new(&PANCAKES).backward(), Instant::now());
    let attempt =
        solver.approximate(&mut Search::new().timeout(Duration::from_millis(20)), &shuffled(5));
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::TimeLimit));
    assert!(began.elapsed() < Duration::from_secs(5));

    let token = CancelToken::new();
    token.cancel();
    let attempt = solver.approximate(&mut Search::new().cancel_on(&token), &shuffled(5));
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::Cancelled));
}

#[test]
#[ignore = "slow without optimisation"]
fn with_no_limit_it_makes_a_fixed_effort() {
    let mut search = Search::new();
    let attempt = Solver::new(&PANCAKES).backward().approximate(&mut search, &shuffled(6));
    assert!(len(&PANCAKES, &attempt).unwrap() as usize <= gaps(&shuffled(6)) + 2);
    assert!(
        (4_000_000..4_100_000).contains(&search.stats().nodes)
            || attempt.ending() == Ending::Shortest
    );
}
