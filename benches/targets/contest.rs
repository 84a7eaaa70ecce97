//! Times two sides of a contest in one run, and reports their ratio.

use std::fmt::{Debug, Write};
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use criterion::{Criterion, SamplingMode};

pub struct Arena {
    criterion: Criterion,
    /// Whether times count. `cargo test` and `--test` only check that the sides agree.
    measuring: bool,
    csv: String,
}

/// A named piece of work, which returns an answer for the other side to match.
pub struct Side<F>(pub &'static str, pub F);

impl Arena {
    pub fn from_args() -> Self {
        let has = |flag: &str| env::args().any(|arg| arg == flag);
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(1500))
            .configure_from_args();
        Self { criterion, measuring: has("--bench") && !has("--test"), csv: String::new() }
    }

    /// Whether to run the contests that take minutes and gigabytes.
    pub fn is_heavy(&self) -> bool {
        env::var_os("HEAVY").is_some()
    }

    pub fn is_measuring(&self) -> bool {
        self.measuring
    }

    /// Benchmarks `ours` under criterion, with a turn of `peer` before each sample. Taking turns
    /// exposes both sides to the same noise, and the ratio is the median over the turns.
    pub fn contest<T: PartialEq + Debug>(
        &mut self,
        name: &str,
        Side(our_name, mut ours): Side<impl FnMut() -> T>,
        Side(peer_name, mut peer): Side<impl FnMut() -> T>,
    ) {
        let mut turns = Vec::new();
        let mut group = self.criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).bench_function(our_name, |bencher| {
            bencher.iter_custom(|iterations| {
                let (expected, peer_time) = timed(&mut peer);
                let ((), time) =
                    timed(|| (0..iterations).for_each(|_| assert_eq!(black_box(ours()), expected)));
                turns.push((time.as_secs_f64() / iterations as f64, peer_time.as_secs_f64()));
                time
            });
        });
        group.finish();
        // The turns before the last ten were criterion's warm-up.
        self.report(name, peer_name, &turns[turns.len().saturating_sub(10)..]);
    }

    /// A contest that is too slow for criterion's ten samples: so many turns each.
    pub fn long_contest<T: PartialEq + Debug>(
        &mut self,
        name: &str,
        turns: usize,
        Side(_, mut ours): Side<impl FnMut() -> T>,
        Side(peer_name, mut peer): Side<impl FnMut() -> T>,
    ) {
        let turn = |_| {
            let ((expected, peer_time), (answer, time)) = (timed(&mut peer), timed(&mut ours));
            assert_eq!(answer, expected, "{name}");
            (time.as_secs_f64(), peer_time.as_secs_f64())
        };
        let turns: Vec<_> = (0..if self.is_selected(name) { turns } else { 0 }).map(turn).collect();
        self.report(name, peer_name, &turns);
    }

    /// Whether the command line's filter, if there is one, is a part of this name.
    pub fn is_selected(&self, name: &str) -> bool {
        env::args().nth(1).is_none_or(|filter| {
            filter.starts_with('-') || filter.split('|').any(|it| name.contains(it))
        })
    }

    /// Reports turns of our seconds and the peer's.
    pub fn report(&mut self, name: &str, peer: &str, turns: &[(f64, f64)]) {
        if !self.measuring || turns.is_empty() {
            return;
        }
        let ours = median(turns.iter().map(|turn| turn.0));
        let theirs = median(turns.iter().map(|turn| turn.1));
        let ratio = median(turns.iter().map(|turn| turn.1 / turn.0));
        let [our_time, their_time] = [ours, theirs].map(Duration::from_secs_f64);
        println!("=> {name}: {our_time:.2?}; {peer}: {their_time:.2?}; ratio {ratio:.2}\n");
        let _ = writeln!(self.csv, "{name};{peer};{ours};{theirs};{ratio}");
    }

    /// Prints a figure that is no ratio.
    pub fn note(&self, name: &str, figure: impl FnOnce() -> String) {
        if self.measuring && self.is_selected(name) {
            println!("=> {name}: {}\n", figure());
        }
    }

    pub fn finish(self) {
        if !self.csv.is_empty() {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("ratios.csv");
            fs::write(path, format!("contest;peer;our seconds;their seconds;ratio\n{}", self.csv))
                .unwrap();
        }
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    let result = black_box(work());
    (result, started.elapsed())
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// How far `work` raises the process's resident memory, as Linux counts it.
pub fn peak_memory<T>(work: impl FnOnce() -> T) -> String {
    let high_water = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        line.trim().strip_suffix(" kB")?.parse::<f64>().ok()
    };
    // Writing 5 lowers the mark to the present use.
    let before = fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| high_water());
    black_box(work());
    match before.zip(high_water()) {
        Some((before, after)) => format!("{:.0} MB at peak", (after - before) * 1024e-6),
        None => "the peak memory is not known on this system".into(),
    }
}
