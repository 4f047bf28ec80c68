//! Lines in over the UART; trees and actions out. It has run only in emulation.

#![no_std]
#![no_main]

mod board;
/// The names in the rules.
mod home {
    include!(concat!(env!("OUT_DIR"), "/home.rs"));
}

use core::fmt::{self, Write};

use arclet_core::{Action, Error, Model, Parser, Tree, Workspace, include_model};
use defmt::unwrap;
#[cfg(not(feature = "qemu"))]
use defmt_rtt as _;
#[cfg(feature = "qemu")]
use defmt_semihosting as _;

use crate::board::Board;

static BLOB: &[u8] = include_model!(concat!(env!("OUT_DIR"), "/model.arclet"));
const LINE_BYTES: usize = 512;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut board = unwrap!(Board::take());
    let model = unwrap!(Model::from_bytes(BLOB));
    let mut workspace = Workspace::<12_288>::new();
    let mut parser = unwrap!(Parser::new(&model, &mut workspace));
    defmt::info!(
        "model {}, for up to {} words",
        model.name(),
        parser.capacity()
    );
    _ = board.write_str("ready\r\n\r\n");
    loop {
        // Writing to the UART cannot fail.
        _ = match read_line(&mut board).as_deref().map(str::from_utf8) {
            None => write!(
                board,
                "error: the line is longer than {LINE_BYTES} bytes\r\n"
            ),
            Some(Err(_)) => board.write_str("error: the line is not UTF-8\r\n"),
            Some(Ok("")) => continue,
            Some(Ok(line)) => match parse(&mut parser, line, &board) {
                Ok(tree) => answer(&tree, &mut board),
                Err(error) => write!(board, "error: {error}\r\n"),
            },
        };
        _ = board.write_str("\r\n");
    }
}

/// `None` for a line that is too long, all of which is read.
fn read_line(board: &mut Board) -> Option<heapless::Vec<u8, LINE_BYTES>> {
    let mut line = heapless::Vec::new();
    let mut fits = true;
    loop {
        match board.read() {
            b'\r' | b'\n' => return fits.then_some(line),
            byte => fits &= line.push(byte).is_ok(),
        }
    }
}

fn parse<'p>(parser: &'p mut Parser, line: &'p str, board: &Board) -> Result<Tree<'p>, Error> {
    let start = board.cycles();
    let mut job = parser.start(line);
    while !job.step()? {
        board.feed_watchdog();
    }
    let tree = job.finish()?;
    let cycles = board.cycles().wrapping_sub(start);
    defmt::info!("{} words in {} cycles", tree.len(), cycles);
    Ok(tree)
}

fn answer(tree: &Tree, board: &mut Board) -> fmt::Result {
    for word in tree.words() {
        write!(
            board,
            "{}\t{}\t{}\t{}\t{}\r\n",
            word.id(),
            word.form(),
            word.upos(),
            word.head(),
            word.deprel()
        )?;
    }
    let mut actions = tree.actions();
    loop {
        let outcome = match actions.step() {
            Ok(false) => {
                board.feed_watchdog();
                continue;
            }
            Ok(true) => actions.next().transpose(),
            Err(error) => Err(error),
        };
        match outcome {
            Ok(Some(action)) => act(&action, board)?,
            Ok(None) => return Ok(()),
            Err(error) => return write!(board, "error: {error}\r\n"),
        }
    }
}

/// This is where a product would drive its lamp. It compares numbers, and no strings.
fn act(action: &Action, board: &mut Board) -> fmt::Result {
    let level = action.slot(home::SLOT_LEVEL).and_then(|slot| slot.number());
    match (action.id(), level) {
        (home::ACTION_LIGHT_ON, _) => defmt::info!("lamp at 100%"),
        (home::ACTION_LIGHT_OFF, _) => defmt::info!("lamp at 0%"),
        (home::ACTION_LIGHT_SET, Some(level)) => defmt::info!("lamp at {}%", level.whole()),
        _ => {}
    }
    board.write_str(action.name())?;
    for slot in action.slots() {
        write!(board, " {slot:?}")?;
    }
    board.write_str("\r\n")
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    defmt::error!("panicked");
    cortex_m::asm::udf()
}
