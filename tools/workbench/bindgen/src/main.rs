//! `arclet-bindgen MODULE.wasm FOLDER` writes the module, and the JavaScript and types that wrap it.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else {
        bail!("give a WebAssembly module, and a folder to write to");
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;

    // A plain file server would send all of it, so the page fetches it compressed.
    let folder = Path::new(folder);
    let packed = File::create(folder.join("arclet_wasm.packed"))?;
    let mut gzip = GzEncoder::new(packed, Compression::best());
    std::io::copy(
        &mut File::open(folder.join("arclet_wasm_bg.wasm"))?,
        &mut gzip,
    )?;
    gzip.finish()?;
    Ok(())
}
