//! The usual arc diagram: words in a row, and labelled arcs above them.

use unicode_width::UnicodeWidthStr;

use super::{Arc, arcs, visible};
use crate::{Sentence, Word};

const MARGIN: usize = 16;
const LEVEL_HEIGHT: usize = 26;
/// What a narrow character is allowed, at the words' size and at the labels'.
const WORD_PITCH: usize = 10;
const LABEL_PITCH: usize = 7;
/// How much longer than its label an arc between neighbours is.
const LABEL_PADDING: usize = 28;
/// From the arcs' feet to the bottom of the tags.
const TEXT_HEIGHT: usize = 40;

/// The sentences, one below another.
pub(super) fn picture(sentences: &[Sentence]) -> String {
    let mut body = String::new();
    let mut width = 2 * MARGIN;
    let mut height = MARGIN;
    for sentence in sentences {
        let diagram = Diagram::lay_out(sentence, height);
        diagram.draw(&mut body);
        width = width.max(diagram.right + MARGIN);
        height = diagram.feet + TEXT_HEIGHT + MARGIN;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\" \
         text-anchor=\"middle\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         {body}</svg>\n"
    )
}

/// Where the parts of one sentence go. `x` grows to the right, and `y` downward.
struct Diagram<'s> {
    words: &'s [Word],
    arcs: Vec<Arc>,
    /// The `x` of each word's middle.
    centres: Vec<usize>,
    /// The `x` of the last word's right edge.
    right: usize,
    /// The `y` at which the root word's arrow starts.
    root_top: usize,
    /// The `y` at which arrows end, just above the words.
    feet: usize,
}

/// A line that ends at a word, and its label.
struct Arrow<'s> {
    path: String,
    tip_x: usize,
    label: &'s str,
    label_x: usize,
    /// The `y` of the line's highest part, which the label stands on.
    top: usize,
}

impl<'s> Diagram<'s> {
    /// Places a sentence below `top`.
    fn lay_out(sentence: &'s Sentence, top: usize) -> Self {
        let words = sentence.words();
        let arcs = arcs(sentence);
        let mut centres: Vec<usize> = Vec::new();
        let mut right = MARGIN;
        for (index, word) in words.iter().enumerate() {
            let width =
                MARGIN + (word.form().width() * WORD_PITCH).max(word.upos().width() * LABEL_PITCH);
            let mut centre = right + width / 2;
            // An arc between neighbours must be long enough for its label.
            if let Some(previous) = centres.last() {
                let arc = arcs.iter().find(|arc| arc.gaps() == (index - 1..index));
                let label = arc.map_or(0, |arc| words[arc.dependent].deprel().width());
                centre = centre.max(previous + label * LABEL_PITCH + LABEL_PADDING);
            }
            centres.push(centre);
            right = centre + width / 2;
        }
        // The root word's arrow takes one more level.
        let levels = 1 + arcs.iter().map(|arc| arc.level).max().unwrap_or(0);
        let feet = top + levels * LEVEL_HEIGHT + MARGIN / 2;
        Self {
            words,
            arcs,
            centres,
            right,
            root_top: top + MARGIN,
            feet,
        }
    }

    fn draw(&self, out: &mut String) {
        let feet = self.feet;
        let roots = self.words.iter().filter(|word| word.head == Some(0));
        let mut arrows: Vec<_> = self.arcs.iter().map(|arc| self.arc_arrow(arc)).collect();
        arrows.extend(roots.map(|word| self.root_arrow(word)));

        for Arrow { path, tip_x, .. } in &arrows {
            *out += &format!("<path d=\"{path}\" fill=\"none\" stroke=\"#555\"/>");
            *out += &format!("<path d=\"M{tip_x} {feet}l-4 -8h8z\" fill=\"#555\"/>\n");
        }
        // Labels come after all the lines, so that none is drawn over.
        for arrow in &arrows {
            let x = arrow.label_x;
            let y = arrow.top - 4;
            let label = escape(arrow.label);
            *out += &format!("<text x=\"{x}\" y=\"{y}\" fill=\"#0b5cad\">{label}</text>\n");
        }
        let form_y = feet + TEXT_HEIGHT / 2;
        let upos_y = feet + TEXT_HEIGHT - 2;
        for (word, x) in self.words.iter().zip(&self.centres) {
            let form = escape(word.form());
            let upos = escape(word.upos());
            *out += &format!("<text x=\"{x}\" y=\"{form_y}\" font-size=\"16\">{form}</text>");
            *out += &format!("<text x=\"{x}\" y=\"{upos_y}\" fill=\"#777\">{upos}</text>\n");
        }
    }

    /// Up from the head, across, and down to the dependent, with round corners.
    fn arc_arrow(&self, arc: &Arc) -> Arrow<'s> {
        let feet = self.feet;
        let head_x = self.centres[arc.head];
        let tip_x = self.centres[arc.dependent];
        let top = feet - arc.level * LEVEL_HEIGHT;
        let direction = if tip_x > head_x { 1 } else { -1 };
        // Arcs leave a head beside the one that arrives there, the higher ones nearer its middle.
        let start_x = head_x.saturating_add_signed(direction * (6 + 8 / arc.level as isize));
        let turn = 6 * direction;
        let corner_x = tip_x.saturating_add_signed(-turn);
        let corner_y = top + 6;
        let end_y = feet - 4;
        Arrow {
            path: format!(
                "M{start_x} {feet}V{corner_y}q0 -6 {turn} -6H{corner_x}q{turn} 0 {turn} 6V{end_y}"
            ),
            tip_x,
            label: self.words[arc.dependent].deprel(),
            label_x: (start_x + tip_x) / 2,
            top,
        }
    }

    /// Straight down.
    fn root_arrow(&self, word: &'s Word) -> Arrow<'s> {
        let x = self.centres[word.id - 1];
        Arrow {
            path: format!("M{x} {}V{}", self.root_top, self.feet - 4),
            tip_x: x,
            label: word.deprel(),
            label_x: x,
            top: self.root_top,
        }
    }
}

fn escape(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
