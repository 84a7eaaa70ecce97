//! Every engine and heuristic by depth. To add a puzzle, add a call of `by_depth`.

#[path = "../examples/compare/strategies.rs"]
#[allow(dead_code, reason = "only `compare` reports memory")]
mod strategies;

use std::cell::OnceCell;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use puzzle_search::sliding::Preset;
use puzzle_search::{KnightsFen, Puzzle, Search, SlidingPuzzle, scrambles};
use strategies::Strategy;

fn engines(criterion: &mut Criterion) {
    let knights = KnightsFen::new();
    by_depth(criterion, "knights", strategies::both_ways(&knights, 8), &[6, 12, 18], |depth| {
        scrambles(&knights, depth, 1).take(10).collect()
    });

    for (side, depths) in [(3, [10, 20, 30]), (4, [15, 30, 45])] {
        let puzzle = SlidingPuzzle::new(side, side).unwrap();
        let strategies = strategies::sliding(&puzzle, 10, &[Preset::Quick]);
        by_depth(criterion, &format!("{side}x{side}"), strategies, &depths, |depth| {
            scrambles(&puzzle, depth, 1).take(10).collect()
        });
    }
}

/// Times each strategy on the starts of each depth, until it needs over a million nodes for one.
fn by_depth<P: Puzzle>(
    criterion: &mut Criterion,
    name: &str,
    strategies: Vec<Strategy<'_, P>>,
    depths: &[u32],
    starts: impl Fn(u32) -> Vec<P::State>,
) {
    let mut group = criterion.benchmark_group(name);
    let cases: Vec<_> =
        depths.iter().map(|&depth| (depth, starts(depth), OnceCell::new())).collect();
    for strategy in strategies {
        // A table that does not fit has nothing to time.
        let Ok(ready) = (strategy.set_up)(&mut Search::new()) else { continue };
        for (depth, starts, agreed) in &cases {
            let lengths = |mut search: Search| {
                let length = |start| Some((ready.solve)(&mut search, start).into_solution()?.len());
                starts.iter().map(length).collect::<Option<Vec<_>>>()
            };
            let Some(found) = lengths(Search::new().max_nodes(1_000_000)) else { break };
            assert_eq!(agreed.get_or_init(|| found.clone()), &found, "{}", strategy.name);
            group.bench_function(BenchmarkId::new(&strategy.name, depth), |bencher| {
                bencher.iter(|| lengths(Search::new()));
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = engines
}
criterion_main!(benches);
