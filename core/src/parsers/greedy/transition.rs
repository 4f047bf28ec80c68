//! Transition systems: the moves that build a tree, and when each is legal.
//!
//! Illegal moves are never taken, so the result is a tree whatever the weights.

use bytemuck::{Pod, Zeroable};

use crate::format::System;
use crate::words::node::{NONE, Node, Position, ROOT, attach};

/// A move, without its label. `s0` is the top of the stack and `b0` the front of the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// `b0` moves on to the stack.
    Shift,
    /// `s1` depends on `s0`, and leaves the stack.
    Left,
    /// `s0` depends on `s1`, and leaves the stack.
    Right,
    /// `s1` goes back to the buffer.
    Swap,
    /// `s2` depends on `s0`, and leaves the stack.
    Left2,
    /// `s0` depends on `s2`, and leaves the stack. `s1` goes back to the buffer.
    Right2,
    /// `s0` depends on `b0`, and leaves the stack.
    EagerLeft,
    /// `b0` depends on `s0`, and moves on to the stack.
    EagerRight,
    /// `s0`, which has its head, leaves the stack.
    Reduce,
    /// `s0`, which the last word left without a head, goes back to the buffer.
    Unshift,
}

impl Action {
    /// Whether the move adds an arc, and so has a label.
    pub const fn is_arc(self) -> bool {
        !matches!(
            self,
            Self::Shift | Self::Swap | Self::Reduce | Self::Unshift
        )
    }
}

/// The two ends of an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arc {
    /// The node that governs.
    pub head: Position,
    /// The word that depends on it.
    pub dependent: Position,
}

/// The most actions that a system has.
pub const MAX_ACTIONS: usize = 5;

impl System {
    /// Whether it joins the stack's top to the buffer's front, and not two words of the stack.
    pub const fn is_eager(self) -> bool {
        match self {
            Self::ArcStandard | Self::Swap | Self::Link2 => false,
            Self::ArcEager => true,
        }
    }

    /// Whether it builds only trees whose arcs do not cross.
    pub const fn is_projective(self) -> bool {
        match self {
            Self::ArcStandard | Self::ArcEager => true,
            Self::Swap | Self::Link2 => false,
        }
    }

    /// The system's actions, in the order of the classifier's outputs.
    pub const fn actions(self) -> &'static [Action] {
        use Action::*;
        match self {
            Self::ArcStandard => &[Shift, Left, Right],
            Self::Swap => &[Shift, Left, Right, Swap],
            Self::Link2 => &[Shift, Left, Right, Left2, Right2],
            Self::ArcEager => &[Shift, EagerLeft, EagerRight, Reduce],
        }
    }
}

/// Some of a system's [actions](System::actions), a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Legal(u8);

impl Legal {
    /// Whether the action of this number is one of them.
    #[inline(always)]
    pub fn has(self, number: usize) -> bool {
        u32::from(self.0).wrapping_shr(number as u32) & 1 != 0
    }

    /// The actions themselves.
    pub fn actions(self, system: System) -> impl Iterator<Item = Action> {
        let numbered = system.actions().iter().enumerate();
        numbered.filter_map(move |(number, &action)| self.has(number).then_some(action))
    }
}

/// How far a parse has come. One array holds the stack at its start and the buffer at its end.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cursor {
    depth: u32,
    front: u32,
    /// Not 0 once a word has been unshifted. Shifting it again could go on for ever.
    has_unshifted: u32,
}

impl Cursor {
    /// The start of a parse: the root on the stack and every word in the buffer.
    pub fn start(order: &mut [Position]) -> Self {
        for (slot, position) in order.iter_mut().zip(ROOT..NONE) {
            *slot = position;
        }
        Self {
            depth: 1,
            front: 1,
            has_unshifted: 0,
        }
    }
}

/// The stack, the buffer and the arcs so far. Both slices have the root and then each word.
#[derive(Debug)]
pub struct Configuration<'a> {
    /// The arcs.
    pub nodes: &'a mut [Node],
    /// The stack and the buffer.
    pub order: &'a mut [Position],
    /// Where the stack ends and the buffer starts.
    pub cursor: Cursor,
}

impl Configuration<'_> {
    /// The node `index` places below the top of the stack, or [`NONE`].
    #[inline(always)]
    pub fn stack(&self, index: usize) -> Position {
        self.order
            .get((self.cursor.depth as usize).wrapping_sub(index + 1))
            .copied()
            .unwrap_or(NONE)
    }

    /// The node `index` places behind the front of the buffer, or [`NONE`].
    #[inline(always)]
    pub fn buffer(&self, index: usize) -> Position {
        self.order
            .get(self.cursor.front as usize + index)
            .copied()
            .unwrap_or(NONE)
    }

    /// Whether the tree is complete.
    #[inline(always)]
    pub fn is_final(&self) -> bool {
        self.cursor.depth == 1 && self.buffer(0) == NONE
    }

    #[inline(always)]
    fn is_top_attached(&self) -> bool {
        self.nodes
            .get(usize::from(self.stack(0)))
            .is_some_and(|node| node.head != NONE)
    }

    /// The move to make if there is no choice, of action or of label. The one arc from a single
    /// root is the last move.
    #[inline(always)]
    pub fn forced(&self, system: System, single_root: bool) -> Option<Action> {
        let depth = self.cursor.depth;
        let has_input = self.buffer(0) != NONE;
        if !system.is_eager() {
            let action = if has_input {
                Action::Shift
            } else {
                Action::Right
            };
            return (depth <= 1 + u32::from(single_root)).then_some(action);
        }
        match depth {
            1 => Some(Action::Shift),
            _ if has_input => None,
            2 => Some(Action::Right),
            _ if self.is_top_attached() => Some(Action::Reduce),
            _ => Some(Action::Unshift),
        }
    }

    /// The actions that may be taken, where no move is [forced](Self::forced).
    #[inline(always)]
    pub fn legal(&self, system: System, single_root: bool) -> Legal {
        let depth = self.cursor.depth;
        let may_shift = self.buffer(0) != NONE && self.cursor.has_unshifted == 0;
        let may_go_left = depth > 2;
        // Every system starts with a shift, a left arc and a right arc, which is always legal.
        let all = |left: bool, fourth: bool, fifth: bool| {
            let later = u8::from(fourth) << 3 | u8::from(fifth) << 4;
            Legal(u8::from(may_shift) | u8::from(left) << 1 | 1 << 2 | later)
        };
        match system {
            System::ArcStandard => all(may_go_left, false, false),
            System::Swap => {
                let may_swap = may_go_left && self.stack(1) < self.stack(0);
                all(may_go_left, may_swap, false)
            }
            System::Link2 => all(may_go_left, depth > 3, depth > 2 + u32::from(single_root)),
            System::ArcEager => all(!self.is_top_attached(), self.is_top_attached(), false),
        }
    }

    /// The two words that a system's next arc would most likely join.
    #[inline(always)]
    pub fn focus(&self, system: System) -> [Position; 2] {
        [
            self.stack(0),
            if system.is_eager() {
                self.buffer(0)
            } else {
                self.stack(1)
            },
        ]
    }

    /// The arc that `action` would add, or `None` if it joins nothing.
    #[inline(always)]
    pub fn arc(&self, action: Action) -> Option<Arc> {
        let top = self.stack(0);
        let arc = |head, dependent| Some(Arc { head, dependent });
        match action {
            Action::Shift | Action::Swap | Action::Reduce | Action::Unshift => None,
            Action::Left => arc(top, self.stack(1)),
            Action::Right => arc(self.stack(1), top),
            Action::Left2 => arc(top, self.stack(2)),
            Action::Right2 => arc(self.stack(2), top),
            Action::EagerLeft => arc(self.buffer(0), top),
            Action::EagerRight => arc(top, self.buffer(0)),
        }
    }

    /// Takes a legal action. `label` counts from 1, and matters only for an arc. Returns the word that
    /// the action attached, or [`NONE`].
    pub fn apply(&mut self, action: Action, label: u16) -> Option<Position> {
        let mut attached = NONE;
        if let Some(Arc { head, dependent }) = self.arc(action) {
            attach(self.nodes, head, dependent, label)?;
            attached = dependent;
        }
        self.move_words(action)?;
        Some(attached)
    }

    #[inline(always)]
    fn move_words(&mut self, action: Action) -> Option<()> {
        if matches!(action, Action::Shift | Action::EagerRight) {
            let next = self.buffer(0);
            self.cursor.front += 1;
            return self.push(next);
        }
        let top = self.pop();
        match action {
            Action::Right | Action::EagerLeft | Action::Reduce => return Some(()),
            Action::Unshift => {
                self.cursor.has_unshifted = 1;
                return self.put_back(top);
            }
            _ => {}
        }
        let second = self.pop();
        match action {
            Action::Right2 => return self.put_back(second),
            Action::Swap => self.put_back(second)?,
            Action::Left2 => {
                self.pop();
                self.push(second)?;
            }
            _ => {}
        }
        self.push(top)
    }

    fn put_back(&mut self, node: Position) -> Option<()> {
        self.cursor.front = self.cursor.front.checked_sub(1)?;
        self.order
            .get_mut(self.cursor.front as usize)
            .map(|place| *place = node)
    }

    fn push(&mut self, node: Position) -> Option<()> {
        *self.order.get_mut(self.cursor.depth as usize)? = node;
        self.cursor.depth += 1;
        Some(())
    }

    fn pop(&mut self) -> Position {
        let top = self.stack(0);
        self.cursor.depth = self.cursor.depth.saturating_sub(1);
        top
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The heads that a sentence of `words` words gets, if `choose` picks among the legal actions.
    fn parse(
        system: System,
        single_root: bool,
        words: usize,
        mut choose: impl FnMut(&[Action]) -> Action,
    ) -> Vec<Position> {
        let mut nodes = vec![Node::UNATTACHED; words + 1];
        let mut order = vec![0; words + 1];
        let cursor = Cursor::start(&mut order);
        let mut configuration = Configuration {
            nodes: &mut nodes,
            order: &mut order,
            cursor,
        };
        let mut moves = 0;
        while !configuration.is_final() {
            let action = configuration
                .forced(system, single_root)
                .unwrap_or_else(|| {
                    let legal = configuration.legal(system, single_root);
                    choose(&Vec::from_iter(legal.actions(system)))
                });
            configuration.apply(action, 1).unwrap();
            moves += 1;
            assert!(moves <= 2 * words * (words + 1), "{system:?} does not end");
        }
        nodes[1..].iter().map(|node| node.head).collect()
    }

    fn following(system: System, words: usize, actions: &[Action]) -> Vec<Position> {
        let mut actions = actions.iter();
        parse(system, true, words, |legal| {
            *actions
                .next()
                .filter(|action| legal.contains(action))
                .unwrap()
        })
    }

    #[test]
    fn each_system_builds_the_tree_that_its_moves_describe() {
        use Action::*;
        // Dim the lamp.
        assert_eq!(
            following(System::ArcStandard, 3, &[Shift, Left, Right]),
            [0, 3, 1]
        );
        assert_eq!(
            following(System::ArcEager, 3, &[Shift, EagerLeft, EagerRight]),
            [0, 3, 1]
        );
        // The arc from 3 to 1 passes over the root word.
        assert_eq!(
            following(System::Swap, 3, &[Swap, Shift, Left, Right]),
            [3, 0, 2]
        );
        assert_eq!(
            following(System::Link2, 3, &[Shift, Left2, Right]),
            [3, 0, 2]
        );
    }

    #[test]
    fn any_legal_moves_end_in_a_tree() {
        let mut random = fastrand::Rng::with_seed(1);
        for system in [
            System::ArcStandard,
            System::Swap,
            System::Link2,
            System::ArcEager,
        ] {
            for words in (1..=9).cycle().take(900) {
                let single_root = system == System::ArcEager || random.bool();
                let heads = parse(system, single_root, words, |legal| {
                    *random.choice(legal).unwrap()
                });
                let roots = heads.iter().filter(|&&head| head == ROOT).count();
                assert!(roots == 1 || !single_root, "{system:?}: {heads:?}");
                for word in 1..=words {
                    let climb = |node: usize, _| if node == 0 { 0 } else { heads[node - 1].into() };
                    assert_eq!((0..words).fold(word, climb), 0, "{system:?}: {heads:?}");
                }
            }
        }
    }
}
