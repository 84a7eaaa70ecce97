//! Every engine and heuristic behind one interface, for `compare` and the `engines` benchmark.

use puzzle_search::heuristic::{LowerBound, Max, Perimeter, Zero};
use puzzle_search::sliding::{LinearConflict, Manhattan, Partition, PatternDatabase, Preset};
use puzzle_search::{
    Goals, Heuristic, Outcome, Predecessors, Puzzle, Search, SlidingPuzzle, Table, TableError,
};

/// A way to solve states. It is set up only when it is wanted, because that may take long.
pub struct Strategy<'a, P: Puzzle> {
    pub name: String,
    pub set_up: Box<SetUp<'a, P>>,
}

type SetUp<'a, P> = dyn Fn(&mut Search) -> Result<Ready<'a, P>, TableError> + 'a;
type Solve<'a, S, M> = dyn Fn(&mut Search, &S) -> Outcome<S, M> + 'a;

pub struct Ready<'a, P: Puzzle> {
    pub solve: Box<Solve<'a, P::State, P::Move>>,
    /// The bytes of its tables.
    pub memory: u64,
}

/// A puzzle that threads can share, as nearly all are.
pub trait Shared: Puzzle<State: Send + Sync, Move: Send, Key: Send + Sync> + Sync {}
impl<P: Puzzle<State: Send + Sync, Move: Send, Key: Send + Sync> + Sync> Shared for P {}

/// The strategies for any puzzle.
pub fn forward<P: Shared>(puzzle: &P) -> Vec<Strategy<'_, P>> {
    let mut all = vec![
        plain("bfs", |search, start| search.bfs(puzzle, start)),
        plain("bounded_dfs", |search, start| search.bounded_dfs(puzzle, start, u32::MAX)),
    ];
    all.extend(guided(puzzle, "zero", |_| Ok((Zero, 0))));
    all.extend(guided(puzzle, "lower bound", |_| Ok((LowerBound, 0))));
    all
}

/// Those of `forward`, and the strategies that search back from the goals.
pub fn both_ways<P: Shared + Goals + Predecessors>(
    puzzle: &P,
    perimeter: u32,
) -> Vec<Strategy<'_, P>> {
    let mut all = forward(puzzle);
    all.push(plain("bidirectional_bfs", |search, start| search.bidirectional_bfs(puzzle, start)));
    all.extend(guided(puzzle, "perimeter", move |search| {
        let table = search.clone().max_depth(perimeter).reverse_bfs_table(puzzle)?;
        let memory = table.memory();
        Ok((Max(LowerBound, Perimeter::new(table)), memory))
    }));
    // Without a ranking, nothing would tell a table in time that it cannot fit.
    if puzzle.ranking().is_some() {
        all.push(table("reverse_bfs_table", move |search| search.reverse_bfs_table(puzzle)));
        all.extend(
            puzzle
                .is_reversible()
                .then(|| table("compact_table", move |search| search.compact_table(puzzle))),
        );
    }
    all
}

/// Those of `both_ways`, and the sliding puzzles' own heuristics.
pub fn sliding<'a>(
    puzzle: &'a SlidingPuzzle,
    perimeter: u32,
    presets: &[Preset],
) -> Vec<Strategy<'a, SlidingPuzzle>> {
    let mut all = both_ways(puzzle, perimeter);
    all.extend(guided(puzzle, "Manhattan", |_| Ok((Manhattan, 0))));
    all.extend(guided(puzzle, "linear conflict", |_| Ok((LinearConflict, 0))));
    for &preset in presets {
        all.extend(guided(puzzle, &format!("{preset:?} patterns").to_lowercase(), move |search| {
            let database = PatternDatabase::build(search, &Partition::preset(puzzle, preset))?;
            let memory = database.memory();
            Ok((database, memory))
        }));
    }
    all
}

/// The three engines that take a heuristic. `make` returns it with its bytes.
pub fn guided<'a, P: Shared, H: Heuristic<P, Memo: Send> + Sync + 'a>(
    puzzle: &'a P,
    heuristic: &str,
    make: impl Fn(&mut Search) -> Result<(H, u64), TableError> + Copy + 'a,
) -> [Strategy<'a, P>; 3] {
    type Engine<P, H, S, M> = fn(&mut Search, &P, &S, &H) -> Outcome<S, M>;
    let strategy = |name: &str, engine: Engine<P, H, P::State, P::Move>| Strategy {
        name: format!("{name} + {heuristic}"),
        set_up: Box::new(move |search| {
            let (heuristic, memory) = make(search)?;
            Ok(Ready {
                solve: Box::new(move |search, start| engine(search, puzzle, start, &heuristic)),
                memory,
            })
        }),
    };
    [
        strategy("ida_star", Search::ida_star),
        strategy("parallel_ida_star", Search::parallel_ida_star),
        strategy("a_star", Search::a_star),
    ]
}

fn plain<'a, P: Puzzle>(
    name: &str,
    solve: impl Fn(&mut Search, &P::State) -> Outcome<P::State, P::Move> + Copy + 'a,
) -> Strategy<'a, P> {
    Strategy {
        name: name.into(),
        set_up: Box::new(move |_| Ok(Ready { solve: Box::new(solve), memory: 0 })),
    }
}

fn table<'a, P: Puzzle + 'a>(
    name: &str,
    build: impl Fn(&mut Search) -> Result<Table<&'a P>, TableError> + 'a,
) -> Strategy<'a, P> {
    let set_up = move |search: &mut Search| {
        let table = build(search)?;
        Ok(Ready { memory: table.memory(), solve: Box::new(move |_, start| table.solve(start)) })
    };
    Strategy { name: name.into(), set_up: Box::new(set_up) }
}
