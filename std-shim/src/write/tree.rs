//! Arcs drawn with characters: a word a line, and the arcs to their left.

use unicode_width::UnicodeWidthStr;

use super::{arcs, visible};
use crate::{Sentence, Word};

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// The character for each set of directions.
const BOXES: [char; 16] = [
    ' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼',
];

pub(super) fn write(sentence: &Sentence, out: &mut String) {
    let forms = aligned(sentence, Word::form);
    let tags = aligned(sentence, Word::upos);
    let grid = draw_arcs(sentence);
    for (index, word) in sentence.words.iter().enumerate() {
        let row = &grid[index];
        out.extend(row[1..].iter().rev().map(|&cell| BOXES[usize::from(cell)]));
        out.push(match word.head {
            Some(1..) => '>',
            _ => BOXES[usize::from(row[0])],
        });
        let deprel = visible(word.deprel());
        out.extend([" ", &forms[index], "  ", &tags[index], "  ", &deprel, "\n"]);
    }
    out.push('\n');
}

/// For each word, a row of cells: the directions in which lines leave each. Cell 0 is next to the
/// word, where an arrowhead goes, and the others run leftward.
fn draw_arcs(sentence: &Sentence) -> Vec<Vec<u8>> {
    let arcs = arcs(sentence);
    let levels = arcs.iter().map(|arc| arc.level).max().unwrap_or(0);
    let mut grid = vec![vec![0; 1 + 2 * levels]; sentence.words.len()];
    for arc in &arcs {
        let top = arc.gaps().start;
        let bottom = arc.gaps().end;
        let column = 2 * arc.level;
        for (row, turn) in [(top, DOWN), (bottom, UP)] {
            for cell in &mut grid[row][..column] {
                *cell |= LEFT | RIGHT;
            }
            grid[row][column] |= turn | RIGHT;
        }
        for row in &mut grid[top + 1..bottom] {
            row[column] |= UP | DOWN;
        }
    }
    grid
}

/// One column of all the words, padded to the same width on a terminal.
fn aligned(sentence: &Sentence, column: fn(&Word) -> &str) -> Vec<String> {
    let mut cells: Vec<_> = sentence.words.iter().map(column).map(visible).collect();
    let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    for cell in &mut cells {
        *cell += &" ".repeat(width - cell.width());
    }
    cells
}
