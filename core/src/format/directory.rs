//! Which sections a blob may have, and which of them this build reads.

use super::error::{Error, Feature, Result};
use super::sections::actions::Actions;
use super::sections::biaffine::Biaffine;
use super::sections::greedy::Greedy;
use super::sections::info::Info;
use super::sections::joint::Joint;
use super::sections::lookups::Lookups;
use super::sections::orthography::Orthography;
use super::sections::rules::Rules;
use super::sections::words::{Segmenter, Tagger, Vocabulary};
use super::wire::{Reader, Section, Stored, Tag, Writer};

/// The most sections in a blob, which bounds the search for duplicates.
const MAX_SECTIONS: usize = 32;

/// A section that this release knows.
struct Known {
    tag: Tag,
    /// What a build needs, to read it.
    feature: Option<Feature>,
    /// A blob has only one parser.
    is_parser: bool,
}

const fn part(tag: Tag, feature: Option<Feature>) -> Known {
    Known {
        tag,
        feature,
        is_parser: false,
    }
}

const fn parser(tag: Tag, feature: Option<Feature>) -> Known {
    Known {
        tag,
        feature,
        is_parser: true,
    }
}

const KNOWN: &[Known] = &[
    part(Info::TAG, None),
    part(Vocabulary::TAG, None),
    part(Segmenter::TAG, None),
    part(Orthography::TAG, None),
    part(Tagger::TAG, None),
    part(Lookups::TAG, Some(Feature::Lookups)),
    part(Rules::TAG, None),
    part(Actions::TAG, Some(Feature::Actions)),
    parser(Greedy::TAG, None),
    parser(Biaffine::TAG, Some(Feature::Alloc)),
    parser(Joint::TAG, Some(Feature::Alloc)),
];

fn known(tag: Tag) -> Option<&'static Known> {
    KNOWN.iter().find(|known| known.tag == tag)
}

/// A blob parses without its optional sections, so a build that cannot read one passes over it.
fn is_optional(tag: Tag) -> bool {
    tag[0].is_ascii_lowercase()
}

/// The feature without which a build cannot open a blob that has this section.
pub fn feature_of(tag: Tag) -> Option<Feature> {
    known(tag)?.feature.filter(|_| !is_optional(tag))
}

/// A section, as the container holds it.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Its name.
    pub tag: Tag,
    /// Its content.
    pub bytes: &'a [u8],
}

impl<'a> Stored<'a> for Frame<'a> {
    #[inline(never)]
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        Some(Self {
            tag: reader.tag()?,
            bytes: Stored::read(reader)?,
        })
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.tag);
        self.bytes.write(writer);
    }
}

/// Checks that what follows a blob's header is whole sections, that none comes twice, and that this
/// build can read all but the optional ones.
#[inline(never)]
pub(super) fn check(body: &[u8]) -> Result<()> {
    let mut reader = Reader::new(body);
    let mut seen = heapless::Vec::<Tag, MAX_SECTIONS>::new();
    let mut tag = Info::TAG;
    while !reader.is_empty() {
        // Bytes too few for a tag are the fault of the section before them.
        tag = reader.tag().unwrap_or(tag);
        let malformed = Error::Malformed { tag };
        <&[u8]>::read(&mut reader).ok_or(malformed)?;

        let known = known(tag);
        if !is_optional(tag) {
            let needed = known.ok_or(Error::UnknownSection { tag })?.feature;
            needed.map_or(Ok(()), Feature::require)?;
        }
        let role = if known.is_some_and(|known| known.is_parser) {
            Greedy::TAG
        } else {
            tag
        };
        if seen.contains(&role) {
            return Err(Error::DuplicateSection { tag });
        }
        seen.push(role).or(Err(malformed))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::wire::ToEnd;
    use crate::format::wire::tests::written;

    /// Checks a body of these sections, less its last `cut` bytes.
    fn check_tags(tags: &[Tag], cut: usize) -> Result<()> {
        let frames = tags.iter().map(|&tag| Frame {
            tag,
            bytes: b"12345",
        });
        let (words, length) = written(&ToEnd::<_, 64>(frames.collect()));
        check(&bytemuck::cast_slice(&words)[..length - cut])
    }

    #[test]
    fn only_an_optional_section_may_be_unknown() {
        assert_eq!(check_tags(&[*b"INFO", *b"nEXT", *b"PARS"], 0), Ok(()));
        let tag = *b"NEXT";
        assert_eq!(
            check_tags(&[*b"INFO", tag], 0),
            Err(Error::UnknownSection { tag })
        );
    }

    #[test]
    fn no_section_comes_twice() {
        for tag in [*b"INFO", *b"PARS", *b"nEXT"] {
            let outcome = check_tags(&[tag, *b"RULE", tag], 0);
            assert_eq!(outcome, Err(Error::DuplicateSection { tag }));
        }
    }

    #[test]
    fn a_second_parser_is_refused_whatever_the_features() {
        let tag = *b"BIAF";
        let expected = Feature::Alloc
            .require()
            .and(Err(Error::DuplicateSection { tag }));
        assert_eq!(check_tags(&[*b"PARS", tag], 0), expected);
    }

    #[test]
    fn a_broken_frame_is_blamed_on_its_section() {
        let tag = *b"TAGR";
        assert_eq!(
            check_tags(&[*b"INFO", tag], 1),
            Err(Error::Malformed { tag })
        );
    }

    #[test]
    fn the_sections_are_limited() {
        let tags = Vec::from_iter((0..=MAX_SECTIONS as u8).map(|number| [b'x', 0, 0, number]));
        assert_eq!(check_tags(&tags[1..], 0), Ok(()));
        assert!(check_tags(&tags, 0).is_err());
    }
}
