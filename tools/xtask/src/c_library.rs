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

/// The archive for a processor, or for the host. From the M4 up, it is for `-mfloat-abi=hard`.
pub fn archive(cpu: Option<Cpu>, features: &str) -> Result<Vec<u8>> {
    let kernel = if cpu == Some(Cpu::M55) { "helium" } else { "" };
    build(cpu.map_or(Target::Host, Target::Cpu), &[features, kernel])
}

/// The archive for `-mfloat-abi=soft` and `softfp`, if the processor needs another for those.
pub fn soft_float_archive(cpu: Cpu, features: &str) -> Result<Option<Vec<u8>>> {
    // The compiler is not told the processor, or it would take it to have an FPU.
    let target = cpu.soft_float_target().map(Target::Other);
    target
        .map(|target| build(target, &[features, "dsp"]))
        .transpose()
}

fn build(target: Target, features: &[&str]) -> Result<Vec<u8>> {
    let arguments = ["--package", "arclet-c", "--features", &features.join(",")];
    arclet_c_archive::export_api_alone(&firmware::build(target, &arguments, "libarclet.a")?)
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
        let folder = cpu.map_or("host".into(), Cpu::name);
        save(&folder, name, &archive(cpu, features)?)?;
        if let Some(cpu) = cpu
            && let Some(archive) = soft_float_archive(cpu, features)?
        {
            save(&format!("{folder}-soft"), name, &archive)?;
        }
    }
    Ok(())
}

fn save(folder: &str, name: &str, archive: &[u8]) -> Result<()> {
    let path = format!("target/c/{folder}/{name}");
    shell()?.write_file(&path, archive)?;
    println!("{path}");
    Ok(())
}
