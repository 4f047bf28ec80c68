//! A parser that owns its workspace.

use arclet_core::internal::Room;

use crate::columns::Columns;
use crate::morphology::Analyser;
use crate::word::Prediction;
use crate::{Action, Decoder, Error, Input, Match, Model, Reader, Result, Sentence};

/// The most words that a sentence may have.
pub const MAX_WORDS: usize = 1000;

/// Parses sentences, one at a time.
#[derive(Clone, Debug)]
pub struct Parser<'m> {
    model: &'m Model,
    workspace: Vec<u32>,
    room: Room,
    analyser: Analyser,
    beam: u8,
    decoder: Option<Decoder>,
    extras: Extras,
}

/// What a parser finds beside the tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extras {
    /// `None` leaves it to where the sentence came from.
    morphology: Option<bool>,
    puts_off: bool,
    matches: bool,
    acts: bool,
    keeps_going: bool,
}

impl<'m> Parser<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        Self {
            model,
            workspace: Vec::new(),
            room: Room::default(),
            analyser: Analyser::default(),
            beam: 0,
            decoder: None,
            extras: Extras::default(),
        }
    }

    /// Follows the `width` likeliest sequences of moves. A width of 0 or 1 gives the greedy trees.
    pub fn beam(self, width: u8) -> Self {
        Self {
            beam: width,
            ..self
        }
    }

    /// Has a biaffine model use this decoder, and not the one that suits its treebank.
    pub fn decoder(self, decoder: Decoder) -> Self {
        Self {
            decoder: Some(decoder),
            ..self
        }
    }

    /// Whether to predict lemmas and features, if the model has them. Unless this is called, a
    /// sentence that was read from CoNLL-U keeps its own, and any other gets them.
    pub fn morphology(mut self, is_predicted: bool) -> Self {
        self.extras.morphology = Some(is_predicted);
        self
    }

    /// Leaves the lemmas and features that it would predict to [`catch_up`](Self::catch_up).
    #[doc(hidden)]
    pub fn putting_off(mut self) -> Self {
        self.extras.puts_off = true;
        self
    }

    /// Gives a sentence the lemmas and features that a parser of this model put off, if it did.
    #[doc(hidden)]
    pub fn catch_up(&mut self, sentence: &mut Sentence) -> Result<()> {
        let nodes = std::mem::take(&mut sentence.nodes);
        if nodes.is_empty() {
            return Ok(());
        }
        let columns = Columns::new(sentence, false, self.model.core());
        let model = self.model;
        let (mut parser, _, analyser) = self.parts(sentence.words.len())?;
        let tree = parser
            .start(&columns)
            .finish_as(bytemuck::cast_slice(&nodes))?;
        let mut predictions = Vec::from_iter(tree.words().map(|word| Prediction::of(word, None)));
        analyser.analyse(&tree, model, &mut predictions);
        for (word, Prediction { lemma, feats, .. }) in sentence.words.iter_mut().zip(predictions) {
            word.accept_morphology(lemma, feats);
        }
        Ok(())
    }

    /// Whether to run the model's rules on each tree, and leave the [matches](Sentence::matches) with it.
    /// Its [actions](Sentence::actions) are then those of every action rule that fits, unless it is
    /// [acting](Self::acting) too.
    pub fn matching(mut self, is_matching: bool) -> Self {
        self.extras.matches = is_matching;
        self
    }

    /// Whether to leave with each sentence its [actions](Sentence::actions), as a device finds them: for
    /// each clause, that of the first rule which fits.
    ///
    /// ```
    /// let rules = "language en\naction timer: timer @duration=seconds";
    /// let model = arclet::Model::from_static(arclet_models::EN)?.with_rules(rules)?;
    ///
    /// let mut sentence = arclet::Sentence::from_words("set a timer for half a minute".split(' '));
    /// model.parser().acting(true).parse(&mut sentence)?;
    /// let seconds = sentence.actions()[0].slot("seconds").and_then(|slot| slot.number);
    /// assert_eq!(seconds.map(|it| it.whole()), Some(30));
    /// # Ok::<(), arclet::Error>(())
    /// ```
    pub fn acting(mut self, acts: bool) -> Self {
        self.extras.acts = acts;
        self
    }

    /// Whether a rule that reaches the matcher's step limit is only
    /// [noted in its sentence](Sentence::exhausted_rule). Otherwise that is an error.
    pub fn keep_going(mut self, keeps_going: bool) -> Self {
        self.extras.keeps_going = keeps_going;
        self
    }

    /// Predicts the sentence's tags and its tree, from its forms alone.
    pub fn parse(&mut self, sentence: &mut Sentence) -> Result<()> {
        self.annotate(sentence, false)
    }

    /// Predicts the sentence's tree, and the tags of only those words that have none.
    pub fn parse_tagged(&mut self, sentence: &mut Sentence) -> Result<()> {
        self.annotate(sentence, true)
    }

    /// Finds the sentences of a string, and parses them.
    #[doc(hidden)]
    pub fn parse_string(&mut self, text: &str, input: Input) -> Result<Vec<Sentence>> {
        let mut reader = Reader::of_string(text, input, self.model)?;
        let mut sentences = Vec::new();
        while let Some(pending) = reader.next_for(self, |_| true)? {
            sentences.push(pending.parse(self, false)?);
        }
        Ok(sentences)
    }

    /// Parses the sentence's forms, and lends the core's tree to `visit`.
    #[doc(hidden)]
    pub fn with_tree<T>(
        &mut self,
        sentence: &Sentence,
        visit: impl FnOnce(&arclet_core::Tree) -> T,
    ) -> Result<T> {
        self.visit_tree(sentence, false, |tree, _| visit(tree))
    }

    pub(crate) fn annotate(&mut self, sentence: &mut Sentence, keep_tags: bool) -> Result<()> {
        let model = self.model;
        let extras = self.extras;
        let analysis = self.visit_tree(sentence, keep_tags, |tree, analyser| {
            Analysis::of(tree, sentence, model, extras, analyser)
        })??;
        analysis.apply_to(sentence);
        Ok(())
    }

    pub(crate) fn visit_tree<T>(
        &mut self,
        sentence: &Sentence,
        keep_tags: bool,
        visit: impl FnOnce(&arclet_core::Tree, &mut Analyser) -> T,
    ) -> Result<T> {
        let columns = Columns::new(sentence, keep_tags, self.model.core());
        let plan = self.model.prepared().map(|prepared| &prepared.plan);
        let (mut parser, room, analyser) = self.parts(sentence.words.len())?;
        let job = parser.start(&columns);
        let tree = match plan {
            Some(plan) => job.finish_by(plan, room),
            None => job.finish(),
        };
        Ok(visit(
            &tree.map_err(Error::in_sentence(sentence.line))?,
            analyser,
        ))
    }

    pub(crate) fn model(&self) -> &'m Model {
        self.model
    }

    pub(crate) fn extras(&self) -> Extras {
        self.extras
    }

    /// The core's parser, with room for `words` words or the most allowed.
    pub(crate) fn core(&mut self, words: usize) -> Result<arclet_core::Parser<'_>> {
        Ok(self.parts(words)?.0)
    }

    /// The same, and what else it takes to parse and analyse a sentence.
    pub(crate) fn parts(
        &mut self,
        words: usize,
    ) -> Result<(arclet_core::Parser<'_>, &mut Room, &mut Analyser)> {
        let model = self.model.core();
        let bytes = model.beam_workspace_bytes(words.clamp(1, MAX_WORDS), self.beam);
        let length = bytes.div_ceil(size_of::<u32>());
        if self.workspace.len() < length {
            self.workspace.resize(length, 0);
        }
        let workspace = &mut bytemuck::cast_slice_mut(&mut self.workspace)[..bytes];
        let mut parser = arclet_core::Parser::with_beam(model, workspace, self.beam)?;
        if let Some(decoder) = self.decoder {
            parser.set_decoder(decoder);
        }
        Ok((parser, &mut self.room, &mut self.analyser))
    }
}

/// What a parser says of a sentence, copied out of the core's tree, which may borrow the sentence.
pub(crate) struct Analysis {
    predictions: Vec<Prediction>,
    nodes: Vec<u32>,
    matches: Vec<Match>,
    actions: Vec<Action>,
    exhausted_rule: Option<String>,
}

impl Analysis {
    /// Copies the tree of a sentence, with the extras that are asked for.
    pub fn of(
        tree: &arclet_core::Tree,
        sentence: &Sentence,
        model: &Model,
        extras: Extras,
        analyser: &mut Analyser,
    ) -> Result<Self> {
        let with_morphology = extras.morphology.unwrap_or(!sentence.is_from_conllu);
        let is_put_off = with_morphology && extras.puts_off;
        let prepared = model.prepared();
        let mut predictions = Vec::with_capacity(tree.len());
        for word in tree.words() {
            predictions.push(Prediction::of(word, prepared));
        }
        if with_morphology && !is_put_off {
            analyser.analyse(tree, model, &mut predictions);
        }
        let mut analysis = Self {
            predictions,
            nodes: bytemuck::cast_slice(if is_put_off { tree.nodes() } else { &[] }).into(),
            matches: Vec::new(),
            actions: Vec::new(),
            exhausted_rule: None,
        };
        match run_rules(tree, sentence, extras) {
            Ok(found) => (analysis.matches, analysis.actions) = found,
            Err(arclet_core::Error::TooManySteps { rule, .. }) if extras.keeps_going => {
                let name = model.core().rules().nth(rule - 1);
                analysis.exhausted_rule = name.map(String::from);
            }
            Err(cause) => return Err(Error::in_sentence(sentence.line)(cause)),
        }
        Ok(analysis)
    }

    pub fn apply_to(self, sentence: &mut Sentence) {
        sentence.accept(self.predictions);
        sentence.nodes = self.nodes;
        sentence.matches = self.matches;
        sentence.actions = self.actions;
        sentence.exhausted_rule = self.exhausted_rule;
    }
}

fn run_rules(
    tree: &arclet_core::Tree,
    sentence: &Sentence,
    extras: Extras,
) -> arclet_core::Result<(Vec<Match>, Vec<Action>)> {
    let matches = if extras.matches {
        Match::all_in(tree)?
    } else {
        Vec::new()
    };
    let actions = match extras {
        Extras { acts: true, .. } => Action::all_of(tree.actions(), sentence)?,
        Extras { matches: true, .. } => Action::all_of(tree.actions().exhaustive(), sentence)?,
        _ => Vec::new(),
    };
    Ok((matches, actions))
}
