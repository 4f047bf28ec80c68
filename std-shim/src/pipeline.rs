//! Parses a stream on several threads, and keeps its order.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::{Parser, Reader, Result, Sentence};

/// Enough to make the locks cheap, and little enough to stay in the processor's cache.
const BATCH_WORDS: usize = 1024;
/// How many batches may wait for an earlier one, for each thread. With none, threads would idle.
const WAITING: usize = 4;

/// Parses all that a [`Reader`] gives, in memory that does not grow with the input.
#[derive(Clone, Debug)]
pub struct Pipeline<'m> {
    parser: Parser<'m>,
    threads: NonZeroUsize,
    keep_tags: bool,
}

/// Puts the batches back in order.
struct Delivery<T, Deliver> {
    /// The number of the next batch to deliver.
    next: usize,
    /// Later batches, each with the error that follows it.
    waiting: BTreeMap<usize, (T, Result<()>)>,
    deliver: Deliver,
    /// Set once no more is to be delivered.
    outcome: Option<Result<()>>,
}

impl<T, Deliver: FnMut(T) -> io::Result<()>> Delivery<T, Deliver> {
    fn accept(&mut self, number: usize, rendered: T, outcome: Result<()>) {
        self.waiting.insert(number, (rendered, outcome));
        while self.outcome.is_none()
            && let Some((rendered, outcome)) = self.waiting.remove(&self.next)
        {
            self.outcome = (self.deliver)(rendered)
                .map_err(Into::into)
                .and(outcome)
                .err()
                .map(Err);
            self.next += 1;
        }
    }
}

impl<'m> Pipeline<'m> {
    /// One thread, predicting tags and trees as `parser` does.
    pub fn new(parser: Parser<'m>) -> Self {
        Self {
            parser,
            threads: NonZeroUsize::MIN,
            keep_tags: false,
        }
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
    pub fn run<T: Send>(
        self,
        reader: Reader<'_, impl Read + Send>,
        render: impl Fn(Vec<Sentence>) -> T + Sync,
        deliver: impl FnMut(T) -> io::Result<()> + Send,
    ) -> Result<()> {
        let input = Mutex::new((0, reader));
        let delivery = Mutex::new(Delivery {
            next: 0,
            waiting: BTreeMap::new(),
            deliver,
            outcome: None,
        });
        let (has_moved, lead) = (Condvar::new(), self.threads.get().saturating_mul(WAITING));
        // Waits until no more than `lead` batches before this one are still to be delivered.
        let goes_on = |number: usize, lead| {
            let is_early = |delivery: &mut Delivery<_, _>| {
                delivery.outcome.is_none() && number.saturating_sub(delivery.next) > lead
            };
            let waited = delivery
                .lock()
                .and_then(|own| has_moved.wait_while(own, is_early));
            waited.is_ok_and(|delivery| delivery.outcome.is_none())
        };
        let work = || -> Option<()> {
            let mut parser = self.parser.clone();
            loop {
                let (number, (mut batch, mut outcome)) = {
                    let (next, reader) = &mut *input.lock().ok()?;
                    let number = std::mem::replace(next, *next + 1);
                    // A read cannot be interrupted, so none may wait while an error could still come.
                    (number, reader.batch(BATCH_WORDS, || goes_on(number, 0)))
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

                delivery.lock().ok()?.accept(number, rendered, outcome);
                has_moved.notify_all();
                if is_last || !goes_on(number, lead) {
                    return None;
                }
            }
        };
        // A panic in the caller's code must not leave the other threads waiting for its batch.
        let work = || {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
                delivery
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .outcome = Some(Ok(()));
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
        delivery
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .outcome
            .unwrap_or(Ok(()))
    }
}
