use pathfinding::prelude::astar;
use puzzle_search::sliding::EightBoard;
use puzzle_search::{EightPuzzle, bounded_dfs, reverse_bfs_table};

use crate::contest::{Arena, Side};
use crate::packed::Rules;

pub fn solving(arena: &mut Arena) {
    let puzzle = EightPuzzle::new();
    let rules = Rules::new(puzzle.goal().as_ref());
    let boards: Vec<_> = puzzle.random_boards(1).take(1000).collect();
    let all = |solve: &dyn Fn(&EightBoard) -> usize| boards.iter().map(solve).collect::<Vec<_>>();

    arena.contest(
        "8-puzzle, 1,000 boards, depth first",
        Side("bounded_dfs", || {
            all(&|board| bounded_dfs(&puzzle, board, 31).into_solution().unwrap().len())
        }),
        Side("idastar", || all(&|board| rules.idastar(board.as_ref(), |_| ()))),
    );

    let table = reverse_bfs_table(&puzzle).unwrap();
    let by_astar = |board: &EightBoard| {
        let start = rules.pack(board.as_ref());
        usize::from(
            astar(&start, |it| rules.successors(*it), |it| it.manhattan, |it| it.manhattan == 0)
                .unwrap()
                .1,
        )
    };
    arena.contest(
        "8-puzzle, 1,000 boards, from the table",
        Side("solve", || all(&|board| table.solve(board).into_solution().unwrap().len())),
        Side("astar", || all(&by_astar)),
    );
    arena.note("8-puzzle table, memory", || format!("{} bytes", table.memory()));
}
