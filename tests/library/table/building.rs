//! Building tables: every storage, way of expanding and thread count.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use puzzle_search::sliding::SlidingBoard;
use puzzle_search::{
    EightPuzzle, Goals, KnightsFen, Outcome, Predecessors, Puzzle, Ranking, Search, SlidingPuzzle,
    Table, TableError, reverse_bfs_table, successors,
};

use crate::support::graph::{Chain, Graph, graphs};
use crate::support::plain::Plain;
use crate::support::{oracle, seeded};

/// OEIS A089473.
pub const EIGHT_PUZZLE: [u64; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];

fn counts(rows: usize, columns: usize) -> Vec<u64> {
    Search::new().count_states(&SlidingPuzzle::new(rows, columns).unwrap()).unwrap()
}

/// The total, the largest count with its depth, and the last count with its depth.
fn summary(counts: &[u64]) -> (u64, (u64, usize), (u64, usize)) {
    (
        counts.iter().sum(),
        counts.iter().copied().zip(0..).max().unwrap(),
        (counts[counts.len() - 1], counts.len() - 1),
    )
}

#[test]
fn counts_equal_the_published_ones() {
    assert_eq!(reverse_bfs_table(EightPuzzle::new()).unwrap().depth_counts(), EIGHT_PUZZLE);
    assert_eq!(counts(2, 2), [1, 2, 2, 2, 2, 2, 1]);
    // OEIS A090034 to A090036.
    assert_eq!(summary(&counts(2, 3)), (360, (44, 14), (1, 21)));
    assert_eq!(summary(&counts(2, 4)), (20_160, (1999, 24), (1, 36)));
    assert_eq!(summary(&counts(2, 5)), (1_814_400, (133_107, 36), (2, 55)));
    assert_eq!(counts(5, 2), counts(2, 5));
}

#[test]
#[ignore = "slow without optimisation"]
fn the_counts_of_3x4_equal_the_published_ones() {
    // OEIS A090166.
    assert_eq!(summary(&counts(3, 4)), (239_500_800, (21_841_159, 36), (18, 53)));
    assert_eq!(counts(4, 3), counts(3, 4));
}

#[test]
#[ignore = "slow without optimisation"]
fn the_whole_knights_table_is_the_same_by_both_expansions() {
    let knights = KnightsFen::new();
    let table = reverse_bfs_table(&knights).unwrap();
    let one_by_one = Search::new().compact_table(Plain::without_bulk(&knights)).unwrap();
    assert_eq!(table.depth_counts(), one_by_one.depth_counts());
    assert_eq!(summary(table.depth_counts()), (67_603_900, (6_997_217, 24), (62, 39)));
    for board in knights.random_boards(1).take(20_000) {
        assert_eq!(table.solve(&board), one_by_one.solve(&board));
    }
    let swapped = "00000/10000/11*00/11110/11111".parse().unwrap();
    assert_eq!((table.distance(&swapped), table.count_shortest(&swapped)), (Some(36), Some(1200)));
}

/// Holds a table to distances found by a plain queue.
fn assert_holds<P: Goals<State = SlidingBoard> + Predecessors + Sync>(
    table: &Table<P>,
    expected: &HashMap<SlidingBoard, u32>,
) {
    assert_eq!(table.depth_counts().iter().sum::<u64>(), expected.len() as u64);
    for (board, &distance) in expected.iter().step_by(1 + expected.len() / 2000) {
        assert_eq!(table.distance(board), Some(distance));
        for next in successors(table.puzzle(), board) {
            assert_eq!(table.distance_near(&next, distance), expected.get(&next).copied());
        }
    }
    for depth in (0..table.depth_counts().len() as u32 + 1).rev().step_by(7) {
        let layer: HashSet<_> =
            expected.iter().filter(|it| *it.1 == depth).map(|it| *it.0).collect();
        assert_eq!(table.states_at(depth).collect::<HashSet<_>>(), layer);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_way_of_building_gives_the_same_distances(
        shape in prop::sample::select(&[(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)]),
        limit in prop::option::of(0..30u32),
        threads in 1..4usize,
        seed: u64,
    ) {
        let puzzle = oracle::random_goal(shape.0, shape.1, &mut fastrand::Rng::with_seed(seed));
        let expected = oracle::distances(&puzzle, puzzle.goal(), limit.unwrap_or(u32::MAX));
        let mut search = limit.into_iter().fold(Search::new().threads(threads), Search::max_depth);
        let table = search.reverse_bfs_table(&puzzle).unwrap();
        prop_assert_eq!(search.stats().nodes, expected.len() as u64);
        assert_holds(&table, &expected);
        assert_holds(&search.compact_table(&puzzle).unwrap(), &expected);
        assert_holds(&search.reverse_bfs_table(Plain::without_bulk(&puzzle)).unwrap(), &expected);
        assert_holds(&search.compact_table(Plain::without_bulk(&puzzle)).unwrap(), &expected);
        assert_holds(
            &search.reverse_bfs_table(Plain::without_ranking(&puzzle)).unwrap(),
            &expected,
        );
        prop_assert_eq!(search.count_states(&puzzle).unwrap(), table.depth_counts());
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Large enough for arrays and bitmaps to beat a hash map.
    #[test]
    fn irreversible_moves_and_several_goals(
        graph in graphs(200),
        limit in prop::option::of(0..8u32),
    ) {
        let table = limit
            .into_iter()
            .fold(Search::new(), Search::max_depth)
            .reverse_bfs_table(&graph)
            .unwrap();
        for (state, distance) in graph.distances.iter().enumerate() {
            let known = distance.filter(|&distance| distance <= limit.unwrap_or(u32::MAX));
            prop_assert_eq!(table.distance(&state), known);
            let nearer = |&edge: &usize| {
                known > Some(0) && graph.distances[graph.edges[state][edge]] == known.map(|d| d - 1)
            };
            prop_assert!(table.best_moves(&state).eq((0..graph.edges[state].len()).filter(nearer)));
            match table.solve(&state) {
                Outcome::Solved(solution) => prop_assert_eq!(Some(solution.len() as u32), known),
                Outcome::NoneWithin(depth) => prop_assert_eq!((Some(depth), known), (limit, None)),
                outcome => prop_assert_eq!((outcome, *distance), (Outcome::Unsolvable, None)),
            }
        }
    }
}

#[test]
fn threads_give_the_same_bytes_and_the_same_order() {
    let bytes = |threads| {
        let mut bytes = Vec::new();
        let mut search = Search::new().threads(threads);
        search
            .reverse_bfs_table(SlidingPuzzle::new(2, 5).unwrap())
            .unwrap()
            .write_to(&mut bytes)
            .unwrap();
        search
            .max_depth(11)
            .reverse_bfs_table(KnightsFen::new())
            .unwrap()
            .write_to(&mut bytes)
            .unwrap();
        bytes
    };
    assert!(bytes(1) == bytes(2));
}

#[test]
fn distances_go_beyond_one_and_two_bytes() {
    for (len, bytes_per_rank) in [(192, 1), (256, 2), (1024, 2), (70_016, 4)] {
        let table = reverse_bfs_table(Chain::new(len)).unwrap();
        assert_eq!(table.memory(), len as u64 * bytes_per_rank);
        assert!((0..len).all(|state| table.distance(&state) == Some(state as u32)));
        let compact = Search::new().compact_table(Chain::new(len)).unwrap();
        assert_eq!(compact.solve(&(len - 1)), table.solve(&(len - 1)));
    }
}

#[test]
fn storage_is_whichever_is_smaller() {
    assert_eq!(reverse_bfs_table(EightPuzzle::new()).unwrap().memory(), 181_440);
    let limited = |depth| {
        Search::new().max_depth(depth).reverse_bfs_table(EightPuzzle::new()).unwrap().memory()
    };
    assert!(limited(8) < 181_440 / 3);
    assert!((9..25).all(|depth| limited(depth) <= 181_440));
    assert_eq!(limited(25), 181_440);
    for ranks in [10_000_000, usize::MAX] {
        let table = reverse_bfs_table(Chain { len: 5000, ranks }).unwrap();
        assert!(table.memory() < 500_000 && table.distance(&4999) == Some(4999));
    }
}

#[test]
fn a_compact_table_needs_ranks_and_reversible_moves() {
    let unranked = SlidingPuzzle::new(5, 5).unwrap();
    assert_eq!(Search::new().compact_table(unranked).unwrap_err(), TableError::NotRanked);
    let one_way = Graph { ranked: true, ..Graph::new(vec![vec![]], vec![0]) };
    assert_eq!(Search::new().compact_table(one_way).unwrap_err(), TableError::NotReversible);
}

/// Twelve switches, of which never exactly nine may be on: a wall that the ranking numbers too.
struct Switches;

impl Puzzle for Switches {
    type State = u64;
    type Move = u32;
    type Key = u64;

    fn moves(&self, on: &u64) -> impl Iterator<Item = u32> {
        (0..12).filter(move |switch| self.is_valid(&(on ^ 1 << switch)))
    }
    fn apply(&self, on: &mut u64, switch: u32) {
        *on ^= 1 << switch;
    }
    fn is_goal(&self, on: &u64) -> bool {
        *on == 0
    }
    fn encode(&self, on: &u64) -> u64 {
        *on
    }
    fn is_valid(&self, on: &u64) -> bool {
        on.count_ones() != 9
    }
    fn ranking(&self) -> Option<impl Ranking<u64>> {
        Some(Self)
    }
}

impl Ranking<u64> for Switches {
    fn size(&self) -> u64 {
        1 << 12
    }
    fn rank(&self, on: &u64) -> Option<u64> {
        Some(*on)
    }
    fn unrank(&self, rank: u64) -> Option<u64> {
        Some(rank)
    }
}

impl Goals for Switches {
    fn goals(&self) -> impl Iterator<Item = u64> {
        [0].into_iter()
    }
}

impl Predecessors for Switches {
    fn predecessors(&self, on: &u64) -> impl Iterator<Item = u64> {
        successors(self, on)
    }
}

#[test]
fn no_way_leads_through_a_ranked_state_that_is_not_valid() {
    let binomials = [1, 12, 66, 220, 495, 792, 924, 792, 495];
    assert_eq!(reverse_bfs_table(Switches).unwrap().depth_counts(), binomials);
}
