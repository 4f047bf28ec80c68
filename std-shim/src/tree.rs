//! A sentence's words as a tree.
//!
//! A sentence holds only each word's head, so that parsing pays nothing for what is worked out here.
//! Heads that were read from a file may be missing, out of range, or in a cycle.

use std::ops::Range;

use crate::{Error, Result, Sentence, Word};

impl Sentence {
    /// The word with this [id](Word::id).
    pub fn word(&self, id: usize) -> Option<&Word> {
        self.words.get(id.checked_sub(1)?)
    }

    /// The word that depends on no other, if the sentence has a tree.
    pub fn root(&self) -> Option<&Word> {
        self.words.iter().find(|word| word.head == Some(0))
    }

    /// The words that depend on `word`, which is one of this sentence's, in order.
    pub fn children<'s>(&'s self, word: &Word) -> impl Iterator<Item = &'s Word> + use<'s> {
        let head = Some(word.id);
        self.words.iter().filter(move |child| child.head == head)
    }

    /// The bytes of the input from the first word of `word`'s subtree to the last, unless the input
    /// was CoNLL-U. The subtree is the word, its [children](Self::children), theirs, and so on.
    ///
    /// ```
    /// let model = arclet::Model::from_static(arclet_models::EN)?;
    /// let text = "Turn off the red light.";
    /// let sentence = &model.parse_text(text)?[0];
    ///
    /// let verb = sentence.root().unwrap();
    /// let object = sentence.children(verb).find(|word| word.deprel() == "obj").unwrap();
    /// assert_eq!(object.id(), 5);
    /// assert_eq!(&text[sentence.subtree_span(object).unwrap()], "the red light");
    /// # Ok::<(), arclet::Error>(())
    /// ```
    pub fn subtree_span(&self, word: &Word) -> Option<Range<usize>> {
        span_of(self.subtree_extent(word))
    }

    /// The words from the first of `word`'s subtree to the last. Where arcs cross, some of those
    /// between are no part of it.
    pub(crate) fn subtree_extent(&self, word: &Word) -> &[Word] {
        // Each word's children, as a list linked by id, which 0 ends.
        let mut first_child = vec![0; self.words.len() + 1];
        let mut next_sibling = vec![0; self.words.len() + 1];
        // The only cycle that a walk down from `word` could enter is one through `word` itself.
        for child in self.words.iter().filter(|child| child.id != word.id) {
            if let Some(first) = child.head.and_then(|head| first_child.get_mut(head)) {
                next_sibling[child.id] = *first;
                *first = child.id;
            }
        }

        let mut first = word.id;
        let mut last = word.id;
        let mut unvisited = vec![word.id];
        while let Some(id) = unvisited.pop() {
            first = first.min(id);
            last = last.max(id);
            let mut child = first_child.get(id).copied().unwrap_or(0);
            while child != 0 {
                unvisited.push(child);
                child = next_sibling[child];
            }
        }
        self.words.get(first - 1..last).unwrap_or_default()
    }

    /// Each word's head, if they make a tree: one root, no cycle, and no head missing.
    pub fn heads(&self) -> Result<Vec<usize>> {
        let heads = self.words.iter().map(|word| self.head_in_range(word));
        let heads = heads.collect::<Result<Vec<_>>>()?;
        let mut roots = self.words.iter().filter(|word| word.head == Some(0));
        if let Some(second) = roots.nth(1) {
            let problem = format!("{:?} is a second root", second.form());
            return Err(Error::at(second.line, problem));
        }
        if let Some(word) = find_cycle(&heads).and_then(|id| self.word(id)) {
            let problem = format!("the heads form a cycle through {:?}", word.form());
            return Err(Error::at(word.line, problem));
        }
        Ok(heads)
    }

    fn head_in_range(&self, word: &Word) -> Result<usize> {
        let count = self.words.len();
        let problem = match word.head {
            Some(head) if head <= count => return Ok(head),
            Some(head) => format!("head {head} is out of range: there are {count} words"),
            None => format!("{:?} has no number for its head", word.form()),
        };
        Err(Error::at(word.line, problem))
    }
}

/// The bytes of the input from the first of these words to the last.
pub(crate) fn span_of(words: &[Word]) -> Option<Range<usize>> {
    Some(words.first()?.span()?.start..words.last()?.span()?.end)
}

/// The id of a word on a cycle, if there is one.
fn find_cycle(heads: &[usize]) -> Option<usize> {
    // Each climb stops at a word that an earlier one passed, and so showed to reach the root.
    let mut passed_by = vec![0; heads.len() + 1];
    for start in 1..=heads.len() {
        let mut id = start;
        while id != 0 && passed_by[id] == 0 {
            passed_by[id] = start;
            id = heads[id - 1];
        }
        if passed_by[id] == start {
            return Some(id);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;

    fn with_heads(heads: &[usize]) -> Sentence {
        let mut sentence = Sentence::from_words(heads.iter().map(|_| "word"));
        for (word, &head) in sentence.words.iter_mut().zip(heads) {
            word.head = Some(head);
        }
        sentence
    }

    fn extent(sentence: &Sentence, id: usize) -> Vec<usize> {
        let words = sentence.subtree_extent(sentence.word(id).unwrap());
        words.iter().map(Word::id).collect()
    }

    #[test]
    fn children_and_subtree_spans_are_those_of_the_core() {
        let model = Model::from_static(arclet_models::EN).unwrap();
        let text = "I don't think that the lamp in John's kitchen is on, and it can't be.";
        let sentence = &model.parse_text(text).unwrap()[0];
        let mut parser = model.parser();
        let mut parser = parser.core(100).unwrap();
        let tree = parser.parse(text).unwrap();

        assert_eq!(sentence.words().len(), tree.len());
        assert_eq!(sentence.root().unwrap().id(), tree.root().unwrap().id());
        for expected in tree.words() {
            let word = sentence.word(expected.id()).unwrap();
            let children = sentence.children(word).map(Word::id);
            assert!(children.eq(expected.children().map(|child| child.id())));
            assert_eq!(sentence.subtree_span(word), expected.subtree_span());
        }
    }

    #[test]
    fn an_extent_takes_in_the_words_under_a_crossing_arc() {
        let sentence = with_heads(&[0, 1, 1, 2]);
        assert_eq!(extent(&sentence, 2), [2, 3, 4]);
        assert_eq!(extent(&sentence, 3), [3]);
    }

    #[test]
    fn heads_that_are_no_tree_still_give_an_extent() {
        let sentence = with_heads(&[2, 1, 3, 99, 4]);
        assert_eq!(extent(&sentence, 1), [1, 2]);
        assert_eq!(extent(&sentence, 3), [3]);
        assert_eq!(extent(&sentence, 4), [4, 5]);
        assert_eq!(sentence.root(), None);
    }

    #[test]
    fn a_word_beyond_the_sentence_has_no_subtree() {
        let longer = with_heads(&[0, 1, 1]);
        assert_eq!(with_heads(&[0]).subtree_extent(&longer.words[2]), []);
    }
}
