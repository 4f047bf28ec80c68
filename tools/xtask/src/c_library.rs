//! The C library's archives and its header.

use anyhow::{Result, anyhow};

use crate::board::Cpu;
use crate::{firmware, root, shell};

/// The header, from the library's source.
pub fn header() -> Result<Vec<u8>> {
    let (folder, mut text) = (root().join("firmware/c"), Vec::new());
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))
        .map_err(|error| anyhow!(error))?;
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()?
        .write(&mut text);
    Ok(text)
}

/// The archive for a processor, or for the host.
pub fn archive(cpu: Option<Cpu>, features: &str) -> Result<Vec<u8>> {
    let features = [features, if cpu == Some(Cpu::M55) { ",helium" } else { "" }].concat();
    let arguments = ["--package", "arclet-c", "--features", &features];
    match cpu {
        Some(cpu) => firmware::build(cpu, &arguments, "libarclet.a"),
        None => firmware::build_for(None, "", &arguments, "libarclet.a"),
    }
}

/// Writes the header, and the greedy and the full archive for one processor, or for all and the host.
pub fn write(only: Option<Cpu>) -> Result<()> {
    let shell = shell()?;
    shell.write_file("firmware/c/include/arclet.h", header()?)?;
    for cpu in Cpu::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .filter(|&cpu| only.is_none() || cpu == only)
    {
        for (name, features) in [("libarclet.a", "int8"), ("libarclet-full.a", "full")] {
            let path = format!("target/c/{}/{name}", cpu.map_or("host".into(), Cpu::name));
            shell.write_file(&path, archive(cpu, features)?)?;
            println!("{path}");
        }
    }
    Ok(())
}
