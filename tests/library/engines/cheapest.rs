use proptest::prelude::*;
use puzzle_search::laws::Checker;
use puzzle_search::{FnPuzzle, Law, Outcome, Search, StopReason, Weighted};

use crate::support::network::{Network, PALETTES};
use crate::support::seeded;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_bellman_ford(vertices in 1..25usize, palette in 0..4usize, seed: u64) {
        let network = Network::random(vertices, PALETTES[palette], seed);
        for (vertex, cost) in network.bellman_ford(usize::MAX).into_iter().enumerate() {
            let answer = Search::new().cheapest(&network, &(vertex, false));
            prop_assert_eq!(network.checked_cost(&answer), cost);
            prop_assert!(cost.is_some() || answer == Outcome::Unsolvable);
        }
        prop_assert!(Checker::new(&network).start((vertices - 1, false)).costs().run().is_ok());
    }

    #[test]
    fn ida_star_and_weighted_a_star_heed_the_costs(
        vertices in 1..12usize, palette in 0..4usize, weight in 1.0..3.0, seed: u64,
    ) {
        let network = Network::random(vertices, PALETTES[palette], seed);
        for (vertex, cost) in network.bellman_ford(usize::MAX).into_iter().enumerate() {
            let answer = Search::new().ida_star_by_cost(&network, &(vertex, false));
            prop_assert_eq!(network.checked_cost(&answer), cost);

            let attempt = Search::new().weighted_a_star_by_cost(&network, &(vertex, false), weight);
            let found = attempt.into_solution().map(Outcome::Solved);
            let found = found.and_then(|answer| network.checked_cost(&answer));
            prop_assert_eq!(found.is_some(), cost.is_some());
            prop_assert!(found.unwrap_or(0) as f64 <= weight * cost.unwrap_or(0) as f64);
        }
    }

    #[test]
    fn every_state_is_reached_at_its_least_cost(
        vertices in 1..25usize, palette in 0..4usize, depth in 0..8u32, seed: u64,
    ) {
        let network = Network::random(vertices, PALETTES[palette], seed);
        let depth = Some(depth).filter(|&depth| depth < 5);
        let expected = network.bellman_ford(depth.map_or(usize::MAX, |depth| depth as usize));
        let (reversed, mut search) = (network.reversed(), Search::new().max_depth(depth));
        let reached: Vec<_> =
            search.reachable_by_cost(&reversed, [(0, false)]).map(Result::unwrap).collect();
        prop_assert!(reached.is_sorted_by_key(|&(_, cost)| cost));
        prop_assert_eq!(reached.len(), expected.iter().flatten().count());
        prop_assert!(reached.iter().all(|&(state, cost)| expected[state.0] == Some(cost)));
    }

    #[test]
    fn a_depth_limit_gives_the_cheapest_that_is_short_enough(
        vertices in 1..25usize, palette in 0..4usize, depth in 0..6u32, seed: u64,
    ) {
        let network = Network::random(vertices, PALETTES[palette], seed);
        let unlimited = network.bellman_ford(usize::MAX);
        for (vertex, cost) in network.bellman_ford(depth as usize).into_iter().enumerate() {
            let answer = Search::new().max_depth(depth).cheapest(&network, &(vertex, false));
            prop_assert_eq!(network.checked_cost(&answer), cost);
            match answer {
                Outcome::Solved(solution) => prop_assert!(solution.len() <= depth as usize),
                Outcome::Unsolvable => prop_assert_eq!(unlimited[vertex], None),
                other => prop_assert_eq!(other, Outcome::NoneWithin(depth)),
            }
        }
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn it_agrees_with_bellman_ford_where_states_are_expanded_in_batches() {
    for (palette, seed) in PALETTES.into_iter().flat_map(|palette| [(palette, 2), (palette, 3)]) {
        let network = Network::random(20_000, palette, seed);
        let costs = network.bellman_ford(usize::MAX);
        assert!(costs.iter().flatten().count() > 1000);
        for (vertex, &cost) in costs.iter().enumerate().take(6) {
            let answer = Search::new().cheapest(&network, &(vertex, false));
            assert_eq!(network.checked_cost(&answer), cost);
        }
    }
}

/// A search changes its way of storing states as it grows, or sooner on a tight budget.
#[test]
#[ignore = "slow without optimisation"]
fn a_large_search_gives_what_a_small_one_would() {
    const SIDE: u32 = 600;
    let toll = |x: u32, y: u32| (x * 7 + y * 13 + x * y) % 9;
    let next = |&(x, y): &(u32, u32)| {
        let inside = [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < SIDE && y < SIDE);
        inside.map(|(x, y)| ((x, y), toll(x, y)))
    };
    let mut row = vec![u32::MAX; SIDE as usize];
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x as usize, y))) {
        let before = if (x, y) == (0, 0) { 0 } else { row[x].min(row[x.saturating_sub(1)]) };
        row[x] = before + toll(x as u32, y);
    }
    let grid = FnPuzzle::weighted(next, |&at| at == (SIDE - 1, SIDE - 1));
    for budget in [None, Some(30_000_000)] {
        let mut search = Search::new().max_memory(budget);
        assert_eq!(search.cheapest(&grid, &(0, 0)).cost(), row.last().map(|&cost| cost.into()));
        let states = search.bfs(&grid, &(0, 0)).states(&grid).unwrap();
        let along_the_edges = (0..SIDE).map(|x| (x, 0)).chain((1..SIDE).map(|y| (SIDE - 1, y)));
        assert!(along_the_edges.eq(states));
    }
}

#[test]
fn pointers_forward_the_costs_and_the_bound() {
    let mut network = Network::new(vec![vec![], vec![(0, 7)]]);
    network.bounds[1] = 5;
    let pointer = Box::new(std::rc::Rc::new(std::sync::Arc::new(&network)));
    assert_eq!((pointer.cost(&(1, false), 0), pointer.cost_bound(&(1, false))), (7, 5));
}

#[test]
fn bad_input_is_named() {
    let mut network = Network::new(vec![vec![], vec![(0, 2)], vec![(1, 1), (0, 9)]]);
    let cheapest = |network: &Network, vertex| Search::new().cheapest(network, &(vertex, false));
    assert_eq!(cheapest(&network, 3), Outcome::Stopped(StopReason::InvalidStart));

    network.bounds[2] = 4;
    assert_eq!(cheapest(&network, 2), Outcome::Stopped(StopReason::BrokenLaw(Law::Costs)));
    let violation = Checker::new(&network).start((2, false)).costs().run().unwrap_err();
    assert_eq!(violation.law(), Law::Costs);
    assert_eq!(
        violation.counterexample(),
        "the cost bound for (2, false) is 4, but [0, 0] solves (2, false) for 3"
    );

    let uneven = Network { surcharge: 1, ..Network::new(vec![vec![], vec![(0, 2), (1, 0)]]) };
    let violation = Checker::new(&uneven).start((1, false)).costs().run().unwrap_err();
    assert!(violation.counterexample().ends_with("have one key, but moves of different costs"));
}
