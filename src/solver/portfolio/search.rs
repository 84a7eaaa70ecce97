//! Runs the portfolio's engines a step at a time, and keeps the best that they find.

use std::slice;

use super::beam::BoundedBeam;
use super::best_first_perimeter::PerimeterSearch;
use super::context::{Context, Step};
use super::novelty::NoveltySearches;
use super::perimeter::GoalTree;
use super::schedule::{Schedule, Stage};
use super::selection::BeamPlan;
use crate::engines::sampling::{BackwardRules, seems_reversible};
use crate::engines::search_tree::moves_along;
use crate::engines::{NeighbourhoodSearch, Training};
use crate::puzzle::{Attempt, Law, Puzzle, StopReason};
use crate::run::{Claim, Engine, Monitor, UncountedNodes, footprint};

/// What a beam's tree takes for a state, besides that and its key.
const TREE_BYTES: u64 = 16;

/// The engine of the stage under way.
enum Task<P: Puzzle> {
    Novelty,
    Training(Training),
    Perimeter(GoalTree<P>),
    BestFirstPerimeter(PerimeterSearch<P>),
    Beam(Box<BoundedBeam<P>>),
    Neighbourhood,
}

pub(in crate::solver) struct Portfolio<P: Puzzle> {
    start: P::State,
    good_enough: Option<u32>,
    /// The nodes after which it returns by itself.
    max_nodes: u64,
    schedule: Schedule,
    task: Option<Task<P>>,
    /// Until there is a solution.
    novelty: Option<NoveltySearches<P>>,
    /// Until a beam finds a better solution.
    neighbourhood: Option<NeighbourhoodSearch<P>>,
    /// The states of the shortest solution so far. It may be too long to report, and still be shortened.
    best: Option<Vec<P::State>>,
    /// The engine that has found it, until it is reported.
    unreported: Option<Engine>,
    /// The one that found the solution which was reported last.
    reported: Option<Engine>,
    lower_bound: u32,
    uncounted: UncountedNodes,
    precomputed_claim: Claim,
}

impl<P: Puzzle<State: Sync, Key: Sync, Move: Send + Sync> + Sync> Portfolio<P> {
    /// A search that plans for so many nodes, and with `stops` returns after them.
    pub fn new(start: P::State, nodes: Option<u64>, stops: bool, good_enough: Option<u32>) -> Self {
        Self {
            start,
            good_enough,
            max_nodes: nodes.filter(|_| stops).unwrap_or(u64::MAX),
            schedule: Schedule::new(nodes),
            task: None,
            novelty: None,
            neighbourhood: None,
            best: None,
            unreported: None,
            reported: None,
            lower_bound: 0,
            uncounted: UncountedNodes::default(),
            precomputed_claim: Claim::new(),
        }
    }

    /// The engine that has given the answer, or else the last that was tried.
    pub fn engine(&self) -> Engine {
        self.reported.unwrap_or(self.schedule.stage.engine())
    }

    /// Works until the attempt has ended or is good enough, or its own nodes are spent. After a
    /// node limit, or the end of a slice, it can go on.
    pub fn run(
        &mut self,
        context: &mut Context<'_, P>,
        attempt: &mut Attempt<P::State, P::Move>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        let mut poller = monitor.poller();
        loop {
            self.uncounted.count(monitor)?;
            if self.schedule.spent > self.max_nodes {
                return Ok(());
            }
            self.report(context.puzzle, attempt, monitor)?;
            if attempt.has_ended() || attempt.len().is_some_and(|len| Some(len) <= self.good_enough)
            {
                return Ok(());
            }
            if self.task.is_none() {
                poller = monitor.poller(); // The next engine's steps may take far longer.
            }
            poller.tick()?;
            match monitor.without_pauses(|| self.advance(context, monitor)) {
                Err(StopReason::MemoryLimit) => self.free_memory(context)?,
                result => result?,
            }
        }
    }

    /// Puts what has been found and proved into the attempt.
    fn report(
        &mut self,
        puzzle: &P,
        attempt: &mut Attempt<P::State, P::Move>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        if let (Some(engine), Some(path)) = (self.unreported.take(), &self.best)
            && path.len() - 1 <= monitor.max_depth() as usize
        {
            let law =
                if engine == Engine::Neighbourhood { Law::Locality } else { Law::Predecessors };
            attempt.improve(&self.start, moves_along(puzzle, path, law)?, Law::Heuristic);
            self.reported = Some(engine);
        }
        attempt.prove(self.lower_bound, monitor.max_depth());
        monitor.set_depth(attempt.lower_bound());
        Ok(())
    }

    /// Begins a stage, or takes a step of one.
    fn advance(
        &mut self,
        context: &mut Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        if self.task.is_none() {
            self.task = self.begin_stage(context, monitor)?;
            return Ok(());
        }
        let step = self.step(context, monitor)?;
        self.schedule.spent += step.nodes;
        self.uncounted.add(step.nodes);
        self.lower_bound = self.lower_bound.max(step.lower_bound);
        if let Some(path) = step.found {
            self.schedule.note_solution(path.len() as u32 - 1);
            (self.best, self.unreported) = (Some(path), Some(self.schedule.stage.engine()));
            self.novelty = None;
            self.neighbourhood.take_if(|_| self.schedule.stage != Stage::Neighbourhood);
        }
        match self.task.take_if(|_| step.is_last) {
            Some(Task::Perimeter(perimeter)) => context.precomputed.perimeter = Some(perimeter),
            Some(Task::BestFirstPerimeter(search)) => {
                context.precomputed.best_first_perimeter = Some(search.perimeter);
            }
            Some(Task::Beam(beam)) => self.schedule.note_beam(&beam.selection),
            _ => {}
        }
        Ok(())
    }

    /// Drops all that can be made again, and gives up the engine that was at work. Fails if no engine
    /// is left.
    fn free_memory(&mut self, context: &mut Context<'_, P>) -> Result<(), StopReason> {
        // Those that last from round to round hold more than one that has just begun.
        let largest = match self.schedule.stage {
            _ if self.novelty.is_some() => Stage::Novelty,
            _ if self.neighbourhood.is_some() => Stage::Neighbourhood,
            stage => stage,
        };
        (self.task, self.novelty, self.neighbourhood) = (None, None, None);
        if !matches!(largest, Stage::Novelty | Stage::Neighbourhood) {
            context.precomputed.drop_perimeters();
            self.precomputed_claim = Claim::new();
        }
        self.schedule.disable(largest)
    }

    /// The engine for the next stage, unless that has nothing to do.
    fn begin_stage(
        &mut self,
        context: &mut Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<Option<Task<P>>, StopReason> {
        self.review_precomputed(context, monitor)?;
        let (stage, nodes) = self.schedule.begin_stage();
        let (puzzle, precomputed) = (context.puzzle, &mut *context.precomputed);
        Ok(match (stage, &self.best) {
            (Stage::Novelty | Stage::OrderedNovelty | Stage::BackwardNovelty, _) => {
                match &mut self.novelty {
                    Some(novelty) => novelty.update_order(puzzle),
                    vacant => *vacant = Some(NoveltySearches::new(puzzle, &self.start, monitor)?),
                }
                Some(Task::Novelty)
            }
            (Stage::Training, _) => precomputed
                .begin_training(puzzle, self.schedule.examples, monitor)?
                .map(Task::Training),
            (Stage::Perimeter, _) => {
                precomputed.begin_perimeter(puzzle, nodes, monitor)?.map(Task::Perimeter)
            }
            (Stage::BestFirstPerimeter, _) => {
                precomputed.begin_best_first(nodes, monitor)?.map(Task::BestFirstPerimeter)
            }
            (Stage::Beam | Stage::DeepBeam | Stage::LearnedBeam, _) => {
                let plan = self.plan_beam(context, nodes, monitor);
                let best = self.best.as_deref().unwrap_or_default();
                let beam = BoundedBeam::new(context, &self.start, best, plan, monitor)?;
                Some(Task::Beam(Box::new(beam)))
            }
            (Stage::Neighbourhood, Some(path)) => {
                if self.neighbourhood.is_none() {
                    self.neighbourhood = Some(NeighbourhoodSearch::new(puzzle, path, monitor)?);
                }
                Some(Task::Neighbourhood)
            }
            (Stage::Neighbourhood, None) => None,
        })
    }

    /// Claims the memory of what is known, and tells the schedule what the puzzle allows.
    fn review_precomputed(
        &mut self,
        Context { puzzle, precomputed, .. }: &mut Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<(), StopReason> {
        if self.precomputed_claim.grow_to(precomputed.bytes(), monitor).is_err() {
            precomputed.drop_perimeters();
            precomputed.score = None;
        }
        if self.schedule.spent == 0 {
            self.schedule.is_reversible =
                seems_reversible(*puzzle, slice::from_ref(&self.start), monitor)?;
        }
        if precomputed.backward_rules.is_none() && self.schedule.is_reversible {
            let goal = self.best.as_ref().and_then(|path| path.last()).cloned();
            precomputed.backward_rules = goal.map(|goal| BackwardRules::from_goal(*puzzle, goal));
        }
        let rules = precomputed.backward_rules.as_ref();
        self.schedule.can_learn = rules.is_some_and(|rules| !rules.goals.is_empty());
        Ok(())
    }

    fn plan_beam(&self, context: &Context<'_, P>, nodes: u64, monitor: &Monitor<'_>) -> BeamPlan {
        let radius = context.precomputed.perimeter.as_ref().map_or(0, GoalTree::radius);
        let inline_bytes = footprint::<P::State>() + footprint::<P::Key>() + TREE_BYTES;
        // An array that doubles is held three times over for a moment.
        let state_bytes = 3 * inline_bytes + 2 * context.puzzle.heap_bytes(&self.start) as u64;
        let plan = self.schedule.plan_beam(nodes, radius, monitor.max_depth());
        // The shared budget varies from run to run, so only the caller's own may shape a beam.
        let room = monitor.options.max_memory.map(|bytes| bytes.saturating_sub(monitor.claimed()));
        BeamPlan { max_states: room.map_or(u64::MAX, |room| room / state_bytes), ..plan }
    }

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        monitor: &Monitor<'_>,
    ) -> Result<Step<P::State>, StopReason> {
        let (puzzle, has_nodes) = (context.puzzle, self.schedule.has_nodes());
        let precomputed = &mut *context.precomputed;
        match (&mut self.task, &precomputed.backward_rules, &mut precomputed.score) {
            (Some(Task::Novelty), ..) => match (&mut self.novelty, self.schedule.stage) {
                (Some(novelty), Stage::BackwardNovelty) if has_nodes => {
                    novelty.step_backward(context, monitor)
                }
                (Some(novelty), stage) if has_nodes => {
                    novelty.step_forward(context, stage == Stage::OrderedNovelty, monitor)
                }
                _ => Ok(Step::of(None)),
            },
            (Some(Task::Training(training)), Some(rules), Some(score)) => {
                training.step_on_threads(puzzle, rules, score, monitor).map(Step::of)
            }
            (Some(Task::Perimeter(perimeter)), Some(rules), _) if has_nodes => {
                perimeter.expand(puzzle, rules, monitor).map(Step::of)
            }
            (Some(Task::BestFirstPerimeter(search)), Some(rules), Some(score)) if has_nodes => {
                search.expand(puzzle, rules, score, monitor).map(Step::of)
            }
            (Some(Task::Beam(beam)), ..) => beam.step(context, monitor),
            (Some(Task::Neighbourhood), ..) => self.step_neighbourhood(puzzle, monitor),
            _ => Ok(Step::of(None)),
        }
    }

    fn step_neighbourhood(
        &mut self,
        puzzle: &P,
        monitor: &Monitor<'_>,
    ) -> Result<Step<P::State>, StopReason> {
        let Some(search) = &mut self.neighbourhood else { return Ok(Step::of(None)) };
        let nodes =
            self.schedule.has_nodes().then(|| search.expand(puzzle, monitor)).transpose()?;
        let mut step = Step::of(nodes);
        if step.is_last || search.is_search_due() {
            step.found = search.search(puzzle, monitor)?;
        }
        if let Some(len) = search.proved_len() {
            (step.lower_bound, step.is_last) = (len, true);
        }
        Ok(step)
    }
}
