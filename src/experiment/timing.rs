//! Times short tries several times over, so that one interruption cannot decide a comparison.

use std::time::Duration;

use crate::run::IndirectSort;

/// A longer try outlasts the pauses of a busy machine, and is timed once.
const SHORT: Duration = Duration::from_millis(50);

/// The times of one try's runs.
#[derive(Clone, Debug, Default)]
pub(super) struct Timing {
    /// Ascending.
    runs: Vec<Duration>,
}

impl Timing {
    pub fn add(&mut self, time: Duration) {
        self.runs.reserve_exact(1);
        self.runs.insert(self.runs.partition_point(|&other| other < time), time);
    }

    pub fn runs(&self) -> u32 {
        self.runs.len() as u32
    }

    pub fn is_short(&self) -> bool {
        self.median() < SHORT
    }

    /// The lower median, since noise only ever adds time.
    pub fn median(&self) -> Duration {
        self.runs.get(self.runs.len().saturating_sub(1) / 2).copied().unwrap_or_default()
    }

    /// The median distance of a run from the median. Runs of 10, 11, 12, 14 and 900 give 2.
    pub fn spread(&self) -> Option<Duration> {
        let mut distances: Vec<_> = self.runs.iter().map(|it| it.abs_diff(self.median())).collect();
        distances.sort_indirect();
        (distances.len() > 1).then(|| distances[distances.len() / 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_run_moves_neither_the_median_nor_the_spread() {
        let mut timing = Timing::default();
        timing.add(Duration::from_micros(900));
        assert_eq!(timing.spread(), None);
        [12, 10, 14, 11].into_iter().for_each(|time| timing.add(Duration::from_micros(time)));
        assert_eq!((timing.median().as_micros(), timing.spread().unwrap().as_micros()), (12, 2));
    }
}
