//! Files that commands write.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// A file that is replaced whole or not at all.
pub struct Destination(PathBuf);

impl Destination {
    /// Finds out now, and not after the work, whether `path` can be written without losing an input.
    pub fn new(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let name = path.display();
        ensure!(
            path != "-",
            "this output needs a file, and cannot go to standard output; ./- names a file called -"
        );
        let existing = path.canonicalize().ok();
        let mut inputs = inputs
            .into_iter()
            .map(|input| input.as_ref().canonicalize().ok());
        let is_input = existing.is_some() && inputs.any(|input| input == existing);
        ensure!(!is_input, "{name} is an input too, and would be lost");
        ensure!(
            !path.exists() || path.is_file(),
            "cannot write {name}: it is not a regular file"
        );
        ensure!(
            !name.to_string().ends_with(std::path::is_separator),
            "cannot write {name}: it names a folder"
        );
        // A link stays, and the file that it leads to is replaced.
        let path = match existing {
            Some(target) if path.is_symlink() => target,
            _ => path.into(),
        };
        AtomicWriteFile::open(&path)
            .and_then(AtomicWriteFile::discard)
            .with_context(|| format!("cannot write {name}"))?;
        Ok(Self(path))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Deletes the file.
    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.0).with_context(|| format!("cannot remove {}", self.0.display()))
    }

    /// Replaces the file.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut file = AtomicWriteFile::open(&self.0)?;
            file.write_all(bytes)?;
            file.commit()
        };
        write().with_context(|| format!("cannot write {}", self.0.display()))
    }
}
