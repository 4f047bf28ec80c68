//! The greedy transition-based parser of Chen and Manning (2014).

pub(crate) mod feature;
pub(crate) mod hidden;
pub(crate) mod lookup;
pub(crate) mod transition;

use heapless::Vec;
use serde::{Deserialize, Serialize};

use self::feature::Found;
use self::hidden::Hidden;
use self::lookup::Lookup;
use self::transition::{Action, Configuration, MAX_ACTIONS, System};
use crate::blob::{Reader, require};
use crate::layer::{Matrix, Podium};
use crate::lexicon::Names;
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

/// The most lookups that a model may have.
pub const MAX_LOOKUPS: usize = 8;

/// Which moves a parser has, and how it chooses among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    /// The moves.
    pub system: System,
    /// The label, counted from 1, of the one arc from the root. `None` allows several such arcs,
    /// and any label on any arc.
    pub root_label: Option<u16>,
    /// Whether an arc's action scores as its best label does. Otherwise the action is chosen first,
    /// and only its own labels are scored.
    pub is_joint: bool,
}

/// The labels that one action can give, and their scorer.
#[derive(Clone, Copy)]
struct Labeller<'a> {
    labels: &'a [u16],
    scorer: Matrix<'a>,
}

#[derive(Clone)]
pub(crate) struct Greedy<'a> {
    pub labels: Names<'a>,
    policy: Policy,
    /// See [`Arithmetic::margin`].
    score_unit: u16,
    pub lookups: Vec<Lookup<'a>, MAX_LOOKUPS>,
    hidden: Hidden<'a>,
    actions: Matrix<'a>,
    /// One for each action that adds an arc.
    labellers: [Option<Labeller<'a>>; MAX_ACTIONS],
}

impl<'a> Greedy<'a> {
    pub fn read(reader: &mut Reader<'a>, precision: Precision, vector: usize) -> Option<Self> {
        let labels = Names::read(reader)?;
        let (policy, score_unit): (Policy, u16) = reader.value()?;
        let is_label = |label: u16| (1..=labels.len()).contains(&usize::from(label));
        require(policy.root_label.is_none_or(is_label))?;
        let mut lookups = Vec::new();
        for _ in 0..reader.size()? {
            lookups.push(Lookup::read(reader)?).ok()?;
        }
        let hidden = Hidden::read(reader, precision, vector, lookups.len())?;
        let actions = Matrix::read(reader, precision, hidden.table.width)?;
        require(actions.rows == policy.system.actions().len())?;
        let mut labellers = [None; MAX_ACTIONS];
        for (labeller, action) in labellers.iter_mut().zip(policy.system.actions()) {
            if action.is_arc() {
                let labels: &[u16] = reader.table()?;
                let scorer = Matrix::read(reader, precision, hidden.table.width)?;
                require(scorer.rows == labels.len())?;
                require(
                    labels.iter().all(|&label| is_label(label) && Some(label) != policy.root_label),
                )?;
                *labeller = Some(Labeller { labels, scorer });
            }
        }
        Some(Self { labels, policy, score_unit, lookups, hidden, actions, labellers })
    }

    pub fn declare(&self, needs: &mut Needs) {
        self.hidden.declare(needs);
        needs.lookups = self.lookups.len();
        for labeller in self.labellers.iter().flatten() {
            needs.layer(labeller.scorer.rows);
        }
    }

    /// Makes one move.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &self,
        configuration: &mut Configuration,
        found: &[u32],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        if let Some(action) = configuration.forced(self.policy.root_label.is_some()) {
            return configuration.apply(action, self.policy.root_label.unwrap_or(0));
        }
        let found = Found { values: found, per_node: self.lookups.len() };
        self.hidden.compute(configuration, found, scratch)?;
        let (action, label) = self.choose(configuration, scratch)?;
        configuration.apply(action, label)
    }

    /// The best legal action and its label. Lowers the confidence of the words that it concerns.
    #[inline(never)]
    fn choose<A: Arithmetic>(
        &self,
        configuration: &mut Configuration,
        scratch: &mut Scratch<A>,
    ) -> Option<(Action, u16)> {
        let Scratch { values, scores, .. } = scratch;
        let actions = self.policy.system.actions();
        self.actions.apply::<A>(values, scores)?;
        let own: [A::Sum; MAX_ACTIONS] = *scores.first_chunk()?;
        let mut label =
            |labeller: &Labeller| Podium::of(labeller.scorer.apply::<A>(values, scores)?);

        let mut podium = Podium::default();
        for (number, (&action, labeller)) in actions.iter().zip(&self.labellers).enumerate() {
            if configuration.is_legal(action, self.policy.root_label.is_some()) {
                podium.enter(
                    number,
                    match labeller {
                        Some(labeller) if self.policy.is_joint => label(labeller)?.best,
                        _ => *own.get(number)?,
                    },
                );
            }
        }
        let action = *actions.get(podium.winner)?;
        // Either of the top two words might have been attached here, whether or not it was.
        let margin = A::margin(&podium, self.score_unit);
        for position in [configuration.stack(0), configuration.stack(1)] {
            configuration.nodes.get_mut(usize::from(position))?.doubt(margin);
        }
        let Some(labeller) = self.labellers.get(podium.winner)? else { return Some((action, 0)) };
        let (podium, (_, dependent)) = (label(labeller)?, configuration.arc(action)?);
        configuration
            .nodes
            .get_mut(usize::from(dependent))?
            .doubt(A::margin(&podium, self.score_unit));
        Some((action, *labeller.labels.get(podium.winner)?))
    }
}
