//! Boards of any size.

use std::collections::HashMap;
use std::time::Duration;

use puzzle_search::laws::Checker;
use puzzle_search::sliding::{LargeBoard, LargePuzzle, LinearConflict, Manhattan, SlidingBoard};
use puzzle_search::{
    CancelToken, Ending, Heuristic, KeyFormat, Puzzle, Search, SlidingPuzzle, StopReason,
    reverse_bfs_table, scrambles,
};

use crate::support::effort;

/// The blank's home is anywhere, since the goal is a random board.
fn with_random_goal(rows: usize, columns: usize, seed: u64) -> LargePuzzle {
    let goal = LargePuzzle::new(rows, columns).unwrap().random_boards(seed).next().unwrap();
    LargePuzzle::with_goal(goal)
}

/// The length of an approximate answer, which a plain model of the rules replays.
fn approximate(puzzle: &LargePuzzle, board: &LargeBoard, nodes: u64) -> usize {
    let mut search = Search::new().max_nodes(nodes);
    let attempt = puzzle.approximate(&mut search, board);
    let moves = attempt.solution().unwrap().moves().to_string();
    let (mut tiles, mut blank) = (board.tiles().to_vec(), board.blank() as isize);
    let columns = board.columns() as isize;
    let steps = HashMap::from([('d', columns), ('l', -1), ('r', 1), ('u', -columns)]);
    for letter in moves.chars() {
        let next = blank + steps[&letter];
        assert!(next / columns == blank / columns || next % columns == blank % columns);
        tiles.swap(blank as usize, next as usize);
        blank = next;
    }
    assert_eq!(tiles, puzzle.goal().tiles());
    assert!(attempt.lower_bound() as usize <= moves.len() && search.stats().nodes <= nodes);
    moves.len()
}

#[test]
fn rules_and_bounds_agree_with_the_small_boards() {
    for (rows, columns) in [(2, 3), (4, 2), (3, 3), (4, 6), (5, 5)] {
        let large = with_random_goal(rows, columns, 1);
        let small = SlidingPuzzle::with_goal(large.goal().try_into().unwrap());
        for seed in 0..50 {
            let board = with_random_goal(rows, columns, 100 + seed).goal().clone();
            let mut tiles = board.tiles().to_vec();
            tiles.swap(0, seed as usize % 2);
            let board = LargeBoard::new(rows, columns, &tiles).unwrap();
            let same = SlidingBoard::try_from(&board).unwrap();
            assert_eq!(large.is_unsolvable(&board), small.is_unsolvable(&same));
            assert_eq!(large.lower_bound(&board), small.lower_bound(&same));
            let bound = LinearConflict.estimate(&large, &board).0;
            assert_eq!(bound, LinearConflict.estimate(&small, &same).0);
            assert!(large.moves(&board).eq(small.moves(&same)));
        }
    }
    let puzzle = with_random_goal(2, 3, 2);
    let checker = || Checker::new(&puzzle).goals().predecessors();
    assert_eq!(checker().heuristic(&LinearConflict).run().unwrap().solvable, 360);
    checker().heuristic(&Manhattan).run().unwrap();
}

#[test]
fn near_boards_are_solved_optimally_by_both_searches() {
    for (rows, columns) in [(10, 10), (3, 40), (64, 64)] {
        let puzzle = LargePuzzle::new(rows, columns).unwrap();
        let board = scrambles(&puzzle, 30, 1).next().unwrap();
        let shortest = Search::new().ida_star(&puzzle, &board, &LinearConflict);
        let attempt = puzzle.approximate(&mut Search::new().max_nodes(1_000_000), &board);
        assert_eq!(attempt.ending(), Ending::Shortest);
        assert_eq!(attempt.lower_bound() as usize, shortest.into_solution().unwrap().len());
    }
}

#[test]
fn a_proof_agrees_with_the_table() {
    let small = SlidingPuzzle::new(2, 4).unwrap();
    let (table, large) = (reverse_bfs_table(&small).unwrap(), LargePuzzle::from(&small));
    for board in small.random_boards(1).take(10) {
        let attempt = large.approximate(&mut Search::new(), &board.into());
        assert_eq!(attempt.ending(), Ending::Shortest);
        assert_eq!(Some(attempt.into_solution().unwrap().len() as u32), table.distance(&board));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn every_shape_and_goal_is_solved_with_any_nodes() {
    let sides = [2, 3, 4, 5, 9];
    let shapes = sides.iter().flat_map(|&rows| sides.map(|columns| (rows, columns)));
    for (rows, columns) in shapes.chain([(2, 256), (90, 3), (25, 30)]) {
        for (seed, nodes) in (0..).zip([0, 0, 0, 7, 900, effort(10_000).into()]) {
            let puzzle = with_random_goal(rows, columns, seed);
            approximate(&puzzle, &puzzle.random_boards(seed + 10).next().unwrap(), nodes);
        }
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn answers_are_short_and_repeat() {
    // Korf and Felner's first instance, which needs 95 moves.
    let puzzle = LargePuzzle::with_goal(LargeBoard::blank_first(5, 5).unwrap());
    let board = "14 5 9 2 18 8 23 19 12 17 15 0 10 20 4 6 11 21 1 7 24 3 16 22 13".parse().unwrap();
    assert!((95..=109).contains(&approximate(&puzzle, &board, 300_000)));
    let run =
        |threads| puzzle.approximate(&mut Search::new().max_nodes(50_000).threads(threads), &board);
    assert_eq!(run(1), run(2));

    let puzzle = LargePuzzle::new(30, 30).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    assert!(approximate(&puzzle, &board, 800_000) < 4 * puzzle.lower_bound(&board) as usize);
}

#[test]
fn limits_keep_the_best_solution() {
    let puzzle = LargePuzzle::new(8, 8).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    let cancel = CancelToken::new();
    let later = cancel.clone();
    let cancelled = Search::new().cancel_on(&cancel).on_progress(move |stats| {
        if stats.nodes > 10_000 {
            later.cancel();
        }
    });
    for (mut search, reason) in [
        (Search::new().max_memory(100_000), StopReason::MemoryLimit),
        (Search::new().timeout(Duration::from_millis(200)), StopReason::TimeLimit),
        (cancelled, StopReason::Cancelled),
    ] {
        let attempt = puzzle.approximate(&mut search, &board);
        assert_eq!(attempt.ending(), Ending::Stopped(reason));
        assert!(attempt.solution().is_some());
    }
    let ending = |board| puzzle.approximate(&mut Search::new(), &board).ending();
    let swapped: Vec<u16> = [2, 1].into_iter().chain(3..64).chain([0]).collect();
    assert_eq!(ending(LargeBoard::new(8, 8, &swapped).unwrap()), Ending::Unsolvable);
    assert_eq!(
        ending(LargeBoard::snail(4, 16).unwrap()),
        Ending::Stopped(StopReason::InvalidStart)
    );
}

#[test]
fn a_beam_is_narrowed_to_the_memory_budget() {
    let puzzle = LargePuzzle::new(8, 8).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    let length = |nodes| {
        let mut search = Search::new().max_memory(60_000).max_nodes(nodes);
        let attempt = puzzle.approximate(&mut search, &board);
        assert!(search.stats().peak_memory <= 60_000);
        attempt.into_solution().unwrap().len()
    };
    let lengths = [0, 5_000, 500_000, 50_000_000].map(length);
    assert!(lengths.is_sorted_by(|a, b| a >= b) && 2 * lengths[3] < lengths[0], "{lengths:?}");
}

#[test]
fn a_solution_counts_towards_the_memory_budget() {
    // Its Manhattan distance alone is about 140,000 moves.
    let puzzle = LargePuzzle::new(60, 60).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    let attempt = puzzle.approximate(&mut Search::new().max_memory(200_000), &board);
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::MemoryLimit));
    assert!(attempt.solution().is_none());
}

#[test]
fn no_answer_is_longer_than_the_depth_limit() {
    let small = SlidingPuzzle::new(2, 4).unwrap();
    let (table, large) = (reverse_bfs_table(&small).unwrap(), LargePuzzle::from(&small));
    for board in small.random_boards(2).take(5) {
        let distance = table.distance(&board).unwrap();
        let within = |depth| large.approximate(&mut Search::new().max_depth(depth), &board.into());
        assert_eq!(within(distance).into_solution().unwrap().len() as u32, distance);
        for depth in [1, distance - 1] {
            assert_eq!(within(depth).ending(), Ending::NoneWithin(depth));
        }
        let mut hasty = Search::new().max_depth(distance).max_nodes(0);
        let attempt = large.approximate(&mut hasty, &board.into());
        assert!(attempt.solution().is_none_or(|solution| solution.len() as u32 == distance));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn text_reads_back_up_to_the_limit() {
    for (rows, columns) in [(6, 6), (17, 16), (2, 256), (256, 3), (256, 256)] {
        let board = with_random_goal(rows, columns, 1).goal().clone();
        for text in [board.to_string(), format!("{board:#}")] {
            assert!(text.parse() == Ok(board.clone()), "{rows}x{columns}");
            assert!(LargeBoard::read_all(text.as_bytes()).next().unwrap().unwrap() == board);
        }
    }
    let error = |text: String| text.parse::<LargeBoard>().unwrap_err().to_string();
    let numbers = |count: u32| (0..count).map(|tile| format!("{tile} ")).collect::<String>();
    assert!(
        error(numbers(300 * 300)).contains("no 300x300 board: each side must be from 2 to 256")
    );
    let refusal = LargeBoard::read_all(numbers(300 * 300).as_bytes()).next().unwrap();
    assert!(refusal.unwrap_err().to_string().contains("from 2 to 256"));
    assert!(error(numbers(399) + "300").ends_with("tile 300 is repeated, and tile 399 is missing"));
    assert!(error(numbers(399) + "401").ends_with("the tiles go from 1 to 399"));
}

#[test]
fn keys_of_unranked_shapes_have_stable_bytes() {
    let puzzle = SlidingPuzzle::new(3, 7).unwrap();
    let (format, mut bytes) = (puzzle.key_format().unwrap(), [0; 14]);
    format.write(&puzzle.goal(), &mut bytes);
    // Tiles 1, 2 and 3 at five bits each.
    assert_eq!((bytes[0], bytes[1] & 0x7f), (1 | 2 << 5, 3 << 2));
    assert_eq!(format.read(&bytes), Some(puzzle.goal()));
    bytes[13] |= 0x80;
    assert_eq!((format.read(&bytes), format.read(&[0; 14])), (None, None));
    assert!(SlidingPuzzle::new(4, 5).unwrap().key_format().is_none());
}
