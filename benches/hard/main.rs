//! `Solver::approximate` on puzzles that give it only their rules and a count of what is out of
//! place. Each start gets a new solver, one thread and a node limit.
//!
//! `HEAVY=1` adds the cube, and `SOKOBAN=FILE.xsb` the levels in that file.

#[path = "../common/mod.rs"]
mod common;
mod cube;
mod freecell;
mod pegs;
mod sokoban;
#[path = "../../examples/pancakes/tall.rs"]
mod tall;

use std::array::from_fn;
use std::{env, fs};

use common::contest::{Arena, timed};
use puzzle_search::sliding::LargePuzzle;
use puzzle_search::{FnPuzzle, Goals, Predecessors, Puzzle, Search, Solver, scrambles};
use tall::{Gaps, TallPancakes};

const MILLION: u64 = 1_000_000;

fn main() {
    let arena = Arena::from_args();
    pancakes(&arena);
    twenty_four(&arena);
    row(&arena, "peg solitaire", 2 * MILLION, pegs::starts(), |start, search| {
        both_ways(&pegs::puzzle(), start, search)
    });
    row(&arena, "FreeCell", 2 * MILLION, (1..=100).map(freecell::deal), |start, search| {
        forward(&freecell::FreeCell, start, search)
    });
    if arena.is_heavy() || !arena.is_measuring() {
        let cube = cube::puzzle();
        let starts = scrambles(&cube, if arena.is_measuring() { 1000 } else { 3 }, 1).take(10);
        row(&arena, "cube", 20 * MILLION, starts, |start, search| both_ways(&cube, start, search));
    }
    let file = env::var_os("SOKOBAN").map(|path| fs::read_to_string(path).unwrap());
    let levels = sokoban::read(file.as_deref().unwrap_or(sokoban::SMALL_LEVEL));
    row(&arena, "Sokoban", 3 * MILLION, levels, |(level, start), search| {
        both_ways(level, start, search)
    });
    arena.finish();
}

/// Prints how many starts are solved, and in how many moves. A smoke test makes one short try.
fn row<S>(
    arena: &Arena,
    name: &str,
    nodes: u64,
    starts: impl IntoIterator<Item = S>,
    solve: impl Fn(&S, &mut Search) -> Option<usize>,
) {
    let (nodes, count) = if arena.is_measuring() { (nodes, usize::MAX) } else { (20_000, 1) };
    let name = format!("Hard: {name}");
    if !arena.is_selected(&name) {
        return;
    }
    let starts: Vec<_> = starts.into_iter().take(count).collect();
    let solve = |start| solve(start, &mut Search::new().threads(1).max_nodes(nodes));
    let (lengths, time) = timed(|| starts.iter().filter_map(solve).collect::<Vec<_>>());
    let (solved, tried) = (lengths.len(), starts.len());
    let (length, each) = (mean(lengths), time / tried as u32);
    arena.note(&name, || format!("{solved} of {tried}, in {length:.1} moves; {each:.2?} for each"));
}

fn mean(lengths: Vec<usize>) -> f64 {
    lengths.iter().sum::<usize>() as f64 / lengths.len() as f64
}

fn forward<P>(puzzle: &P, start: &P::State, search: &mut Search) -> Option<usize>
where
    P: Puzzle<State: Send + Sync, Key: Send + Sync, Move: Send + Sync> + Sync,
{
    let solution = Solver::new(puzzle).approximate(search, start).into_solution()?;
    assert!(puzzle.is_goal(&solution.states(puzzle).last()?));
    Some(solution.len())
}

fn both_ways<P>(puzzle: &P, start: &P::State, search: &mut Search) -> Option<usize>
where
    P: Goals<State: Send + Sync, Key: Send + Sync, Move: Send + Sync> + Predecessors + Sync,
{
    let solution = Solver::new(puzzle).backward().approximate(search, start).into_solution()?;
    assert!(puzzle.is_goal(&solution.states(puzzle).last()?));
    Some(solution.len())
}

/// The pieces that differ from the goal's.
fn out_of_place(pieces: &[u8], goal: &[u8]) -> usize {
    pieces.iter().zip(goal).filter(|(piece, wanted)| piece != wanted).count()
}

/// The expert is IDA* with the gap heuristic, which gives the shortest solutions.
fn pancakes(arena: &Arena) {
    let sorted: [u8; 40] = from_fn(|at| at as u8);
    let flips = |&stack: &[u8; 40]| {
        (2..=stack.len()).map(move |top| {
            let mut flipped = stack;
            flipped[..top].reverse();
            flipped
        })
    };
    let puzzle = FnPuzzle::new(flips, |stack| *stack == sorted)
        .with_score(|stack| out_of_place(stack, &sorted))
        .with_predecessors([sorted], flips);
    let (mut rng, mut stacks) = (fastrand::Rng::with_seed(1), [sorted; 10]);
    stacks.iter_mut().for_each(|stack| rng.shuffle(stack));
    row(arena, "40 pancakes", 2 * MILLION, stacks, |it, search| both_ways(&puzzle, it, search));
    arena.note("Hard: 40 pancakes, by an expert", || {
        let shortest = |sizes: &[u8; 40]| {
            let (pancakes, stack) = (TallPancakes { count: 40 }, TallPancakes::stack(sizes));
            Search::new().ida_star(&pancakes, &stack, &Gaps).into_solution().unwrap().len()
        };
        format!("{:.1} moves", mean(stacks.iter().map(shortest).collect()))
    });
}

/// The expert is the crate's own solver for large sliding boards.
fn twenty_four(arena: &Arena) {
    let expert = LargePuzzle::new(5, 5).unwrap();
    let boards: Vec<_> = expert.random_boards(1).take(20).collect();
    let as_array = |tiles: &[u16]| -> [u8; 25] { from_fn(|square| tiles[square] as u8) };
    let goal = as_array(expert.goal().tiles());
    let starts = || boards.iter().map(|board| as_array(board.tiles()));
    let puzzle = FnPuzzle::new(slides, |tiles| *tiles == goal)
        .with_score(|tiles| out_of_place(&tiles[..24], &goal))
        .with_predecessors([goal], slides);
    row(arena, "24-puzzle", 2 * MILLION, starts(), |it, search| both_ways(&puzzle, it, search));
    row(arena, "24-puzzle, forwards only", 2 * MILLION, starts(), |start, search| {
        forward(&puzzle, start, search)
    });
    arena.note("Hard: 24-puzzle, by an expert", || {
        let length = |board| {
            let mut search = Search::new().max_nodes(expert.usual_nodes(board) / 8);
            expert.approximate(&mut search, board).solution().unwrap().len()
        };
        format!("{:.1} moves", mean(boards.iter().map(length).collect()))
    });
}

fn slides(&tiles: &[u8; 25]) -> impl Iterator<Item = [u8; 25]> + use<> {
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    let beside = [blank.wrapping_sub(5), blank.wrapping_sub(1), blank + 1, blank + 5];
    let is_in_line = move |&from: &usize| from / 5 == blank / 5 || from % 5 == blank % 5;
    beside.into_iter().filter(|&from| from < 25).filter(is_in_line).map(move |from| {
        let mut after = tiles;
        after.swap(from, blank);
        after
    })
}
