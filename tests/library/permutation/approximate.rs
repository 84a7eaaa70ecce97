//! Short solutions, each of which is replayed.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use puzzle_search::permutation::{Definition, PermutationPuzzle, Position, Solver, Turn};
use puzzle_search::{Attempt, CancelToken, Ending, Outcome, Puzzle, Search, StopReason};

use super::{CUBE, POCKET_CUBE, cube, definition, restricted};
use crate::support::model::Model;
use crate::support::stickers::Stickers;

fn scrambled(puzzle: &PermutationPuzzle, rng: &mut Rng) -> Position {
    let mut position = puzzle.goal();
    let turns: Vec<_> = puzzle.moves(&position).collect();
    for _ in 0..rng.usize(1000..1002) {
        puzzle.apply(&mut position, turns[rng.usize(..turns.len())]);
    }
    position
}

/// The moves of a solution, once they are seen to reach the goal.
#[track_caller]
fn replayed(
    puzzle: &PermutationPuzzle,
    start: &Position,
    attempt: &Attempt<Position, Turn>,
) -> Vec<Turn> {
    let solution = attempt.solution().unwrap_or_else(|| panic!("{:?}", attempt.ending()));
    let mut position = start.clone();
    solution.moves().iter().for_each(|&turn| puzzle.apply(&mut position, turn));
    assert!(puzzle.is_goal(&position));
    solution.moves().to_vec()
}

/// The lengths for some random positions.
fn lengths(
    puzzle: &PermutationPuzzle,
    count: usize,
    enough: Option<u32>,
    mut search: Search,
) -> Vec<usize> {
    let (mut solver, mut rng) = (Solver::new(puzzle).good_enough(enough), Rng::with_seed(1));
    let length = |_| {
        let start = scrambled(puzzle, &mut rng);
        replayed(puzzle, &start, &solver.approximate(&mut search, &start)).len()
    };
    (0..count).map(length).collect()
}

/// Rubik's cube as 54 stickers, nine of each colour.
fn sticker_cube() -> PermutationPuzzle {
    let colours: Vec<u8> = (0..54).map(|sticker| sticker / 9).collect();
    let mut definition =
        Definition::new().set("S", 54, 1).unwrap().goal("S", &colours, &[]).unwrap();
    for (face, name) in ["U", "R", "F", "D", "L", "B"].into_iter().enumerate() {
        definition = definition.turn(name, &[("S", &Stickers::sources(3, face), &[])]).unwrap();
    }
    PermutationPuzzle::new(definition).unwrap()
}

/// A ring that turns, and whose first four pieces can be reversed. It has no useful subgroups.
fn topspin(pieces: u8) -> PermutationPuzzle {
    let ring: Vec<u8> = (1..pieces).chain([0]).collect();
    let flip: Vec<u8> = (0..4).rev().chain(4..pieces).collect();
    let definition = Definition::new().set("P", pieces.into(), 1).unwrap();
    let definition = definition.turn("R", &[("P", &ring, &[])]).unwrap();
    PermutationPuzzle::new(definition.turn("F", &[("P", &flip, &[])]).unwrap()).unwrap()
}

#[test]
fn a_first_answer_solves_the_stickers_of_a_cube() {
    let mut rng = Rng::with_seed(1);
    for side in 2..=4 {
        let (cube, scramble) = (cube(side), Stickers::random_scramble(side, 60, &mut rng));
        let start = cube.scramble(&scramble).unwrap();
        let attempt =
            Solver::new(&cube).good_enough(u32::MAX).approximate(&mut Search::new(), &start);
        let moves = cube.spell(&replayed(&cube, &start, &attempt));
        assert!(Stickers::solved(side).after(&scramble).after(&moves).is_solved(), "{scramble}");
    }
}

#[test]
fn a_start_near_the_goal_gets_a_proof_and_waits_for_no_table() {
    let cube = cube(7);
    for (scramble, length) in [("", 0), ("x 3Rw", 1)] {
        let attempt =
            Solver::new(&cube).approximate(&mut Search::new(), &cube.scramble(scramble).unwrap());
        assert_eq!((attempt.ending(), attempt.lower_bound()), (Ending::Shortest, length));
    }
}

#[test]
fn coloured_stickers_are_solved_or_called_unsolvable() {
    let cube = sticker_cube();
    assert!(lengths(&cube, 2, Some(u32::MAX), Search::new()).iter().all(|&it| it > 15));
    // A flipped edge, a twisted corner, two exchanged edges, and a mirrored corner.
    let faults: [&[(usize, usize)]; 4] =
        [&[(7, 19)], &[(8, 9), (8, 20)], &[(7, 5), (19, 10)], &[(9, 20)]];
    for swaps in faults {
        let mut colours: Vec<u8> = (0..54).map(|sticker| sticker / 9).collect();
        swaps.iter().for_each(|&(a, b)| colours.swap(a, b));
        let (start, mut solver) =
            (cube.position(&[("S", &colours, &[])]).unwrap(), Solver::new(&cube));
        assert_eq!(solver.approximate(&mut Search::new(), &start).ending(), Ending::Unsolvable);
        assert_eq!(solver.solve(&start), Outcome::Unsolvable);
    }
}

#[test]
fn random_puzzles_get_first_answers() {
    check_random_puzzles(0..40, Some(u32::MAX));
}

#[test]
#[ignore = "slow without optimisation"]
fn random_puzzles_get_answers_from_all_their_tables() {
    check_random_puzzles(40..160, None);
}

/// They have identical pieces, ignored orientations, false rotations and either metric. The nodes
/// are too few for the search from both ends to settle much.
fn check_random_puzzles(seeds: Range<u64>, enough: Option<u32>) {
    for seed in seeds {
        let model = Model::random(&mut Rng::with_seed(seed));
        let Some(puzzle) = model.puzzle() else { continue };
        println!("seed {seed}: {model:?}");
        let nodes = if enough.is_some() { 1_000 } else { 300_000 };
        lengths(&puzzle, 3, enough, Search::new().max_nodes(nodes).max_memory(8 << 20));
    }
}

#[test]
fn each_limit_is_kept_and_keeps_the_best_so_far() {
    let (puzzle, cancel) = (topspin(14), CancelToken::new());
    let start = scrambled(&puzzle, &mut Rng::with_seed(1));
    let attempt = |search: &mut Search| {
        Solver::new(&puzzle).build_timeout(Duration::ZERO).approximate(search, &start)
    };
    for nodes in [3_000, 50_000] {
        let mut search = Search::new().max_nodes(nodes).max_memory(400_000);
        replayed(&puzzle, &start, &attempt(&mut search));
        assert!(search.stats().nodes <= nodes && search.stats().peak_memory <= 400_000);
    }
    cancel.cancel();
    for (mut search, reason) in [
        (Search::new().timeout(Duration::ZERO), StopReason::TimeLimit),
        (Search::new().cancel_on(&cancel), StopReason::Cancelled),
        (Search::new().max_memory(1_000), StopReason::MemoryLimit),
        (Search::new().max_nodes(3), StopReason::NodeLimit),
    ] {
        assert_eq!(attempt(&mut search).ending(), Ending::Stopped(reason));
    }
    assert_eq!(attempt(&mut Search::new().max_depth(1)).ending(), Ending::NoneWithin(1));
    assert_eq!(attempt(&mut Search::new().max_depth(6).max_nodes(3_000)).solution(), None);
}

/// Solves a position with a cache, and counts the warnings.
fn with_cache(puzzle: &PermutationPuzzle, folder: &Path) -> (Vec<Turn>, usize) {
    let warnings = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&warnings);
    let mut solver = Solver::new(puzzle).cache(folder, move |_, _| {
        counter.fetch_add(1, Ordering::Relaxed);
    });
    let start = scrambled(puzzle, &mut Rng::with_seed(1));
    let attempt = solver.approximate(&mut Search::new().max_nodes(400).max_memory(4 << 20), &start);
    (replayed(puzzle, &start, &attempt), warnings.load(Ordering::Relaxed))
}

fn files(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    let mut files: Vec<_> =
        paths.map(|it| (it.file_name(), fs::read(it.path()).unwrap())).collect();
    files.sort();
    files
}

/// One that gets phases, and one whose moves have too many powers for that, and so gets words.
fn cached_puzzles() -> [PermutationPuzzle; 2] {
    let cycles = [1, 2, 0, 4, 5, 6, 7, 3, 9, 10, 11, 12, 13, 14, 8];
    let long =
        Definition::new().set("P", 15, 1).unwrap().turn("C", &[("P", &cycles, &[])]).unwrap();
    let swap = [1, 0, 2, 4, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
    let long = long.turn("S", &[("P", &swap, &[])]).unwrap().quarter_turns();
    [restricted(POCKET_CUBE, "U,R"), PermutationPuzzle::new(long).unwrap()]
}

#[test]
fn a_cache_is_reused_and_repaired() {
    for puzzle in cached_puzzles() {
        let folder = tempfile::tempdir().unwrap();
        let (moves, _) = with_cache(&puzzle, folder.path());
        let saved = files(folder.path());
        assert_eq!(with_cache(&puzzle, folder.path()), (moves.clone(), 0));

        let (name, mut bytes) = saved[0].clone();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(folder.path().join(name), bytes).unwrap();
        assert_eq!(with_cache(&puzzle, folder.path()), (moves, 1));
        assert_eq!(files(folder.path()), saved);
    }
}

#[test]
fn saved_words_and_phases_still_open() {
    let saved = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1-approximate"));
    let folder = tempfile::tempdir().unwrap();
    saved.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    for puzzle in cached_puzzles() {
        assert_eq!(with_cache(&puzzle, folder.path()).1, 0);
    }
    assert_eq!(files(folder.path()), saved);
}

/// No cube needs more than 20 moves (Rokicki, Kociemba, Davidson and Dethridge, 2010).
#[test]
#[ignore = "slow without optimisation"]
fn cubes_are_solved_in_twenty_moves() {
    assert!(lengths(&cube(3), 100, Some(20), Search::new()).iter().all(|&it| it <= 20));
}

#[test]
#[ignore = "slow without optimisation"]
fn other_goals_and_metrics_get_short_answers() {
    let whole = || definition(CUBE);
    let all = |count: u8| (0..count).collect::<Vec<_>>();
    let two_layers =
        whole().ignore_pieces("CORNERS", &all(4)).unwrap().ignore_pieces("EDGES", &all(4));
    let cases = [
        (whole().quarter_turns(), 30),
        (whole().only_moves("U,R").unwrap(), 22),
        (whole().ignore_orientations("EDGES", &all(6)).unwrap(), 22),
        (two_layers.unwrap(), 22),
    ];
    for (definition, most) in cases {
        let lengths = lengths(&PermutationPuzzle::new(definition).unwrap(), 3, None, Search::new());
        assert!(lengths.iter().all(|&it| it <= most), "{lengths:?} for {most}");
    }
    let stickers = lengths(&sticker_cube(), 3, None, Search::new());
    assert!(stickers.iter().all(|&it| it <= 30), "{stickers:?}");
    println!("{stickers:?}");
    assert!(lengths(&topspin(20), 3, None, Search::new()).iter().all(|&it| it <= 50));
}

#[test]
#[ignore = "slow without optimisation"]
fn short_calls_add_up_to_the_tables_and_no_answer_depends_on_earlier_calls() {
    let (cube, mut rng) = (cube(3), Rng::with_seed(1));
    let (start, mut solver) = (scrambled(&cube, &mut rng), Solver::new(&cube).good_enough(22));
    let mut hurried = Search::new().timeout(Duration::from_millis(200));
    let is_short = |_| {
        let began = Instant::now();
        let attempt = solver.approximate(&mut hurried, &start);
        assert!(began.elapsed() < Duration::from_secs(1));
        attempt.solution().is_some_and(|it| it.len() <= 22)
    };
    assert!((0..300).any(is_short));

    let start = scrambled(&cube, &mut rng);
    let limited = || Search::new().max_nodes(200_000);
    let fresh = Solver::new(&cube).good_enough(22).approximate(&mut limited().threads(1), &start);
    assert_eq!(solver.approximate(&mut limited(), &start), fresh);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_small_budget_gets_smaller_tables() {
    let (cube, budget) = (cube(3), 12_000_000);
    let (start, mut search) =
        (scrambled(&cube, &mut Rng::with_seed(1)), Search::new().max_memory(budget));
    let attempt = Solver::new(&cube).approximate(&mut search, &start);
    assert!(replayed(&cube, &start, &attempt).len() <= 25);
    assert!(search.stats().peak_memory <= budget);
}
