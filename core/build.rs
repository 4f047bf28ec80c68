//! Chooses the kernels. Stable Rust has no `cfg` for the DSP extension, so the target's name decides.

fn main() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let target = variable("TARGET");
    let wants_helium = std::env::var_os("CARGO_FEATURE_HELIUM").is_some();
    let kernel = match target.split('-').next().unwrap_or_default() {
        "thumbv8m.main" if wants_helium => "helium",
        // An Armv8-M part may lack the extension. Those with an FPU have it in practice.
        "thumbv8m.main" if target.ends_with("hf") => "dsp",
        "thumbv7em" => "dsp",
        "thumbv6m" | "thumbv7m" | "thumbv8m.base" | "thumbv8m.main" => "lanes",
        "x86_64" if variable("CARGO_CFG_TARGET_FEATURE").contains("sse2") => "avx2",
        "aarch64" if variable("CARGO_CFG_TARGET_FEATURE").contains("neon") => "neon",
        _ => "portable",
    };
    println!("cargo::rustc-check-cfg=cfg(kernel, values(any()))");
    println!("cargo::rustc-cfg=kernel=\"{kernel}\"");
    println!("cargo::rerun-if-changed=build.rs");
}
