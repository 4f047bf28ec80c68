//! Chooses each move: first its action, and then the label of the arc that it adds.

use bytemuck::{Pod, Zeroable};

use super::hidden::{Hidden, SlotMemory};
use super::transition::{Action, Configuration, Legal, MAX_ACTIONS};
use crate::format::{self, Policy, Precision, System, TILE_ROWS, require};
use crate::network::{Arithmetic, Matrix, Needs, Ram, Scratch, TopTwo};

/// Whether imported models can be opened. Only they score an action by its labels, and they all have lookups.
const IMPORTS: bool = cfg!(feature = "lookups");

/// The labels that one action can give, and their scorer.
#[derive(Clone, Copy)]
pub(crate) struct Labeller<'a> {
    pub labels: &'a [u16],
    pub scorer: Matrix<'a>,
}

impl Labeller<'_> {
    /// The best two labels, by the hidden layer in `scratch.values`.
    #[inline(always)]
    fn rank<A: Arithmetic>(&self, scratch: &mut Scratch<A>) -> Option<TopTwo<A::Sum>> {
        A::top_two(self.scorer.apply::<A>(scratch.values, scratch.scores)?)
    }
}

/// A labelled action, and by how much the action and the label won.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Move {
    /// Its number among the system's.
    pub action: u16,
    pub label: u16,
    pub margin: u8,
    pub label_margin: u8,
}

/// As the fast kernels need their output.
#[repr(align(4))]
struct Aligned<T>(T);

#[derive(Clone)]
pub(crate) struct Classifier<'a> {
    pub policy: Policy,
    /// See [`Arithmetic::gap`].
    pub score_unit: u16,
    pub hidden: Hidden<'a>,
    /// See [`format::Greedy::actions`].
    pub actions: Matrix<'a>,
    /// One for each action that adds an arc.
    pub labellers: [Option<Labeller<'a>>; MAX_ACTIONS],
}

impl<'a> Classifier<'a> {
    /// `vector` is the width of the tagger's vectors, and `lookups` the number of the model's lookups.
    pub fn new(
        stored: &format::Greedy<'a>,
        precision: Precision,
        vector: usize,
        lookups: usize,
    ) -> Option<Self> {
        let policy = stored.policy;
        let is_label = |label: u16| (1..=stored.labels.len()).contains(&usize::from(label));
        require(policy.root_label.is_none_or(is_label))?;
        require(IMPORTS || !policy.scores_labelled_actions)?;
        require(policy.system != System::ArcEager || policy.root_label.is_some())?;

        let hidden = Hidden::new(&stored.hidden, precision, vector, lookups)?;
        let actions = Matrix::new(&stored.actions, precision, hidden.table.width)?;
        require(actions.rows.checked_sub(policy.system.actions().len())? <= 1)?;

        let mut labellers = [None; MAX_ACTIONS];
        let mut unplaced = stored.labellers.0.iter();
        for (place, action) in labellers.iter_mut().zip(policy.system.actions()) {
            if action.is_arc() {
                let format::Labeller { labels, scorer } = unplaced.next()?;
                let scorer = Matrix::new(scorer, precision, hidden.table.width)?;
                require(scorer.rows == labels.len())?;
                require(
                    labels
                        .iter()
                        .all(|&label| is_label(label) && Some(label) != policy.root_label),
                )?;
                *place = Some(Labeller { labels, scorer });
            }
        }
        require(unplaced.next().is_none())?;
        Some(Self {
            policy,
            score_unit: stored.score_unit,
            hidden,
            actions,
            labellers,
        })
    }

    pub fn declare(&self, needs: &mut Needs) {
        self.hidden.declare(needs);
        for labeller in self.labellers.iter().flatten() {
            needs.layer(labeller.scorer.rows);
        }
    }

    pub fn copy_to(&mut self, ram: &mut Ram<'a>) {
        self.actions.copy_to(ram);
        self.hidden.copy_to(ram);
        for labeller in self.labellers.iter_mut().flatten() {
            labeller.scorer.copy_to(ram);
        }
    }

    /// Makes the best move.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &self,
        configuration: &mut Configuration,
        slots: &mut SlotMemory,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        if let Some(action) = self.forced(configuration) {
            let label = self.policy.root_label.unwrap_or(0);
            return configuration.apply(action, label).map(drop);
        }
        self.hidden.compute(configuration, slots, scratch)?;
        let best = self.choose(configuration, scratch)?;
        self.apply(best, configuration)
    }

    #[inline(always)]
    pub fn forced(&self, configuration: &Configuration) -> Option<Action> {
        configuration.forced(self.policy.system, self.policy.root_label.is_some())
    }

    /// The best legal move, by the hidden layer in `scratch.values`.
    #[inline(always)]
    fn choose<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        scratch: &mut Scratch<A>,
    ) -> Option<Move> {
        let mut top = TopTwo::NONE;
        self.score_actions(configuration, scratch, |action, score| {
            top.consider(action, score)
        })?;
        self.label(top.class, A::margin(&top, self.score_unit), scratch)
    }

    /// Calls `visit` with the number and the score of each legal action. Returns the score of
    /// having made a mistake, if the model gives one.
    #[inline(always)]
    pub fn score_actions<A: Arithmetic>(
        &self,
        configuration: &Configuration,
        scratch: &mut Scratch<A>,
        mut visit: impl FnMut(usize, A::Sum),
    ) -> Option<Option<A::Sum>> {
        let Policy {
            system, root_label, ..
        } = self.policy;
        // A labeller writes to `scratch.scores`, so these have a place of their own.
        let mut place =
            Aligned([Zeroable::zeroed(); (MAX_ACTIONS + 1).next_multiple_of(TILE_ROWS)]);
        let scores = self.actions.apply::<A>(scratch.values, &mut place.0)?;
        let legal = configuration.legal(system, root_label.is_some());
        if IMPORTS && self.policy.scores_labelled_actions {
            self.score_by_labels(legal, scores, scratch)?;
        }
        for (number, &score) in scores.iter().enumerate() {
            if legal.has(number) {
                visit(number, score);
            }
        }
        Some(scores.get(system.actions().len()).copied())
    }

    /// Gives each legal action that adds an arc the score of its best label.
    #[cold]
    #[inline(never)]
    fn score_by_labels<A: Arithmetic>(
        &self,
        legal: Legal,
        scores: &mut [A::Sum],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        for (number, (score, labeller)) in scores.iter_mut().zip(&self.labellers).enumerate() {
            if let Some(labeller) = labeller.as_ref().filter(|_| legal.has(number)) {
                *score = labeller.rank(scratch)?.best;
            }
        }
        Some(())
    }

    /// Action `number`, which won by `margin`, with its best label.
    #[inline(always)]
    pub fn label<A: Arithmetic>(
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
            let top = labeller.rank(scratch)?;
            chosen.label = *labeller.labels.get(top.class)?;
            chosen.label_margin = A::margin(&top, self.score_unit);
        }
        Some(chosen)
    }

    /// Makes a move, and lowers the confidence of the words that it concerns.
    #[inline(always)]
    pub fn apply(&self, chosen: Move, configuration: &mut Configuration) -> Option<()> {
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
                .note_margin(chosen.margin);
        }
        let attached = configuration.apply(action, chosen.label)?;
        if let Some(node) = configuration.nodes.get_mut(usize::from(attached)) {
            node.note_margin(chosen.label_margin);
        }
        Some(())
    }
}
