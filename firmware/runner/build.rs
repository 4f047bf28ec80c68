//! Gives the linker the board's memory.

use std::path::Path;
use std::{env, fs, io};

/// A board's memory, with each region as a linker script gives it.
struct Memory {
    code: String,
    ram: String,
    /// The flash that the host fills.
    loaded: String,
}

fn region(origin: u32, length: &str) -> String {
    format!("ORIGIN = {origin}, LENGTH = {length}")
}

fn memory() -> Memory {
    if cfg!(feature = "microbit") {
        Memory {
            code: region(0, "64K"),
            ram: region(0x2000_0000, "16K"),
            loaded: region(0x1_0000, "192K"),
        }
    } else if cfg!(feature = "an505") {
        Memory {
            code: region(0x1000_0000, "1M"),
            ram: region(0x3800_0000, "2M"),
            loaded: region(0x8000_0000, "16M"),
        }
    } else if cfg!(feature = "an547") {
        Memory {
            code: region(0, "512K"),
            ram: region(0x2100_0000, "4M"),
            loaded: region(0x6000_0000, "256M"),
        }
    } else if cfg!(feature = "virt") {
        Memory {
            code: region(0x8000_0000, "4M"),
            ram: region(0x8040_0000, "4M"),
            loaded: region(0x8100_0000, "16M"),
        }
    } else if cfg!(feature = "an500") {
        Memory {
            code: region(0, "4M"),
            ram: region(0x2000_0000, "4M"),
            loaded: region(0x6000_0000, "16M"),
        }
    } else {
        Memory {
            code: region(0, "4M"),
            ram: region(0x2000_0000, "4M"),
            loaded: region(0x2100_0000, "16M"),
        }
    }
}

/// What `riscv-rt` must be told. `cortex-m-rt` knows it by the regions' names.
const RISCV_LAYOUT: &str = r#"
    REGION_ALIAS("REGION_TEXT", FLASH);
    REGION_ALIAS("REGION_RODATA", FLASH);
    REGION_ALIAS("REGION_DATA", RAM);
    REGION_ALIAS("REGION_BSS", RAM);
    REGION_ALIAS("REGION_HEAP", RAM);
    REGION_ALIAS("REGION_STACK", RAM);
    _ram_start = ORIGIN(RAM);
"#;

fn main() -> io::Result<()> {
    let Memory { code, ram, loaded } = memory();
    let mut script = format!(
        "MEMORY {{
            FLASH : {code}
            RAM : {ram}
            LOADED : {loaded}
        }}
        _loaded_start = ORIGIN(LOADED);
        _loaded_end = ORIGIN(LOADED) + LENGTH(LOADED);\n"
    );
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    println!("cargo::rustc-link-search={out}");
    if cfg!(feature = "virt") {
        script += RISCV_LAYOUT;
        println!("cargo::rustc-link-arg-bins=-Tmemory.x");
    }
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&out).join("memory.x"), script)
}
