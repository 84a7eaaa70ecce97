//! A count on disk is right on every path, and keeps its limits.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use puzzle_search::{CancelToken, KnightsFen, Law, Locality, Search, StopReason, TableError};
use tempfile::tempdir;

use super::{SMALL_BUDGET, on_disk, sliding};
use crate::support::grid_maze::{Form, Maze};

fn count(maze: &Maze, search: impl FnOnce(Search) -> Search) -> Result<Vec<u64>, TableError> {
    let folder = tempdir().unwrap();
    search(on_disk(folder.path())).count_states(maze)
}

#[test]
fn every_form_and_locality_counts_a_whole_space_both_ways() {
    for form in [Form::Bulk, Form::Ranks, Form::Keys(3)] {
        for locality in [Locality::Anywhere, Locality::Reversible] {
            let maze = Maze { goals: vec![5, 77, 5], ..Maze::new(20_011, locality, form) };
            assert_eq!(count(&maze, |it| it), Ok(maze.expected(usize::MAX)), "{maze:?}");
            let folder = tempdir().unwrap();
            let forward = on_disk(folder.path()).max_depth(4).count_reachable(&maze, [9, 1, 2]);
            assert_eq!(forward, Ok(maze.plain_counts(&[9, 1, 2], false, 4)), "{maze:?}");
        }
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_least_budget_needs_segments_and_spills_and_is_kept() {
    for (size, locality, form, depth) in [
        (9_000_001, Locality::Reversible, Form::Bulk, 7),
        (9_000_001, Locality::Anywhere, Form::Bulk, 10),
        (9_000_001, Locality::Reversible, Form::Ranks, 7),
        (9_000_001, Locality::Anywhere, Form::Keys(8), 10),
        (u64::MAX / 2, Locality::Reversible, Form::Ranks, 6),
        // A bucket of these keys is larger than the set, which must take it in turns.
        (9_000_001, Locality::Reversible, Form::Keys(500), 6),
    ] {
        let (maze, folder) = (Maze::new(size, locality, form), tempdir().unwrap());
        let mut search = on_disk(folder.path()).max_depth(depth);
        let counts = search.count_states(&maze).unwrap();
        assert_eq!(counts, maze.expected(depth as usize), "{maze:?}");
        let stats = search.stats();
        assert_eq!((stats.nodes, stats.depth, stats.disk), (counts.iter().sum(), depth, 0));
        assert!(stats.peak_memory <= SMALL_BUDGET);
    }
}

#[test]
fn moves_that_only_lead_on_need_no_old_layers() {
    // The steps all leave 1 modulo 1000, so a state's remainder tells its depth.
    let steps = vec![1, 1001, 7001, 90_001];
    let maze = Maze { steps, ..Maze::new(10_000_000, Locality::Forward, Form::Keys(4)) };
    for maze in [Maze { form: Form::Bulk, ..maze.clone() }, maze] {
        assert_eq!(count(&maze, |it| it.max_depth(22)), Ok(maze.expected(22)));
    }
}

#[test]
fn tiny_spaces_and_no_goals() {
    for form in [Form::Bulk, Form::Ranks, Form::Keys(1)] {
        let maze = Maze::new(1, Locality::Anywhere, form);
        assert_eq!(count(&maze, |it| it), Ok(vec![1]));
        assert_eq!(count(&maze, |it| it.max_depth(0)), Ok(vec![1]));
        assert_eq!(count(&Maze { goals: vec![], ..maze }, |it| it), Ok(vec![]));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_built_in_puzzles_agree_with_the_search_in_memory() {
    for (rows, columns, depth, megabytes) in [(2, 5, 99, 1), (3, 4, 99, 8), (4, 4, 20, 1)] {
        let (puzzle, folder) = (sliding(rows, columns), tempdir().unwrap());
        let search = on_disk(folder.path()).max_memory(megabytes * 1_000_000);
        let expected = Search::new().max_depth(depth).count_states(&puzzle).unwrap();
        assert_eq!(search.max_depth(depth).count_states(&puzzle), Ok(expected));
    }
    let (knights, folder) = (KnightsFen::new(), tempdir().unwrap());
    let counts = on_disk(folder.path()).max_memory(4_000_000).count_states(&knights);
    assert_eq!(counts, Ok(Search::new().count_states(&knights).unwrap()));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_small_budget_goes_on_from_a_large_one_with_layers_many_times_its_size() {
    let (puzzle, folder) = (sliding(4, 4), tempdir().unwrap());
    let search = Search::new().work_dir(folder.path()).max_depth(25);
    let stopped = search.clone().max_nodes(12_000_000).count_states(&puzzle);
    assert_eq!(stopped, Err(StopReason::NodeLimit.into()));
    // Published by Korf and Schultze in 2005.
    assert_eq!(search.max_memory(3_500_000).count_states(&puzzle).unwrap()[25], 36_142_146);
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let maze = Maze::new(5000, Locality::Reversible, Form::Ranks);
    let needs_more = |it: Search| it.max_memory(1000);
    assert!(matches!(count(&maze, needs_more), Err(TableError::TooLarge { budget: ..=1000, .. })));
    for form in [Form::Nothing, Form::Keys(40_000)] {
        assert_eq!(count(&Maze { form, ..maze.clone() }, |it| it), Err(TableError::NoByteForm));
    }
    let folder = tempdir().unwrap();
    let invalid = on_disk(folder.path()).count_reachable(&maze, [5000]);
    assert_eq!(invalid, Err(StopReason::InvalidStart.into()));
    let liar = Maze { locality: Locality::Forward, ..maze };
    assert_eq!(count(&liar, |it| it), Err(StopReason::BrokenLaw(Law::Locality).into()));
}

#[test]
fn progress_tells_the_disk_and_the_time_left_and_a_cancel_is_heeded() {
    let (token, last, folder) =
        (CancelToken::new(), Arc::new(Mutex::new(None)), tempdir().unwrap());
    let search = on_disk(folder.path()).cancel_on(&token).timeout(Duration::from_secs(60));
    let reported = Arc::clone(&last);
    let mut search = search.on_progress(move |stats| {
        if stats.disk > 0 && stats.time_left.is_some() {
            reported.lock().unwrap().get_or_insert(*stats);
            token.cancel();
        }
    });
    assert_eq!(search.count_states(&sliding(4, 4)), Err(StopReason::Cancelled.into()));
    assert!(last.lock().unwrap().unwrap().depth > 0);
}
