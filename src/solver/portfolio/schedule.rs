//! Shares out the nodes, in rounds of growing size, to the engines that suit the puzzle.
//!
//! Small rounds give an early answer, and cost little beside the last. A round is a list of stages
//! with weights, and what one stage leaves goes to those after it.

use super::selection::{BeamPlan, Selection};
use crate::puzzle::StopReason;
use crate::run::Engine;

/// The first round has at least this many nodes, unless there are fewer in all.
const FIRST_ROUND: u64 = 2048;
/// The factor from one round to the next. An unknown end wastes the round that it interrupts, so
/// there the rounds grow more slowly.
const GROWTH: u64 = 8;
const OPEN_GROWTH: u64 = 3;
/// A smaller round is too small to learn anything from.
const LEAST_LEARNING_ROUND: u64 = 8192;
/// From this size on, a round drops the engines that are clearly behind.
const LARGE_ROUND: u64 = 1 << 16;
/// The depth that the first beam expects.
const FIRST_DEPTH: u32 = 64;
/// A deep beam expects this many layers times the root of its nodes: it ends by luck, and each layer
/// is a chance. But with fewer nodes for a layer than the least, it walls itself in.
const DEEP_FACTOR: u64 = 32;
const LEAST_DEEP_LAYER: u64 = 16;
/// A longer solution says little about how deep a learned beam will have to go.
const LONG_SOLUTION: u32 = 256;
/// A learned beam is caught in local minima if it goes on for more than this times its descent.
const CAUGHT_FACTOR: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// Search by novelty: forwards by the puzzle's score, backwards, and forwards by the goal order.
    Novelty,
    BackwardNovelty,
    OrderedNovelty,
    Training,
    Perimeter,
    /// Only while the learned beams are caught in local minima.
    BestFirstPerimeter,
    /// By the puzzle's score.
    Beam,
    /// The same, but narrow and never stuck: it wanders out of local minima, to a long solution.
    DeepBeam,
    LearnedBeam,
    Neighbourhood,
}

impl Stage {
    /// The engine that it runs or serves.
    pub fn engine(self) -> Engine {
        match self {
            Self::Novelty | Self::BackwardNovelty | Self::OrderedNovelty => Engine::Novelty,
            Self::Training | Self::Perimeter | Self::BestFirstPerimeter | Self::LearnedBeam => {
                Engine::LearnedBeam
            }
            Self::Beam | Self::DeepBeam => Engine::Beam,
            Self::Neighbourhood => Engine::Neighbourhood,
        }
    }
}

pub(super) struct Schedule {
    /// The nodes in all, if they are known.
    nodes: Option<u64>,
    pub spent: u64,
    pub stage: Stage,
    stage_end: u64,
    round_end: u64,
    /// The stages that are left of this round, the next one last, with their weights.
    stages: Vec<(Stage, f64)>,
    /// The nodes that training has been allowed so far.
    pub examples: u64,
    /// Whether there are goals to walk back from.
    pub can_learn: bool,
    /// Whether moves seem possible to undo. If not, walks and beams may come to dead ends.
    pub is_reversible: bool,
    /// The moves of the best solution.
    len: Option<u32>,
    /// The last beam that found a better solution, and the depth that the next should expect.
    best_beam: Option<Stage>,
    beam_depth: u32,
    /// The depth by which the last learned beam had come down to local minima, if they caught it.
    caught_at: Option<u32>,
    /// The engines that have run out of memory.
    disabled: Vec<Engine>,
}

impl Schedule {
    pub fn new(nodes: Option<u64>) -> Self {
        Self {
            nodes,
            spent: 0,
            stage: Stage::Novelty,
            stage_end: 0,
            round_end: 0,
            stages: Vec::new(),
            examples: 0,
            can_learn: false,
            is_reversible: false,
            len: None,
            best_beam: None,
            beam_depth: FIRST_DEPTH,
            caught_at: None,
            disabled: Vec::new(),
        }
    }

    /// Whether the stage has any left.
    pub fn has_nodes(&self) -> bool {
        self.spent < self.stage_end
    }

    /// Notes that the stage has found a better solution. The first changes the plans for this round.
    pub fn note_solution(&mut self, len: u32) {
        if self.len.replace(len).is_none() {
            self.stages.clear();
        }
        if matches!(self.stage, Stage::Beam | Stage::LearnedBeam) {
            self.best_beam = Some(self.stage);
        }
    }

    /// Notes how deep a beam has gone. One that has run out of nodes might have gone much deeper.
    pub fn note_beam(&mut self, beam: &Selection) {
        let (depth, descent) = (beam.depth, beam.descent_depth());
        // Where moves cannot be undone, a score that stops falling points to dead ends instead.
        if self.stage == Stage::LearnedBeam && self.is_reversible {
            self.caught_at = (descent > 0 && depth / CAUGHT_FACTOR > descent).then_some(descent);
        }
        match self.stage {
            Stage::DeepBeam => {}
            _ if self.has_nodes() => self.beam_depth = depth,
            _ => self.beam_depth = self.beam_depth.max(depth),
        }
    }

    /// Gives up a stage's engine for lack of memory. Fails if that is the plain beam, which needs least.
    pub fn disable(&mut self, stage: Stage) -> Result<(), StopReason> {
        self.disabled.push(stage.engine());
        self.stages.clear();
        if stage.engine() == Engine::Beam { Err(StopReason::MemoryLimit) } else { Ok(()) }
    }

    /// The next stage and its nodes.
    pub fn begin_stage(&mut self) -> (Stage, u64) {
        if self.stages.is_empty() || self.spent >= self.round_end {
            self.round_end = self.end_of_round();
            self.plan_round();
        }
        let is_of_use = |stage| stage != Stage::BestFirstPerimeter || self.caught_at.is_some();
        self.stages.pop_if(|&mut (stage, _)| !is_of_use(stage));
        let useful = self.stages.iter().filter(|&&(stage, _)| is_of_use(stage));
        let total: f64 = useful.map(|&(_, weight)| weight).sum();
        let (stage, weight) = self.stages.pop().unwrap_or((Stage::Beam, total));
        let nodes = (((self.round_end - self.spent) as f64 * weight / total) as u64).max(1);
        (self.stage, self.stage_end) = (stage, self.spent + nodes);
        if stage == Stage::Training {
            self.examples += nodes;
        }
        (stage, nodes)
    }

    /// Where the next round ends. Known nodes end with the last round, which is planned again for
    /// whatever it leaves.
    fn end_of_round(&self) -> u64 {
        let least = self.spent.saturating_mul(2).saturating_add(FIRST_ROUND);
        match self.nodes {
            Some(mut end) if self.spent < end - end / 64 => {
                while end / GROWTH >= least {
                    end /= GROWTH;
                }
                end
            }
            _ => least.max(self.spent.saturating_mul(OPEN_GROWTH)),
        }
    }

    fn plan_round(&mut self) {
        let size = self.round_end - self.spent;
        let is_large = size >= LARGE_ROUND;
        let learns = self.can_learn
            && size >= LEAST_LEARNING_ROUND
            && !self.disabled.contains(&Engine::LearnedBeam);
        let novelty = self.weight_of_novelty(learns, is_large);
        let (backward, ordered) = if learns { (0.3, 0.65) } else { (0.0, 0.0) };
        // The beams together have the weight 1.
        let learned = match self.best_beam {
            _ if !learns => 0.0,
            Some(Stage::Beam) => 0.5,
            _ if is_large => 1.0,
            _ => 0.8,
        };
        let deep = if self.len.is_none() && self.is_reversible && !learns { 12.0 } else { 0.0 };
        // A narrow beam first tells the wide one how deep it will have to go.
        let narrow = if is_large { 0.05 } else { 0.0 };
        // Until a beam has done better, the solution is a first one, and has many detours.
        let (shortcuts_before, shortcuts_after) = match self.best_beam {
            _ if self.len.is_none() => (0.0, 0.0),
            None => (0.15, 0.15),
            Some(Stage::LearnedBeam) => (0.0, 0.03),
            Some(_) => (0.0, 0.2),
        };
        self.stages = vec![
            (Stage::Neighbourhood, shortcuts_before),
            // Two tries, so that the first solution may come early enough to be improved.
            (Stage::DeepBeam, deep),
            (Stage::BackwardNovelty, novelty * backward),
            (Stage::OrderedNovelty, novelty * ordered),
            (Stage::Novelty, novelty * (1.0 - backward - ordered)),
            (Stage::DeepBeam, deep),
            (Stage::Beam, 1.0 - learned),
            (Stage::Training, learned * 0.33),
            (Stage::Perimeter, learned * 0.03),
            (Stage::LearnedBeam, learned * narrow),
            (Stage::BestFirstPerimeter, learned * 0.3),
            (Stage::LearnedBeam, learned * (0.64 - narrow)),
            (Stage::Neighbourhood, shortcuts_after),
        ];
        self.stages
            .retain(|(stage, weight)| *weight > 0.0 && !self.disabled.contains(&stage.engine()));
        self.stages.reverse();
    }

    /// A learned beam nearly always finds the first solution if moves can be undone. If they cannot,
    /// and the small beams have failed, a large one will too.
    fn weight_of_novelty(&self, learns: bool, is_large: bool) -> f64 {
        match (self.len, self.is_reversible) {
            (Some(_), _) => 0.0,
            (None, true) if learns => 0.1,
            (None, false) if is_large => 12.0,
            (None, _) => 4.0,
        }
    }

    /// The plan for this stage's beam, which may end at a perimeter of this radius.
    pub fn plan_beam(&self, nodes: u64, radius: u32, max_depth: u32) -> BeamPlan {
        BeamPlan {
            is_learned: self.stage == Stage::LearnedBeam,
            stops_if_stuck: self.stage != Stage::DeepBeam,
            nodes,
            expected_depth: self.expected_depth(nodes, radius),
            max_len: self.len.map_or(u32::MAX, |len| len - 1).min(max_depth),
            max_states: u64::MAX,
            seed: self.spent,
        }
    }

    /// The layers over which this stage's beam should spread its nodes.
    fn expected_depth(&self, nodes: u64, radius: u32) -> u32 {
        let is_learned = self.stage == Stage::LearnedBeam;
        let depth = match self.len {
            Some(len) => {
                let most = if is_learned { LONG_SOLUTION.max(nodes.isqrt() as u32) } else { len };
                // A wider beam will do a little better.
                len.saturating_sub(radius + len / 12).min(most)
            }
            None if self.stage == Stage::DeepBeam => {
                (DEEP_FACTOR * nodes.isqrt()).min(nodes / LEAST_DEEP_LAYER) as u32
            }
            None => self.beam_depth,
        };
        // Among local minima, width finds a way out sooner than depth does.
        let caught_at = self.caught_at.filter(|_| is_learned);
        caught_at.map_or(depth, |descent| depth.min(descent.saturating_mul(5) / 2))
    }
}
