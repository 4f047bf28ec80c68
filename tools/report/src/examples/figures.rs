//! How well rules did on some examples.

use serde::Serialize;

/// What came of one example.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub is_command: bool,
    pub has_right_intent: bool,
    pub is_right: bool,
    /// The lowest of its actions', if it got any.
    pub confidence: Option<u8>,
}

/// Each is a percentage, or `None` if there is nothing to count.
#[derive(Default, Serialize)]
pub struct Figures {
    intent: Option<f64>,
    frame: Option<f64>,
    false_actions: Option<f64>,
    right: Option<f64>,
    confidence_auc: Option<f64>,
}

impl Figures {
    pub(super) fn of(outcomes: &[Outcome]) -> Self {
        let commands = || outcomes.iter().filter(|it| it.is_command);
        let others = outcomes.iter().filter(|it| !it.is_command);
        Self {
            intent: percent(commands().map(|it| it.has_right_intent)),
            frame: percent(commands().map(|it| it.is_right)),
            false_actions: percent(others.map(|it| !it.is_right)),
            right: percent(outcomes.iter().map(|it| it.is_right)),
            confidence_auc: area_under_curve(outcomes),
        }
    }

    /// Each with its name and its meaning.
    pub fn rows(&self) -> [(&'static str, Option<f64>, &'static str); 5] {
        [
            (
                "intent",
                self.intent,
                "of the commands, whose first action has the right rule",
            ),
            (
                "frame",
                self.frame,
                "of the commands, whose actions and slots are all right",
            ),
            (
                "false_actions",
                self.false_actions,
                "of the other examples, which got an action",
            ),
            ("right", self.right, "of all"),
            (
                "confidence_auc",
                self.confidence_auc,
                "of the time, a right answer is more confident than a wrong one",
            ),
        ]
    }
}

fn rounded(share: f64) -> f64 {
    (10_000.0 * share).round() / 100.0
}

fn percent(outcomes: impl Iterator<Item = bool>) -> Option<f64> {
    let outcomes = Vec::from_iter(outcomes);
    let count = outcomes.iter().filter(|&&it| it).count();
    (!outcomes.is_empty()).then(|| rounded(count as f64 / outcomes.len() as f64))
}

/// Of the examples that got an action. A tie counts for half.
fn area_under_curve(outcomes: &[Outcome]) -> Option<f64> {
    let mut counts = [[0.0; 2]; 256];
    for outcome in outcomes {
        if let Some(confidence) = outcome.confidence {
            counts[usize::from(confidence)][usize::from(outcome.is_right)] += 1.0;
        }
    }
    let mut wins = 0.0;
    let mut wrong_so_far = 0.0;
    let mut right_so_far = 0.0;
    for [wrong, right] in counts {
        wins += right * (wrong_so_far + wrong / 2.0);
        wrong_so_far += wrong;
        right_so_far += right;
    }
    let pairs = wrong_so_far * right_so_far;
    (pairs > 0.0).then(|| rounded(wins / pairs))
}
