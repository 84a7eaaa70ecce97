use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::abstraction::AbstractPuzzle;
use super::database::{GrowingDatabase, PatternDatabase};
use super::pattern::CoordinatePattern;
use super::reduced::best_pattern;
use super::two_bit::{TwoBitBuilder, TwoBitTable};
use crate::permutation::definition::Definition;
use crate::permutation::orbit::Orbit;
use crate::permutation::puzzle::PermutationPuzzle;
use crate::permutation::ranking::{Coordinate, CoordinateKind, CoordinateSpace};
use crate::permutation::turns::Turn;
use crate::puzzle::{Heuristic, Puzzle, StopReason};
use crate::search::Search;
use crate::solver::TableBuilder;
use crate::table::{Cache, FileError};

#[test]
fn a_reduced_table_has_the_distances_of_a_whole_one() {
    let definition = include_str!("../../../puzzles/2x2x2.tws").parse().unwrap();
    let (cube, mut search) = (PermutationPuzzle::new(definition).unwrap(), Search::new());
    let compiled = cube.compiled();
    let reduced =
        search.run(|monitor| best_pattern(compiled, 10_000_000, monitor)).unwrap().unwrap();
    let coordinates = reduced.coordinates.clone();
    let whole = CoordinatePattern { coordinates, symmetries: Vec::new(), ..reduced };
    let [reduced, whole] = [reduced, whole].map(|pattern| {
        let abstraction = search.run(|monitor| AbstractPuzzle::new(compiled, pattern, monitor));
        search.reverse_bfs_table(abstraction.unwrap()).unwrap()
    });
    // The four rotations that keep a face, and their reflections.
    assert!(7 * reduced.memory() < whole.memory());

    let (mut rng, mut position) = (fastrand::Rng::with_seed(1), cube.goal());
    for step in 0..20_000 {
        if step % 20 == 0 {
            position = cube.goal();
        }
        cube.apply(&mut position, Turn(rng.u16(..18)));
        let [ours, theirs] = [&reduced, &whole]
            .map(|table| table.distance(&table.puzzle().space.rank(|_, it| it.hash(&position))?));
        assert!(ours.is_some() && ours == theirs, "{position:?}");
    }
}

/// The twists of the pocket cube with its top pieces, as one class or told apart.
fn twists_and_face(is_one_class: bool) -> AbstractPuzzle {
    let definition = include_str!("../../../puzzles/2x2x2.tws").parse().unwrap();
    let cube = PermutationPuzzle::new(definition).unwrap();
    let top = vec![0, 1, 2, 3];
    let classes = if is_one_class { vec![top] } else { top.chunks(1).map(Vec::from).collect() };
    let kinds =
        [CoordinateKind::Orientation, CoordinateKind::Locations { classes, oriented: false }];
    let coordinates = kinds.map(|kind| Coordinate { orbit: 0, kind }).into();
    Search::new().run(|monitor| {
        let symmetries =
            best_pattern(cube.compiled(), 10_000_000, monitor).unwrap().unwrap().symmetries;
        let pattern =
            CoordinatePattern { coordinates, symmetries, positions: 0.0, has_two_bits: true };
        AbstractPuzzle::new(cube.compiled(), pattern, monitor).unwrap()
    })
}

/// Holds a table to the definition of its entries, by the exact distances.
fn assert_two_bits(table: &TwoBitTable, abstraction: &AbstractPuzzle) {
    let exact = Search::new().reverse_bfs_table(abstraction).unwrap();
    let exact: Vec<_> =
        (0..abstraction.space.size).map(|it| exact.distance(&it).unwrap()).collect();
    let within = |depth| exact.iter().filter(|&&distance| distance <= depth).count();
    let base = (0..).find(|&depth| within(depth + 1) > exact.len() / 32).unwrap();
    for (word, first) in exact.chunks(64).zip((0..).step_by(64)) {
        let least = *word.iter().min().unwrap();
        for (&distance, rank) in word.iter().zip(first..) {
            let expected = if distance <= base { least } else { distance.min(base + 3) };
            assert_eq!(table.distance(rank), expected, "{rank}");
        }
    }
}

#[test]
fn two_bits_have_the_distances_about_their_base_however_often_the_build_is_paused() {
    for abstraction in [true, false].map(twists_and_face) {
        let mut builder = TwoBitBuilder::new(abstraction.space.clone());
        let table = loop {
            match builder.finish(&mut Search::new().timeout(Duration::ZERO), None) {
                Ok(table) => break table,
                Err(error) => assert_eq!(error, StopReason::TimeLimit.into()),
            }
        };
        assert_two_bits(&table, &abstraction);
    }
}

/// The table, and the warnings on the way. With `may_build` false, it must come from the folder.
fn cached(space: &Arc<CoordinateSpace>, folder: &Path, may_build: bool) -> (TwoBitTable, u32) {
    let (mut search, mut warnings) = (Search::new().max_nodes((!may_build).then_some(0)), 0);
    let cache = &mut Cache { folder, warn: &mut |_: &Path, _: &FileError| warnings += 1 };
    (TwoBitBuilder::new(space.clone()).finish(&mut search, Some(cache)).unwrap(), warnings)
}

#[test]
fn two_bits_are_cached_and_a_damaged_file_is_replaced() {
    let (abstraction, folder) = (twists_and_face(true), tempfile::tempdir().unwrap());
    assert_eq!(cached(&abstraction.space, folder.path(), true).1, 0);
    let path = std::fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&path).unwrap();
    for byte in [0, whole.len() - 9, whole.len()] {
        let mut damaged = whole.clone();
        match damaged.get_mut(byte) {
            Some(byte) => *byte ^= 1,
            None => damaged.truncate(100),
        }
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(cached(&abstraction.space, folder.path(), true).1, 1);
        assert_two_bits(&cached(&abstraction.space, folder.path(), false).0, &abstraction);
    }
}

#[test]
#[cfg(target_endian = "little")]
fn two_bits_of_version_1_still_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1-two-bit");
    let abstraction = twists_and_face(true);
    assert_two_bits(&cached(&abstraction.space, &folder, false).0, &abstraction);
}

/// Six plain pieces and four that flip, under a few random moves.
fn random_puzzle(rng: &mut fastrand::Rng) -> Option<PermutationPuzzle> {
    let mut definition = Definition::new().set("A", 6, 1).unwrap().set("B", 4, 2).unwrap();
    for name in &["U", "R", "F", "L"][..rng.usize(2..=4)] {
        let [plain, flipping] = [6, 4].map(|len| {
            let mut sources = Vec::from_iter(0..len);
            // Pieces that stay put make the moves that fix a look-up.
            let first = rng.usize(..3);
            rng.shuffle(&mut sources[first..]);
            sources
        });
        let flips = [(); 4].map(|()| u8::from(rng.u8(..4) == 0));
        definition = definition.turn(name, &[("A", &plain, &[]), ("B", &flipping, &flips)]).ok()?;
    }
    PermutationPuzzle::new(definition).ok()
}

/// A database of two bits that knows most pieces, unless too few of them move for such a table.
fn two_bit_database(puzzle: &PermutationPuzzle) -> Option<PatternDatabase> {
    let compiled = puzzle.compiled();
    let told_apart = |(orbit, of_orbit): (usize, &Orbit)| {
        let classes = (0..of_orbit.kinds.len().min(4)).map(|kind| vec![kind]).collect();
        Coordinate { orbit, kind: CoordinateKind::Locations { classes, oriented: true } }
    };
    let coordinates = compiled.orbits.iter().enumerate().map(told_apart).collect();
    let pattern =
        CoordinatePattern { coordinates, symmetries: vec![], positions: 0.0, has_two_bits: true };
    let mut search = Search::new().threads(1);
    let abstraction = search.run(|it| AbstractPuzzle::new(compiled, pattern.clone(), it)).unwrap();
    abstraction.space.has_rows().then(|| {
        let mut growing = GrowingDatabase::new(10_000_000);
        growing.patterns = Some(vec![pattern]);
        let mut builder = TableBuilder { cache: None, unfinished: &mut Default::default() };
        growing.finish(&mut search, compiled, &mut builder).unwrap()
    })
}

#[test]
#[ignore = "slow without optimisation"]
fn two_bits_change_no_length_on_random_puzzles() {
    let (mut rng, mut search, mut checked) = (fastrand::Rng::with_seed(1), Search::new(), 0);
    while checked < 40 {
        let Some(puzzle) = random_puzzle(&mut rng) else { continue };
        let Some(database) = two_bit_database(&puzzle) else { continue };
        let exact = search.reverse_bfs_table(&puzzle).unwrap();
        for depth in 0..exact.depth_counts().len() as u32 {
            for (index, position) in exact.states_at(depth).enumerate() {
                assert!(database.estimate(&puzzle, &position).0 <= depth, "{position:?}");
                if index < 5 && depth <= 12 {
                    let outcome = search.ida_star(&puzzle, &position, &database);
                    assert_eq!(outcome.cost(), Some(depth.into()), "{position:?}");
                }
            }
        }
        checked += 1;
    }
}
