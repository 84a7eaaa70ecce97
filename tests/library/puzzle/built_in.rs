//! The rules of the built-in puzzles, against their definitions.

use puzzle_search::knights::{Jump, Square};
use puzzle_search::notation::BoardError;
use puzzle_search::sliding::{Direction, EightBoard, SlidingBoard};
use puzzle_search::{
    EightPuzzle, KnightsFen, Outcome, Puzzle, Ranking, ReplayError, SlidingPuzzle, Solution,
    StopReason, bounded_dfs, laws, replay,
};

use crate::support::{effort, oracle};

#[test]
fn a_sliding_move_swaps_the_blank_with_its_neighbour() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rows, columns) in oracle::shapes().flat_map(|shape| [shape; 40]) {
        let (puzzle, board) = (
            oracle::random_goal(rows, columns, &mut rng),
            oracle::shuffled(rows, columns, &mut rng),
        );
        let tiles: Vec<u8> = board.tiles().collect();
        let (row, column) = (board.blank() / columns, board.blank() % columns);
        let targets = [
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
            (row.wrapping_sub(1), column),
        ];
        let mut legal = Vec::new();
        for (direction, (r, c)) in Direction::ALL.into_iter().zip(targets) {
            let (mut expected, mut moved) = (tiles.clone(), board);
            if r < rows && c < columns {
                expected.swap(board.blank(), r * columns + c);
                legal.push(direction);
            }
            puzzle.apply(&mut moved, direction);
            assert_eq!(Ok(moved), SlidingBoard::new(rows, columns, &expected));
        }
        assert_eq!(puzzle.moves(&board).collect::<Vec<_>>(), legal);

        let steps = |(square, tile): (usize, &u8)| {
            let home = puzzle.goal().tiles().position(|it| it == *tile).unwrap();
            (home / columns).abs_diff(square / columns)
                + (home % columns).abs_diff(square % columns)
        };
        let manhattan: usize = tiles.iter().enumerate().filter(|it| *it.1 != 0).map(steps).sum();
        assert_eq!(puzzle.lower_bound(&board) as usize, manhattan);
    }
}

#[test]
fn a_knight_jumps_into_the_empty_square() {
    let knights = KnightsFen::new();
    for board in knights.random_boards(1).take(500) {
        let blank = board.blank();
        let apart =
            |square: usize| ((square / 5).abs_diff(blank / 5), (square % 5).abs_diff(blank % 5));
        let sources = (0..25).filter(|&square| matches!(apart(square), (1, 2) | (2, 1)));
        assert!(knights.moves(&board).eq(sources.map(|source| Jump::new(source, blank).unwrap())));
        for jump in knights.moves(&board) {
            let mut squares = board.squares();
            squares.swap(jump.source(), jump.target());
            assert_eq!(replay(&knights, &board, &[jump]).unwrap().squares(), squares);
            assert_eq!(squares[jump.source()], Square::Empty);
        }
    }
}

#[test]
fn parity_agrees_with_exhaustive_search() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (rows, columns) in
        [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)].repeat(4).into_iter().chain([(3, 3)])
    {
        let puzzle = oracle::random_goal(rows, columns, &mut rng);
        let solvable = oracle::distances(&puzzle, puzzle.goal(), u32::MAX);
        let ranking = puzzle.ranking().unwrap();
        assert_eq!(ranking.size(), solvable.len() as u64);
        for board in (0..3000).map(|_| oracle::shuffled(rows, columns, &mut rng)) {
            assert_eq!(puzzle.is_unsolvable(&board), !solvable.contains_key(&board));
            assert_eq!(ranking.rank(&board).is_some(), solvable.contains_key(&board));
        }
        assert!(puzzle.random_boards(1).take(100).all(|board| solvable.contains_key(&board)));
    }
}

#[test]
fn every_shape_keeps_the_laws() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (rows, columns) in oracle::shapes() {
        let puzzle = oracle::random_goal(rows, columns, &mut rng);
        laws::Checker::new(&puzzle)
            .goals()
            .predecessors()
            .budget(effort(20_000) as usize)
            .run()
            .unwrap();
        assert_eq!(puzzle.ranking().is_some(), rows * columns <= 20);

        // Swapping two tiles changes the parity.
        let mut tiles: Vec<u8> = puzzle.random_boards(1).next().unwrap().tiles().collect();
        tiles.iter_mut().filter(|tile| matches!(tile, 1 | 2)).for_each(|tile| *tile ^= 3);
        assert_eq!(
            bounded_dfs(&puzzle, &SlidingBoard::new(rows, columns, &tiles).unwrap(), 99),
            Outcome::Unsolvable
        );
    }
}

#[test]
fn both_judges_puzzles_keep_the_laws_near_their_goals() {
    laws::Checker::new(&EightPuzzle::new()).goals().predecessors().budget(5_000).run().unwrap();
    laws::Checker::new(&KnightsFen::new()).goals().predecessors().budget(5_000).run().unwrap();
}

#[test]
#[ignore = "slow without optimisation"]
fn both_judges_puzzles_keep_the_laws() {
    let coverage = laws::check(&EightPuzzle::new()).unwrap();
    assert_eq!((coverage.exhaustive, coverage.states, coverage.solvable), (true, 181_440, 181_440));
    assert!(!laws::check(&KnightsFen::new()).unwrap().exhaustive);
}

#[test]
fn a_board_that_exists_is_valid() {
    assert_eq!(
        EightBoard::new([1, 2, 3, 4, 5, 5, 7, 8, 0]),
        Err(BoardError::RepeatedTile { tile: 5, missing: 6 })
    );
    assert_eq!(
        SlidingBoard::new(2, 2, &[1, 2, 200, 0]),
        Err(BoardError::TileOutOfRange { tile: 200, max: 3 })
    );
    assert_eq!(
        SlidingBoard::new(2, 2, &[1, 0]),
        Err(BoardError::WrongSize { expected: 4, found: 2 })
    );
    for (rows, columns) in [(1, 9), (0, 0), (2, 13), (usize::MAX, 2)] {
        assert_eq!(
            SlidingPuzzle::new(rows, columns),
            Err(BoardError::UnsupportedShape { rows, columns })
        );
    }
    let small = SlidingPuzzle::new(2, 2).unwrap().goal();
    assert_eq!(
        EightBoard::try_from(small),
        Err(BoardError::WrongShape { expected: (3, 3), found: (2, 2) })
    );

    let (large, mut board) = (SlidingPuzzle::new(5, 5).unwrap(), small);
    large.apply(&mut board, Direction::Down);
    assert_eq!(board, small);
    assert_eq!(bounded_dfs(&large, &small, 5), Outcome::Stopped(StopReason::InvalidStart));
    assert_eq!(replay(&large, &small, &[]), Err(ReplayError::InvalidStart));
}

#[test]
fn the_judges_sample_answer_is_checked() {
    let (puzzle, board) = (EightPuzzle::new(), "23415x768".parse().unwrap());
    let check = |moves: &str| Solution::new(&puzzle, board, moves.parse().unwrap());
    assert_eq!(check("ullddrurdllurdruldr").unwrap().states(&puzzle).count(), 20);
    assert_eq!(check("ullddrurdllurdruld"), Err(ReplayError::NotSolved));
    assert_eq!(check("uu"), Err(ReplayError::IllegalMove { index: 1 }));
}
