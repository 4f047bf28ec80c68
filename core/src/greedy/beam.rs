//! Beam search: the few likeliest sequences of moves, in place of the one.

use bytemuck::{Pod, Zeroable};

use super::feature::Found;
use super::transition::{Configuration, Cursor, MAX_ACTIONS};
use super::{Greedy, Move};
use crate::layer::{Podium, copy};
use crate::node::{Node, Position};
use crate::precision::Arithmetic;
use crate::workspace::{Scratch, carve};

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

pub(crate) struct Beam<'a> {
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
    /// What each place needs, and what each node adds to that.
    pub const BYTES: (usize, usize) = (
        size_of::<Hypothesis>() + size_of::<Candidate>(),
        size_of::<Node>() + size_of::<Position>(),
    );

    /// Takes its part of `bytes`, and leaves the rest aligned for 16-bit numbers.
    pub fn new(bytes: &mut &'a mut [u8], width: usize, nodes: usize) -> Option<Self> {
        Some(Self {
            hypotheses: carve(bytes, width)?,
            candidates: carve(bytes, width)?,
            nodes: carve(bytes, width * nodes)?,
            order: carve(bytes, width * nodes)?,
        })
    }

    /// The same beam, for a shorter time.
    pub fn borrowed(&mut self) -> Beam<'_> {
        let Self {
            hypotheses,
            candidates,
            nodes,
            order,
        } = self;
        Beam {
            hypotheses,
            candidates,
            nodes,
            order,
        }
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
            nodes: self.nodes.get_mut(place * length..)?.get_mut(..length)?,
            order: self.order.get_mut(place * length..)?.get_mut(..length)?,
            cursor: self.hypotheses.get(place)?.cursor,
        })
    }

    /// Moves every hypothesis on. Returns whether the best is complete, and so has gone into `tree`.
    #[inline(never)]
    pub fn advance<A: Arithmetic>(
        &mut self,
        parser: &Greedy,
        tree: &mut [Node],
        found: &[u32],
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
                self.expand(parser, (place, cost), length, found, scratch)?;
            }
        }
        self.settle(length)?;
        for rank in 0..self
            .candidates
            .partition_point(|candidate| candidate.cost != VACANT)
        {
            let Candidate { place, chosen, .. } = *self.candidates.get(rank)?;
            let mut configuration = self.configuration(place.into(), length)?;
            if chosen.action != PASS {
                parser.play(chosen, &mut configuration)?;
            } else if !configuration.is_final() {
                parser.advance(&mut configuration, found, scratch)?;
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
        parser: &Greedy,
        (place, cost): (usize, u32),
        length: usize,
        found: &[u32],
        scratch: &mut Scratch<A>,
    ) -> Option<()> {
        let configuration = self.configuration(place, length)?;
        let place = place as u16;
        if configuration.is_final() || parser.forced(&configuration).is_some() {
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
        let found = Found {
            values: found,
            per_node: parser.lookups.len(),
        };
        parser.hidden.compute(&configuration, found, scratch)?;
        let (mut podium, mut legal) = (Podium::default(), heapless::Vec::<_, MAX_ACTIONS>::new());
        let error = parser.weigh(&configuration, scratch, |number, score| {
            podium.enter(number, score);
            _ = legal.push((number, score));
        })?;
        let gap = |higher, lower| A::gap(higher, lower, parser.score_unit) as i32;
        let odds = |score| gap(score, podium.best) - gap(podium.best, score);
        let rivals = legal.iter().filter(|(number, _)| *number != podium.winner);
        let total = rivals
            .clone()
            .map(|rival| rival.1)
            .chain(error)
            .map(odds)
            .fold(0, log_add);

        let winner = (podium.winner, 0, podium.margin::<A>(parser.score_unit));
        let rivals = rivals.map(|&(number, score)| (number, odds(score), 0));
        for (number, odds, margin) in [winner].into_iter().chain(rivals) {
            let cost = cost.saturating_add(total.abs_diff(odds)).min(VACANT - 1);
            if cost < self.candidates.last()?.cost {
                self.offer(Candidate {
                    cost,
                    place,
                    chosen: parser.label(number, margin, scratch)?,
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
    fn settle(&mut self, length: usize) -> Option<()> {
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
                duplicate(self.nodes, [parent, free], length)?;
                duplicate(self.order, [parent, free], length)?;
                candidate.place = free as u16;
            }
        }
        Some(())
    }
}

/// Copies one place's `length` items on to another's.
fn duplicate<T: Copy>(items: &mut [T], places: [usize; 2], length: usize) -> Option<()> {
    let ranges = places.map(|place| place * length..(place + 1) * length);
    let [from, to] = items.get_disjoint_mut(ranges).ok()?;
    copy(from, to)
}
