//! Known puzzles, against their published figures.

use std::ops::ControlFlow;

use puzzle_search::laws::Checker;
use puzzle_search::permutation::{Definition, PatternDatabase, PermutationPuzzle, Solver};
use puzzle_search::{
    CancelToken, Heuristic, Outcome, Puzzle, Ranking, Search, StopReason, TableError, replay,
};

use super::{CUBE, POCKET_CUBE, definition, puzzle, restricted};

const T_PERM: &str = "R U R' U' R' F R2 U' R' U' R U R' F'";

fn ranks(puzzle: &PermutationPuzzle) -> Option<u64> {
    puzzle.ranking().map(|ranking| ranking.size())
}

/// A ring of pieces, with a turn of the ring and one more move.
fn ring(other: &[u8]) -> Definition {
    let turn: Vec<_> = (1..other.len() as u8).chain([0]).collect();
    let ring = Definition::new().set("P", other.len(), 1).unwrap();
    ring.turn("R", &[("P", &turn, &[])]).unwrap().turn("S", &[("P", other, &[])]).unwrap()
}

fn ring_with_swap(pieces: u8) -> Definition {
    ring(&[1, 0].into_iter().chain(2..pieces).collect::<Vec<_>>())
}

#[test]
#[ignore = "slow without optimisation"]
fn groups_have_their_published_orders_and_rankings_no_more_ranks() {
    let subgroups = [
        (POCKET_CUBE, "U,R,F", 3_674_160),
        (CUBE, "U,R", 73_483_200),
        (POCKET_CUBE, "U,R", 29_160),
        (CUBE, "U,R,F", 170_659_735_142_400),
    ];
    for (text, moves, order) in subgroups {
        let puzzle = restricted(text, moves);
        assert_eq!(puzzle.group_order().to_u128(), Some(order.into()), "{moves}");
        assert_eq!((puzzle.size(), ranks(&puzzle)), (Some(puzzle.group_order()), Some(order)));
    }
    let cube = puzzle(CUBE);
    assert_eq!(
        (cube.size().unwrap().to_string(), ranks(&cube)),
        ("43252003274489856000".into(), None)
    );

    // The Mathieu group M11, from its usual two generators.
    let mathieu = PermutationPuzzle::new(ring(&[0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7])).unwrap();
    assert_eq!(ranks(&mathieu), Some(7920));
    Checker::new(&mathieu).goals().predecessors().budget(20_000).run().unwrap();
}

#[test]
fn a_size_may_exceed_every_integer_type() {
    let size = PermutationPuzzle::new(ring_with_swap(40)).unwrap().size().unwrap();
    assert_eq!(size.to_string(), "815915283247897734345611269596115894272000000000"); // 40!
    assert_eq!(size.to_u128(), None);
}

#[test]
fn identical_pieces_are_ranked_without_tables_too() {
    let goal: Vec<_> = (0..16).map(|slot| slot / 4).collect();
    let ring = Definition::new().set("P", 16, 2).unwrap().goal("P", &goal, &[]).unwrap();
    let turn: Vec<_> = (1..16).chain([0]).collect();
    let swap: Vec<_> = [1, 0].into_iter().chain(2..16).collect();
    let flips: Vec<_> = (0..16).map(|slot| u8::from(slot == 0 || slot == 5)).collect();
    let ring = ring.turn("R", &[("P", &turn, &[])]).unwrap().turn("S", &[("P", &swap, &flips)]);
    let puzzle = PermutationPuzzle::new(ring.unwrap()).unwrap();
    assert_eq!(ranks(&puzzle), Some(63_063_000 << 15)); // 16! / 4!^4, and an even number of flips.
    let start = puzzle.scramble("R3 S R5 S R' S R7").unwrap();
    Checker::new(&puzzle).start(start).budget(2_000).run().unwrap();
}

/// OEIS A079761 and A079762.
#[test]
fn the_pocket_cube_has_its_published_counts_in_both_metrics() {
    let counts = Search::new().count_states(&restricted(POCKET_CUBE, "U,R,F")).unwrap();
    assert_eq!(counts, [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]);
    let quarters = definition(POCKET_CUBE).only_moves("U R F").unwrap().quarter_turns();
    let counts =
        Search::new().max_depth(6).count_states(&PermutationPuzzle::new(quarters).unwrap());
    assert_eq!(counts.unwrap(), [1, 6, 27, 120, 534, 2256, 8969]);
}

/// OEIS A080601.
#[test]
#[ignore = "slow without optimisation"]
fn the_cube_is_counted_by_its_keys_and_refused_without_a_depth() {
    assert_eq!(Search::new().max_depth(3).count_states(&puzzle(CUBE)).unwrap(), [1, 18, 243, 3240]);
    assert!(matches!(Search::new().count_states(&puzzle(CUBE)), Err(TableError::TooLarge { .. })));
}

#[test]
#[ignore = "slow without optimisation"]
fn rows_too_long_to_transpose_are_expanded_too() {
    // The moves of two rings do not meet, so the counts are those of one ring, convolved.
    let (turn, swap) = ([1, 2, 3, 4, 5, 6, 0], [1, 0, 2, 3, 4, 5, 6]);
    let both = ring(&swap).set("Q", 7, 1).unwrap().turn("T", &[("Q", &turn, &[])]).unwrap();
    let both = PermutationPuzzle::new(both.turn("V", &[("Q", &swap, &[])]).unwrap()).unwrap();
    let one = Search::new().count_states(&PermutationPuzzle::new(ring(&swap)).unwrap()).unwrap();
    let expected: Vec<u64> =
        (0..=12).map(|sum| (0..=sum).map(|it| one[it] * one[sum - it]).sum()).collect();
    assert_eq!(Search::new().max_depth(12).count_states(&both).unwrap(), expected);
}

#[test]
fn the_three_laws_of_the_cube_are_known() {
    let cube = puzzle(CUBE);
    let (corners, edges) = ([1, 0, 2, 3, 4, 5, 6, 7], [1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    let is_unsolvable = |twists: &[u8], flips: &[u8]| {
        cube.is_unsolvable(
            &cube.position(&[("CORNERS", &corners, twists), ("EDGES", &edges, flips)]).unwrap(),
        )
    };
    assert!(!is_unsolvable(&[1, 2, 0, 0, 0, 0, 0, 0], &[1; 12]));
    assert!(is_unsolvable(&[1; 8], &[]));
    assert!(is_unsolvable(&[], &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert!(cube.is_unsolvable(&cube.position(&[("CORNERS", &corners, &[])]).unwrap()));
    assert!(restricted(CUBE, "U,R").is_unsolvable(&cube.scramble("F").unwrap()));
}

#[test]
fn the_shipped_rotations_turn_the_faces_into_each_other() {
    for cube in [puzzle(CUBE), puzzle(POCKET_CUBE)] {
        for (seen, face) in [("x U x'", "F"), ("y F y'", "R"), ("z R z'", "U"), ("x2 U x2", "D")] {
            assert_eq!(cube.scramble(seen).unwrap(), cube.scramble(face).unwrap());
        }
        // U takes the corner URF to UFL.
        assert_eq!(cube.pieces(&cube.scramble("U").unwrap(), "CORNERS").unwrap()[0], (3, 0));
    }
}

#[test]
fn only_the_canonical_sequences_are_searched() {
    let cube = puzzle(CUBE);
    let turns: Vec<_> = cube.moves(&cube.goal()).collect();
    let pairs = turns.iter().flat_map(|&a| turns.iter().map(move |&b| (a, b)));
    assert_eq!(pairs.filter(|&(a, b)| !cube.is_redundant(a, b)).count(), 243);
    assert_eq!(cube.spell(&turns[..4]), "U U2 U' D");
    assert_eq!((cube.turn("U3"), cube.turn("x")), (Some(turns[2]), None));
}

/// The cross has 190,080 positions, and needs at most 8 moves.
#[test]
#[ignore = "slow without optimisation"]
fn ignored_pieces_give_a_partial_goal() {
    let cross = definition(CUBE).ignore_pieces("CORNERS", &[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    let cross = cross.ignore_pieces("EDGES", &[0, 1, 2, 3, 8, 9, 10, 11]).unwrap();
    let cross = PermutationPuzzle::new(cross).unwrap();
    assert_eq!(cross.size().unwrap().to_u128(), Some(190_080));
    assert!(cross.is_goal(&cross.scramble("R U R'").unwrap()));
    let table = Search::new().reverse_bfs_table(&cross).unwrap();
    assert_eq!(table.depth_counts(), [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]);
    let hardest = table.states_at(8).next().unwrap();
    assert_eq!(Solver::new(&cross).solve(&hardest).into_solution().unwrap().len(), 8);
}

#[test]
fn every_engine_solves_the_cube() {
    let (cube, mut search) = (puzzle(CUBE), Search::new());
    let start = cube.scramble("R L U2 F").unwrap();
    let database = PatternDatabase::build(&mut search, &cube, 1_000_000).unwrap();
    assert!(search.stats().peak_memory <= 1_000_000);
    Checker::new(&cube).start(start.clone()).heuristic(&database).budget(2_000).run().unwrap();
    let mut all = Vec::new();
    let outcomes = [
        search.bfs(&cube, &start),
        search.bidirectional_bfs(&cube, &start),
        search.a_star(&cube, &start, &database),
        search.parallel_ida_star(&cube, &start, &database),
        search.all_shortest(&cube, &start, &database, |solution| {
            all.push(cube.spell(solution.moves()));
            ControlFlow::Continue(())
        }),
    ];
    assert_eq!(outcomes.map(|it| it.into_solution().unwrap().len()), [4; 5]);
    assert_eq!(all, ["F' U2 R' L'", "F' U2 L' R'"]);
    assert_eq!(search.anytime(&cube, &start, &database).into_solution().unwrap().len(), 4);
    assert!(!database.suits(&restricted(CUBE, "U,R")));
}

#[test]
fn a_puzzle_of_many_pieces_lives_on_the_heap() {
    let ring = PermutationPuzzle::new(ring_with_swap(70).quarter_turns()).unwrap();
    let start = ring.scramble("R2 S R3 S").unwrap();
    assert_eq!(ring.heap_bytes(&start), 80);
    assert_eq!(Solver::new(&ring).solve(&start).into_solution().unwrap().len(), 7);
    assert_eq!(Search::new().bidirectional_bfs(&ring, &start).into_solution().unwrap().len(), 7);
    assert_eq!(
        Solver::new(&puzzle(CUBE)).solve(&start),
        Outcome::Stopped(StopReason::InvalidStart)
    );
}

#[test]
fn the_solver_keeps_its_limits() {
    let cube = puzzle(CUBE);
    let (start, mut solver) = (cube.scramble(T_PERM).unwrap(), Solver::new(&cube));
    let mut search = Search::new().threads(1).max_nodes(50_000);
    assert_eq!(solver.solve_with(&mut search, &start), Outcome::Stopped(StopReason::NodeLimit));
    assert!(search.stats().nodes == 50_000 && search.stats().depth <= 11);
    assert_eq!(solver.solve_with(&mut Search::new().max_depth(6), &start), Outcome::NoneWithin(6));

    let token = CancelToken::new();
    token.cancel();
    let built = PatternDatabase::build(&mut Search::new().cancel_on(&token), &cube, 1 << 30);
    assert_eq!(built.unwrap_err(), TableError::Stopped(StopReason::Cancelled));

    let short = cube.scramble("R U F D").unwrap();
    let outcome = Solver::new(&cube).solve_with(&mut Search::new().max_memory(50_000), &short);
    assert_eq!(outcome.into_solution().unwrap().len(), 4);
}

/// twsearch also finds 11 moves.
#[test]
#[ignore = "slow without optimisation"]
fn the_solver_grows_tables_for_a_hard_position() {
    let cube = puzzle(CUBE);
    let start = cube.scramble(T_PERM).unwrap();
    let outcome = Solver::new(&cube).solve_with(&mut Search::new().max_memory(10_000_000), &start);
    let solution = outcome.into_solution().unwrap();
    assert_eq!((solution.len(), replay(&cube, &start, solution.moves())), (11, Ok(cube.goal())));
}

#[test]
#[ignore = "slow without optimisation"]
fn reduced_tables_give_the_same_solutions() {
    let (cube, mut search) = (puzzle(CUBE), Search::new());
    let databases =
        [8_000_000, 64_000_000].map(|it| PatternDatabase::build(&mut search, &cube, it).unwrap());
    assert!(search.stats().peak_memory <= 64_000_000);
    let turns: Vec<_> = cube.moves(&cube.goal()).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let start =
            replay(&cube, &cube.goal(), &[(); 12].map(|()| turns[rng.usize(..18)])).unwrap();
        let [whole, folded] = databases.each_ref().map(|it| search.ida_star(&cube, &start, it));
        assert_eq!(whole, folded);
    }
}

/// Near the goal many look-ups are exact, and one move too many from their agreeing would show.
#[test]
fn no_estimate_of_the_pocket_cube_is_too_high_in_either_metric() {
    for definition in [definition(POCKET_CUBE), definition(POCKET_CUBE).quarter_turns()] {
        let (cube, mut search) = (PermutationPuzzle::new(definition).unwrap(), Search::new());
        let database = PatternDatabase::build(&mut search, &cube, 400_000).unwrap();
        let near = search.max_depth(4).reverse_bfs_table(&cube).unwrap();
        for depth in 0..=4 {
            assert!(near.states_at(depth).all(|it| database.estimate(&cube, &it).0 <= depth));
        }
    }
}
