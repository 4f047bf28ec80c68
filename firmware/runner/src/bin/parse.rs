//! Parses what the host loaded, with the blob that it loaded.

#![no_std]
#![no_main]

use arclet_core::{Error, Input, Model, Parser, Tree};
use arclet_protocol::{Order, Report, Request, Usage, Word};
use arclet_runner::meter::Meter;
use arclet_runner::start::{Ram, loaded};
use arclet_runner::{Host, exit};
use defmt::unwrap;

#[cortex_m_rt::entry]
fn main() -> ! {
    exit(run())
}

fn run() -> Result<(), Error> {
    let mut ram = unwrap!(Ram::take());
    let mut meter = Meter::new(unwrap!(cortex_m::Peripherals::take()).SYST);
    let mut host = Host::connect();
    ram.paint();

    // Borrowed, and not moved out of its result, a model takes its room on the stack once.
    let model = &Model::from_bytes(loaded());
    let model = model.as_ref().map_err(|error| *error)?;
    let (order, mut rest): (Order, _) =
        unwrap!(postcard::take_from_bytes(&loaded()[model.as_bytes().len()..]).ok());
    #[cfg(feature = "beam")]
    let workspace_bytes = model.beam_workspace_bytes(order.words, order.beam);
    #[cfg(not(feature = "beam"))]
    let workspace_bytes = model.workspace_bytes(order.words);
    defmt::info!(
        "model {}: {} bytes of flash, and {} of workspace for {} words",
        model.name(),
        model.as_bytes().len(),
        workspace_bytes,
        order.words
    );
    let workspace = defmt::expect!(ram.claim(workspace_bytes), "the board has too little RAM");
    #[cfg(feature = "beam")]
    let mut parser = Parser::with_beam(model, workspace, order.beam)?;
    #[cfg(not(feature = "beam"))]
    let mut parser = Parser::new(model, workspace)?;
    let heap_bytes = order.heap_bytes;
    #[cfg(feature = "alloc")]
    {
        use arclet_core::Decoder;
        // The allocator keeps a few bytes for itself.
        defmt::expect!(
            ram.claim_heap(heap_bytes + 32),
            "the board has too little RAM"
        );
        if let Some(is_eisner) = order.is_eisner {
            parser.set_decoder(if is_eisner {
                Decoder::Eisner
            } else {
                Decoder::Mst
            });
        }
    }

    for request in 0..order.requests {
        let (own, mut offset): (Request, _);
        ((own, rest), offset) = (unwrap!(postcard::take_from_bytes(rest).ok()), 0);
        loop {
            let input = match &own {
                Request::Text(text) => Input::Text(&text[offset..]),
                Request::Line(text) => Input::Line(text),
                Request::Spaced(text) => Input::Spaced(text),
                Request::Words(words) => Input::Words(words),
            };
            let tree = if order.in_steps {
                in_steps(&mut parser, input, &mut meter)
            } else {
                at_once(&mut parser, input, &mut meter)
            }?;
            report(&tree, &mut host);
            host.send(&Report::Sentence { request, offset });
            offset += tree.end();
            if tree.is_empty() || !matches!(own, Request::Text(_)) {
                break;
            }
        }
    }

    let (instructions, longest_call) = meter.instructions();
    let (static_bytes, stack_bytes) = (Ram::static_bytes(), ram.stack_bytes());
    host.send(&Report::Done(Usage {
        instructions,
        longest_call,
        workspace_bytes,
        static_bytes,
        stack_bytes,
        heap_bytes,
    }));
    Ok(())
}

#[inline(never)]
fn at_once<'p>(
    parser: &'p mut Parser,
    input: Input<'p>,
    meter: &mut Meter,
) -> Result<Tree<'p>, Error> {
    meter.measure(|| parser.parse(input))
}

#[inline(never)]
fn in_steps<'p>(
    parser: &'p mut Parser,
    input: Input<'p>,
    meter: &mut Meter,
) -> Result<Tree<'p>, Error> {
    let mut job = parser.start(input);
    while !meter.measure(|| job.step())? {}
    job.finish()
}

#[inline(never)]
fn report(tree: &Tree, host: &mut Host) {
    for word in tree.words() {
        host.send(&Report::Word(Word {
            form: word.form(),
            upos: word.upos(),
            head: word.head(),
            deprel: word.deprel(),
            confidence: word.confidence(),
            span: word.span().map(|span| (span.start, span.end)),
            is_joined: word.is_joined(),
        }));
    }
}
