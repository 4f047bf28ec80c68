//! A bad blob or workspace is a typed error.

use arclet::internal::BlobBuilder;
use arclet_core::internal::format::{self, Stored, Writer};
use arclet_core::{Error, Model, Parser, Workspace};

use crate::golden;

fn load(bytes: &[u8], offset: usize) -> Result<(), Error> {
    let mut memory = Box::new(Workspace::<131_072>::new());
    memory[offset..][..bytes.len()].copy_from_slice(bytes);
    Model::from_bytes(&memory[offset..][..bytes.len()]).map(drop)
}

#[test]
fn a_damaged_blob_is_a_typed_error() {
    let whole = golden::blob("int8").core().as_bytes().to_vec();
    let changed = |at: usize, byte| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    assert_eq!(load(&[&whole[..], &[0xff; 9]].concat(), 0), Ok(()));
    assert_eq!(load(&whole, 1), Err(Error::Misaligned));
    assert_eq!(load(b"", 0), Err(Error::NotABlob));
    assert_eq!(
        load(&whole[..100], 0),
        Err(Error::Truncated {
            expected: whole.len(),
            found: 100
        })
    );
    assert_eq!(
        load(&changed(4, 2), 0),
        Err(Error::NewerFormat {
            found: 2,
            supported: 1
        })
    );
    assert!(
        (16..whole.len())
            .step_by(37)
            .all(|at| load(&changed(at, !whole[at]), 0) == Err(Error::Checksum))
    );

    let mut later = changed(16, b'X');
    let sum = format::checksum(&later[16..]);
    later[12..16].copy_from_slice(&sum.to_le_bytes());
    assert_eq!(
        load(&later, 0),
        Err(Error::UnknownSection { tag: *b"XNFO" })
    );
}

#[test]
fn an_optional_section_from_a_later_release_is_passed_over_and_kept() {
    let model = golden::blob("int8");
    let mut builder = BlobBuilder::copy_of(model.core());
    builder.set_bytes(*b"next", b"not for this release".to_vec());
    let later = arclet::Model::from_bytes(&builder.finish().unwrap()).unwrap();

    let trees = |model: &arclet::Model| {
        arclet::Output::Json.render(&model.parse_text(golden::TEXT).unwrap())
    };
    assert_eq!(trees(&later), trees(&model));
    let amended = later.with_rules("any: {}").unwrap();
    assert!(amended.core().blob().section(*b"next").is_some());
}

#[test]
fn each_section_is_refused_when_it_comes_twice() {
    for name in golden::BLOBS {
        let model = golden::blob(name);
        for frame in model.core().blob().frames() {
            let mut body = Vec::new();
            let frames = model.core().blob().frames().chain([frame]);
            let mut collect = |bytes: &[u8]| body.extend_from_slice(bytes);
            let mut writer = Writer::new(&mut collect);
            frames.for_each(|frame| frame.write(&mut writer));

            let blob = [&format::header(&body).unwrap()[..], &body].concat();
            let tag = frame.tag;
            assert_eq!(load(&blob, 0), Err(Error::DuplicateSection { tag }));
        }
    }
}

#[test]
fn the_workspace_is_as_large_as_stated() {
    for name in golden::BLOBS {
        let blob = golden::blob(name);
        let model = blob.core();
        let mut memory = Box::new(Workspace::<65_536>::new());
        let misaligned = Parser::new(model, &mut memory[1..]);
        assert_eq!(misaligned.err(), Some(Error::Misaligned));

        let needed = model.workspace_bytes(1);
        let found = needed - 1;
        let too_small = Parser::new(model, &mut memory[..found]);
        assert_eq!(
            too_small.err(),
            Some(Error::WorkspaceTooSmall { needed, found })
        );

        let nearly_four_words = &mut memory[..model.workspace_bytes(4) - 1];
        assert_eq!(Parser::new(model, nearly_four_words).unwrap().capacity(), 3);
    }
}

#[test]
fn the_heap_is_as_large_as_stated() {
    let words = ["a", "b", "c", "d"];
    for name in golden::BLOBS {
        let blob = golden::blob(name);
        let model = blob.core();
        let mut memory = Box::new(Workspace::<65_536>::new());
        let needed = model.heap_bytes(words.len()) / size_of::<u32>();
        let mut short = vec![u32::MAX; needed.saturating_sub(1)];
        let mut exact = vec![u32::MAX; needed];

        let workspace = &mut memory[..model.workspace_bytes(words.len())];
        let mut parser = Parser::new(model, workspace).unwrap();
        if needed > 0 {
            parser.lend_heap(&mut short);
            let outcome = parser.parse(&words);
            assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
        }
        parser.lend_heap(&mut exact);
        assert_eq!(parser.parse(&words).unwrap().len(), 4);
        assert_eq!(
            parser.parse(&["a", "b", "c", "d", "e"]).err(),
            Some(Error::TooManyWords { words: 5, limit: 4 })
        );
    }
}
