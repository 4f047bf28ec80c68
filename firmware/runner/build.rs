//! Gives the linker the board's memory.

use std::path::Path;
use std::{env, fs, io};

/// The origin and the length of the code, of the RAM, and of the flash that the host fills.
fn memory() -> [(u32, &'static str); 3] {
    if cfg!(feature = "microbit") {
        [(0, "64K"), (0x2000_0000, "16K"), (0x1_0000, "192K")]
    } else if cfg!(feature = "an505") {
        [
            (0x1000_0000, "1M"),
            (0x3800_0000, "2M"),
            (0x8000_0000, "16M"),
        ]
    } else if cfg!(feature = "an547") {
        [(0, "512K"), (0x2100_0000, "4M"), (0x6000_0000, "256M")]
    } else if cfg!(feature = "an500") {
        [(0, "4M"), (0x2000_0000, "4M"), (0x6000_0000, "16M")]
    } else {
        [(0, "4M"), (0x2000_0000, "4M"), (0x2100_0000, "16M")]
    }
}

fn main() -> io::Result<()> {
    let [code, ram, load] =
        memory().map(|(origin, length)| format!("ORIGIN = {origin}, LENGTH = {length}"));
    let script = format!(
        "MEMORY {{\n FLASH : {code}\n RAM : {ram}\n LOADED : {load}\n}}
        _loaded_start = ORIGIN(LOADED);
        _loaded_end = ORIGIN(LOADED) + LENGTH(LOADED);\n"
    );
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&out).join("memory.x"), script)
}
