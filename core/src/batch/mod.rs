//! The greedy parser once more, for a desktop, which has memory to spare and no need to stop half-way.
//!
//! A chip takes a word or a move at a time, and reads its features from the blob as it goes. On a
//! desktop that bookkeeping costs more than the arithmetic. So here each layer of the tagger takes the
//! whole sentence at once, and the features are compiled into a [`Plan`]. The sums are the same
//! integers, added in another order, and so the trees are the same, confidence and all.
//!
//! Only the kind of model that `arclet train` makes by default has a plan, and only on a processor with
//! AVX2. Any other is parsed as on a chip.

mod features;
mod parser;
mod power;
mod records;
mod room;
mod tagger;
mod window;

use self::features::Features;
use self::power::Power;
pub use self::room::Room;
use self::tagger::{Layers, columns_of};
use crate::format::{Policy, System, require};
use crate::network::arithmetic::int8::Int8;
use crate::network::kernel::columns::Columns;
use crate::network::slices::row;
use crate::parsers::{Work, greedy};
use crate::words::tagger::Tagger;

/// What is worked out once for a model.
#[derive(Debug)]
pub struct Plan {
    tagger: Layers,
    features: Features,
    /// The hidden layer's.
    activation: Power,
    /// For the left arc, and for the right.
    labellers: [Columns; 2],
    root_label: u16,
}

impl Plan {
    /// For an arc-standard parser in fixed point. `frequent` has one word on each line.
    pub(crate) fn new(tagger: &Tagger, parser: &greedy::Parser, frequent: &str) -> Option<Self> {
        let Policy {
            system,
            root_label,
            scores_labelled_actions,
        } = parser.classifier.policy;
        require(system == System::ArcStandard && !scores_labelled_actions)?;
        let [_, Some(left), Some(right), ..] = &parser.classifier.labellers else {
            return None;
        };
        Some(Self {
            tagger: Layers::new(tagger, frequent)?,
            labellers: [columns_of(&left.scorer)?, columns_of(&right.scorer)?],
            features: Features::compile(tagger, parser)?,
            activation: Power::of(&parser.classifier.hidden.table.activation),
            root_label: root_label?,
        })
    }

    /// Tags and parses a sentence whose words are found, and are not too long.
    pub(crate) fn run(
        &self,
        parser: &greedy::Parser,
        work: &mut Work<Int8>,
        room: &mut Room,
    ) -> Option<()> {
        let tagger = work.preprocessor.tagger.as_ref()?;
        let Work {
            sentence, scratch, ..
        } = work;
        self.tagger.tag(tagger, sentence, scratch, room)?;
        // A word's products keep the processor busy while the next step of the LSTM waits for this one.
        let words = sentence.words();
        for index in (0..words).rev() {
            self.tagger
                .look_ahead(tagger, index, index + 1 == words, scratch)?;
            let vector = row(scratch.vectors, index, tagger.vector)?;
            self.features
                .multiply(index + 1, vector, &mut room.products)?;
        }
        let nodes = sentence.tree()?;
        parser::parse(self, &parser.classifier, nodes, scratch, room)
    }
}
