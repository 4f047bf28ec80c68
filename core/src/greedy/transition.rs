//! Transition systems: the moves that build a tree, and when each is legal.
//!
//! Illegal moves are never taken, so the result is a tree whatever the weights.

use serde::{Deserialize, Serialize};

use crate::node::{NONE, Node, Position, ROOT, attach};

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
}

impl Action {
    /// Whether the move adds an arc, and so has a label.
    pub const fn is_arc(self) -> bool {
        !matches!(self, Self::Shift | Self::Swap)
    }
}

/// The most actions that a system has.
pub const MAX_ACTIONS: usize = 5;

/// A set of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    /// Nivre's arc-standard system, for projective trees.
    ArcStandard,
    /// Arc-standard with Nivre's (2009) swap, for any tree.
    Swap,
    /// Arc-standard with arcs that pass over one word of the stack (Gómez-Rodríguez and others, 2014).
    Link2,
}

impl System {
    /// The system's actions, in the order of the classifier's outputs.
    pub const fn actions(self) -> &'static [Action] {
        use Action::*;
        match self {
            Self::ArcStandard => &[Shift, Left, Right],
            Self::Swap => &[Shift, Left, Right, Swap],
            Self::Link2 => &[Shift, Left, Right, Left2, Right2],
        }
    }
}

/// How far a parse has come. One array holds the stack at its start and the buffer at its end.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    depth: usize,
    front: usize,
}

impl Cursor {
    /// The start of a parse: the root on the stack and every word in the buffer.
    pub fn start(order: &mut [Position]) -> Self {
        for (slot, position) in order.iter_mut().zip(ROOT..NONE) {
            *slot = position;
        }
        Self { depth: 1, front: 1 }
    }
}

/// The stack, the buffer and the arcs so far. Both slices have the root and then each word.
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
        self.order.get(self.cursor.depth.wrapping_sub(index + 1)).copied().unwrap_or(NONE)
    }

    /// The node `index` places behind the front of the buffer, or [`NONE`].
    #[inline(always)]
    pub fn buffer(&self, index: usize) -> Position {
        self.order.get(self.cursor.front + index).copied().unwrap_or(NONE)
    }

    /// Whether the tree is complete.
    #[inline(always)]
    pub fn is_final(&self) -> bool {
        self.cursor.depth == 1 && self.buffer(0) == NONE
    }

    /// The move to make if there is no choice, of action or of label. The one arc from a single
    /// root is the last move.
    #[inline(always)]
    pub fn forced(&self, single_root: bool) -> Option<Action> {
        let is_forced = self.cursor.depth <= 1 + usize::from(single_root);
        is_forced.then(|| if self.buffer(0) == NONE { Action::Right } else { Action::Shift })
    }

    /// Whether `action` may be taken, where no move is [forced](Self::forced).
    #[inline(always)]
    pub fn is_legal(&self, action: Action, single_root: bool) -> bool {
        let depth = self.cursor.depth;
        match action {
            Action::Shift => self.buffer(0) != NONE,
            Action::Left => depth > 2,
            Action::Right => true,
            Action::Swap => depth > 2 && self.stack(1) < self.stack(0),
            Action::Left2 => depth > 3,
            Action::Right2 => depth > 2 + usize::from(single_root),
        }
    }

    /// The head and the dependent that `action` would join, or `None` if it joins nothing.
    #[inline(always)]
    pub fn arc(&self, action: Action) -> Option<(Position, Position)> {
        let (head, dependent) = match action {
            Action::Shift | Action::Swap => return None,
            Action::Left => (0, 1),
            Action::Right => (1, 0),
            Action::Left2 => (0, 2),
            Action::Right2 => (2, 0),
        };
        Some((self.stack(head), self.stack(dependent)))
    }

    /// Takes a legal action. `label` counts from 1, and matters only for an arc.
    pub fn apply(&mut self, action: Action, label: u16) -> Option<()> {
        if let Some((head, dependent)) = self.arc(action) {
            attach(self.nodes, head, dependent, label)?;
        }
        if action == Action::Shift {
            let next = self.buffer(0);
            self.cursor.front += 1;
            return self.push(next);
        }
        let top = self.pop();
        if action == Action::Right {
            return Some(());
        }
        let second = self.pop();
        if matches!(action, Action::Swap | Action::Right2) {
            self.cursor.front = self.cursor.front.checked_sub(1)?;
            *self.order.get_mut(self.cursor.front)? = second;
        } else if action == Action::Left2 {
            self.pop();
            self.push(second)?;
        }
        if action == Action::Right2 { Some(()) } else { self.push(top) }
    }

    fn push(&mut self, node: Position) -> Option<()> {
        *self.order.get_mut(self.cursor.depth)? = node;
        self.cursor.depth += 1;
        Some(())
    }

    fn pop(&mut self) -> Position {
        let top = self.stack(0);
        self.cursor.depth = self.cursor.depth.saturating_sub(1);
        top
    }
}
