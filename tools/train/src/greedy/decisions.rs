//! The choices that a sentence gives the classifier to learn.

use arclet_core::internal::{Action, Attribute, Found, ROOT, Selector, System, select};
use arclet_float::Greedy;

use crate::corpus::Example;
use crate::graph::Verdict;
use crate::oracle::{Oracle, State};

/// A parser's moves and features.
pub(super) struct Layout {
    system: System,
    selectors: Vec<Selector>,
    slots: Vec<(usize, Attribute)>,
    lookups: usize,
}

/// A choice that the classifier must learn to make.
pub(super) struct Decision {
    /// One for each action, and then one for "a mistake has been made".
    pub verdicts: Vec<Verdict>,
    /// If a gold arc is right: which of the actions that add one, and the label.
    pub arc: Option<(usize, u16)>,
}

/// A sentence, as the parser would meet it.
pub(super) struct Walk<'w> {
    pub example: &'w Example,
    pub tags: &'w [u8],
    /// What the parser's lookups find.
    pub found: &'w [u32],
}

impl Layout {
    pub fn of(parser: &Greedy) -> Self {
        let (selectors, slots) = (
            parser.nodes.clone(),
            parser
                .slots
                .iter()
                .map(|slot| (slot.node, slot.attribute))
                .collect(),
        );
        Self {
            system: parser.policy.system,
            selectors,
            slots,
            lookups: parser.lookups.len(),
        }
    }

    /// Follows the moves that build the example's tree, or the tree that it is to explore, and calls
    /// `visit` with each decision and with the slots and values of its configuration.
    ///
    /// `blunder` may pick one of so many wrong moves. What that leads to is shown as a mistake, so
    /// that a beam can tell (Vaswani and Sagae, 2016).
    pub fn follow(
        &self,
        Walk {
            example,
            tags,
            found,
        }: Walk,
        mut blunder: impl FnMut(usize) -> Option<usize>,
        mut visit: impl FnMut(Decision, &[(usize, u32)]),
    ) {
        let (gold, mut state) = (
            Oracle::new(self.system, &example.heads),
            State::new(self.system, tags),
        );
        let explored = example
            .explored
            .as_ref()
            .map(|(heads, labels)| (Oracle::new(self.system, heads), labels));
        let (guide, labels) = explored
            .as_ref()
            .map_or((&gold, &example.labels), |(own, labels)| (own, labels));
        let (mut has_strayed, mut met) = (false, Vec::new());
        while !state.is_final() {
            let (legal, taken) = (state.legal(), guide.action(&state.configuration()));
            let right = if has_strayed {
                cheapest(&gold, &mut state, &legal)
            } else {
                vec![gold.action(&state.configuration())]
            };
            has_strayed |= !right.contains(&taken);

            let configuration = state.configuration();
            let mut arcs = self
                .system
                .actions()
                .iter()
                .filter(|action| action.is_arc())
                .enumerate();
            let arc = arcs.find_map(|(number, action)| {
                let (head, dependent) = configuration
                    .arc(*action)
                    .filter(|_| right.contains(action))?;
                (gold.head(dependent) == head && head != ROOT)
                    .then(|| (number, example.labels[usize::from(dependent) - 1]))
            });
            // A word's own label is the likeliest that the parser would give it in a wrong place.
            let label = |action| {
                configuration.arc(action).map_or(0, |(_, dependent)| {
                    labels[usize::from(dependent) - 1].max(2)
                })
            };
            let wrong: Vec<_> = legal
                .iter()
                .filter(|action| !has_strayed && !right.contains(action))
                .collect();
            let mistake = blunder(wrong.len()).map(|pick| (*wrong[pick], label(*wrong[pick])));
            let label = label(taken);

            visit(
                Decision {
                    verdicts: self.verdicts(&legal, &right),
                    arc,
                },
                self.features(&mut state, found, &mut met),
            );
            if let Some(mut astray) = mistake.map(|(action, label)| state.after(action, label))
                && !astray.is_final()
            {
                visit(
                    Decision {
                        verdicts: self.verdicts(&astray.legal(), &[]),
                        arc: None,
                    },
                    self.features(&mut astray, found, &mut met),
                );
            }
            state.apply(taken, label);
        }
    }

    fn verdicts(&self, legal: &[Action], right: &[Action]) -> Vec<Verdict> {
        let verdict = |action| {
            if legal.contains(action) {
                right.contains(action).into()
            } else {
                Verdict::Illegal
            }
        };
        self.system
            .actions()
            .iter()
            .map(verdict)
            .chain([right.is_empty().into()])
            .collect()
    }

    fn features<'m>(
        &self,
        state: &mut State,
        values: &[u32],
        met: &'m mut Vec<(usize, u32)>,
    ) -> &'m [(usize, u32)] {
        met.clear();
        let (configuration, found) = (
            state.configuration(),
            Found {
                values,
                per_node: self.lookups,
            },
        );
        let mut selected = vec![0; self.selectors.len()];
        select(&configuration, &self.selectors, &mut selected);
        let values = self
            .slots
            .iter()
            .map(|&(node, attribute)| attribute.of(selected[node], &configuration, &found));
        met.extend(
            values
                .enumerate()
                .filter_map(|(number, value)| Some((number, value?))),
        );
        met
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
