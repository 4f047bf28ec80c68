//! The joint model of Liu, Liu, Zhang, Xu and Chen, which finds words, tags and arcs together, a
//! character at a time, with a Stack-Tree LSTM.

pub(crate) mod characters;
mod driver;
mod moves;
pub(crate) mod network;
mod stack;

pub(crate) use driver::Progress;
pub(crate) use network::Parser;
