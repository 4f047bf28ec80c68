//! A lamp that obeys lines of text. It answers each line with its tree and its actions.
//!
//! This is all that the example boards share. A board fills an [`Inbox`] from its UART, implements
//! [`Board`], and calls [`serve`]. The work yields between steps, so other tasks run meanwhile.

#![no_std]

mod inbox;
/// The names in the rules.
mod home {
    include!(concat!(env!("OUT_DIR"), "/home.rs"));
}

use core::fmt::{self, Write};

use arclet_core::{Action, Error, Model, Parser, Tree, include_model};
use embassy_futures::yield_now;

pub use self::inbox::{BadLine, Inbox, LINE_BYTES, Line};

/// The model `en`, with `examples/home.rules` in it.
pub static BLOB: &[u8] = include_model!(concat!(env!("OUT_DIR"), "/model.arclet"));
/// The longest command.
pub const MAX_WORDS: usize = 128;
/// The RAM that the parser works in.
pub const WORKSPACE_BYTES: usize = home::workspace_bytes(MAX_WORDS);

/// What differs from board to board.
pub trait Board {
    /// Sends bytes on the UART.
    fn write(&mut self, bytes: &[u8]) -> impl Future<Output = ()>;
    /// Sets the lamp's brightness, from 0 to 100.
    fn set_lamp(&mut self, percent: u8);
    /// For a board that times its parses: one is about to start.
    fn start_parse(&mut self) {}
    /// It has ended, with so many words.
    fn end_parse(&mut self, _words: usize) {}
}

/// Answers lines for ever. It returns only if the model does not fit the workspace.
pub async fn serve(model: &Model<'_>, inbox: &Inbox, board: &mut impl Board) -> Error {
    let mut workspace = arclet_core::Workspace::<WORKSPACE_BYTES>::new();
    let mut parser = match Parser::new(model, &mut workspace) {
        Ok(parser) => parser,
        Err(error) => return error,
    };
    say(board, format_args!("ready\r\n")).await;
    loop {
        answer(&mut parser, inbox.line().await, board).await;
    }
}

/// Acts on a line, and writes its tree and its actions, or an error. A blank line ends the answer.
pub async fn answer(parser: &mut Parser<'_>, line: Result<Line, BadLine>, board: &mut impl Board) {
    match line {
        Ok(line) => {
            if let Err(error) = obey(parser, &line, board).await {
                say(board, format_args!("error: {error}")).await;
            }
        }
        Err(problem) => say(board, format_args!("error: {problem}")).await,
    }
    board.write(b"\r\n").await;
}

async fn obey(parser: &mut Parser<'_>, line: &str, board: &mut impl Board) -> Result<(), Error> {
    board.start_parse();
    let mut job = parser.start(line);
    while !job.step()? {
        yield_now().await;
    }
    let tree = job.finish()?;
    board.end_parse(tree.len());
    write_tree(&tree, board).await;

    let mut actions = tree.actions();
    loop {
        while !actions.step()? {
            yield_now().await;
        }
        match actions.next().transpose()? {
            Some(action) => act(&action, board).await,
            None => return Ok(()),
        }
    }
}

async fn write_tree(tree: &Tree<'_>, board: &mut impl Board) {
    for word in tree.words() {
        let row = format_args!(
            "{}\t{}\t{}\t{}\t{}",
            word.id(),
            word.form(),
            word.upos(),
            word.head(),
            word.deprel()
        );
        say(board, row).await;
    }
}

/// It compares numbers, and no strings.
async fn act(action: &Action<'_, '_>, board: &mut impl Board) {
    let level = action.slot(home::SLOT_LEVEL).and_then(|slot| slot.number());
    match (action.id(), level) {
        (home::ACTION_LIGHT_ON, _) => board.set_lamp(100),
        (home::ACTION_LIGHT_OFF, _) => board.set_lamp(0),
        (home::ACTION_LIGHT_SET, Some(level)) => board.set_lamp(level.whole().clamp(0, 100) as u8),
        _ => {}
    }
    let slots = fmt::from_fn(|f| action.slots().try_for_each(|slot| write!(f, " {slot:?}")));
    say(board, format_args!("{}{slots}", action.name())).await;
}

/// Writes a line. One that is much longer than the longest input is cut short.
pub async fn say(board: &mut impl Board, text: fmt::Arguments<'_>) {
    let mut line = heapless::String::<{ LINE_BYTES + 128 }>::new();
    _ = line.write_fmt(text);
    board.write(line.as_bytes()).await;
    board.write(b"\r\n").await;
}
