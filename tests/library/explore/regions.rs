//! `reachable`, `count_reachable` and `table_from` against plain queues.

use puzzle_search::heuristic::Perimeter;
use puzzle_search::{
    FnPuzzle, Locality, Outcome, Search, Sliced, SlidingPuzzle, StopReason, TableError,
};

use crate::support::effort;
use crate::support::graph::Graph;
use crate::support::maze::{Maze, histogram};

const LOCALITIES: [Locality; 3] = [Locality::Anywhere, Locality::Reversible, Locality::Forward];

/// Many small mazes and a few that are large enough for batches, each with some starts.
fn cases() -> impl Iterator<Item = (Maze, Vec<u32>)> {
    (0..effort(300).into()).chain(300..306).map(|case| {
        let mut rng = fastrand::Rng::with_seed(case);
        let len = if case < 300 { rng.u32(1..200) } else { effort(150_000) };
        let maze = Maze::random(len, LOCALITIES[case as usize % 3], &mut rng);
        (maze, (0..rng.u32(0..4)).map(|_| rng.u32(..len.div_ceil(3))).collect())
    })
}

#[test]
fn states_are_listed_and_counted_as_by_a_queue() {
    for (maze, starts) in cases() {
        let expected = maze.reach(&starts);
        for depth in [2, u32::MAX] {
            let within = || expected.iter().copied().filter(|met| met.1 <= depth);
            let mut search = Search::new().max_depth(depth);
            assert!(search.reachable(&maze, starts.clone()).eq(within().map(Ok)));
            assert_eq!(search.stats().nodes, within().count() as u64);
            let counts = search.count_reachable(&maze, starts.clone());
            assert_eq!(counts, Ok(histogram(within().map(|met| met.1))));
        }
        assert_eq!(
            Search::new().count_states(&maze),
            Ok(histogram(maze.distances().into_values()))
        );
    }
}

#[test]
fn a_table_from_starts_has_true_distances_and_claims_nothing_outside() {
    for (maze, starts) in cases() {
        let (region, distances) = (maze.reach(&starts), maze.distances());
        let table = Search::new().max_depth(1).table_from(&maze, starts).unwrap();
        let states = || region.iter().map(|met| met.0);
        assert_eq!(
            table.depth_counts(),
            histogram(states().filter_map(|it| distances.get(&it).copied()))
        );
        assert!(table.dead_ends().eq(states().filter(|state| !distances.contains_key(state))));
        assert!(states().all(|state| table.distance(&state) == distances.get(&state).copied()));
        assert!(table.states_at(1).all(|state| distances[&state] == 1));
        if maze.edges.len() > 200 {
            continue;
        }
        let perimeter = Perimeter::new(table);
        for state in 0..maze.edges.len() as u32 {
            let expected = Search::new().bfs(&maze, &state);
            let is_inside = states().any(|inside| inside == state);
            let outside = Outcome::Stopped(StopReason::OutsideTable);
            assert_eq!(
                &perimeter.table().solve(&state),
                if is_inside { &expected } else { &outside }
            );
            assert_eq!(perimeter.table().count_shortest(&state).is_some(), is_inside);
            // As a heuristic it must not take an unknown state for a far one.
            let guided = Search::new().a_star(&maze, &state, &perimeter).into_solution();
            assert_eq!(guided.map(|it| it.len() as u32), distances.get(&state).copied());
        }
    }
}

#[test]
fn slices_of_a_search_add_up_to_it() {
    for (maze, _) in cases() {
        let mut search = Search::new();
        let expected = search.bfs(&maze, &0);
        let (mut sliced, mut slice) =
            (Sliced::bfs(&maze, 0), Search::new().max_nodes(maze.edges.len() as u64 / 9 + 1));
        let outcome = std::iter::repeat_with(|| slice.advance(&mut sliced)).flatten().next();
        assert_eq!((outcome, sliced.stats().nodes), (Some(expected.clone()), search.stats().nodes));
        assert_eq!(slice.advance(&mut sliced), Some(expected));
    }
}

#[test]
fn a_list_that_is_cut_short_ends_with_the_reason() {
    let endless = FnPuzzle::new(|&n: &u64| [n + 1], |_| false);
    let listed: Vec<_> = Search::new().max_nodes(3).reachable(&endless, [7]).collect();
    assert_eq!(listed[..2], [Ok((7, 0)), Ok((8, 1))]);
    assert_eq!(listed.last(), Some(&Err(StopReason::NodeLimit)));

    let maze = Maze::new(vec![vec![]], vec![], Locality::Anywhere);
    let invalid = StopReason::InvalidStart;
    assert!(Search::new().reachable(&maze, [0, 1]).eq([Err(invalid)]));
    assert_eq!(Search::new().count_reachable(&maze, [1]), Err(invalid.into()));
    assert_eq!(Search::new().table_from(&maze, vec![1]).unwrap_err(), invalid.into());
}

#[test]
fn a_count_from_starts_uses_a_ranking_only_where_that_is_sound() {
    // Half of the boards have no rank, and the others are not reached from the goal here.
    let puzzle = SlidingPuzzle::new(2, 4).unwrap();
    let from_goal = Search::new().count_states(&puzzle).unwrap();
    for start in ["1 2 3 4/5 6 7 0", "2 3 1 4/5 6 7 0", "2 1 3 4/5 6 7 0"] {
        assert_eq!(
            Search::new().count_reachable(&puzzle, [start.parse().unwrap()]),
            Ok(from_goal.clone())
        );
    }
    // Here the ranks that have a move into a layer are not the next layer.
    let edges = (0..5000).map(|state| vec![(state * 2 + 1) % 5000, (state + 7) % 5000]).collect();
    let graph = Graph { ranked: true, ..Graph::new(edges, vec![0]) };
    let listed = histogram(Search::new().reachable(&graph, [0]).map(|met| met.unwrap().1));
    assert_eq!(Search::new().count_reachable(&graph, [0]), Ok(listed));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_space_without_a_ranking_that_is_known_to_be_huge_is_refused() {
    for (rows, columns) in [(3, 7), (5, 5)] {
        let puzzle = SlidingPuzzle::new(rows, columns).unwrap();
        assert!(matches!(
            Search::new().max_memory(1 << 29).count_states(&puzzle),
            Err(TableError::TooLarge { .. })
        ));
    }
}

#[test]
fn a_level_is_not_called_unsolvable_for_a_false_claim_that_moves_can_be_undone() {
    let one_way = Maze::new(vec![vec![1], vec![2], vec![]], vec![2], Locality::Reversible);
    let error = Search::new().table_from(&one_way, vec![0]).unwrap_err();
    assert_eq!(error, StopReason::BrokenLaw(puzzle_search::Law::Locality).into());
}

#[test]
fn limits_hold_with_endless_starts_wide_layers_and_slow_dead_ends() {
    let fan = FnPuzzle::new(
        |&n: &u64| {
            std::thread::sleep(std::time::Duration::from_millis(n.min(1)));
            (1..=2000).take_while(move |_| n == 0)
        },
        |_| false,
    );
    let mut search = Search::new().max_nodes(10);
    assert_eq!(search.count_reachable(&fan, 0..), Err(StopReason::NodeLimit.into()));
    assert_eq!(search.count_reachable(&fan, 0..1), Err(StopReason::NodeLimit.into()));
    assert_eq!(search.stats().nodes, 11);
    let mut search = Search::new().timeout(std::time::Duration::from_millis(50));
    assert_eq!(search.bfs(&fan, &0), Outcome::Stopped(StopReason::TimeLimit));
}
