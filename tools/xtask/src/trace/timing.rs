//! Instruction timings, from the Technical Reference Manuals of the Cortex-M0+ (with the fast
//! multiplier) and the Cortex-M4. Memory is taken to have no wait states.

use crate::board::Cpu;

/// What a taken branch adds. On the M4 that is 1 to 3 cycles.
pub(super) fn refill(cpu: Cpu) -> u64 {
    if cpu == Cpu::M0 { 1 } else { 2 }
}

/// The cycles of an instruction that does not branch. On the M4 a load that follows a load overlaps
/// it, and `has_loaded` keeps track of that.
pub(super) fn cycles(cpu: Cpu, instruction: &str, has_loaded: &mut bool) -> u64 {
    let (mnemonic, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| mnemonic.starts_with(prefix));
    let follows_load = *has_loaded;
    *has_loaded = is(&["ldr"]) && !is(&["ldrd"]);
    let registers = operands
        .split_once('{')
        .map_or(0, |(_, list)| list.split(',').count() as u64);
    match cpu {
        Cpu::M0 if is(&["pop"]) && operands.contains("pc") => 2 + registers,
        _ if is(&["ldm", "stm", "push", "pop", "vpush", "vpop"]) => 1 + registers,
        Cpu::M0 => 1 + u64::from(is(&["ldr", "str"]) || mnemonic == "bl"),
        _ if is(&["ldrd", "strd"]) => 3,
        _ if is(&["ldr"]) => 2 - u64::from(follows_load),
        _ if is(&["tbb", "tbh", "vldr", "vstr"]) => 2,
        // A division takes 2 to 12.
        _ if is(&["udiv", "sdiv"]) => 7,
        _ => 1,
    }
}
