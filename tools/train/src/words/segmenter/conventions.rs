//! Which conventions of writing a treebank follows.

use arclet::Sentence;
use arclet_core::internal::character::Class;
use arclet_core::internal::format;
use arclet_core::internal::segmenter::{Choices, Pairs, choices};
use arclet_float::{Orthography, Segmenter, conventions};

use super::roles;
use super::text::{Paragraph, paragraphs};

/// A convention is given up if the treebank goes against it so often, and in more than a third of
/// the places where it applies. Anything less is taken for the slips of writers and annotators.
const FEWEST_OBJECTIONS: usize = 10;
/// But a sentence may end between words in small letters only once in so many places. That convention
/// is there to save time, and must not spoil text that has no capitals or stops.
const PLACES_AN_END: usize = 400;

/// Gives `orthography` the conventions that the sentences do not contradict, and the words that
/// those look up. Cuts the segmenter's atoms where the conventions need them cut.
pub(super) fn learn(
    sentences: &[Sentence],
    segmenter: &mut Segmenter,
    orthography: &mut Orthography,
) {
    let mut learnt = Orthography::default();
    roles::learn(sentences, &mut learnt);

    let mut splits = segmenter.splits;
    for letter in [Class::Lower, Class::Upper] {
        splits.0 |= 1 << Pairs::bit(Class::Number, letter);
    }
    let paragraph = |sentences| Paragraph::of(sentences, str::to_owned, &segmenter.expansions);
    let paragraphs = Vec::from_iter(paragraphs(sentences).into_iter().map(paragraph));
    for bit in 0..conventions::COUNT {
        let alone = Orthography {
            conventions: 1 << bit,
            ..learnt.clone()
        };
        if alone.with_section(|section| is_followed(section, &paragraphs, splits)) {
            learnt.conventions |= alone.conventions;
        }
    }
    if learnt.conventions & conventions::UNITS != 0 {
        segmenter.splits = splits;
    }
    // What a model has already may be its user's own lists.
    learnt.merge(orthography);
    *orthography = learnt;
}

fn is_followed(orthography: &format::Orthography, paragraphs: &[Paragraph], splits: Pairs) -> bool {
    let mut places = 0;
    let mut objections = 0;
    for paragraph in paragraphs {
        paragraph.walk(
            splits,
            &[],
            |atom| atom,
            |text, context, gold| {
                let allowed = choices(text, context, orthography);
                places += usize::from(allowed != Choices::ANY);
                objections += usize::from(!allowed.allow(gold));
            },
        );
    }
    if orthography.conventions == format::Orthography::SMALL_LETTERS {
        return places > 0 && PLACES_AN_END * objections <= places;
    }
    objections < FEWEST_OBJECTIONS || 3 * objections <= places
}
