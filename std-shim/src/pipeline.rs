//! Parses a stream on several threads, and keeps its order.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::{Parser, Reader, Result, Sentence};

/// Enough to make the locks cheap, and little enough to stay in the processor's cache.
const BATCH_WORDS: usize = 1024;
/// In place of a batch's number: no more are to be delivered.
const ABANDONED: usize = usize::MAX;

/// Parses all that a [`Reader`] gives, in memory that does not grow with the input.
#[derive(Clone, Debug)]
pub struct Pipeline<'m> {
    parser: Parser<'m>,
    threads: NonZeroUsize,
    keep_tags: bool,
}

/// Whose turn it is to deliver.
struct Turn<Deliver> {
    batch: usize,
    deliver: Deliver,
    outcome: Result<()>,
}

impl<'m> Pipeline<'m> {
    /// One thread, predicting tags and trees as `parser` does.
    pub fn new(parser: Parser<'m>) -> Self {
        Self { parser, threads: NonZeroUsize::MIN, keep_tags: false }
    }

    /// How many threads parse. The result is the same for any number.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Whether to parse as [`Parser::parse_tagged`](crate::Parser::parse_tagged) does.
    pub fn keep_tags(self, keep_tags: bool) -> Self {
        Self { keep_tags, ..self }
    }

    /// Calls `render` with each batch of parsed sentences, on any thread, and `deliver` with its
    /// results, in the input's order. All that comes before an error is delivered.
    pub fn run<T>(
        self,
        reader: Reader<'_, impl Read + Send>,
        render: impl Fn(Vec<Sentence>) -> T + Sync,
        deliver: impl FnMut(T) -> io::Result<()> + Send,
    ) -> Result<()> {
        let input = Mutex::new((0, reader));
        let (turn, has_moved) =
            (Mutex::new(Turn { batch: 0, deliver, outcome: Ok(()) }), Condvar::new());
        let work = || -> Option<()> {
            let mut parser = self.parser.clone();
            loop {
                let (number, (mut batch, mut outcome)) = {
                    let (next, reader) = &mut *input.lock().ok()?;
                    (std::mem::replace(next, *next + 1), reader.batch(BATCH_WORDS))
                };
                let is_last = batch.is_empty();
                let parsed = batch.iter_mut().position(|sentence| {
                    parser
                        .annotate(sentence, self.keep_tags)
                        .map_err(|error| outcome = Err(error))
                        .is_err()
                });
                batch.truncate(parsed.unwrap_or(batch.len()));
                let rendered = render(batch);

                let mut turn =
                    has_moved.wait_while(turn.lock().ok()?, |turn| turn.batch < number).ok()?;
                if turn.batch == ABANDONED {
                    return None;
                } else if turn.outcome.is_ok() {
                    turn.outcome = (turn.deliver)(rendered).map_err(Into::into).and(outcome);
                }
                turn.batch += 1;
                has_moved.notify_all();
                if is_last || turn.outcome.is_err() {
                    return None;
                }
            }
        };
        // A panic in the caller's code must not leave the other threads waiting for their turns.
        let work = || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
                turn.lock().unwrap_or_else(PoisonError::into_inner).batch = ABANDONED;
                has_moved.notify_all();
                resume_unwind(panic);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads.get() {
                // If the system has no more threads, the others do the work.
                _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        turn.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
    }
}
