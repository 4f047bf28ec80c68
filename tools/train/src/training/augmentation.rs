//! Changes that make a treebank's sentences more varied, and more like what people say to a device.

use arclet::{Sentence, Word};
use fastrand::Rng;

use super::grafting::Grafter;
use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::chance::draw;
use crate::settings::Settings;

/// Changes sentences as the settings ask. It knows only Universal Dependencies' tags and relations,
/// and so serves any language.
pub(super) struct Augmenter<'c> {
    corpus: &'c Corpus,
    settings: &'c Settings,
    /// Each noun of the gold sentences, as often as they have it.
    nouns: Vec<&'c str>,
    grafter: Grafter<'c>,
}

impl<'c> Augmenter<'c> {
    pub fn new(corpus: &'c Corpus, settings: &'c Settings) -> Self {
        let words = corpus.written.iter().flat_map(Sentence::words);
        let nouns = words
            .filter(|word| word.upos() == "NOUN")
            .map(Word::form)
            .collect();
        Self {
            corpus,
            settings,
            nouns,
            grafter: Grafter::new(if settings.grafts > 0.0 {
                &corpus.gold
            } else {
                &[]
            }),
        }
    }

    /// The sentence as it is, or changed.
    pub fn augment(&self, example: &Example, random: &mut Rng) -> Example {
        let settings = self.settings;
        let grafted = draw(settings.grafts, random).then(|| self.grafter.graft(example, random));
        let example = grafted.as_ref().unwrap_or(example);
        let punctuation = self.corpus.tag("PUNCT");
        // In "water the plants", only the words that follow show that the first is a verb.
        if self.has_plain_object(example)
            && draw(settings.nouns_as_verbs, random)
            && let Some(&noun) = random.choice(&self.nouns)
        {
            let mut command = example.clone();
            command.forms[0] = noun.into();
            return command.spoken(punctuation);
        }

        let mut changed = if random.f32() < settings.spoken {
            example.spoken(punctuation)
        } else {
            example.clone()
        };
        if self.is_command(&changed) {
            if draw(settings.no_articles, random) {
                changed = changed.without(self.corpus.tag("DET"));
            }
            if draw(settings.stray_commas, random) {
                self.add_comma(&mut changed, random);
            }
        }
        changed
    }

    /// A recogniser writes a comma where the speaker paused, which is often just after the verb.
    fn add_comma(&self, example: &mut Example, random: &mut Rng) {
        let (Some(tag), Some(label)) = (self.corpus.tag("PUNCT"), self.corpus.relation("punct"))
        else {
            return;
        };
        if example.len() > 1 {
            let words_before = if random.bool() {
                1
            } else {
                random.usize(1..example.len())
            };
            example.attach_after(words_before, ",", tag, label);
        }
    }

    fn has_tag(&self, example: &Example, index: usize, name: &str) -> bool {
        self.corpus.tag(name) == Some(example.tags[index])
    }

    /// Whether it starts with its root, and that is a verb.
    fn is_command(&self, example: &Example) -> bool {
        example.heads.first() == Some(&0) && self.has_tag(example, 0, "VERB")
    }

    /// Whether it starts as "feed the plants" does: with the root verb, and then a determiner or a
    /// pronoun whose head is still to come.
    fn has_plain_object(&self, example: &Example) -> bool {
        self.is_command(example)
            && matches!(example.heads[..], [_, head, ..] if head > 2)
            && (self.has_tag(example, 1, "DET") || self.has_tag(example, 1, "PRON"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Architecture;
    use crate::settings::preset::Preset;

    #[test]
    fn a_command_loses_its_article_and_gains_a_comma() {
        let conllu = "1\tdim\t_\tVERB\t_\t_\t0\troot\t_\t_\n2\tthe\t_\tDET\t_\t_\t3\tdet\t_\t_\n\
                      3\tlamp\t_\tNOUN\t_\t_\t1\tobj\t_\t_\n4\t!\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n";
        let mut corpus = Corpus::toy();
        let command = arclet::Reader::conllu(conllu.as_bytes()).next().unwrap();
        corpus.add_gold(command.unwrap()).unwrap();
        let settings = Settings {
            spoken: 1.0,
            no_articles: 1.0,
            stray_commas: 1.0,
            ..Settings::of(Architecture::Greedy, Preset::Tiny).unwrap()
        };
        let augmenter = Augmenter::new(&corpus, &settings);
        let mut random = Rng::with_seed(1);

        let changed = augmenter.augment(corpus.gold.last().unwrap(), &mut random);
        assert_eq!(changed.forms.join(" "), "dim , lamp");
        assert_eq!(changed.heads, [0, 1, 1]);
        // This one starts with "please".
        assert_eq!(
            augmenter.augment(&corpus.gold[0], &mut random),
            corpus.gold[0]
        );
    }
}
