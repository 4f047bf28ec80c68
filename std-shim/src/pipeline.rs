//! Parses a stream on several threads, and keeps its order.
//!
//! Every thread does the same: it takes the reader for long enough to read one batch, parses and
//! renders that, and hands it in. Whichever thread hands in the batch that is due delivers it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::read::Pending;
use crate::{Error, Parser, Reader, Result, Sentence};

/// Enough to make the locks cheap, and little enough to stay in the processor's cache.
const BATCH_WORDS: usize = 1024;
/// How many batches may wait for an earlier one, for each thread. With none, threads would idle.
const BACKLOG_PER_THREAD: usize = 4;

/// Parses all that a [`Reader`] gives, in memory that does not grow with the input.
#[derive(Clone, Debug)]
pub struct Pipeline<'m> {
    parser: Parser<'m>,
    threads: NonZeroUsize,
    keep_tags: bool,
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
        let intake = Mutex::new(Intake { reader, next: 0 });
        let delivery = Delivery::new(deliver);
        let work = || {
            let work = AssertUnwindSafe(|| self.work(&intake, &render, &delivery));
            // A panic in the caller's code must not leave the other threads waiting for its batch.
            if let Err(panic) = catch_unwind(work) {
                delivery.stop();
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
        delivery.into_outcome()
    }

    /// One thread's share of the work.
    fn work<T>(
        &self,
        intake: &Mutex<Intake<'_, impl Read>>,
        render: impl Fn(Vec<Sentence>) -> T,
        delivery: &Delivery<T, impl FnMut(T) -> io::Result<()>>,
    ) {
        let backlog = self.threads.get().saturating_mul(BACKLOG_PER_THREAD);
        let mut parser = self.parser.clone();
        loop {
            let batch = match intake.lock() {
                // A read cannot be interrupted, so none may wait while an error could still come.
                Ok(mut intake) => {
                    intake.read(&mut parser, |number| delivery.wait_for_turn(number, 0))
                }
                Err(_) => return,
            };
            let is_last = batch.content.is_empty();
            let Batch {
                number,
                content,
                error,
            } = self.parse(&mut parser, batch);
            delivery.hand_in(Batch {
                number,
                content: render(content),
                error,
            });
            if is_last || !delivery.wait_for_turn(number, backlog) {
                return;
            }
        }
    }

    /// Parses a batch, as far as its first error.
    fn parse(&self, parser: &mut Parser, batch: Batch<Vec<Pending>>) -> Batch<Vec<Sentence>> {
        let mut parsed = Batch {
            number: batch.number,
            content: Vec::with_capacity(batch.content.len()),
            error: batch.error,
        };
        for pending in batch.content {
            match pending.parse(parser, self.keep_tags) {
                Ok(sentence) => parsed.content.push(sentence),
                Err(error) => {
                    parsed.error = Some(error);
                    break;
                }
            }
        }
        parsed
    }
}

/// Consecutive sentences: as they were read, parsed, or rendered.
struct Batch<Content> {
    /// Its place among the batches, from 0.
    number: usize,
    content: Content,
    /// What went wrong right after these sentences.
    error: Option<Error>,
}

/// Cuts the input into batches.
struct Intake<'m, R> {
    reader: Reader<'m, R>,
    /// The number of the next batch.
    next: usize,
}

impl<R: Read> Intake<'_, R> {
    /// The next batch, which is empty if no more is to be read.
    ///
    /// It waits for input only until it has one sentence, so that someone who types gets an answer
    /// at once, and not at all unless the batch of that number `may_wait`.
    fn read(
        &mut self,
        parser: &mut Parser,
        may_wait: impl Fn(usize) -> bool,
    ) -> Batch<Vec<Pending>> {
        let mut batch = Batch {
            number: self.next,
            content: Vec::new(),
            error: None,
        };
        self.next += 1;
        let mut words = 0;
        while words < BATCH_WORDS {
            let may_read =
                |could_block: bool| words == 0 && (!could_block || may_wait(batch.number));
            match self.reader.next_for(parser, may_read) {
                Ok(Some(pending)) => {
                    words += pending.most_words();
                    batch.content.push(pending);
                }
                Ok(None) => break,
                Err(error) => {
                    batch.error = Some(error);
                    break;
                }
            }
        }
        batch
    }
}

/// Puts the batches back in order, and holds back the threads that run ahead.
struct Delivery<T, Deliver> {
    queue: Mutex<Queue<T, Deliver>>,
    has_changed: Condvar,
}

struct Queue<T, Deliver> {
    /// The number of the batch to deliver next.
    due: usize,
    /// Later batches, by number.
    early: BTreeMap<usize, Batch<T>>,
    deliver: Deliver,
    /// Whether no more is to be delivered, because of an error or a panic.
    has_stopped: bool,
    error: Option<Error>,
}

impl<T, Deliver> Delivery<T, Deliver> {
    fn new(deliver: Deliver) -> Self {
        let queue = Queue {
            due: 0,
            early: BTreeMap::new(),
            deliver,
            has_stopped: false,
            error: None,
        };
        Self {
            queue: Mutex::new(queue),
            has_changed: Condvar::new(),
        }
    }

    /// Takes a batch, and delivers all that are then due.
    fn hand_in(&self, batch: Batch<T>)
    where
        Deliver: FnMut(T) -> io::Result<()>,
    {
        let Ok(mut guard) = self.queue.lock() else {
            return;
        };
        let queue = &mut *guard;
        queue.early.insert(batch.number, batch);
        while !queue.has_stopped
            && let Some(batch) = queue.early.remove(&queue.due)
        {
            queue.error = match (queue.deliver)(batch.content) {
                Ok(()) => batch.error,
                Err(error) => Some(error.into()),
            };
            queue.has_stopped = queue.error.is_some();
            queue.due += 1;
        }
        drop(guard);
        self.has_changed.notify_all();
    }

    /// Waits until at most `backlog` of the batches before `number` are still to be delivered.
    /// Returns whether the work goes on.
    fn wait_for_turn(&self, number: usize, backlog: usize) -> bool {
        let is_early = |queue: &mut Queue<T, Deliver>| {
            !queue.has_stopped && number.saturating_sub(queue.due) > backlog
        };
        self.queue
            .lock()
            .and_then(|queue| self.has_changed.wait_while(queue, is_early))
            .is_ok_and(|queue| !queue.has_stopped)
    }

    fn stop(&self) {
        self.queue
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .has_stopped = true;
        self.has_changed.notify_all();
    }

    fn into_outcome(self) -> Result<()> {
        let queue = self
            .queue
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        queue.error.map_or(Ok(()), Err)
    }
}
