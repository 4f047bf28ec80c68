//! Chooses the kernels. Stable Rust has no `cfg` for the DSP extension, so the target's name decides.

fn main() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let target = variable("TARGET");
    let is_on = |feature| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    // An Armv8-M part may lack the extension. Those with an FPU nearly always have it.
    let has_dsp = is_on("DSP") || (target.ends_with("hf") && !is_on("NO_DSP"));
    let kernel = match target.split('-').next().unwrap_or_default() {
        "thumbv8m.main" if is_on("HELIUM") => "helium",
        "thumbv8m.main" if has_dsp => "dsp",
        "thumbv7em" => "dsp",
        "thumbv6m" | "thumbv7m" | "thumbv8m.base" | "thumbv8m.main" => "thumb",
        "x86_64" if variable("CARGO_CFG_TARGET_FEATURE").contains("sse2") => "avx2",
        "aarch64" if variable("CARGO_CFG_TARGET_FEATURE").contains("neon") => "neon",
        _ if variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "32" => "lanes",
        _ => "portable",
    };
    println!("cargo::rustc-check-cfg=cfg(kernel, values(any()))");
    println!("cargo::rustc-cfg=kernel=\"{kernel}\"");
    let directive = directive(kernel, &target, &variable("CARGO_ENCODED_RUSTFLAGS"));
    println!("cargo::rustc-env=ARCLET_KERNEL_DIRECTIVE={directive}");
    println!("cargo::rerun-if-changed=build.rs");
}

/// What makes the assembler take a kernel's instructions, where the target's name does not imply
/// them. `-C target-cpu` is not enough: in link-time optimisation, the assembler does not see it.
///
/// A directive cannot be undone, and holds for whatever assembly follows, the firmware's too. So
/// there is none unless it is needed, and it names a processor that has all that the target has.
/// `.arch` would take the floating-point registers away.
fn directive(kernel: &str, target: &str, compiler_flags: &str) -> &'static str {
    let has_helium = ["cortex-m52", "cortex-m55", "cortex-m85"]
        .iter()
        .any(|cpu| compiler_flags.contains(&format!("target-cpu={cpu}")));
    match kernel {
        "dsp" if target.starts_with("thumbv7em") => "",
        "dsp" if !has_helium => ".cpu cortex-m33",
        "dsp" | "helium" => ".cpu cortex-m55",
        _ => "",
    }
}
