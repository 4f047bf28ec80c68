//! The greedy transition-based parser of Chen and Manning (2014).

#[cfg(feature = "beam")]
pub(crate) mod beam;
pub(crate) mod feature;
pub(crate) mod hidden;
pub(crate) mod lookup;
pub(crate) mod transition;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use self::feature::Found;
use self::hidden::Hidden;
use self::lookup::Lookups;
use self::transition::{Action, Configuration, MAX_ACTIONS, System};
use crate::blob::{Reader, require};
use crate::layer::{Matrix, Podium};
use crate::lexicon::Names;
use crate::precision::{Arithmetic, Precision};
use crate::workspace::{Needs, Scratch};

/// The most lookups that a model may have.
pub const MAX_LOOKUPS: usize = if cfg!(feature = "lookups") { 8 } else { 0 };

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

/// A labelled action, and by how much the action and the label won.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Move {
    /// Its number among the system's.
    action: u16,
    label: u16,
    margin: u8,
    label_margin: u8,
}

#[derive(Clone)]
pub(crate) struct Greedy<'a> {
    pub labels: Names<'a>,
    policy: Policy,
    /// See [`Arithmetic::gap`].
    score_unit: u16,
    pub lookups: Lookups<'a>,
    hidden: Hidden<'a>,
    /// A row for each action. A model that was trained for a beam has one more, which scores how
    /// likely it is that a mistake has been made.
    actions: Matrix<'a>,
    /// One for each action that adds an arc.
    labellers: [Option<Labeller<'a>>; MAX_ACTIONS],
}

impl<'a> Greedy<'a> {
    #[inline(never)]
    pub fn read(
        reader: &mut Reader<'a>,
        precision: Precision,
        vector: usize,
        lookups: Lookups<'a>,
    ) -> Option<Self> {
        let labels = Names::read(reader)?;
        let (policy, score_unit): (Policy, u16) = reader.value()?;
        let is_label = |label: u16| (1..=labels.len()).contains(&usize::from(label));
        require(policy.root_label.is_none_or(is_label))?;
        let hidden = Hidden::read(reader, precision, vector, lookups.len())?;
        let actions = Matrix::read(reader, precision, hidden.table.width)?;
        require(actions.rows.checked_sub(policy.system.actions().len())? <= 1)?;
        require(policy.system != System::ArcEager || policy.root_label.is_some())?;
        let mut labellers = [None; MAX_ACTIONS];
        for (labeller, action) in labellers.iter_mut().zip(policy.system.actions()) {
            if action.is_arc() {
                let labels: &[u16] = reader.table()?;
                let scorer = Matrix::read(reader, precision, hidden.table.width)?;
                require(scorer.rows == labels.len())?;
                require(
                    labels
                        .iter()
                        .all(|&label| is_label(label) && Some(label) != policy.root_label),
                )?;
                *labeller = Some(Labeller { labels, scorer });
            }
        }
        Some(Self {
            labels,
            policy,
            score_unit,
            lookups,
            hidden,
            actions,
            labellers,
        })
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
        if let Some(action) = self.forced(configuration) {
            return configuration.apply(action, self.policy.root_label.unwrap_or(0));
        }
        let found = Found {
            values: found,
            per_node: self.lookups.len(),
        };
        self.hidden.compute(configuration, found, scratch)?;
        let best = self.choose(configuration, scratch)?;
        self.play(best, configuration)
    }

    #[inline(always)]
    fn forced(&self, configuration: &Configuration) -> Option<Action> {
        configuration.forced(self.policy.system, self.policy.root_label.is_some())
    }

    /// The best legal move, by the hidden layer in `scratch.values`.
    #[inline(never)]
    fn choose<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        scratch: &mut Scratch<A>,
    ) -> Option<Move> {
        let mut podium = Podium::default();
        self.weigh(configuration, scratch, |number, score| {
            podium.enter(number, score)
        })?;
        self.label(podium.winner, podium.margin::<A>(self.score_unit), scratch)
    }

    /// Calls `enter` with the number and the score of each legal action. Returns the score of
    /// having erred, if the model gives one.
    #[inline(always)]
    fn weigh<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        Scratch { values, scores, .. }: &mut Scratch<A>,
        mut enter: impl FnMut(usize, A::Sum),
    ) -> Option<Option<A::Sum>> {
        let actions = self.policy.system.actions();
        let error = self
            .actions
            .apply::<A>(values, scores)?
            .get(actions.len())
            .copied();
        let own: [A::Sum; MAX_ACTIONS] = *scores.first_chunk()?;
        for (number, (&action, labeller)) in actions.iter().zip(&self.labellers).enumerate() {
            if configuration.is_legal(action, self.policy.root_label.is_some()) {
                let score = match labeller {
                    Some(labeller) if self.policy.is_joint => {
                        Podium::of(labeller.scorer.apply::<A>(values, scores)?)?.best
                    }
                    _ => *own.get(number)?,
                };
                enter(number, score);
            }
        }
        Some(error)
    }

    /// Action `number`, which won by `margin`, with its best label.
    #[inline(always)]
    fn label<A: Arithmetic>(
        &self,
        number: usize,
        margin: u8,
        scratch: &mut Scratch<A>,
    ) -> Option<Move> {
        let mut chosen = Move {
            action: number as u16,
            label: 0,
            margin,
            label_margin: u8::MAX,
        };
        if let Some(labeller) = self.labellers.get(number)? {
            let podium = Podium::of(labeller.scorer.apply::<A>(scratch.values, scratch.scores)?)?;
            chosen.label = *labeller.labels.get(podium.winner)?;
            chosen.label_margin = podium.margin::<A>(self.score_unit);
        }
        Some(chosen)
    }

    /// Makes a move, and lowers the confidence of the words that it concerns.
    #[inline(always)]
    fn play(&self, chosen: Move, configuration: &mut Configuration) -> Option<()> {
        let action = *self
            .policy
            .system
            .actions()
            .get(usize::from(chosen.action))?;
        // Either word might have been attached here, whether or not it was.
        for position in configuration.focus(self.policy.system) {
            configuration
                .nodes
                .get_mut(usize::from(position))?
                .doubt(chosen.margin);
        }
        if let Some((_, dependent)) = configuration.arc(action) {
            configuration
                .nodes
                .get_mut(usize::from(dependent))?
                .doubt(chosen.label_margin);
        }
        configuration.apply(action, chosen.label)
    }
}
