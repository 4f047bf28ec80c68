//! The C library's archives and its header.

use anyhow::{Result, anyhow};

use crate::board::Cpu;
use crate::firmware::{self, Target};
use crate::{root, shell};

/// The header, from the library's source.
pub fn header() -> Result<Vec<u8>> {
    let folder = root().join("firmware/c");
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))
        .map_err(|error| anyhow!(error))?;
    let bindings = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()?;
    let mut text = Vec::new();
    bindings.write(&mut text);
    Ok(text)
}

/// The archive for a processor, or for the host.
pub fn archive(cpu: Option<Cpu>, features: &str) -> Result<Vec<u8>> {
    let mut arguments = vec!["--package", "arclet-c", "--features", features];
    if cpu == Some(Cpu::M55) {
        arguments.extend(["--features", "helium"]);
    }
    let target = cpu.map_or(Target::Host, Target::CortexM);
    firmware::build(target, &arguments, "libarclet.a")
}

/// Writes the header, and the archives for one processor, or for all and the host.
pub fn write(only: Option<Cpu>) -> Result<()> {
    shell()?.write_file("firmware/c/include/arclet.h", header()?)?;
    if only.is_some() {
        return write_archives(only);
    }
    for cpu in Cpu::ALL {
        write_archives(Some(cpu))?;
    }
    write_archives(None)
}

/// Writes the greedy and the full archive for a processor, or for the host.
fn write_archives(cpu: Option<Cpu>) -> Result<()> {
    for (name, features) in [
        ("libarclet.a", "int8,actions"),
        ("libarclet-full.a", "full"),
    ] {
        let path = format!("target/c/{}/{name}", cpu.map_or("host".into(), Cpu::name));
        shell()?.write_file(&path, archive(cpu, features)?)?;
        println!("{path}");
    }
    Ok(())
}
