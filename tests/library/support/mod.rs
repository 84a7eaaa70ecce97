//! Puzzles and plain methods for the tests.

pub mod attempts;
pub mod graph;
pub mod grid_maze;
pub mod hanoi;
pub mod maze;
pub mod model;
pub mod network;
pub mod oracle;
pub mod pancakes;
pub mod plain;
pub mod stickers;

use proptest::test_runner::{Config, RngSeed};

/// So much work, of which an unoptimised build does only an eighth.
pub const fn effort(optimised: u32) -> u32 {
    if cfg!(debug_assertions) { optimised.div_ceil(8) } else { optimised }
}

/// The [`effort`] of so many cases, the same on every run.
pub fn seeded(cases: u32) -> Config {
    let cases = effort(cases);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
