//! The threaded engines in programs that use threads themselves. A fault here shows as a hang.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Barrier, LazyLock};
use std::time::Duration;
use std::{env, thread};

use puzzle_search::sliding::SlidingBoard;
use puzzle_search::{Locality, Outcome, Search, SlidingPuzzle, StopReason, heuristic};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::support::maze::{Maze, histogram};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// A search that would never end, whose heuristic calls `visit` at every node.
fn endless(search: &mut Search, visit: &(dyn Fn() + Sync)) -> Option<StopReason> {
    let puzzle = SlidingPuzzle::new(5, 5).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    let nothing = heuristic::from_fn(|_: &SlidingBoard| {
        visit();
        0
    });
    match search.parallel_ida_star(&puzzle, &board, &nothing) {
        Outcome::Stopped(reason) => Some(reason),
        _ => None,
    }
}

/// A count that is large enough to ask for threads.
fn count_2x5() -> u64 {
    Search::new().count_states(&SlidingPuzzle::new(2, 5).unwrap()).unwrap().iter().sum()
}

#[test]
#[ignore = "slow without optimisation"]
fn every_thread_count_gives_the_same_moves_nodes_and_order() {
    let mut maze = Maze::random(100_000, Locality::Reversible, &mut fastrand::Rng::with_seed(3));
    let reached = maze.reach(&[0]);
    assert!(reached.len() > 80_000);
    maze.goals = vec![reached[reached.len() * 9 / 10].0];
    let mut search = Search::new();
    let forward = (search.bfs(&maze, &0), search.stats().nodes);
    let both_ways = (search.bidirectional_bfs(&maze, &0), search.stats().nodes);
    let back = maze.reach(&maze.goals);
    for threads in [1, 2, 3, 8, 33] {
        pool(threads).install(|| {
            assert_eq!((search.parallel_bfs(&maze, &0), search.stats().nodes), forward);
            assert_eq!(
                (search.parallel_bidirectional_bfs(&maze, &0), search.stats().nodes),
                both_ways
            );
            let counts = search.count_reachable(&maze, vec![0]).unwrap();
            assert_eq!(counts, histogram(reached.iter().map(|met| met.1)));
            let table = search.table_from(&maze, vec![0]).unwrap();
            let listed =
                (0..table.depth_counts().len() as u32).flat_map(|depth| table.states_at(depth));
            assert!(listed.eq(back.iter().map(|met| met.0)));
        });
    }
}

#[test]
fn every_thread_count_gives_the_same_array() {
    let bytes = |threads| {
        let table = pool(threads)
            .install(|| Search::new().compact_table(SlidingPuzzle::new(2, 5).unwrap()));
        let mut bytes = Vec::new();
        table.unwrap().write_to(&mut bytes).unwrap();
        bytes
    };
    let alone = bytes(1);
    assert!([2, 3, 8, 33].into_iter().all(|threads| bytes(threads) == alone));
}

#[test]
fn the_caller_finishes_alone_while_the_pool_is_full() {
    // Three of the four threads are not let go until the fourth has its answers.
    let done = Barrier::new(4);
    let answers = pool(4).broadcast(|context| {
        let search = || {
            (endless(&mut Search::new().timeout(Duration::from_millis(50)), &|| ()), count_2x5())
        };
        let answer = (context.index() == 0).then(search);
        done.wait();
        answer
    });
    assert_eq!(answers[0], Some((Some(StopReason::TimeLimit), 1_814_400)));
}

#[test]
fn a_waiting_engine_runs_none_of_the_callers_jobs() {
    thread_local!(static IS_BUILDING: Cell<bool> = const { Cell::new(false) });
    for _ in 0..5 {
        let shared = LazyLock::new(|| {
            IS_BUILDING.set(true);
            (count_2x5(), IS_BUILDING.set(false)).0
        });
        pool(4).install(|| {
            (0..64).into_par_iter().with_max_len(1).for_each(|job| {
                // Such a job would wait for the value that its own thread is making.
                assert!(!IS_BUILDING.get());
                thread::sleep(Duration::from_micros(300));
                assert!(job % 20 != 0 || *shared == 1_814_400);
            });
        });
    }
}

#[test]
fn a_panic_on_any_thread_stops_the_others_and_reaches_the_caller() {
    let message = |search: &mut Search, visit: &(dyn Fn() + Sync)| {
        let run = AssertUnwindSafe(|| endless(search, visit));
        panic::catch_unwind(run).unwrap_err().downcast_ref::<&str>().copied()
    };
    pool(3).install(|| {
        let caller = thread::current().id();
        for on_caller in [false, true] {
            // Only one thread panics, and only once the others are well at work.
            let (nodes, panics) = (AtomicU32::new(0), AtomicU32::new(0));
            let visit = || {
                let is_due = nodes.fetch_add(1, Ordering::Relaxed) > 100_000
                    && (thread::current().id() == caller) == on_caller;
                if is_due && panics.fetch_add(1, Ordering::Relaxed) == 0 {
                    panic!("in the puzzle");
                }
            };
            assert_eq!(message(&mut Search::new(), &visit), Some("in the puzzle"));
        }
        let mut search = Search::new().on_progress(|_| panic!("in the report"));
        assert_eq!(message(&mut search, &|| ()), Some("in the report"));
    });
}

/// The test runs itself in a process whose threads would need more stack than there is memory.
#[test]
fn without_threads_the_caller_does_the_work() {
    if env::var_os("NO_THREADS").is_some() {
        assert!(thread::Builder::new().spawn(|| ()).is_err());
        return assert_eq!(count_2x5(), 1_814_400);
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["without_threads_the_caller", "--test-threads=1"])
        .envs([("NO_THREADS", "1".into()), ("RUST_MIN_STACK", (usize::MAX / 2).to_string())])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
