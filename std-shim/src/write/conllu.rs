//! CoNLL-U.

use crate::sentence::Multiword;
use crate::{Sentence, Word};

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    for comment in &sentence.comments {
        out.extend([comment, "\n"]);
    }
    let mut multiwords = sentence.multiwords.iter().peekable();
    let mut empty_nodes = sentence.empty_nodes.iter().peekable();
    for (index, word) in sentence.words.iter().enumerate() {
        while let Some(node) = empty_nodes.next_if(|node| node.words_before == index) {
            out.extend([&node.line, "\n"]);
        }
        if let Some(multiword) = multiwords.next_if(|multiword| multiword.words.start == index) {
            write_multiword(multiword, out);
        }
        write_word(word, out);
    }
    for node in empty_nodes {
        out.extend([&node.line, "\n"]);
    }
    out.push('\n');
}

fn write_multiword(multiword: &Multiword, out: &mut String) {
    let Multiword {
        words,
        form,
        feats,
        misc,
    } = multiword;
    let ids = format!("{}-{}", words.start + 1, words.end);
    write_row([&ids, form, "_", "_", "_", feats, "_", "_", "_", misc], out);
}

fn write_word(word: &Word, out: &mut String) {
    let mut id = itoa::Buffer::new();
    let mut head = itoa::Buffer::new();
    let columns = [
        id.format(word.id),
        &word.form,
        &word.lemma,
        &word.upos,
        &word.xpos,
        &word.feats,
        word.head.map_or("_", |number| head.format(number)),
        &word.deprel,
        &word.deps,
        &word.misc,
    ];
    write_row(columns, out);
}

#[inline]
fn write_row(columns: [&str; 10], out: &mut String) {
    for column in columns {
        // Most columns are blank, and a character is much quicker to push than a string.
        if column == "_" {
            out.push('_')
        } else {
            out.push_str(column)
        }
        out.push('\t');
    }
    out.pop();
    out.push('\n');
}
