//! Beam search: the few likeliest sequences of moves, in place of the one.

use bytemuck::{Pod, Zeroable};

use super::classifier::{Classifier, Move};
use super::hidden::SlotMemory;
use super::transition::{Configuration, Cursor, MAX_ACTIONS};
use crate::format::memory::{Arena, Budget};
use crate::network::slices::{copy, row_mut};
use crate::network::{Arithmetic, Scratch, TopTwo};
use crate::words::node::{Node, Position};

/// A place in the beam. Its nodes and its order lie in the beam's arrays.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hypothesis {
    cursor: Cursor,
    /// Minus the log of its probability, in 256ths of a nat. [`VACANT`] if the place is free.
    cost: u32,
}

const VACANT: u32 = u32::MAX;
/// The action of a hypothesis that had no choice, or is complete.
const PASS: u16 = u16::MAX;

/// A hypothesis and a move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Candidate {
    cost: u32,
    place: u16,
    chosen: Move,
}

pub(super) struct Beam<'a> {
    hypotheses: &'a mut [Hypothesis],
    /// The best so far, best first.
    candidates: &'a mut [Candidate],
    nodes: &'a mut [Node],
    order: &'a mut [Position],
}

/// `256 ln(1 + e^-x)` for `x` from 0 in halves of a nat.
const SOFTPLUS: [u8; 14] = [177, 121, 80, 52, 32, 20, 12, 8, 5, 3, 2, 1, 1, 0];

/// The log of a sum of two probabilities, from their logs, in 256ths of a nat.
fn log_add(a: i32, b: i32) -> i32 {
    let apart = a.abs_diff(b) as usize;
    let [near, far] = [0, 1].map(|next| SOFTPLUS.get(apart / 128 + next).map_or(0, |&v| v.into()));
    a.max(b) + near - (near - far) * (apart % 128) as i32 / 128i32
}

impl<'a> Beam<'a> {
    pub fn budget(width: u8) -> Budget {
        let width = usize::from(width);
        let places = Budget::fixed(width * (size_of::<Hypothesis>() + size_of::<Candidate>()));
        places.plus(Budget::per_node(
            width * (size_of::<Node>() + size_of::<Position>()),
        ))
    }

    /// Takes its part of the arena, and leaves the rest aligned for 16-bit numbers.
    pub fn new(arena: &mut Arena<'a>, width: u8, nodes: usize) -> Option<Self> {
        let width = usize::from(width);
        Some(Self {
            hypotheses: arena.take(width)?,
            candidates: arena.take(width)?,
            nodes: arena.take(width * nodes)?,
            order: arena.take(width * nodes)?,
        })
    }

    /// Makes `start` the only hypothesis. `None` if the parser has no beam.
    pub fn start(&mut self, start: &Configuration) -> Option<()> {
        self.hypotheses.fill(Hypothesis {
            cursor: start.cursor,
            cost: VACANT,
        });
        self.hypotheses.first_mut()?.cost = 0;
        copy(start.nodes, self.nodes)?;
        copy(start.order, self.order)
    }

    fn configuration(&mut self, place: usize, length: usize) -> Option<Configuration<'_>> {
        Some(Configuration {
            nodes: row_mut(self.nodes, place, length)?,
            order: row_mut(self.order, place, length)?,
            cursor: self.hypotheses.get(place)?.cursor,
        })
    }

    /// Moves every hypothesis on. Returns whether the best is complete, and so has gone into `tree`.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &mut self,
        classifier: &Classifier,
        tree: &mut [Node],
        slots: &mut SlotMemory,
        scratch: &mut Scratch<A>,
    ) -> Option<bool> {
        let length = tree.len();
        self.candidates.fill(Candidate {
            cost: VACANT,
            ..Candidate::zeroed()
        });
        for place in 0..self.hypotheses.len() {
            let cost = core::mem::replace(&mut self.hypotheses.get_mut(place)?.cost, VACANT);
            // No move lowers a cost, so a hypothesis that trails the last candidate cannot place.
            if cost < self.candidates.last()?.cost {
                self.expand(classifier, place, cost, length, slots, scratch)?;
            }
        }
        self.assign_places(length)?;
        for rank in 0..self
            .candidates
            .partition_point(|candidate| candidate.cost != VACANT)
        {
            let Candidate { place, chosen, .. } = *self.candidates.get(rank)?;
            let mut configuration = self.configuration(place.into(), length)?;
            if chosen.action != PASS {
                classifier.apply(chosen, &mut configuration)?;
            } else if !configuration.is_final() {
                classifier.advance(&mut configuration, slots, scratch)?;
            }
            if rank == 0 && configuration.is_final() {
                return copy(configuration.nodes, tree).map(|()| true);
            }
            self.hypotheses.get_mut(usize::from(place))?.cursor = configuration.cursor;
        }
        Some(false)
    }

    /// Offers the moves of the hypothesis at `place`, the greedy one first so that it wins a tie.
    fn expand<A: Arithmetic>(
        &mut self,
        classifier: &Classifier,
        place: usize,
        cost: u32,
        length: usize,
        slots: &mut SlotMemory,
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let configuration = self.configuration(place, length)?;
        let place = place as u16;
        if configuration.is_final() || classifier.forced(&configuration).is_some() {
            self.offer(Candidate {
                cost,
                place,
                chosen: Move {
                    action: PASS,
                    ..Move::zeroed()
                },
            });
            return Some(());
        }
        classifier.hidden.compute(&configuration, slots, scratch)?;
        let mut top = TopTwo::NONE;
        let mut legal = heapless::Vec::<_, MAX_ACTIONS>::new();
        let mistake = classifier.score_actions(&configuration, scratch, |action, score| {
            top.consider(action, score);
            _ = legal.push((action, score));
        })?;

        // The softmax, in logs: each score's odds against the best, and the sum of them all.
        let unit = classifier.score_unit;
        let odds =
            |score| A::gap(score, top.best, unit) as i32 - A::gap(top.best, score, unit) as i32;
        let rivals = legal.iter().filter(|&&(action, _)| action != top.class);
        let total = rivals
            .clone()
            .map(|&(_, score)| score)
            .chain(mistake)
            .map(odds)
            .fold(0, log_add);

        for &(action, score) in [(top.class, top.best)].iter().chain(rivals) {
            let margin = if action == top.class {
                A::margin(&top, unit)
            } else {
                0
            };
            let cost = cost
                .saturating_add(total.abs_diff(odds(score)))
                .min(VACANT - 1);
            if cost < self.candidates.last()?.cost {
                let chosen = classifier.label(action, margin, scratch)?;
                self.offer(Candidate {
                    cost,
                    place,
                    chosen,
                });
            }
        }
        Some(())
    }

    fn offer(&mut self, mut candidate: Candidate) {
        let rank = self
            .candidates
            .partition_point(|other| other.cost <= candidate.cost);
        for worse in self.candidates.iter_mut().skip(rank) {
            core::mem::swap(worse, &mut candidate);
        }
    }

    /// Gives each candidate a place of its own: its parent's, or else a copy in one that is free.
    fn assign_places(&mut self, length: usize) -> Option<()> {
        let candidates = self
            .candidates
            .iter()
            .take_while(|candidate| candidate.cost != VACANT);
        for candidate in candidates {
            let parent = self.hypotheses.get_mut(usize::from(candidate.place))?;
            parent.cost = parent.cost.min(candidate.cost);
        }
        for rank in 0..self
            .candidates
            .partition_point(|candidate| candidate.cost != VACANT)
        {
            let (better, rest) = self.candidates.split_at_mut_checked(rank)?;
            let candidate = rest.first_mut()?;
            if better.iter().any(|other| other.place == candidate.place) {
                let parent = usize::from(candidate.place);
                let free = self
                    .hypotheses
                    .iter()
                    .position(|other| other.cost == VACANT)?;
                let cursor = self.hypotheses.get(parent)?.cursor;
                *self.hypotheses.get_mut(free)? = Hypothesis {
                    cursor,
                    cost: candidate.cost,
                };
                copy_row(self.nodes, parent, free, length)?;
                copy_row(self.order, parent, free, length)?;
                candidate.place = free as u16;
            }
        }
        Some(())
    }
}

/// Copies one place's `length` items on to another's.
fn copy_row<T: Copy>(items: &mut [T], from: usize, to: usize, length: usize) -> Option<()> {
    let ranges = [from, to].map(|place| place * length..(place + 1) * length);
    let [from, to] = items.get_disjoint_mut(ranges).ok()?;
    copy(from, to)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_add_to_within_three_steps() {
        for apart in 0..4000 {
            let exact = 256.0 * (-f64::from(apart) / 256.0).exp().ln_1p();
            assert!(
                (f64::from(log_add(0, -apart)) - exact).abs() < 3.0,
                "{apart}"
            );
            assert_eq!(log_add(0, -apart), log_add(-apart, 0));
        }
    }
}
