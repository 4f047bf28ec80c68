//! Puts blobs together from the core's sections.

use std::io;

use arclet_core::internal::format::{self, Frame, Names, Section, Stored, Tag, Writer};

/// A blob that is being made, or changed.
#[derive(Debug, Default)]
pub struct BlobBuilder {
    sections: Vec<(Tag, Vec<u8>)>,
}

impl BlobBuilder {
    /// With all the sections of a model, those that this release does not know too.
    pub fn copy_of(model: &arclet_core::Model) -> Self {
        let frames = model.blob().frames();
        Self {
            sections: frames
                .map(|frame| (frame.tag, frame.bytes.to_vec()))
                .collect(),
        }
    }

    /// Puts a section in the place of the one that has its tag, or else at the end.
    pub fn set<'a, S: Section<'a>>(&mut self, section: &S) {
        self.set_bytes(S::TAG, section_bytes(section));
    }

    /// The same for a section that is written already.
    pub fn set_bytes(&mut self, tag: Tag, bytes: Vec<u8>) {
        match self.sections.iter_mut().find(|(known, _)| *known == tag) {
            Some((_, old)) => *old = bytes,
            None => self.sections.push((tag, bytes)),
        }
    }

    /// Leaves a section out, if it is there.
    pub fn remove(&mut self, tag: Tag) {
        self.sections.retain(|(known, _)| *known != tag);
    }

    /// The blob's bytes.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        let mut body = Vec::new();
        let mut collect = |bytes: &[u8]| body.extend_from_slice(bytes);
        let mut writer = Writer::new(&mut collect);
        for (tag, bytes) in &self.sections {
            Frame { tag: *tag, bytes }.write(&mut writer);
        }
        let header =
            format::header(&body).ok_or_else(|| io::Error::other("the blob would pass 4 GiB"))?;
        Ok([&header[..], &body].concat())
    }
}

/// A section's content.
pub fn section_bytes<'a>(section: &impl Section<'a>) -> Vec<u8> {
    let mut bytes = Vec::new();
    section.write(&mut Writer::new(&mut |more| bytes.extend_from_slice(more)));
    bytes
}

/// Owns a list of names, as a blob stores it.
#[derive(Debug)]
pub struct NameList {
    text: String,
    bounds: Vec<u32>,
}

impl NameList {
    /// The list, to go in a section.
    pub fn names(&self) -> Names<'_> {
        Names {
            text: &self.text,
            bounds: &self.bounds,
        }
    }
}

impl<S: AsRef<str>> FromIterator<S> for NameList {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut text = String::new();
        let mut bounds = vec![0];
        for name in names {
            text += name.as_ref();
            bounds.push(text.len() as u32);
        }
        Self { text, bounds }
    }
}
