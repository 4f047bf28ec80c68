//! The choices that a sentence gives the classifier to learn.

use arclet_core::internal::{Action, Arc, Found, ROOT, ROOT_LABEL, select};
use arclet_float::Greedy;

use crate::corpus::example::Example;
use crate::learning::loss::Verdict;
use crate::oracle::gold::Oracle;
use crate::oracle::state::State;

/// A choice that the classifier must learn to make.
pub(super) struct Decision {
    /// What the slots hold in its configuration. Empty slots are left out.
    pub features: Vec<Feature>,
    /// One for each action, and then one for "a mistake has been made".
    pub verdicts: Vec<Verdict>,
    /// If adding a gold arc is right.
    pub arc: Option<GoldArc>,
}

/// A slot, and the value that it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Feature {
    pub slot: usize,
    pub value: u32,
}

#[derive(Clone, Copy)]
pub(super) struct GoldArc {
    /// Which of the actions that add an arc.
    pub labeller: usize,
    pub label: u16,
}

/// A sentence, as a parser would meet it.
pub(super) struct Walk<'w> {
    pub parser: &'w Greedy,
    pub example: &'w Example,
    pub tags: &'w [u8],
    /// What the parser's lookups find.
    pub found: &'w [u32],
}

impl Walk<'_> {
    /// The decisions on the way to the example's tree, or to the tree that it is to explore.
    ///
    /// `pick_mistake` may pick one of so many wrong moves. What that leads to is shown as a
    /// mistake, so that a beam can tell (Vaswani and Sagae, 2016).
    pub fn decisions(&self, mut pick_mistake: impl FnMut(usize) -> Option<usize>) -> Vec<Decision> {
        let system = self.parser.policy.system;
        let gold = Oracle::new(system, &self.example.heads);
        let explored = self.example.explored.as_ref();
        let explorer = explored.map(|parse| Oracle::new(system, &parse.heads));
        let guide = explorer.as_ref().unwrap_or(&gold);

        let mut state = State::new(system, self.tags);
        let mut has_strayed = false;
        let mut decisions = Vec::new();
        while !state.is_final() {
            let legal = state.legal();
            let taken = guide.action(&state.configuration());
            let right = if has_strayed {
                cheapest(&gold, &mut state, &legal)
            } else {
                vec![gold.action(&state.configuration())]
            };
            has_strayed |= !right.contains(&taken);
            decisions.push(Decision {
                features: self.features(&mut state),
                verdicts: self.verdicts(&legal, &right),
                arc: self.gold_arc(&gold, &mut state, &right),
            });

            let mut wrong = legal;
            wrong.retain(|action| !has_strayed && !right.contains(action));
            if let Some(pick) = pick_mistake(wrong.len()) {
                decisions.extend(self.after_mistake(&mut state, wrong[pick]));
            }
            let label = self.label(&mut state, taken);
            state.apply(taken, label);
        }
        decisions
    }

    /// The decision that a wrong move leads to, in which no action is right.
    fn after_mistake(&self, state: &mut State, mistake: Action) -> Option<Decision> {
        let label = self.label(state, mistake);
        let mut astray = state.after(mistake, label);
        (!astray.is_final()).then(|| Decision {
            features: self.features(&mut astray),
            verdicts: self.verdicts(&astray.legal(), &[]),
            arc: None,
        })
    }

    /// The label to take an action with. A word's own is the likeliest that the parser would give
    /// it in a wrong place, but only the root gives its label.
    fn label(&self, state: &mut State, action: Action) -> u16 {
        let Some(Arc { dependent, .. }) = state.configuration().arc(action) else {
            return 0;
        };
        let labels = match &self.example.explored {
            Some(parse) => &parse.labels,
            None => &self.example.labels,
        };
        labels[usize::from(dependent) - 1].max(ROOT_LABEL + 1)
    }

    /// The gold arc between two words that one of the `right` actions adds.
    fn gold_arc(&self, gold: &Oracle, state: &mut State, right: &[Action]) -> Option<GoldArc> {
        let configuration = state.configuration();
        let actions = self.parser.policy.system.actions().iter();
        for (labeller, action) in actions.filter(|action| action.is_arc()).enumerate() {
            if right.contains(action)
                && let Some(Arc { head, dependent }) = configuration.arc(*action)
                && gold.head(dependent) == head
                && head != ROOT
            {
                let label = self.example.labels[usize::from(dependent) - 1];
                return Some(GoldArc { labeller, label });
            }
        }
        None
    }

    fn verdicts(&self, legal: &[Action], right: &[Action]) -> Vec<Verdict> {
        let verdict = |action| {
            if legal.contains(action) {
                right.contains(action).into()
            } else {
                Verdict::Illegal
            }
        };
        let has_erred = right.is_empty().into();
        let actions = self.parser.policy.system.actions();
        actions.iter().map(verdict).chain([has_erred]).collect()
    }

    fn features(&self, state: &mut State) -> Vec<Feature> {
        let configuration = state.configuration();
        let found = Found {
            values: self.found,
            per_node: self.parser.lookups.len(),
        };
        let mut selected = vec![0; self.parser.nodes.len()];
        select(&configuration, &self.parser.nodes, &mut selected);
        let mut features = Vec::with_capacity(self.parser.slots.len());
        for (number, slot) in self.parser.slots.iter().enumerate() {
            if let Some(value) = slot
                .attribute
                .of(selected[slot.node], &configuration, &found)
            {
                features.push(Feature {
                    slot: number,
                    value,
                });
            }
        }
        features
    }
}

/// The actions that lose the fewest gold arcs.
fn cheapest(gold: &Oracle, state: &mut State, legal: &[Action]) -> Vec<Action> {
    let costs: Vec<_> = legal
        .iter()
        .map(|&action| gold.cost(state, action))
        .collect();
    let least = costs.iter().min();
    legal
        .iter()
        .zip(&costs)
        .filter(|(_, cost)| Some(*cost) == least)
        .map(|(&action, _)| action)
        .collect()
}
