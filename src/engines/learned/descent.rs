//! Stochastic gradient descent on a pairwise logistic loss, as in RankNet (Burges and others 2005).
//!
//! Each weight has a learning rate of its own, as in AdaGrad (Duchi, Hazan and Singer 2011). Walks
//! seldom take a piece far from home, so with one rate the features of a hard start stay untrained.

use super::model::{Input, Model, UNIT};
use crate::puzzle::StopReason;
use crate::run::{ClaimedVec, Monitor};

/// The step for a gradient of 1, as a multiple of a weight's rate.
const STEP: f32 = 0.4;
const FIRST_RATE: f32 = 0.3;
/// An example with a smaller gradient is known well enough, and is not worth the time.
const LEAST_GRADIENT: f32 = 0.01;

#[derive(Default)]
pub(super) struct Descent {
    /// By weight: one over the root of the sum of its squared gradients.
    rates: ClaimedVec<f32>,
    /// The indices of the weights of the example's two states.
    nearer: Vec<u32>,
    farther: Vec<u32>,
}

impl Descent {
    /// Makes room for a model, which may have grown.
    pub fn prepare(&mut self, model: &Model, monitor: &Monitor<'_>) -> Result<(), StopReason> {
        self.rates.resize(model.len(), FIRST_RATE, monitor)
    }

    /// Learns that the first state should score less than the second. `pace` scales the step.
    pub fn learn(&mut self, model: &mut Model, [nearer, farther]: [Input<'_>; 2], pace: f32) {
        model.list_indices(nearer, &mut self.nearer);
        model.list_indices(farther, &mut self.farther);
        self.drop_shared();
        let (weights, rates) = (&mut *model.weights, &mut *self.rates);
        let sum = |indices: &[u32]| -> i64 {
            indices.iter().map(|&index| i64::from(weights[index as usize])).sum()
        };
        let gradient = logistic((sum(&self.nearer) - sum(&self.farther)) as f32 / UNIT);
        if gradient < LEAST_GRADIENT {
            return;
        }
        let (step, half_square) = (UNIT * STEP * pace * gradient, 0.5 * gradient * gradient);
        for (indices, step) in [(&self.farther, step), (&self.nearer, -step)] {
            for &index in indices {
                let (weight, rate) = (&mut weights[index as usize], &mut rates[index as usize]);
                // To first order, adding g² to the sum turns the rate r into r - g²r³/2.
                *rate -= half_square * *rate * *rate * *rate;
                *weight = weight.wrapping_add((step * *rate) as i32);
            }
        }
    }

    /// Drops the indices that both lists have in the same place, since their gradients cancel.
    fn drop_shared(&mut self) {
        let len = self.nearer.len().min(self.farther.len());
        let (nearer, farther, mut kept) = (&mut self.nearer[..len], &mut self.farther[..len], 0);
        for place in 0..len {
            // Compaction without a branch: the next place overwrites one that is shared.
            let (one, other) = (nearer[place], farther[place]);
            (nearer[kept], farther[kept]) = (one, other);
            kept += usize::from(one != other);
        }
        self.nearer.drain(kept..len);
        self.farther.drain(kept..len);
    }
}

/// About 1 / (1 + e⁻ˣ), by operations that round alike on every machine.
fn logistic(x: f32) -> f32 {
    let size = x.abs();
    let exponential = 1.0 + size * (1.0 + size * (0.5 + size * (1.0 / 6.0 + size / 16.0)));
    let tail = 1.0 / (1.0 + exponential);
    if x < 0.0 { tail } else { 1.0 - tail }
}
