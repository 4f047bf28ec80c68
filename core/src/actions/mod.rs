//! From a tree to actions. Words say what is wanted, and the tree says where a clause ends, whether
//! it is a command, and what belongs to what.
//!
//! A sentence is read a [passage](passage) at a time. Its [units](unit) are looked up in the rules'
//! lists and read as [values], which leaves *hits*. The passage is then divided into [clauses](clause),
//! and each rule is [fitted](fit) to each clause's hits. [`search`] does all that in steps.

pub(crate) mod clause;
mod division;
pub(crate) mod fit;
pub(crate) mod found;
mod passage;
mod pause;
pub(crate) mod program;
pub(crate) mod search;
mod sequence;
pub(crate) mod unit;
mod values;
