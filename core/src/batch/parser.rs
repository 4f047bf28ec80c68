//! Arc-standard's moves, from the first to the last.

use super::Plan;
use super::records::{Field, NO_RECORD, record_of};
use super::room::Room;
use crate::format::TILE_ROWS;
use crate::network::arithmetic::int8::Int8;
use crate::network::{Arithmetic, Scratch, TopTwo};
use crate::parsers::greedy::Classifier;
use crate::parsers::greedy::feature::bin;
use crate::words::node::{Node, ROOT, attach};

/// The numbers of the system's actions.
const SHIFT: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;

/// Gives the nodes their arcs.
pub(super) fn parse(
    plan: &Plan,
    classifier: &Classifier,
    nodes: &mut [Node],
    scratch: &mut Scratch<Int8>,
    Room {
        records, products, ..
    }: &mut Room,
) -> Option<()> {
    let table = &classifier.hidden.table;
    records.start(nodes)?;
    let root = record_of(0);
    let mut top = root;
    let mut front = record_of(1);
    loop {
        let second = records.get(top, Field::Below)?;
        // Until two words are on the stack there is no choice.
        if second > root {
            let [s0, s1] = [records.position(top)?, records.position(second)?];
            records.set(second, Field::Distance, 1 + bin(s0.abs_diff(s1)))?;
            plan.features
                .sum(records, products, [top, front], scratch.sums)?;
            let sums = scratch.sums.get(..table.width)?;
            plan.activation
                .activate(&table.activation, sums, scratch.values)?;

            let best = best_action(classifier, front != NO_RECORD, scratch)?;
            let margin = Int8::margin(&best, classifier.score_unit);
            nodes.get_mut(usize::from(s0))?.note_margin(margin);
            nodes.get_mut(usize::from(s1))?.note_margin(margin);
            if best.class != SHIFT {
                let (label, margin) = best_label(plan, classifier, best.class, scratch)?;
                let (arc, [head, dependent]) = match best.class {
                    LEFT => ([top, second], [s0, s1]),
                    _ => ([second, top], [s1, s0]),
                };
                attach(nodes, head, dependent, label)?;
                let attached = nodes.get_mut(usize::from(dependent))?;
                attached.note_margin(margin);
                records.attach(
                    arc,
                    u32::from(label) * plan.features.tags,
                    nodes.get(usize::from(head))?,
                )?;
                [top, _] = arc;
                records.set(top, Field::Below, records.get(second, Field::Below)?)?;
                continue;
            }
        } else if front == NO_RECORD {
            return attach(nodes, ROOT, records.position(top)?, plan.root_label);
        }
        records.set(front, Field::Below, top)?;
        top = front;
        front = records.get(front, Field::Next)?;
    }
}

/// That of an action, by the hidden layer in `scratch.values`, and the margin by which it won.
#[inline(always)]
fn best_label(
    plan: &Plan,
    classifier: &Classifier,
    action: usize,
    scratch: &mut Scratch<Int8>,
) -> Option<(u16, u8)> {
    let labels = classifier.labellers.get(action)?.as_ref()?.labels;
    let scorer = plan.labellers.get(action - LEFT)?;
    scorer.multiply(scratch.values, scratch.scores)?;
    let best = Int8::top_two(scratch.scores.get(..labels.len())?)?;
    Some((
        *labels.get(best.class)?,
        Int8::margin(&best, classifier.score_unit),
    ))
}

/// By the hidden layer in `scratch.values`, and with no branch on the scores. The first wins a tie.
#[inline(always)]
fn best_action(
    classifier: &Classifier,
    may_shift: bool,
    scratch: &mut Scratch<Int8>,
) -> Option<TopTwo<i16>> {
    let scores = scratch.scores.get_mut(..TILE_ROWS)?;
    let scores = classifier.actions.apply::<Int8>(scratch.values, scores)?;
    let &[shift, left, right] = scores.first_chunk()?;
    let shift = if may_shift { shift } else { i16::MIN };
    let arc = left.max(right);
    let side = if right > left { RIGHT } else { LEFT };
    Some(TopTwo {
        class: if may_shift & (shift >= arc) {
            SHIFT
        } else {
            side
        },
        best: shift.max(arc),
        second: shift.min(arc).max(left.min(right)),
    })
}
