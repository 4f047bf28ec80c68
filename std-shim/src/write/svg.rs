//! The usual arc diagram: words in a row, and labelled arcs above them.

use unicode_width::UnicodeWidthStr;

use super::{arcs, visible};
use crate::Sentence;

const MARGIN: usize = 16;
const LEVEL_HEIGHT: usize = 26;
/// What a narrow character is allowed, at the words' size and at the labels'.
const WORD_PITCH: usize = 10;
const LABEL_PITCH: usize = 7;
/// From the arcs' feet to the bottom of the tags.
const TEXT_HEIGHT: usize = 40;

/// The sentences, one below another.
pub(super) fn picture(sentences: &[Sentence]) -> String {
    let (mut body, mut width, mut height) = (String::new(), 2 * MARGIN, MARGIN);
    for sentence in sentences {
        let (right, bottom) = diagram(sentence, height, &mut body);
        (width, height) = (width.max(right + MARGIN), bottom + MARGIN);
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" text-anchor="middle">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"##
    )
}

/// Draws a sentence below `top`, and returns its right and bottom edges.
fn diagram(sentence: &Sentence, top: usize, out: &mut String) -> (usize, usize) {
    let arcs = arcs(sentence);
    let (mut centres, mut right) = (Vec::new(), MARGIN);
    for word in &sentence.words {
        let width = (word.form.width() * WORD_PITCH).max(word.upos.width() * LABEL_PITCH) + MARGIN;
        // An arc between neighbours must be long enough for its label.
        let index = centres.len();
        let is_neighbourly = |arc: &&super::Arc| {
            arc.head.max(arc.dependent) == index && arc.head.abs_diff(arc.dependent) == 1
        };
        let label = arcs
            .iter()
            .find(is_neighbourly)
            .map_or(0, |arc| sentence.words[arc.dependent].deprel.width());
        let centre = (right + width / 2).max(
            centres
                .last()
                .map_or(0, |last| last + label * LABEL_PITCH + 28),
        );
        centres.push(centre);
        right = centre + width / 2;
    }
    let levels = 1 + arcs.iter().map(|arc| arc.level).max().unwrap_or(0);
    let feet = top + levels * LEVEL_HEIGHT + MARGIN / 2;

    let mut labels = String::new();
    let mut arrow = |path: String, tip: usize, (x, y): (usize, usize), deprel: &str| {
        *out += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"#555\"/>");
        *out += &format!("<path d=\"M{tip} {feet}l-4 -8h8z\" fill=\"#555\"/>\n");
        labels += &format!(
            "<text x=\"{x}\" y=\"{}\" fill=\"#0b5cad\">{}</text>\n",
            y - 4,
            escape(deprel)
        );
    };
    for arc in &arcs {
        let (head, tip, y) = (
            centres[arc.head],
            centres[arc.dependent],
            feet - arc.level * LEVEL_HEIGHT,
        );
        // Arcs leave a head beside the one that arrives there, the higher ones nearer its middle.
        let (way, aside) = (if tip > head { 1 } else { -1 }, 6 + 8 / arc.level as isize);
        let foot = head.saturating_add_signed(way * aside);
        let (turn, end) = (6 * way, tip.saturating_add_signed(-6 * way));
        let path = format!(
            "M{foot} {feet}V{}q0 -6 {turn} -6H{end}q{turn} 0 {turn} 6V{}",
            y + 6,
            feet - 4
        );
        arrow(
            path,
            tip,
            ((foot + tip) / 2, y),
            &sentence.words[arc.dependent].deprel,
        );
    }
    for (word, &x) in sentence
        .words
        .iter()
        .zip(&centres)
        .filter(|(word, _)| word.head == Some(0))
    {
        let y = feet - levels * LEVEL_HEIGHT + MARGIN / 2;
        arrow(format!("M{x} {y}V{}", feet - 4), x, (x, y), &word.deprel);
    }
    *out += &labels;
    for (word, x) in sentence.words.iter().zip(centres) {
        let (form, upos) = (escape(&word.form), escape(&word.upos));
        *out += &format!(
            "<text x=\"{x}\" y=\"{}\" font-size=\"16\">{form}</text>",
            feet + TEXT_HEIGHT / 2
        );
        *out += &format!(
            "<text x=\"{x}\" y=\"{}\" fill=\"#777\">{upos}</text>\n",
            feet + TEXT_HEIGHT - 2
        );
    }
    (right, feet + TEXT_HEIGHT)
}

fn escape(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
