use std::fs;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use puzzle_search::heuristic::{LowerBound, Max, Perimeter, Projection, Zero};
use puzzle_search::laws::Checker;
use puzzle_search::sliding::{
    LinearConflict, Manhattan, Partition, PartitionError, PatternDatabase, Preset, SlidingBoard,
    Solver,
};
use puzzle_search::{
    EightPuzzle, FileError, Heuristic, Outcome, Puzzle, Search, SlidingPuzzle, StopReason,
    reverse_bfs_table, scrambles,
};

use crate::support::graph::{Chain, Graph};
use crate::support::{effort, oracle, seeded};

fn random_partition(puzzle: &SlidingPuzzle, largest: usize, rng: &mut fastrand::Rng) -> Partition {
    const MOST_PATTERNS: usize = 8;
    let mut tiles = Vec::from_iter(1..puzzle.goal().tiles().len() as u8);
    rng.shuffle(&mut tiles);
    let mut patterns = Vec::new();
    while !tiles.is_empty() {
        let least = tiles.len().div_ceil(MOST_PATTERNS - patterns.len());
        let len = rng.usize(least..=largest.min(tiles.len()));
        patterns.push(tiles.split_off(tiles.len() - len));
    }
    Partition::new(puzzle, patterns).unwrap()
}

fn database(partition: &Partition) -> PatternDatabase {
    PatternDatabase::build(&mut Search::new(), partition).unwrap()
}

/// Admissible, and the same incrementally as afresh. Says whether that held on every board.
fn check_all(puzzle: &SlidingPuzzle, partition: &Partition, budget: usize) -> bool {
    let patterns = database(partition);
    let near_goal = Search::new().max_depth(6).reverse_bfs_table(puzzle).unwrap();
    let combined = Max(Max(Zero, LinearConflict), Perimeter::new(near_goal));
    let checker = Checker::new(puzzle)
        .goals()
        .budget(budget)
        .heuristic(&Manhattan)
        .heuristic(&LinearConflict);
    let coverage = checker.heuristic(&patterns).heuristic(&combined).run().unwrap();
    for board in puzzle.random_boards(1).take(200) {
        let manhattan = puzzle.lower_bound(&board);
        assert!(
            patterns.estimate(puzzle, &board).0 >= manhattan
                && LinearConflict.estimate(puzzle, &board).0 >= manhattan
        );
    }
    coverage.exhaustive
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    #[ignore = "slow without optimisation"]
    fn every_heuristic_is_sound_on_small_shapes(
        shape in prop::sample::select(&[(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)]),
        seed: u64,
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let puzzle = oracle::random_goal(shape.0, shape.1, &mut rng);
        prop_assert!(check_all(&puzzle, &random_partition(&puzzle, 9, &mut rng), 1_000_000));
    }

    #[test]
    fn every_heuristic_is_sound_near_any_goal(
        shape in prop::sample::select(oracle::shapes().collect::<Vec<_>>()),
        seed: u64,
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let puzzle = oracle::random_goal(shape.0, shape.1, &mut rng);
        let largest = if cfg!(debug_assertions) { 3 } else { 4 };
        check_all(&puzzle, &random_partition(&puzzle, largest, &mut rng), effort(5000) as usize);
    }
}

/// Each square of the blank allows another reflection.
#[test]
#[ignore = "slow without optimisation"]
fn every_heuristic_is_sound_on_3x3_for_every_home_of_the_blank() {
    let mut rng = fastrand::Rng::with_seed(1);
    for blank in 0..9 {
        let goal = (0..)
            .map(|_| oracle::shuffled(3, 3, &mut rng))
            .find(|goal| goal.blank() == blank)
            .unwrap();
        let puzzle = SlidingPuzzle::with_goal(goal);
        assert!(check_all(&puzzle, &random_partition(&puzzle, 9, &mut rng), 1_000_000));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn one_pattern_of_all_tiles_gives_the_distance() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (rows, columns) in [(2, 3), (4, 2), (2, 4), (3, 3), (3, 3), (2, 5)] {
        let puzzle = oracle::random_goal(rows, columns, &mut rng);
        let whole = database(
            &Partition::new(&puzzle, [Vec::from_iter(1..(rows * columns) as u8)]).unwrap(),
        );
        let table = reverse_bfs_table(&puzzle).unwrap();
        for board in (0..300).map(|_| oracle::shuffled(rows, columns, &mut rng)) {
            assert_eq!(
                whole.estimate(&puzzle, &board).0,
                table.distance(&board).unwrap_or(u32::MAX)
            );
        }
    }
}

#[test]
fn linear_conflict_counts_tiles_not_pairs() {
    let estimate =
        |board: &str| LinearConflict.estimate(&EightPuzzle::new(), &board.parse().unwrap()).0;
    assert_eq!((estimate("312456780"), estimate("321456780")), (4 + 2, 4 + 4));
}

#[test]
fn presets_cover_every_shape_and_goal() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (rows, columns) in oracle::shapes().flat_map(|shape| [shape; 30]) {
        let puzzle = oracle::random_goal(rows, columns, &mut rng);
        for (preset, sizes) in [(Preset::Quick, &[3, 6, 6][..]), (Preset::Large, &[7, 8])] {
            let partition = Partition::preset(&puzzle, preset);
            assert_eq!(Partition::new(&puzzle, partition.patterns()).as_ref(), Ok(&partition));
            let mut found: Vec<_> = partition.patterns().map(<[u8]>::len).collect();
            found.sort_unstable();
            assert!((rows, columns) != (4, 4) || found == sizes);
        }
    }
}

#[test]
fn a_bad_partition_is_named() {
    let error = |patterns: &[&[u8]]| {
        Partition::new(SlidingPuzzle::new(2, 2).unwrap(), patterns).unwrap_err()
    };
    assert_eq!(error(&[&[0, 1, 2, 3]]), PartitionError::NoSuchTile(0));
    assert_eq!(error(&[&[1, 2], &[2, 3]]), PartitionError::RepeatedTile(2));
    assert_eq!(error(&[&[1, 3]]), PartitionError::MissingTile(2));
    assert_eq!(error(&[&[1, 2, 3], &[]]), PartitionError::PatternSize(0));
    assert_eq!(error(&[&[1u8][..]; 9]), PartitionError::TooManyPatterns);
}

#[test]
fn tables_for_another_goal_are_refused() {
    let (ours, theirs) = (EightPuzzle::new(), EightPuzzle::with_goal("123456708".parse().unwrap()));
    let (board, wrong) =
        ("23415x768".parse().unwrap(), Outcome::Stopped(StopReason::WrongHeuristic));
    let patterns = database(&Partition::preset(&theirs, Preset::Quick));
    assert_eq!(Search::new().ida_star(&ours, &board, &patterns), wrong);
    let perimeter = Max(LowerBound, Perimeter::new(reverse_bfs_table(&theirs).unwrap()));
    assert_eq!(Search::new().a_star(&ours, &board, &perimeter), wrong);
}

#[test]
fn a_perimeter_must_have_every_goal() {
    let with_goals = |goals| Graph::new(vec![vec![], vec![], vec![1]], goals);
    let perimeter = Perimeter::new(reverse_bfs_table(with_goals(vec![0])).unwrap());
    let outcome = Search::new().a_star(&with_goals(vec![0, 1]), &2, &perimeter);
    assert_eq!(outcome, Outcome::Stopped(StopReason::WrongHeuristic));
}

#[test]
fn a_projection_reads_the_simpler_puzzle() {
    let chain = Chain::new(100);
    let halved = Projection::new(
        Search::new().max_depth(20).reverse_bfs_table(Chain::new(50)).unwrap(),
        |n: &usize| n / 2,
    );
    assert_eq!([9, 41, 99].map(|state| halved.estimate(&chain, &state).0), [4, 20, 21]);
    assert!(Checker::new(&chain).goals().heuristic(&halved).run().unwrap().exhaustive);
}

#[test]
fn a_damaged_cache_is_reported_and_rebuilt() {
    let (puzzle, folder) = (EightPuzzle::new(), tempfile::tempdir().unwrap());
    let partition = Partition::new(&puzzle, [[1, 2, 4, 5], [3, 6, 7, 8]]).unwrap();
    let open = || {
        let mut damaged = 0;
        let warn =
            |_: &_, error: &FileError| damaged += usize::from(matches!(error, FileError::Damaged));
        let patterns =
            PatternDatabase::build_cached(&mut Search::new(), &partition, &folder, warn).unwrap();
        let hardest = Search::new().ida_star(&puzzle, &"8672543x1".parse().unwrap(), &patterns);
        (damaged, hardest.into_solution().unwrap().len())
    };
    assert_eq!(open(), (0, 31));
    let path = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(100).unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    assert_eq!([open(), open()], [(1, 31), (0, 31)]);
}

/// Korf's instances 12, 55 and 2 (1985), with their optimal lengths.
const KORF: [(&str, usize); 3] = [
    ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", 45),
    ("13 8 14 3 9 1 0 7 15 5 4 10 12 2 6 11", 41),
    ("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6", 55),
];

#[test]
#[ignore = "slow without optimisation"]
fn the_solver_builds_tables_only_for_hard_boards() {
    let puzzle = SlidingPuzzle::with_goal(SlidingBoard::new(4, 4, &Vec::from_iter(0..16)).unwrap());
    let (folder, warnings) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let sink = Arc::clone(&warnings);
    let mut solver = Solver::new(&puzzle)
        .cache(folder.path(), move |_, error| sink.lock().unwrap().push(error.to_string()));
    let files = || fs::read_dir(&folder).unwrap().count();

    let easy = scrambles(&puzzle, 20, 1).next().unwrap();
    let first = solver.solve(&easy);
    let hard = KORF[2].0.parse().unwrap();
    assert_eq!(
        solver.solve_with(&mut Search::new().max_nodes(10), &hard),
        Outcome::Stopped(StopReason::NodeLimit)
    );
    assert_eq!(files(), 0);
    for (board, length) in KORF {
        assert_eq!(solver.solve(&board.parse().unwrap()).into_solution().unwrap().len(), length);
    }
    assert_eq!((files(), solver.solve(&easy)), (3, first));
    assert_eq!(*warnings.lock().unwrap(), [""; 0]);
}
