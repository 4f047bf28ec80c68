//! `c-archive RUST.a EXPORTED.a`, for CMake.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [input, output] = &paths[..] else {
        bail!("give the archive that cargo built, and the one to write");
    };
    let built = std::fs::read(input).with_context(|| input.display().to_string())?;
    let folder = output.parent().context("the output has no folder")?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&arclet_c_archive::export_api_alone(&built)?)?;
    file.persist(output)?;
    Ok(())
}
