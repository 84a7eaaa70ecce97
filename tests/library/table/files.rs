use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use puzzle_search::sliding::{Partition, PatternDatabase};
use puzzle_search::{
    EightPuzzle, FileError, Goals, IoError, KnightsFen, Search, SlidingPuzzle, Table,
    check_save_path, reverse_bfs_table,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::graph::Chain;
use crate::support::plain::Plain;
use crate::support::{oracle, seeded};

fn sliding(rows: usize, columns: usize) -> SlidingPuzzle {
    SlidingPuzzle::new(rows, columns).unwrap()
}

fn bytes_of<P: Goals>(table: &Table<P>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_to(&mut bytes).unwrap();
    bytes
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// These files pin format version 1 and every built-in rank order. Never write them again.
#[test]
fn version_1_files_open_whole() {
    fn assert_whole<P: Goals<State: Eq + std::hash::Hash>>(puzzle: P, name: &str, depth: u32) {
        let expected = oracle::distances(&puzzle, puzzle.goals().next().unwrap(), depth);
        let table = Table::load(puzzle, fixture(name)).unwrap();
        assert_eq!(table.depth_counts().iter().sum::<u64>(), expected.len() as u64, "{name}");
        assert!(
            expected.iter().all(|(state, &distance)| table.distance(state) == Some(distance)),
            "{name}"
        );
        assert_eq!(table.is_complete(), depth == u32::MAX);
    }
    assert_whole(sliding(2, 3), "v1-2x3.table", u32::MAX);
    assert_whole(sliding(3, 2), "v1-3x2-compact.table", u32::MAX);
    assert_whole(Chain::new(300), "v1-chain.table", u32::MAX);
    assert_whole(sliding(4, 4), "v1-4x4-depth-5.table", 5);
    assert_whole(sliding(4, 5), "v1-4x5-depth-5.table", 5);
    assert_whole(KnightsFen::new(), "v1-knights-depth-4.table", 4);
}

#[test]
fn version_1_pattern_databases_open() {
    let (puzzle, folder) = (sliding(2, 4), tempfile::tempdir().unwrap());
    for file in fs::read_dir(fixture("v1-patterns")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let partition = Partition::new(&puzzle, [&[1, 2, 3, 5, 6][..], &[4, 7]]).unwrap();
    // With no nodes to spend, nothing can be built.
    let mut search = Search::new().max_nodes(0);
    let loaded = PatternDatabase::build_cached(&mut search, &partition, &folder, |_, error| {
        panic!("{error}")
    })
    .unwrap();
    let built = PatternDatabase::build(&mut Search::new(), &partition).unwrap();
    for board in puzzle.random_boards(1).take(500) {
        let estimate = |database| puzzle_search::Heuristic::estimate(database, &puzzle, &board).0;
        assert_eq!(estimate(&loaded), estimate(&built));
    }
}

/// A file with each kind of entries, and its puzzle.
fn small_files() -> [(Vec<u8>, SlidingPuzzle); 3] {
    [
        reverse_bfs_table(sliding(2, 3)),
        Search::new().compact_table(sliding(2, 3)),
        Search::new().max_depth(3).reverse_bfs_table(sliding(4, 4)),
    ]
    .map(Result::unwrap)
    .map(|table| (bytes_of(&table), table.puzzle().clone()))
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    for (bytes, puzzle) in small_files() {
        let read = |bytes: &[u8]| Table::read_from(&puzzle, bytes);
        assert_eq!(bytes_of(&read(&bytes).unwrap()), bytes);
        for len in 0..bytes.len() {
            assert!(matches!(read(&bytes[..len]), Err(FileError::Truncated)), "{len}");
        }
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            let error = read(&damaged).unwrap_err();
            match bit / 8 {
                0..8 => assert!(matches!(error, FileError::NotATable)),
                8..12 if bit != 64 => assert!(matches!(error, FileError::NewerVersion { .. })),
                _ => assert!(matches!(error, FileError::Damaged), "{bit}: {error}"),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Large enough for several blocks and threads.
    #[test]
    #[ignore = "slow without optimisation"]
    fn any_damage_to_a_large_file_is_refused(at: prop::sample::Index, change in 0..=255u8) {
        static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
            bytes_of(&reverse_bfs_table(Chain { len: 300_000, ranks: 1_200_000 }).unwrap())
        });
        let (mut bytes, at) = (BYTES.clone(), at.index(BYTES.len()));
        if change < 64 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= change
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let error = Table::load(Chain { len: 300_000, ranks: 1_200_000 }, &file).unwrap_err();
        prop_assert!(matches!(error, FileError::Truncated | FileError::Damaged));
    }
}

#[test]
fn a_lying_header_with_a_good_checksum_is_refused() {
    let [(bytes, _), ..] = small_files();
    for (field, lie) in
        [16, 24, 32, 40].into_iter().flat_map(|field| [(field, 1 << 40), (field, u64::MAX)])
    {
        let mut bytes = bytes.clone();
        bytes[field..field + 8].copy_from_slice(&lie.to_le_bytes());
        let checksum = xxh3_64(&bytes[..48]);
        bytes[48..56].copy_from_slice(&checksum.to_le_bytes());
        let error = Table::read_from(sliding(2, 3), &bytes[..]).unwrap_err();
        assert!(matches!(error, FileError::Truncated | FileError::Damaged), "{error}");
    }
}

#[test]
fn another_puzzle_or_goal_is_named() {
    let bytes = bytes_of(&reverse_bfs_table(sliding(2, 4)).unwrap());
    let open = |puzzle| Table::read_from(puzzle, &bytes[..]).unwrap_err();
    let with_goal = |goal: &str| SlidingPuzzle::with_goal(goal.parse().unwrap());
    assert!(matches!(open(sliding(4, 2)), FileError::WrongPuzzle { id } if id.contains("2x4")));
    assert!(matches!(open(with_goal("1 2 3 4/5 6 0 7")), FileError::WrongGoal));
    // This goal has the same rank, in the other half of the boards.
    assert!(matches!(open(with_goal("1 2 3 7/5 6 4 0")), FileError::WrongPuzzle { .. }));
    assert!(matches!(open(sliding(5, 5)), FileError::NoId));
    let nameless = reverse_bfs_table(Plain::without_bulk(sliding(2, 2))).unwrap();
    assert!(matches!(nameless.write_to(Vec::new()), Err(FileError::NoId)));
}

#[test]
fn tables_can_follow_each_other_in_a_stream_but_not_in_a_file() {
    let both =
        [bytes_of(&reverse_bfs_table(EightPuzzle::new()).unwrap()), small_files()[1].0.clone()]
            .concat();
    let mut stream = &both[..];
    assert_eq!(Table::read_from(sliding(3, 3), &mut stream).unwrap().depth_counts().len(), 32);
    assert_eq!(Table::read_from(sliding(2, 3), &mut stream).unwrap().depth_counts().len(), 22);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, both).unwrap();
    assert!(matches!(Table::load(sliding(3, 3), &file), Err(FileError::Damaged)));
}

#[test]
fn readers_see_a_whole_table_while_two_writers_race() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let tables = [
        reverse_bfs_table(sliding(3, 3)).unwrap(),
        Search::new().compact_table(sliding(3, 3)).unwrap(),
    ];
    tables[0].save(&path).unwrap();
    std::thread::scope(|scope| {
        let writers = tables
            .each_ref()
            .map(|table| scope.spawn(|| (0..20).for_each(|_| table.save(&path).unwrap())));
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert_eq!(
                Table::load(sliding(3, 3), &path).unwrap().depth_counts(),
                tables[0].depth_counts()
            );
        }
    });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(matches!(tables[0].save(&folder), Err(FileError::Io(_))));
}

#[test]
fn saving_replaces_only_a_table_or_an_empty_file() {
    let (table, folder) = (reverse_bfs_table(sliding(2, 2)).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("notes.txt");
    for text in ["my notes\n", "P", "\n"] {
        fs::write(&path, text).unwrap();
        for error in [check_save_path(&path).unwrap_err(), table.save(&path).unwrap_err()] {
            assert!(error.to_string().contains("notes.txt"), "{error}");
            assert!(matches!(error, FileError::WouldOverwrite { path: named } if named == path));
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let other_table = fs::read(fixture("v1-2x3.table")).unwrap();
    for old in [&[][..], &other_table, &other_table[..20]] {
        fs::write(&path, old).unwrap();
        check_save_path(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), old);
        table.save(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), bytes_of(&table));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_failed_save_keeps_the_systems_error_and_the_path() {
    let (table, folder) = (reverse_bfs_table(sliding(2, 2)).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("absent/table");
    let Err(FileError::Io(error)) = table.save(&path) else { panic!("the folder is absent") };
    assert_eq!(error.kind(), std::io::ErrorKind::NotFound);
    let error = error.downcast::<IoError>().unwrap();
    assert_eq!(error.path(), Some(&*path));
    assert_eq!(
        error.io_error().raw_os_error(),
        fs::File::create(&path).unwrap_err().raw_os_error()
    );
}
