//! Arcs drawn with characters: a word a line, and the arcs to their left.

use unicode_width::UnicodeWidthStr;

use super::{arcs, visible};
use crate::Sentence;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// The character for each set of directions.
const BOXES: [char; 16] = [
    ' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼',
];

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    let arcs = arcs(sentence);
    // Column 0 is next to the words, and holds the arrowheads.
    let columns = 1 + 2 * arcs.iter().map(|arc| arc.level).max().unwrap_or(0);
    let mut grid = vec![vec![0; columns]; sentence.words.len()];
    for arc in &arcs {
        let (top, bottom, column) = (
            arc.head.min(arc.dependent),
            arc.head.max(arc.dependent),
            2 * arc.level,
        );
        for (row, turn) in [(top, DOWN), (bottom, UP)] {
            grid[row][..column]
                .iter_mut()
                .for_each(|cell| *cell |= LEFT | RIGHT);
            grid[row][column] |= turn | RIGHT;
        }
        grid[top + 1..bottom]
            .iter_mut()
            .for_each(|row| row[column] |= UP | DOWN);
    }

    let cells: Vec<_> = sentence
        .words
        .iter()
        .map(|word| [&word.form, &word.upos].map(|text| visible(text)))
        .collect();
    let widths = [0, 1].map(|column| {
        cells
            .iter()
            .map(|cells| cells[column].width())
            .max()
            .unwrap_or(0)
    });
    for ((word, row), cells) in sentence.words.iter().zip(&grid).zip(&cells) {
        out.extend(row[1..].iter().rev().map(|&cell| BOXES[usize::from(cell)]));
        out.push(if word.head.is_some_and(|head| head > 0) {
            '>'
        } else {
            BOXES[usize::from(row[0])]
        });
        for (cell, width) in cells.iter().zip(widths) {
            out.extend([" ", cell, &" ".repeat(width - cell.width() + 1)]);
        }
        out.extend([" ", &visible(&word.deprel), "\n"]);
    }
    out.push('\n');
}
