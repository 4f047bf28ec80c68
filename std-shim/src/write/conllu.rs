//! CoNLL-U.

use crate::Sentence;

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    for comment in &sentence.comments {
        out.extend([comment, "\n"]);
    }
    let mut multiwords = sentence.multiwords.iter().peekable();
    let mut empty_nodes = sentence.empty_nodes.iter().peekable();
    let (mut id, mut head) = (itoa::Buffer::new(), itoa::Buffer::new());
    for index in 0..=sentence.words.len() {
        while let Some((_, line)) = empty_nodes.next_if(|(after, _)| *after == index) {
            out.extend([line, "\n"]);
        }
        let Some(word) = sentence.words.get(index) else {
            break;
        };
        if let Some(token) = multiwords.next_if(|token| token.words.start == index) {
            let range = format!("{}-{}", index + 1, token.words.end);
            row(
                [
                    &range,
                    &token.form,
                    "_",
                    "_",
                    "_",
                    &token.feats,
                    "_",
                    "_",
                    "_",
                    &token.misc,
                ],
                out,
            );
        }
        let (id, head) = (
            id.format(index + 1),
            word.head.map_or("_", |number| head.format(number)),
        );
        let crate::Word {
            form,
            lemma,
            upos,
            xpos,
            feats,
            deprel,
            deps,
            misc,
            ..
        } = word;
        row(
            [id, form, lemma, upos, xpos, feats, head, deprel, deps, misc],
            out,
        );
    }
    out.push('\n');
}

#[inline]
fn row(columns: [&str; 10], out: &mut String) {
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
