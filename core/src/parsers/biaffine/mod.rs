//! The graph-based parser of Dozat and Manning (2017): a stacked BiLSTM over the tagger's vectors,
//! a biaffine score for every arc, a decoder, and biaffine labels for the chosen arcs.

mod decoder;
mod driver;
mod network;

pub(crate) use driver::Progress;
pub(crate) use network::Parser;
