//! Greedy best-first search (Doran and Michie 1966): always expands the state of least score.

use super::min_heap::NumberHeap;
use super::search_tree::{NO_PARENT, SearchTree, moves_along};
use super::verdict::work_on;
use crate::puzzle::{Attempt, Heuristic, Law, LowerBound, Puzzle, StopReason};
use crate::run::{Blocks, Monitor};

pub(crate) fn greedy<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    score: &impl Heuristic<P>,
    monitor: &Monitor<'_>,
) -> Attempt<P::State, P::Move> {
    let attempt = Attempt::begin(puzzle, start, &LowerBound, score, monitor);
    work_on(attempt, monitor, |attempt| search(puzzle, start, score, attempt, monitor))
}

fn search<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    score: &impl Heuristic<P>,
    attempt: &mut Attempt<P::State, P::Move>,
    monitor: &Monitor<'_>,
) -> Result<(), StopReason> {
    let (mut tree, mut depths, mut open) =
        (SearchTree::new(monitor)?, Blocks::new(), NumberHeap::new());
    let (mut meter, mut poller, mut is_cut_off) = (monitor.meter(), monitor.poller(), false);
    tree.insert(puzzle, start.clone(), NO_PARENT, monitor)?;
    depths.push(0, monitor)?;
    open.push(0, 0, monitor)?;
    while let Some((_, parent)) = open.pop() {
        poller.tick()?;
        let (state, depth) = (tree[parent].clone(), depths[parent as usize]);
        if puzzle.lower_bound(&state) == u32::MAX {
            continue;
        }
        if depth == monitor.max_depth() {
            is_cut_off = true;
            continue;
        }
        meter.expanded += 1;
        for (_, child) in puzzle.children(&state) {
            meter.tick()?;
            let (number, true) = tree.insert(puzzle, child, parent, monitor)? else { continue };
            if puzzle.is_goal(&tree[number]) {
                let moves = moves_along(puzzle, &tree.path_to(number), Law::Keys)?;
                attempt.improve(start, moves, Law::LowerBound);
                return Ok(());
            }
            depths.push(depth + 1, monitor)?;
            open.push(score.estimate(puzzle, &tree[number]).0, number, monitor)?;
        }
    }
    // A state at the depth limit may have a shorter way to it, so a cut-off proves nothing.
    if !is_cut_off {
        attempt.prove(u32::MAX, monitor.max_depth());
    }
    Ok(())
}
