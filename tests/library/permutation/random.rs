//! Everything that is derived from the moves, against a plain search of random puzzles.

use std::ops::Range;

use fastrand::Rng;
use puzzle_search::laws::Checker;
use puzzle_search::permutation::{PatternDatabase, PermutationPuzzle};
use puzzle_search::{Goals, Heuristic, KeyFormat, Puzzle, Ranking, Search};

use crate::support::effort;
use crate::support::model::{Model, Slots, position};

#[test]
fn small_puzzles_agree_with_the_model() {
    check_puzzles(0..effort(120).into(), 600);
}

#[test]
#[ignore = "slow without optimisation"]
fn larger_puzzles_agree_with_the_model() {
    check_puzzles(120..700, 8_000);
}

fn check_puzzles(seeds: Range<u64>, most_states: usize) {
    let mut checked = 0;
    for seed in seeds.clone() {
        let mut rng = Rng::with_seed(seed);
        let model = Model::random(&mut rng);
        let (Some(puzzle), Some(distances)) = (model.puzzle(), model.distances(most_states)) else {
            continue;
        };
        println!("seed {seed}: {model:?}");
        check_counts(&puzzle, &distances);
        check_solvability(&puzzle, &model, &distances, &mut rng);
        check_heuristic(&puzzle, &distances, &mut rng);
        checked += 1;
    }
    assert!(3 * checked > seeds.count());
}

fn check_counts(puzzle: &PermutationPuzzle, distances: &[(Slots, u32)]) {
    let layers = distances.chunk_by(|a, b| a.1 == b.1);
    let counts: Vec<_> = layers.map(|layer| layer.len() as u64).collect();
    assert_eq!(Search::new().threads(1).count_states(puzzle).unwrap(), counts);
    assert!(puzzle.size().is_none_or(|size| size.to_u128() == Some(distances.len() as u128)));
    assert!(puzzle.min_solvable_states() <= distances.len() as u64);
}

fn check_solvability(
    puzzle: &PermutationPuzzle,
    model: &Model,
    distances: &[(Slots, u32)],
    rng: &mut Rng,
) {
    let ranking = puzzle.ranking().unwrap();
    let format = puzzle.key_format().unwrap();
    for _ in 0..30 {
        let state = if rng.bool() {
            model.random_state(rng)
        } else {
            rng.choice(distances).unwrap().0.clone()
        };
        let is_solvable = distances.iter().any(|(known, _)| *known == state);
        let position = position(puzzle, &state);
        assert_eq!(puzzle.is_unsolvable(&position), !is_solvable, "{state:?}");
        match ranking.rank(&position) {
            Some(rank) => assert_eq!(ranking.unrank(rank).as_ref(), Some(&position)),
            None => assert!(!is_solvable, "{state:?}"),
        }
        let mut bytes = vec![0; format.key_len()];
        format.write(&puzzle.encode(&position), &mut bytes);
        assert_eq!(format.read(&bytes), Some(position));
    }
}

/// The budgets are so tight that the tables know only a part of the puzzle.
fn check_heuristic(puzzle: &PermutationPuzzle, distances: &[(Slots, u32)], rng: &mut Rng) {
    let mut search = Search::new().threads(1);
    let bytes = 66_000 + (1000 << rng.u32(3..10));
    let database = PatternDatabase::build(&mut search, puzzle, bytes).unwrap();
    assert!(database.memory() <= bytes);
    for (state, distance) in distances {
        assert!(database.estimate(puzzle, &position(puzzle, state)).0 <= *distance, "{state:?}");
    }
    let near = distances.partition_point(|&(_, distance)| distance <= 4);
    for (state, distance) in (0..5).map(|_| &distances[rng.usize(..near)]) {
        let solution = search.ida_star(puzzle, &position(puzzle, state), &database).into_solution();
        assert_eq!(solution.unwrap().len(), *distance as usize);
    }
    Checker::new(puzzle).goals().predecessors().heuristic(&database).budget(3000).run().unwrap();
}
