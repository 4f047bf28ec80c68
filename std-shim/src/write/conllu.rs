//! CoNLL-U.

use crate::cell::Cell;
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
    let [first, last] = [words.start + 1, words.end];
    *out += &format!("{first}-{last}\t{form}\t_\t_\t_\t{feats}\t_\t_\t_\t{misc}\n");
}

fn write_word(word: &Word, out: &mut String) {
    let lines = word.lines();
    write_number(word.id, out);
    write_pair([&word.form, &word.lemma], lines, out);
    write_cell(&word.upos, lines, out);
    write_pair([&word.xpos, &word.feats], lines, out);
    out.push('\t');
    match word.head {
        Some(head) => write_number(head, out),
        None => out.push('_'),
    }
    write_cell(&word.deprel, lines, out);
    write_pair([&word.deps, &word.misc], lines, out);
    out.push('\n');
}

/// Two columns that a parser has left as they were read are still side by side, and take one copy.
#[inline(always)]
fn write_pair(cells: [&Cell; 2], lines: &str, out: &mut String) {
    if let [Cell::Part(first), Cell::Part(second)] = cells {
        out.push_str(&lines[first.start as usize - 1..second.end as usize]);
    } else {
        write_cell(cells[0], lines, out);
        write_cell(cells[1], lines, out);
    }
}

#[inline(always)]
fn write_cell(cell: &Cell, lines: &str, out: &mut String) {
    // Many columns are blank, and a string of a known length is much the quicker to push.
    match cell.text(lines) {
        "_" => out.push_str("\t_"),
        text => {
            out.push('\t');
            out.push_str(text);
        }
    }
}

#[inline(always)]
fn write_number(number: usize, out: &mut String) {
    let digit = |digit| char::from(b'0' + (digit % 10) as u8);
    match number {
        ..10 => out.push(digit(number)),
        10..100 => {
            out.push(digit(number / 10));
            out.push(digit(number));
        }
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}
