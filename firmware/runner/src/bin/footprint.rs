//! The runtime and nothing else. This is linked and never run: its size is the runtime's, and it links
//! only if no path to a panic remains.

#![no_std]
#![no_main]
#![allow(unsafe_code, reason = "start-up: the allocator and the panic handler")]

use core::hint::black_box;

use arclet_core::{Input, Model, Parser, Result};
#[cfg(target_arch = "arm")]
use {cortex_m as _, cortex_m_rt::entry};
#[cfg(target_arch = "riscv32")]
use {riscv as _, riscv_rt::entry};

#[cfg(feature = "alloc")]
#[global_allocator]
static HEAP: Opaque = Opaque;

/// Stands for the firmware's allocator, whose own code and panics are not the runtime's.
#[cfg(feature = "alloc")]
struct Opaque;

// SAFETY: it never hands out memory.
#[cfg(feature = "alloc")]
unsafe impl core::alloc::GlobalAlloc for Opaque {
    /// # Safety
    ///
    /// It asks nothing of its caller, and always fails.
    unsafe fn alloc(&self, _: core::alloc::Layout) -> *mut u8 {
        black_box(core::ptr::null_mut())
    }

    /// # Safety
    ///
    /// It asks nothing of its caller, and does nothing.
    unsafe fn dealloc(&self, _: *mut u8, _: core::alloc::Layout) {}
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere, so the linker fails if anything needs it.
        safe fn the_runtime_can_panic() -> !;
    }
    the_runtime_can_panic()
}

/// Calls all that firmware would.
#[entry]
fn main() -> ! {
    loop {
        _ = black_box(parse(
            black_box(&[]),
            black_box(&mut []),
            black_box(Input::Line("")),
        ));
    }
}

fn parse(blob: &[u8], workspace: &mut [u8], input: Input) -> Result<()> {
    #[cfg_attr(not(all(feature = "matching", feature = "beam")), expect(unused_mut))]
    let mut model = Model::from_bytes(blob)?;
    // This is in a firmware only if it is called, so only the build with everything has it.
    #[cfg(all(feature = "matching", feature = "beam"))]
    model.copy_weights_to(black_box(&mut []));
    #[cfg(feature = "beam")]
    let mut parser = Parser::with_beam(&model, workspace, black_box(0))?;
    #[cfg(not(feature = "beam"))]
    let mut parser = Parser::new(&model, workspace)?;
    let mut job = parser.start(input);
    job.step()?;
    let tree = job.finish()?;
    for word in tree.words() {
        black_box((
            word.form(),
            word.upos(),
            word.head(),
            word.deprel(),
            word.span(),
        ));
        black_box((word.confidence(), word.is_joined(), word.children().next()));
        #[cfg(feature = "morphology")]
        black_box((
            word.lemma().map(|lemma| lemma == black_box("")),
            word.features().map(|features| features.get(black_box(""))),
        ));
    }
    #[cfg(feature = "matching")]
    for found in tree.matches() {
        black_box((
            found?.rule(),
            found?
                .capture(black_box(""))
                .map(|word| word.subtree_span()),
        ));
    }
    #[cfg(feature = "actions")]
    for action in tree.actions() {
        let action = action?;
        black_box((action.id(), action.confidence()));
        if let Some(slot) = action.slot(black_box(0)) {
            black_box((
                slot.text(),
                slot.entry_id(),
                slot.number().map(|it| it.whole()),
            ));
        }
    }
    black_box((tree.root(), tree.confidence(), tree.end()));
    Ok(())
}
