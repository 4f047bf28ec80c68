//! A bad blob or workspace is a typed error.

use arclet_core::{Error, Model, Parser, Workspace};

use crate::golden;

fn load(bytes: &[u8], offset: usize) -> Result<(), Error> {
    let mut memory = Box::new(Workspace::<65_536>::new());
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
    let sum = arclet_core::internal::blob::checksum(&later[16..]);
    later[12..16].copy_from_slice(&sum.to_le_bytes());
    assert_eq!(
        load(&later, 0),
        Err(Error::UnknownSection { tag: *b"XNFO" })
    );
}

#[test]
fn the_workspace_and_the_heap_are_as_large_as_stated() {
    for name in golden::BLOBS {
        let (blob, mut memory) = (golden::blob(name), Box::new(Workspace::<65_536>::new()));
        let (model, (one, four)) = (
            blob.core(),
            (
                blob.core().workspace_bytes(1),
                blob.core().workspace_bytes(4),
            ),
        );
        assert_eq!(
            Parser::new(model, &mut memory[1..]).err(),
            Some(Error::Misaligned)
        );
        assert_eq!(
            Parser::new(model, &mut memory[..one - 1]).err(),
            Some(Error::WorkspaceTooSmall {
                needed: one,
                found: one - 1
            })
        );
        assert_eq!(
            Parser::new(model, &mut memory[..four - 1])
                .unwrap()
                .capacity(),
            3
        );

        let (needed, mut heaps) = (model.heap_bytes(4), [[u32::MAX; 2048]; 2]);
        let [short, exact] = &mut heaps;
        let mut parser = Parser::new(model, &mut memory[..four]).unwrap();
        if needed > 0 {
            parser.lend_heap(&mut short[..needed / 4 - 1]);
            assert!(matches!(
                parser.parse(&["a", "b", "c", "d"]),
                Err(Error::OutOfMemory { .. })
            ));
        }
        parser.lend_heap(&mut exact[..needed / 4]);
        assert_eq!(parser.parse(&["a", "b", "c", "d"]).unwrap().len(), 4);
        assert_eq!(
            parser.parse(&["a", "b", "c", "d", "e"]).err(),
            Some(Error::TooManyWords { words: 5, limit: 4 })
        );
    }
}
