//! Parses what the host loaded, with the blob that it loaded.

#![no_std]
#![no_main]

use core::hint::black_box;

use arclet_core::{Error, Input, Model, Parser, Tree};
use arclet_protocol::{Order, Report, Request, Usage, Word};
use arclet_runner::meter::Meter;
use arclet_runner::start::{Ram, loaded};
use arclet_runner::{Host, exit};
use defmt::unwrap;

/// Runs once, and ends the emulator.
#[arclet_runner::entry]
fn main() -> ! {
    exit(run())
}

fn run() -> Result<(), Error> {
    let mut ram = unwrap!(Ram::take());
    let mut meter = Meter::start();
    let mut morphology_meter = meter.fork();
    #[cfg_attr(not(feature = "actions"), expect(unused_mut))]
    let mut action_meter = meter.fork();
    let mut host = Host::connect();
    ram.paint();

    // Borrowed, and not moved out of its result, a model takes its room on the stack once.
    let model = &mut Model::from_bytes(loaded());
    let model = model.as_mut().map_err(|error| *error)?;
    let after_blob = &loaded()[model.as_bytes().len()..];
    let (order, mut unread) = unwrap!(postcard::take_from_bytes::<Order>(after_blob).ok());
    model.copy_weights_to(defmt::expect!(
        ram.claim(order.weight_bytes),
        "the board has too little RAM"
    ));
    let model = &*model;
    let opening_instructions = if order.measures_opening {
        measure_opening(model, meter.fork())
    } else {
        [0; 2]
    };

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
    #[cfg(feature = "alloc")]
    set_up_heap(&mut parser, &order, &mut ram);

    for number in 0..order.requests {
        let (request, rest) = unwrap!(postcard::take_from_bytes::<Request>(unread).ok());
        unread = rest;
        // Running text holds any number of sentences, and the other requests one.
        let mut offset = 0;
        loop {
            let input = input(&request, offset);
            let tree = if order.in_steps {
                in_steps(&mut parser, input, &mut meter)
            } else {
                at_once(&mut parser, input, &mut meter)
            }?;
            report(
                &tree,
                &mut host,
                order.with_morphology.then_some(&mut morphology_meter),
            );
            #[cfg(feature = "actions")]
            if order.with_actions {
                report_actions(&tree, order.in_steps, &mut host, &mut action_meter)?;
            }
            host.send(&Report::Sentence {
                request: number,
                offset,
            });
            offset += tree.end();
            if tree.is_empty() || !matches!(request, Request::Text(_)) {
                break;
            }
        }
    }

    host.send(&Report::Done(Usage {
        instructions: meter.total_instructions(),
        longest_call: meter.longest_call(),
        morphology_instructions: morphology_meter.total_instructions(),
        action_instructions: action_meter.total_instructions(),
        longest_action_call: action_meter.longest_call(),
        opening_instructions,
        workspace_bytes,
        static_bytes: Ram::static_bytes(),
        stack_bytes: ram.stack_bytes(),
        heap_bytes: order.heap_bytes,
    }));
    Ok(())
}

#[inline(never)]
fn measure_opening(model: &Model, mut whole: Meter) -> [u64; 2] {
    use arclet_core::internal::format::{HEADER_BYTES, checksum};

    let mut part = whole.fork();
    let bytes = black_box(model.as_bytes());
    whole.measure(|| black_box(Model::from_bytes(bytes).is_ok()));
    part.measure(|| black_box(checksum(&bytes[HEADER_BYTES..])));
    [whole.total_instructions(), part.total_instructions()]
}

/// Prepares for the models that need a heap.
#[cfg(feature = "alloc")]
fn set_up_heap(parser: &mut Parser, order: &Order, ram: &mut Ram) {
    use arclet_core::Decoder;

    /// What the allocator keeps for itself.
    const OVERHEAD_BYTES: usize = 32;

    defmt::expect!(
        ram.claim_heap(order.heap_bytes + OVERHEAD_BYTES),
        "the board has too little RAM"
    );
    match order.is_eisner {
        Some(true) => parser.set_decoder(Decoder::Eisner),
        Some(false) => parser.set_decoder(Decoder::Mst),
        None => {}
    }
}

/// The request's next sentence. Running text has been parsed up to `offset`.
fn input<'r>(request: &'r Request, offset: usize) -> Input<'r> {
    match request {
        Request::Text(text) => Input::Text(&text[offset..]),
        Request::Line(text) => Input::Line(text),
        Request::Spaced(text) => Input::Spaced(text),
        Request::Words(words) => Input::Words(words),
    }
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

/// With a meter for them, lemmas and features are reported too.
#[inline(never)]
#[cfg_attr(not(feature = "morphology"), expect(unused))]
fn report(tree: &Tree, host: &mut Host, mut morphology_meter: Option<&mut Meter>) {
    for word in tree.words() {
        host.send(&Report::Word(Word {
            form: word.form(),
            upos: word.upos(),
            head: word.head(),
            deprel: word.deprel(),
            confidence: word.confidence(),
            span: word.span(),
            is_joined: word.is_joined(),
        }));
        #[cfg(feature = "morphology")]
        if let Some(meter) = &mut morphology_meter {
            let (lemma, features) = meter.measure(|| (word.lemma(), word.features()));
            for character in lemma.iter().flat_map(|lemma| lemma.chars()) {
                host.send(&Report::Lemma(character));
            }
            if let Some(features) = features {
                host.send(&Report::Feats);
                for feature in features.iter() {
                    host.send(&Report::Feature(feature));
                }
            }
        }
    }
}

#[cfg(feature = "actions")]
#[inline(never)]
fn report_actions(
    tree: &Tree,
    in_steps: bool,
    host: &mut Host,
    meter: &mut Meter,
) -> Result<(), Error> {
    let mut actions = meter.measure(|| tree.actions());
    loop {
        while in_steps && !meter.measure(|| actions.step())? {}
        let Some(action) = meter.measure(|| actions.next()).transpose()? else {
            return Ok(());
        };
        host.send(&Report::Action(action.name(), action.confidence()));
        for slot in action.slots() {
            host.send(&Report::Slot(arclet_protocol::Slot {
                name: slot.name(),
                words: slot.words(),
                margins: slot.margins(),
                number: slot.number().map(|number| number.thousandths()),
                entry: slot.entry(),
            }));
        }
    }
}
