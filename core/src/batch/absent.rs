//! Stands in for this folder on a processor other than x86-64, where no model has a plan.

use crate::network::arithmetic::int8::Int8;
use crate::parsers::{Work, greedy};
use crate::words::tagger::Tagger;

/// There is none.
#[derive(Debug)]
pub enum Plan {}

/// Nothing needs any.
#[derive(Clone, Debug, Default)]
pub struct Room(());

impl Plan {
    pub(crate) fn new(_: &Tagger, _: &greedy::Parser, _frequent: &str) -> Option<Self> {
        None
    }

    pub(crate) fn run(&self, _: &greedy::Parser, _: &mut Work<Int8>, _: &mut Room) -> Option<()> {
        match *self {}
    }
}
