use puzzle_search::{Goals, Outcome, Predecessors, Puzzle, Ranking, Search};
use puzzle_search::{bounded_dfs, laws, reverse_bfs_table, successors};

/// The rules live in `self`, so tables and run-time choices belong here.
struct LightsOut {
    toggles: [u16; 16],
}

impl LightsOut {
    fn new() -> Self {
        let apart = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4);
        let toggled = |pressed| (0..16).filter(|&it| apart(pressed, it) <= 1).map(|it| 1 << it).sum();
        Self { toggles: std::array::from_fn(toggled) }
    }
}

impl Puzzle for LightsOut {
    type State = u16; // A bit for each light.
    type Move = usize;
    type Key = u16;

    fn moves(&self, _: &u16) -> impl Iterator<Item = usize> {
        0..16
    }
    fn apply(&self, lights: &mut u16, pressed: usize) {
        *lights ^= self.toggles[pressed];
    }
    fn is_goal(&self, lights: &u16) -> bool {
        *lights == 0
    }
    fn encode(&self, lights: &u16) -> u16 {
        *lights
    }

    // Step 2: optional methods that prune depth-first search.
    fn lower_bound(&self, lights: &u16) -> u32 {
        lights.count_ones().div_ceil(5) // A press puts out five lights at most.
    }
    fn is_redundant(&self, previous: usize, next: usize) -> bool {
        next <= previous // Order does not matter, and pressing twice does nothing.
    }

    // Step 4: lets a table be an array.
    fn ranking(&self) -> Option<impl Ranking<u16>> {
        Some(self)
    }
}

impl Goals for LightsOut {
    fn goals(&self) -> impl Iterator<Item = u16> {
        std::iter::once(0)
    }
}

impl Predecessors for LightsOut {
    fn predecessors(&self, lights: &u16) -> impl Iterator<Item = u16> {
        successors(self, lights)
    }
    fn is_reversible(&self) -> bool {
        true // Allows compact tables.
    }
}

impl Ranking<u16> for LightsOut {
    fn size(&self) -> u64 {
        1 << 16
    }
    fn rank(&self, lights: &u16) -> Option<u64> {
        Some(u64::from(*lights))
    }
    fn unrank(&self, rank: u64) -> Option<u16> {
        rank.try_into().ok()
    }
    fn id(&self) -> Option<Vec<u8>> {
        Some(b"lights out 4x4 v1".to_vec())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle = LightsOut::new();
    assert!(laws::check(&puzzle)?.solvable > 0);

    let all_on = u16::MAX;
    match bounded_dfs(&puzzle, &all_on, 10) {
        Outcome::Solved(solution) => println!("press {:?}", solution.moves().to_vec()),
        Outcome::NoneWithin(bound) => println!("it takes more than {bound} presses, if any will do"),
        Outcome::Unsolvable => println!("it cannot be done"),
        Outcome::Stopped(reason) => println!("gave up: {reason}"),
    }
    assert_eq!(Search::new().bfs(&puzzle, &1), Outcome::Unsolvable);

    let table = reverse_bfs_table(&puzzle)?;
    assert_eq!(table.distance(&all_on), Some(4));
    assert_eq!(table.depth_counts().iter().sum::<u64>(), 4096); // One board in 16 is solvable.
    Ok(())
}
