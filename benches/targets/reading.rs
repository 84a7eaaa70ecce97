use std::fmt::Debug;

use puzzle_search::{EightPuzzle, KnightsFen};

use crate::contest::{Arena, median, timed};

pub fn boards(arena: &mut Arena) {
    let (knights, eight) = (KnightsFen::new(), EightPuzzle::new());
    let counts: &[usize] = if arena.is_measuring() { &[100_000, 1_000_000] } else { &[1000] };
    for &count in counts {
        let rows = |board| format!("{board:#}\n").replace('*', " ");
        time(arena, "Knights", knights.random_boards(1).take(count), rows, |text| {
            knights.read_boards(text).map(Result::unwrap).collect()
        });
        let tokens = |board| format!("{board}\n").replace('/', " ").replace('0', "x");
        time(arena, "8-puzzle", eight.random_boards(1).take(count), tokens, |text| {
            eight.read_boards(text).map(Result::unwrap).collect()
        });
    }
}

/// Times the reading of boards in their judge's format.
fn time<B: Copy + PartialEq + Debug>(
    arena: &Arena,
    puzzle: &str,
    boards: impl Iterator<Item = B>,
    write: impl Fn(B) -> String,
    read: impl Fn(&[u8]) -> Vec<B>,
) {
    if !arena.is_selected(&format!("Reading {puzzle}")) {
        return;
    }
    let boards: Vec<B> = boards.collect();
    let text =
        format!("{}\n{}", boards.len(), boards.iter().copied().map(write).collect::<String>());
    assert_eq!(read(text.as_bytes()), boards);
    arena.note(&format!("Reading {puzzle}, {} boards", boards.len()), || {
        let seconds = median((0..5).map(|_| timed(|| read(text.as_bytes())).1.as_secs_f64()));
        format!("{:.0} ns a board", seconds * 1e9 / boards.len() as f64)
    });
}
