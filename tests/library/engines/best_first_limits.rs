use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use puzzle_search::heuristic::Zero;
use puzzle_search::sliding::Manhattan;
use puzzle_search::{
    CancelToken, Ending, Outcome, Puzzle, Search, SlidingPuzzle, Stats, StopReason, Weighted,
};

const HEAP_BYTES: usize = 10_000;

/// An endless binary tree with no goal, whose states and keys claim to own heap memory.
#[derive(Default)]
struct Endless {
    /// Every state and key holds a clone, so that they can be counted.
    alive: Arc<()>,
    most_alive: AtomicUsize,
}

impl Puzzle for Endless {
    type State = (u64, Arc<()>);
    type Move = u64;
    type Key = Self::State;

    fn moves(&self, _: &Self::State) -> impl Iterator<Item = u64> {
        self.most_alive.fetch_max(Arc::strong_count(&self.alive), Relaxed);
        1..=2
    }
    fn apply(&self, state: &mut Self::State, mv: u64) {
        state.0 = state.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(17).wrapping_add(mv);
    }
    fn is_goal(&self, _: &Self::State) -> bool {
        false
    }
    fn encode(&self, state: &Self::State) -> Self::State {
        state.clone()
    }
    fn heap_bytes(&self, _: &Self::State) -> usize {
        HEAP_BYTES
    }
}

impl Weighted for Endless {
    fn cost(&self, _: &Self::State, mv: u64) -> u32 {
        mv as u32
    }
}

/// Why each engine stopped, its statistics, and the most heap memory that it held.
fn run_all(search: &Search) -> [(StopReason, Stats, u64); 5] {
    [0, 1, 2, 3, 4].map(|engine| {
        let (puzzle, mut search) = (Endless::default(), search.clone());
        let start = (1, Arc::clone(&puzzle.alive));
        let ending = match engine {
            0 => match search.a_star(&puzzle, &start, &Zero) {
                Outcome::Stopped(reason) => Ending::Stopped(reason),
                _ => Ending::Unproved,
            },
            1 => match search.cheapest(&puzzle, &start) {
                Outcome::Stopped(reason) => Ending::Stopped(reason),
                _ => Ending::Unproved,
            },
            2 => search.weighted_a_star(&puzzle, &start, &Zero, 2.0).ending(),
            3 => search.beam(&puzzle, &start, &Zero, 10_000).ending(),
            _ => search.anytime(&puzzle, &start, &Zero).ending(),
        };
        let Ending::Stopped(reason) = ending else { panic!("engine {engine} did not stop") };
        (reason, search.stats(), (puzzle.most_alive.into_inner() * HEAP_BYTES) as u64)
    })
}

#[test]
fn the_node_limit_is_exact() {
    for limit in [0, 1, 20_001] {
        for (reason, stats, _) in run_all(&Search::new().max_memory(u64::MAX).max_nodes(limit)) {
            assert_eq!((reason, stats.nodes), (StopReason::NodeLimit, limit));
        }
    }
}

#[test]
fn time_and_cancellation_stop_every_engine() {
    let (token, search) = (CancelToken::new(), Search::new().max_memory(u64::MAX));
    token.cancel();
    assert!(
        run_all(&search.clone().cancel_on(&token)).iter().all(|it| it.0 == StopReason::Cancelled)
    );
    let timed = search.timeout(Duration::from_millis(10));
    assert!(run_all(&timed).iter().all(|it| it.0 == StopReason::TimeLimit));
}

#[test]
fn heap_memory_counts_against_the_budget() {
    const BUDGET: u64 = 50_000_000;
    for (reason, stats, held) in run_all(&Search::new().max_memory(BUDGET)) {
        assert_eq!(reason, StopReason::MemoryLimit);
        assert!(
            stats.peak_memory <= BUDGET && (BUDGET / 3..BUDGET / 20 * 21).contains(&held),
            "{held}"
        );
    }
    assert!(run_all(&Search::new().max_memory(0)).iter().all(|it| it.0 == StopReason::MemoryLimit));
}

#[test]
#[ignore = "slow without optimisation"]
fn running_out_of_memory_loses_no_solution() {
    let puzzle = SlidingPuzzle::new(5, 5).unwrap();
    let board = puzzle.random_boards(1).next().unwrap();
    let attempt = Search::new().max_memory(3_000_000).anytime(&puzzle, &board, &Manhattan);
    assert_eq!(attempt.ending(), Ending::Stopped(StopReason::MemoryLimit));
    assert!(attempt.solution().is_some());
}

/// A start with many children, each of which is slow to tell that it has no moves.
#[derive(Default)]
struct DeadEnds {
    token: CancelToken,
    asked: AtomicUsize,
}

impl Puzzle for DeadEnds {
    type State = u32;
    type Move = u32;
    type Key = u32;

    fn moves(&self, &state: &u32) -> impl Iterator<Item = u32> {
        if state > 0 {
            self.asked.fetch_add(1, Relaxed);
            self.token.cancel();
            std::thread::sleep(Duration::from_micros(100));
        }
        1..if state == 0 { 2000 } else { 1 }
    }
    fn apply(&self, state: &mut u32, mv: u32) {
        *state = mv;
    }
    fn is_goal(&self, _: &u32) -> bool {
        false
    }
    fn encode(&self, state: &u32) -> u32 {
        *state
    }
}

#[test]
fn dead_ends_do_not_hide_a_cancel() {
    for is_beam in [true, false] {
        let puzzle = DeadEnds::default();
        let mut search = Search::new().cancel_on(&puzzle.token);
        let attempt = match is_beam {
            true => search.beam(&puzzle, &0, &Zero, 2000),
            false => search.weighted_a_star(&puzzle, &0, &Zero, 1.0),
        };
        assert_eq!(attempt.ending(), Ending::Stopped(StopReason::Cancelled));
        assert!(puzzle.asked.into_inner() < 1000);
    }
}
