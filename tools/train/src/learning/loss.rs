//! The cross-entropy of one choice among classes, against the right answer or a teacher's scores.

/// No class counts as less likely than so many nats below the best. That keeps the slopes clear of
/// subnormal numbers, which are slow.
const FLOOR: f32 = -25.0;

/// How much a teacher's scores count, where there are any. The right answer has the rest.
const SOFT_SHARE: f32 = 0.6;
/// Scores are divided by this before they are compared with a teacher's, so that the less likely
/// classes teach something too.
const TEMPERATURE: f32 = 1.5;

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
    let highest = highest_legal(scores, verdicts);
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

/// As [`cross_entropy`], but the slopes also draw the scores towards a `teacher`'s.
pub(super) fn distil(scores: &mut [f32], teacher: &[f32], verdicts: &[Verdict]) -> f32 {
    let (given, wanted) = (softened(scores, verdicts), softened(teacher, verdicts));
    let loss = cross_entropy(scores, verdicts);
    for (slope, (given, wanted)) in scores.iter_mut().zip(given.iter().zip(wanted)) {
        *slope += SOFT_SHARE * (TEMPERATURE * (given - wanted) - *slope);
    }
    loss
}

/// The softmax of the legal classes, at the [`TEMPERATURE`].
fn softened(scores: &[f32], verdicts: &[Verdict]) -> Vec<f32> {
    let highest = highest_legal(scores, verdicts);
    let odds = |(score, verdict): (&f32, &Verdict)| match verdict {
        Verdict::Illegal => 0.0,
        _ => ((score - highest) / TEMPERATURE).max(FLOOR).exp(),
    };
    let mut shares: Vec<_> = scores.iter().zip(verdicts).map(odds).collect();
    let all_odds: f32 = shares.iter().sum();
    for share in &mut shares {
        // The highest has odds of 1, so the sum is less only if no class is legal.
        *share /= all_odds.max(1.0);
    }
    shares
}

fn highest_legal(scores: &[f32], verdicts: &[Verdict]) -> f32 {
    let classes = scores.iter().zip(verdicts);
    let legal = classes.filter(|(_, verdict)| **verdict != Verdict::Illegal);
    legal.fold(f32::MIN, |highest, (score, _)| score.max(highest))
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
    fn a_teacher_raises_the_wrong_class_that_it_favours() {
        let verdicts = [Right, Wrong, Wrong, Illegal];
        let mut slopes = [0.0; 4];
        distil(&mut slopes, &[1.0, 5.0, f32::MIN, 9.0], &verdicts);
        assert!(slopes[1] < 0.0 && slopes[2] > 0.0, "{slopes:?}");
        assert_eq!(slopes[3], 0.0);
        assert!(slopes.iter().sum::<f32>().abs() < 1e-6);
    }

    #[test]
    fn a_choice_with_no_right_class_teaches_nothing() {
        let mut scores = [1.0, 2.0];
        assert_eq!(cross_entropy(&mut scores, &[Wrong, Illegal]), 0.0);
        assert_eq!(scores, [0.0, 0.0]);
    }
}
