//! The cross-entropy of one choice among classes.

/// No class counts as less likely than so many nats below the best. That keeps the slopes clear of
/// subnormal numbers, which are slow.
const FLOOR: f32 = -25.0;

/// What the loss makes of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Right,
    Wrong,
    /// It takes no part, as it will take none when parsing.
    Illegal,
}

impl From<bool> for Verdict {
    fn from(is_right: bool) -> Self {
        if is_right { Self::Right } else { Self::Wrong }
    }
}

/// Returns minus the log of the right classes' softmax, and replaces each score by that loss's
/// slope there. A choice with no right class teaches nothing.
pub(super) fn cross_entropy(scores: &mut [f32], verdicts: &[Verdict]) -> f32 {
    let mut highest = f32::MIN;
    for (score, &verdict) in scores.iter().zip(verdicts) {
        if verdict != Verdict::Illegal {
            highest = score.max(highest);
        }
    }

    let mut all_odds = 0.0;
    let mut right_odds = 0.0;
    for (score, &verdict) in scores.iter_mut().zip(verdicts) {
        let odds = match verdict {
            Verdict::Illegal => 0.0,
            _ => (*score - highest).max(FLOOR).exp(),
        };
        all_odds += odds;
        if verdict == Verdict::Right {
            right_odds += odds;
        }
        *score = odds;
    }
    if right_odds == 0.0 {
        scores.fill(0.0);
        return 0.0;
    }

    for (odds, &verdict) in scores.iter_mut().zip(verdicts) {
        *odds *= match verdict {
            Verdict::Right => 1.0 / all_odds - 1.0 / right_odds,
            _ => 1.0 / all_odds,
        };
    }
    (all_odds / right_odds).ln()
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Illegal, Right, Wrong};
    use super::*;

    #[test]
    fn an_illegal_class_takes_no_part() {
        let mut scores = [1.0, 9.0, 1.0];
        let loss = cross_entropy(&mut scores, &[Right, Illegal, Wrong]);
        assert!((loss - std::f32::consts::LN_2).abs() < 1e-6);
        assert_eq!(scores, [-0.5, 0.0, 0.5]);
    }

    #[test]
    fn a_choice_with_no_right_class_teaches_nothing() {
        let mut scores = [1.0, 2.0];
        assert_eq!(cross_entropy(&mut scores, &[Wrong, Illegal]), 0.0);
        assert_eq!(scores, [0.0, 0.0]);
    }
}
