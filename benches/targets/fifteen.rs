//! The 15-puzzle, with the goal `0 1 ... 15`.

use std::cell::Cell;
use std::{env, fs};

use puzzle_search::sliding::{Manhattan, Partition, PatternDatabase, Preset, SlidingBoard};
use puzzle_search::{Search, SlidingPuzzle, scrambles};

use crate::contest::{Arena, Side, peak_memory, timed};
use crate::hand_written::FifteenSolver;
use crate::packed::Rules;

fn puzzle() -> SlidingPuzzle {
    SlidingPuzzle::with_goal(SlidingBoard::new(4, 4, &Vec::from_iter(0..16)).unwrap())
}

/// The boards of the file that `INSTANCES` names, a line each with a number, 16 tiles and the
/// optimal length; or else 100 random boards, whose lengths are not known.
fn instances(puzzle: &SlidingPuzzle) -> (Vec<SlidingBoard>, Option<usize>) {
    let Some(path) = env::var_os("INSTANCES") else {
        return (puzzle.random_boards(1).take(100).collect(), None);
    };
    let text = fs::read_to_string(path).expect("INSTANCES names a text file");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let boards = rows.iter().map(|row| puzzle.parse_board(&row[1..17].join(" ")).unwrap());
    (boards.collect(), Some(rows.iter().map(|row| row[17].parse::<usize>().unwrap()).sum()))
}

/// Seconds per node of our Manhattan IDA*: the yardstick that makes times comparable.
fn manhattan_node(puzzle: &SlidingPuzzle) -> f64 {
    let mut search = Search::new().max_nodes(2_500_000);
    let (nodes, time) = timed(|| {
        let nodes = |board| (search.ida_star(puzzle, &board, &Manhattan), search.stats().nodes).1;
        puzzle.random_boards(2).take(10).map(nodes).sum::<u64>()
    });
    time.as_secs_f64() / nodes as f64
}

pub fn manhattan(arena: &mut Arena) {
    let puzzle = puzzle();
    let boards: Vec<_> = scrambles(&puzzle, 50, 1).take(20).collect();
    let our_nodes = Cell::new(0);
    let ours = || {
        let mut search = Search::new();
        let solve = |board| {
            (
                search.ida_star(&puzzle, board, &Manhattan).into_solution().unwrap().len(),
                search.stats().nodes,
            )
        };
        let (moves, nodes) =
            boards.iter().map(solve).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        our_nodes.set(nodes);
        (moves, nodes)
    };
    // These two visit the very same nodes, so the ratio of times is that of nodes a second.
    let by_hand = || {
        let mut solver = FifteenSolver::new(&puzzle.goal());
        (boards.iter().map(|board| solver.solve(board)).sum::<usize>(), solver.nodes)
    };
    arena.contest(
        "15-puzzle, Manhattan, beside a special program",
        Side("ida_star", ours),
        Side("hand-written", by_hand),
    );

    // `idastar` sorts each node's children, so it visits other nodes: compare a million of each.
    let name = "15-puzzle, Manhattan, a million nodes";
    let rules = Rules::new(&puzzle.goal());
    let turn = |_| {
        let mut nodes = 0;
        let (length, time) = timed(|| {
            boards.iter().map(|board| rules.idastar(board, |more| nodes += more)).sum::<usize>()
        });
        let ((moves, _), our_time) = timed(ours);
        assert_eq!(moves, length);
        (
            our_time.as_secs_f64() * 1e6 / our_nodes.get() as f64,
            time.as_secs_f64() * 1e6 / nodes as f64,
        )
    };
    let turns = if arena.is_measuring() { 5 } else { 1 };
    if arena.is_selected(name) {
        arena.report(name, "idastar", &Vec::from_iter((0..turns).map(turn)));
    }
}

pub fn pattern_databases(arena: &mut Arena) {
    let puzzle = puzzle();
    let (mut boards, mut total) = instances(&puzzle);
    if !arena.is_measuring() {
        (boards, total) = (boards[..3].to_vec(), None);
    }
    let build = |preset, threads| {
        PatternDatabase::build(
            &mut Search::new().threads(threads),
            &Partition::preset(&puzzle, preset),
        )
        .unwrap()
    };
    // Returns the nodes. Every run must agree on the total length, with the file if there is one.
    let total = Cell::new(total);
    let solve_all = |database: &PatternDatabase, threads| {
        let mut search = Search::new().threads(threads);
        let (mut moves, mut nodes) = (0, 0);
        for board in &boards {
            moves +=
                search.parallel_ida_star(&puzzle, board, database).into_solution().unwrap().len();
            nodes += search.stats().nodes;
        }
        assert_eq!(total.replace(Some(moves)).unwrap_or(moves), moves);
        nodes
    };
    let beside_manhattan =
        |arena: &mut Arena, name: &str, millions: u32, work: &dyn Fn() -> u64| {
            let turn = |_| {
                (timed(work).1.as_secs_f64(), manhattan_node(&puzzle) * 1e6 * f64::from(millions))
            };
            if arena.is_selected(name) {
                let turns = Vec::from_iter((0..if arena.is_measuring() { 5 } else { 1 }).map(turn));
                arena.report(name, &format!("{millions} M Manhattan nodes"), &turns);
            }
        };

    for (threads, label) in [(0, "all cores"), (1, "one thread")] {
        let name = format!("100 instances, quick tables with their build, {label}");
        beside_manhattan(arena, &name, 150, &|| solve_all(&build(Preset::Quick, threads), threads));
    }
    let name = "One hard instance, quick tables, two threads";
    if arena.is_selected(name) {
        let quick = build(Preset::Quick, 0);
        let solve = |board, threads| {
            let mut search = Search::new().threads(threads);
            (search.parallel_ida_star(&puzzle, board, &quick), search.stats().nodes)
        };
        let nodes: Vec<_> = boards.iter().map(|board| (solve(board, 1).1, board)).collect();
        let (_, hardest) = *nodes.iter().max().unwrap();
        arena.note(name, || format!("{} nodes for all", nodes.iter().map(|it| it.0).sum::<u64>()));
        arena.contest(
            name,
            Side("parallel_ida_star", || solve(hardest, 2).0),
            Side("one thread", || solve(hardest, 1).0),
        );
    }

    if !arena.is_heavy() {
        return;
    }
    let name = "100 instances, large tables, one thread";
    if arena.is_selected(name) {
        let large = build(Preset::Large, 0);
        arena.note(name, || format!("{} nodes", solve_all(&large, 1)));
        beside_manhattan(arena, name, 25, &|| solve_all(&large, 1));
    }
    let bytes = |threads| build(Preset::Large, threads).memory();
    arena.note("Building 7-8, memory", || peak_memory(|| bytes(0)));
    arena.long_contest(
        "Building 7-8, two threads",
        3,
        Side("build", || bytes(2)),
        Side("one thread", || bytes(1)),
    );
}
