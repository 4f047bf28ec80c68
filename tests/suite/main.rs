//! The tests that span crates, as one program, which links sooner than many.

mod blobs;
mod c_library;
mod checkpoints;
mod command;
mod commands;
mod conllu;
mod conventions;
mod device;
mod floors;
mod foreign;
mod golden;
mod imports;
mod manual;
mod matching;
mod morphology;
mod mutations;
mod properties;
mod released;
mod resuming;
mod scores;
mod streams;
mod support;
mod text;
mod training;
mod trees;
mod update;
