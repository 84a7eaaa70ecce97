//! Permutation puzzles against twsearch and vcube, on one thread each. docs/performance.md says how
//! to run it.

mod common;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use common::contest::{Arena, Side, timed};
use puzzle_search::permutation::{Definition, PermutationPuzzle, Solver};
use puzzle_search::{Puzzle, Search};
use tempfile::TempDir;

/// What twsearch's `-M 256` means.
const MEMORY: u64 = 256 << 20;

fn main() {
    let mut arena = Arena::from_args();
    let inputs = Inputs::new(arena.is_measuring());
    match env::var_os("TWSEARCH") {
        Some(binary) => against_twsearch(&mut arena, &inputs, Path::new(&binary)),
        None => println!("TWSEARCH is not set, so the rows against twsearch are skipped."),
    }
    if !arena.is_measuring() {
        assert!(solve(&inputs, None).iter().all(|&length| length <= 5));
    } else if arena.is_heavy() {
        sixteen_moves(&mut arena, &inputs);
        short_solutions(&arena);
    }
    arena.finish();
}

struct Inputs {
    folder: TempDir,
    cube: PathBuf,
    scrambles: PathBuf,
}

impl Inputs {
    fn new(is_measuring: bool) -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let [cube, scrambles] = ["cube.tws", "scrambles.txt"].map(|it| folder.path().join(it));
        fs::write(&cube, definition_text("3x3x3.tws")).unwrap();
        let lines = random_scrambles(&read(&cube, None), if is_measuring { 14 } else { 5 }, 10);
        fs::write(&scrambles, lines.join("\n") + "\n").unwrap();
        Self { folder, cube, scrambles }
    }

    /// A definition with only these faces, and the pieces and orientations that they change. With
    /// more, twsearch cannot use its fast census; with rotations, it counts classes of positions.
    fn trimmed(&self, name: &str, faces: &str) -> PathBuf {
        let text = definition_text(name);
        let whole = PermutationPuzzle::new(text.parse().unwrap()).unwrap();
        let mut sets = String::new();
        let mut moves: Vec<_> =
            faces.split(',').map(|face| format!("MoveTransformation {face}\n")).collect();
        for line in text.lines().filter(|line| line.starts_with("Set ")) {
            let [_, set, _, orientations] = line.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let after = |face| whole.pieces(&whole.scramble(face).unwrap(), set).unwrap();
            let turns: Vec<_> = faces.split(',').map(after).collect();
            let mut kept: Vec<_> = (0..turns[0].len()).collect();
            kept.retain(|&slot| turns.iter().any(|turn| turn[slot] != (slot as u8, 0)));
            if kept.is_empty() {
                continue;
            }
            let is_twisted = turns.iter().flatten().any(|&(_, twist)| twist != 0);
            sets += &format!(
                "Set {set} {} {}\n",
                kept.len(),
                if is_twisted { orientations } else { "1" }
            );
            for (block, turn) in moves.iter_mut().zip(&turns) {
                let source = |slot: usize| kept.binary_search(&turn[slot].0.into()).unwrap();
                let sources: String =
                    kept.iter().map(|&slot| format!("{} ", source(slot))).collect();
                let twists: String =
                    kept.iter().map(|&slot| format!("{} ", turn[slot].1)).collect();
                *block += &format!("{set}\n{sources}\n{twists}\n");
            }
        }
        let path = self.folder.path().join(name);
        fs::write(&path, format!("{sets}Solved\nEnd\n{}End\n", moves.join("End\n"))).unwrap();
        path
    }
}

fn definition_text(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles").join(name)).unwrap()
}

fn read(path: &Path, moves: Option<&str>) -> PermutationPuzzle {
    let definition: Definition = fs::read_to_string(path).unwrap().parse().unwrap();
    PermutationPuzzle::new(moves.into_iter().try_fold(definition, Definition::only_moves).unwrap())
        .unwrap()
}

/// Random sequences with no redundant pair.
fn random_scrambles(cube: &PermutationPuzzle, length: usize, count: usize) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let turns: Vec<_> = cube.moves(&cube.goal()).collect();
    let scramble = |_| {
        let mut chosen = Vec::new();
        for turn in iter::repeat_with(|| turns[rng.usize(..turns.len())]) {
            if chosen.len() == length {
                break;
            } else if chosen.last().is_none_or(|&last| !cube.is_redundant(last, turn)) {
                chosen.push(turn);
            }
        }
        cube.spell(&chosen)
    };
    (0..count).map(scramble).collect()
}

fn against_twsearch(arena: &mut Arena, inputs: &Inputs, binary: &Path) {
    let twsearch = || {
        let mut command = Command::new(binary);
        command.args(["-t", "1", "-M", &(MEMORY >> 20).to_string()]);
        command
    };
    let censuses = [
        ("Census of the 2x2x2 with U, R, F", "2x2x2.tws", "U,D,R,L,F,B", Some("U,R,F")),
        ("Census of the 2x2x2 with all faces", "2x2x2.tws", "U,D,R,L,F,B", None),
        ("Census of the 3x3x3 with U, R", "3x3x3.tws", "U,R", None),
    ];
    for &(name, file, faces, moves) in &censuses[..if arena.is_measuring() { 3 } else { 1 }] {
        let path = inputs.trimmed(file, faces);
        let ours = || {
            Search::new().threads(1).max_memory(MEMORY).count_states(&read(&path, moves)).unwrap()
        };
        let peer = || {
            let mut command = twsearch();
            command.args(["--nowrite", "-g"]).args(moves.iter().flat_map(|&it| ["--moves", it]));
            let counts = numbers_after("cnt", "Dist ", command.arg(&path));
            counts.into_iter().filter(|&count| count > 0).collect()
        };
        arena.long_contest(name, 3, Side("count_states", ours), Side("twsearch", peer));
    }

    let cache = inputs.folder.path().join("tables");
    let peer = |flags: &[&str]| {
        let mut command = twsearch();
        command.arg("--cachedir").arg(&cache).args(flags).arg("-s").arg(&inputs.cube);
        numbers_after(
            "depth",
            "Found 1 solution",
            command.stdin(File::open(&inputs.scrambles).unwrap()),
        )
    };
    if arena.is_heavy() || !arena.is_measuring() {
        let sides = (|| solve(inputs, None), || peer(&["--nowrite"]));
        arena.long_contest(
            "Ten cubes, from nothing",
            1,
            Side("Solver", sides.0),
            Side("twsearch", sides.1),
        );
    }
    let name = "Ten cubes, tables built";
    if arena.is_heavy() && arena.is_selected(name) {
        fs::create_dir_all(&cache).unwrap();
        assert_eq!(solve(inputs, Some(&cache)), peer(&[]));
        arena.long_contest(
            name,
            1,
            Side("Solver", || solve(inputs, Some(&cache))),
            Side("twsearch", || peer(&[])),
        );
    }
}

/// The number after `word`, in each line of a command's output that has this start.
fn numbers_after(word: &str, start: &str, command: &mut Command) -> Vec<u64> {
    let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let number = |line: &str| line.split(' ').skip_while(|&it| it != word).nth(1)?.parse().ok();
    output.lines().filter(|line| line.starts_with(start)).filter_map(number).collect()
}

/// The length of each scramble's shortest solution.
fn solve(inputs: &Inputs, cache: Option<&Path>) -> Vec<u64> {
    let cube = read(&inputs.cube, None);
    let mut solver = cache.into_iter().fold(Solver::new(&cube), |solver, folder| {
        solver.cache(folder, |path, error| panic!("{}: {error}", path.display()))
    });
    let mut search = Search::new().threads(1).max_memory(MEMORY);
    let text = fs::read(&inputs.scrambles).unwrap();
    let outcomes =
        cube.read_scrambles(&text[..]).map(|it| solver.solve_with(&mut search, &it.unwrap()));
    outcomes.map(|outcome| outcome.into_solution().unwrap().len() as u64).collect()
}

/// With the tables built apart. `VCUBE` names the peer's binary, beside which it keeps its table.
fn sixteen_moves(arena: &mut Arena, inputs: &Inputs) {
    let name = "Five 16-move cubes, 1 GB";
    if !arena.is_selected(name) {
        return;
    }
    let cube = read(&inputs.cube, None);
    let mut search = Search::new().threads(1).max_memory(1_000_000_000);
    let mut solver = Solver::new(&cube);
    let building = timed(|| solver.prepare(&mut search).unwrap()).1;
    let scrambles = random_scrambles(&cube, 16, 5);
    let mut length = |scramble: &String| {
        solver.solve_with(&mut search, &cube.scramble(scramble).unwrap()).cost().unwrap()
    };
    let mut ours = || timed(|| scrambles.iter().map(&mut length).collect::<Vec<_>>());
    let (lengths, time) = ours();
    arena.note(name, || format!("{lengths:?} moves in {time:.1?}; tables in {building:.1?}"));
    if let Some(binary) = env::var_os("VCUBE") {
        let path = inputs.folder.path().join("sixteen.txt");
        fs::write(&path, scrambles.join("\n") + "\n").unwrap();
        let turns = [(); 3].map(|()| {
            let (their_lengths, seconds) = vcube(Path::new(&binary), &path);
            assert_eq!(their_lengths, lengths);
            (ours().1.as_secs_f64(), seconds)
        });
        arena.report(name, "vcube", &turns);
    }
}

/// The lengths, and the seconds that it reports. A line has an index, the seconds and the length.
fn vcube(binary: &Path, scrambles: &Path) -> (Vec<u64>, f64) {
    let binary = binary.canonicalize().unwrap();
    let mut command = Command::new(&binary);
    command.args(["--coord=108", "--workers=1", "--ordered"]).current_dir(binary.parent().unwrap());
    let output = command.stdin(File::open(scrambles).unwrap()).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let column = |index| output.lines().map(move |line| line.split(' ').nth(index).unwrap());
    let seconds = column(1).map(|it| it.parse::<f64>().unwrap()).sum();
    (column(2).map(|it| it.parse().unwrap()).collect(), seconds)
}

fn short_solutions(arena: &Arena) {
    let cube = |side| Definition::cube(side).unwrap();
    let mut rows = vec![
        ("3x3x3 in 20 moves".to_owned(), cube(3), Some(20), 1000),
        ("3x3x3".to_owned(), cube(3), None, 100),
        ("3x3x3 in quarter turns".to_owned(), cube(3).quarter_turns(), None, 100),
    ];
    rows.extend((4..=7).map(|side| (format!("{side}x{side}x{side}"), cube(side), None, 10)));
    rows.push(("Loopover 5x5".to_owned(), loopover(), None, 10));
    rows.push(("TopSpin".to_owned(), top_spin(), None, 10));
    for path in env::split_paths(&env::var_os("TWS").unwrap_or_default()) {
        if let Some(name) = path.file_name() {
            let definition = fs::read_to_string(&path).unwrap().parse().unwrap();
            rows.push((name.display().to_string(), definition, None, 10));
        }
    }
    for (name, definition, enough, count) in rows {
        let puzzle = PermutationPuzzle::new(definition).unwrap();
        arena.note(&format!("Short solutions: {name}"), || approximate(&puzzle, enough, count));
    }
}

/// A board of 5x5 tiles, each row and column of which shifts as a ring.
fn loopover() -> Definition {
    let mut definition = Definition::new().set("TILES", 25, 1).unwrap();
    for (line, letter) in ('a'..='e').enumerate() {
        for (kind, first, step) in [('R', 5 * line, 1), ('C', line, 5)] {
            let mut sources = Vec::from_iter(0..25);
            (1..5).for_each(|at| sources.swap(first, first + at * step));
            let changes = [("TILES", &sources[..], &[][..])];
            definition = definition.turn(&format!("{kind}{letter}"), &changes).unwrap();
        }
    }
    definition
}

/// A ring of twenty pieces, which shifts by any distance, and of which four turn end for end.
fn top_spin() -> Definition {
    let shifted: Vec<u8> = (1..20).chain([0]).collect();
    let turned: Vec<u8> = (0..4).rev().chain(4..20).collect();
    let ring = Definition::new().set("RING", 20, 1).unwrap();
    let ring = ring.turn("F", &[("RING", &turned, &[])]).unwrap();
    ring.turn("R", &[("RING", &shifted, &[])]).unwrap()
}

/// Positions after 3,000 random moves or so, of either parity.
fn approximate(puzzle: &PermutationPuzzle, enough: Option<u32>, count: u32) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let turns: Vec<_> = puzzle.moves(&puzzle.goal()).collect();
    let scrambled = |extra| {
        let mut position = puzzle.goal();
        (0..3000 + extra)
            .for_each(|_| puzzle.apply(&mut position, turns[rng.usize(..turns.len())]));
        position
    };
    let starts: Vec<_> = (0..count).map(scrambled).collect();
    let length = |solver: &mut Solver<&PermutationPuzzle>, start: &_| {
        solver.approximate(&mut Search::new().threads(1), start).solution().unwrap().len()
    };
    let (_, first) = timed(|| length(&mut Solver::new(puzzle).good_enough(u32::MAX), &starts[0]));
    let mut solver = Solver::new(puzzle).good_enough(enough);
    let [cold, warm] = [(); 2].map(|()| timed(|| length(&mut solver, &starts[0])).1);
    let (total, time) = timed(|| starts.iter().map(|it| length(&mut solver, it)).sum::<usize>());
    let (mean, set_up) = (total as f64 / f64::from(count), cold.saturating_sub(warm));
    format!(
        "{mean:.1} moves in {:.1?}; first answer {first:.1?}; set-up {set_up:.1?}",
        time / count
    )
}
