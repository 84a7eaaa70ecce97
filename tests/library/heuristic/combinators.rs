//! Heuristics that are made of others, or of tables.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use proptest::prelude::*;
use puzzle_search::heuristic::{
    self, Additive, Max, MaxOf, Pathmax, Perimeter, Projection, Sum, SumOf,
};
use puzzle_search::laws::Checker;
use puzzle_search::{Heuristic, Law, Outcome, Puzzle, Search, StopReason, TableError};

use crate::support::graph::{Chain, Graph, graphs};
use crate::support::hanoi::Hanoi;
use crate::support::seeded;

/// The table of so many discs, for those from `first` upwards.
fn discs(first: u32, discs: u32) -> Projection<Hanoi, impl Fn(&u64) -> u64> {
    let table = Search::new().compact_table(Hanoi { discs }).unwrap();
    Projection::new(table, move |pegs: &u64| pegs >> (2 * first) & ((1 << (2 * discs)) - 1))
}

#[test]
fn lists_of_any_length_give_the_largest_and_the_sum() {
    let hanoi = Hanoi { discs: 9 };
    for len in [0, 1, 6, 9] {
        let list = || Vec::from_iter((0..len).map(|first| discs(first, 1)));
        let (largest, sum) = (MaxOf(list()), SumOf(list()));
        Checker::new(&hanoi).goals().heuristic(&largest).sum(&sum).budget(500).run().unwrap();
        let all_astray = 4u64.pow(9) - 1;
        assert_eq!(largest.estimate(&hanoi, &all_astray).0, len.min(1));
        assert_eq!(sum.estimate(&hanoi, &all_astray).0, len);
    }
}

#[test]
fn a_move_that_is_paid_for_twice_is_named() {
    let hanoi = Hanoi { discs: 5 };
    let overlapping = Sum(discs(0, 3), Max(discs(3, 2), discs(2, 3)));
    let violation = Checker::new(&hanoi).goals().sum(&overlapping).run().unwrap_err();
    assert_eq!(violation.law(), Law::Additivity);
    assert!(violation.counterexample().starts_with("2 terms pay for (2, "), "{violation}");

    let pays = |_: &u64, (disc, _): (u32, u64)| disc < 2;
    let small =
        Additive::build(&mut Search::new(), Hanoi { discs: 3 }, pays, |pegs: &u64| pegs & 63);
    let shared_out = Sum(small.unwrap(), discs(2, 3));
    assert!(Checker::new(&hanoi).goals().sum(&shared_out).run().unwrap().exhaustive);
}

#[test]
#[ignore = "slow without optimisation"]
fn tables_that_are_prefetched_keep_the_laws_and_the_solution() {
    let (hanoi, mut search) = (Hanoi { discs: 13 }, Search::new());
    let pays = |_: &u64, (disc, _): (u32, u64)| disc < 2;
    let small =
        Additive::build(&mut search, Hanoi { discs: 2 }, pays, |pegs: &u64| pegs & 15).unwrap();
    let table = search.reverse_bfs_table(Hanoi { discs: 11 }).unwrap();
    let large = Projection::new(table, |pegs: &u64| pegs >> 4);
    assert_eq!(Heuristic::<Hanoi>::lookup_rounds(&large), 2);
    let (sum, list) = (Pathmax(Sum(&small, &large)), MaxOf(vec![SumOf(vec![&large]); 2]));
    Checker::new(&hanoi).goals().heuristic(&sum).heuristic(&list).budget(2000).run().unwrap();
    let expected = search.bfs(&hanoi, &0xff);
    assert_eq!(search.ida_star(&hanoi, &0xff, &sum), expected);
}

#[test]
fn an_incremental_projection_never_walks_to_the_goal() {
    /// A chain that counts how often its moves are listed.
    struct Watched<'a>(Chain, &'a AtomicU64);
    impl Puzzle for Watched<'_> {
        type State = usize;
        type Move = isize;
        type Key = usize;
        fn moves(&self, state: &usize) -> impl Iterator<Item = isize> {
            self.1.fetch_add(1, Relaxed);
            self.0.moves(state)
        }
        fn apply(&self, state: &mut usize, step: isize) {
            self.0.apply(state, step);
        }
        fn is_goal(&self, state: &usize) -> bool {
            *state == 0
        }
        fn encode(&self, state: &usize) -> usize {
            *state
        }
        fn ranking(&self) -> Option<impl puzzle_search::Ranking<usize>> {
            self.0.ranking()
        }
    }
    impl puzzle_search::Goals for Watched<'_> {
        fn goals(&self) -> impl Iterator<Item = usize> {
            [0].into_iter()
        }
    }
    impl puzzle_search::Predecessors for Watched<'_> {
        fn predecessors(&self, state: &usize) -> impl Iterator<Item = usize> {
            self.0.predecessors(state)
        }
        fn is_reversible(&self) -> bool {
            true
        }
    }
    let (listings, mut search) = (AtomicU64::new(0), Search::new());
    let table = search.compact_table(Watched(Chain::new(200), &listings)).unwrap();
    let exact = Projection::new(table, |state: &usize| *state);
    listings.store(0, Relaxed);
    let outcome = search.ida_star(&Chain::new(200), &150, &exact);
    // One walk, for the start.
    assert_eq!((outcome.into_solution().unwrap().len(), listings.load(Relaxed)), (150, 150));
}

#[test]
fn an_incremental_projection_crosses_the_edge_of_its_table() {
    let table = Search::new().max_depth(20).compact_table(Chain::new(50)).unwrap();
    let halved = Projection::new(table, |n: &usize| n / 2);
    assert!(Checker::new(&Chain::new(100)).goals().heuristic(&halved).run().unwrap().exhaustive);
}

#[test]
fn a_table_of_a_region_proves_nothing_outside_it() {
    // The start 1 reaches the goal 0 and the dead end 3, but not 2.
    let graph = Graph::new(vec![vec![], vec![0, 3], vec![0], vec![]], vec![0]);
    let region = Perimeter::new(Search::new().table_from(&graph, [1]).unwrap());
    assert_eq!([1, 2, 3].map(|state| region.estimate(&graph, &state).0), [1, 0, u32::MAX]);
}

/// By relaxing every edge until nothing changes.
fn fewest_paid(graph: &Graph, pays: impl Fn(&usize, usize) -> bool, start: usize) -> u32 {
    let mut costs = vec![u32::MAX; graph.edges.len()];
    let mut changed = VecDeque::from([start]);
    costs[start] = 0;
    while let Some(from) = changed.pop_front() {
        for (edge, &to) in graph.edges[from].iter().enumerate() {
            let cost = costs[from] + u32::from(pays(&from, edge));
            if cost < costs[to] {
                costs[to] = cost;
                changed.push_back(to);
            }
        }
    }
    graph.goals.iter().map(|&goal| costs[goal]).min().unwrap_or(u32::MAX)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn additive_tables_count_the_paid_moves(graph in graphs(30), salt: usize) {
        let pays = |state: &usize, edge: usize| (salt >> ((4 * state + edge) % 31)) & 1 == 1;
        let additive = Additive::build(&mut Search::new(), &graph, pays, |state: &usize| *state).unwrap();
        for state in 0..graph.edges.len() {
            prop_assert_eq!(additive.estimate(&graph, &state).0, fewest_paid(&graph, pays, state));
        }
    }
}

#[test]
fn an_additive_table_keeps_its_limits_and_its_ceiling() {
    let build = |mut search: Search| {
        Additive::build(&mut search, Chain::new(1000), |_: &usize, _| true, |state: &usize| *state)
    };
    let (chain, costs) = (Chain::new(1000), build(Search::new()).unwrap());
    assert_eq!(
        [0, 253, 254, 999].map(|state| costs.estimate(&chain, &state).0),
        [0, 253, 254, 254]
    );
    assert_eq!(build(Search::new().max_nodes(10)).unwrap_err(), StopReason::NodeLimit.into());
    let error = build(Search::new().max_memory(999)).unwrap_err();
    assert_eq!(error, TableError::TooLarge { needed: 1000, budget: 999 });
}

#[test]
fn a_heuristic_can_be_a_trait_object() {
    let list: Vec<Box<dyn Heuristic<Hanoi, Memo = ()>>> =
        vec![Box::new(heuristic::LowerBound), Box::new(heuristic::from_fn(|_: &u64| 0))];
    let outcome = Search::new().ida_star(&Hanoi { discs: 3 }, &63, &MaxOf(list));
    assert!(matches!(outcome, Outcome::Solved(solution) if solution.len() == 5));
}
