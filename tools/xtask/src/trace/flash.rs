//! What an STM32F405's flash adds to a parse at 168 MHz, by its reference manual (RM0090, chapter 3).
//!
//! Flash is read in lines of 128 bits, with five wait states. Data has a cache of 8 lines, and
//! instructions one of 64. The next line of instructions is prefetched, so only a branch is taken to
//! wait for one. The two kinds of read are taken never to wait for each other.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

const LINE_BYTES: u32 = 16;
const WAIT_STATES: u64 = 5;
/// Where the emulated M4 has RAM. Its code and its blob lie outside, as if in flash.
const RAM: Range<u32> = 0x2000_0000..0x2040_0000;

/// What was read from flash.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlashUse {
    /// In lines of data that were not in the cache.
    pub data_bytes: u64,
    /// In waiting for those, and for instructions.
    pub wait_cycles: u64,
}

/// The lines that were used last, the latest first.
struct Cache(VecDeque<u32>, usize);

impl Cache {
    /// Returns whether the line had to be fetched.
    fn misses(&mut self, line: u32) -> bool {
        let place = self.0.iter().position(|&it| it == line);
        let was_there = place.and_then(|place| self.0.remove(place)).is_some();
        self.0.push_front(line);
        self.0.truncate(self.1);
        !was_there
    }
}

/// Where a load reads: a register, plus a shifted one, plus a constant.
#[derive(Debug, PartialEq)]
struct Load {
    base: usize,
    index: Option<(usize, u32)>,
    offset: i32,
    bytes: u32,
}

impl Load {
    /// That of an instruction as QEMU lists it, unless it is no load, or one from the stack.
    fn of(assembly: &str) -> Option<Self> {
        let (mnemonic, operands) = assembly.split_once(' ')?;
        if mnemonic.starts_with("ldm") {
            let (base, list) = operands.split_once('{')?;
            let base = register(base.trim_matches([' ', ',', '!']))?;
            return Some(Self {
                base,
                index: None,
                offset: 0,
                bytes: 4 * list.split(',').count() as u32,
            });
        }
        let bytes = match mnemonic.as_bytes() {
            [b'l', b'd', b'r', b'd', ..] => 8,
            // An aligned number lies in one line, whatever its size.
            [b'l', b'd', b'r', ..] | [b't', b'b', b'b' | b'h', ..] => 1,
            _ => return None,
        };
        let (address, _) = operands.split_once('[')?.1.split_once(']')?;
        let mut parts = address.split(", ");
        let base = register(parts.next()?)?;
        let second = parts.next().unwrap_or_default();
        let shift = parts.next().and_then(constant).unwrap_or(0);
        Some(Self {
            base,
            index: register(second).map(|it| (it, shift as u32)),
            offset: constant(second).unwrap_or(0),
            bytes,
        })
    }

    fn lines(&self, registers: &[u32; 16]) -> Range<u32> {
        let base = match self.base {
            15 => (registers[15] + 4) & !3,
            other => registers[other],
        };
        let index = self
            .index
            .map_or(0, |(register, shift)| registers[register] << shift);
        let start = base.wrapping_add(index).wrapping_add_signed(self.offset);
        if RAM.contains(&start) {
            return 0..0;
        }
        start / LINE_BYTES..start.saturating_add(self.bytes).div_ceil(LINE_BYTES)
    }
}

fn register(name: &str) -> Option<usize> {
    match name {
        "sb" => Some(9),
        "sl" => Some(10),
        "fp" => Some(11),
        "ip" => Some(12),
        "lr" => Some(14),
        "pc" => Some(15),
        _ => name.strip_prefix('r')?.parse().ok(),
    }
}

/// The number in `#-0x30` or `lsl #2`.
fn constant(operand: &str) -> Option<i32> {
    let (_, number) = operand.split_once('#')?;
    let radix = if number.contains("0x") { 16 } else { 10 };
    i32::from_str_radix(&number.replace("0x", ""), radix).ok()
}

/// Follows a log that has the registers before each instruction.
pub(super) struct Flash {
    loads: HashMap<u32, Load>,
    registers: [u32; 16],
    last_address: u32,
    data: Cache,
    instructions: Cache,
    pub usage: FlashUse,
}

impl Flash {
    pub fn new() -> Self {
        Self {
            loads: HashMap::new(),
            registers: [0; 16],
            last_address: 0,
            data: Cache(VecDeque::new(), 8),
            instructions: Cache(VecDeque::new(), 64),
            usage: FlashUse::default(),
        }
    }

    pub fn learn(&mut self, address: u32, assembly: &str) {
        self.loads
            .extend(Load::of(assembly).map(|load| (address, load)));
    }

    /// Reads a line such as `R12=00000000 R13=203ffff0 R14=ffffffff R15=00000402`. The one that has the
    /// last register is the last before its instruction runs.
    pub fn read_registers(&mut self, line: &str) -> Option<()> {
        for register in line.split(' ') {
            let (number, value) = register.strip_prefix('R')?.split_once('=')?;
            *self.registers.get_mut(number.parse::<usize>().ok()?)? =
                u32::from_str_radix(value, 16).ok()?;
        }
        line.contains("R15=").then(|| self.execute())
    }

    fn execute(&mut self) {
        let address = self.registers[15];
        let has_branched = address.wrapping_sub(self.last_address) > 4;
        self.last_address = address;
        if self.instructions.misses(address / LINE_BYTES) && has_branched {
            self.usage.wait_cycles += WAIT_STATES;
        }
        for line in self
            .loads
            .get(&address)
            .map_or(0..0, |load| load.lines(&self.registers))
        {
            if self.data.misses(line) {
                self.usage.data_bytes += u64::from(LINE_BYTES);
                self.usage.wait_cycles += WAIT_STATES;
            }
        }
    }
}

#[test]
fn a_load_reads_the_lines_that_its_operands_name() {
    let mut registers = [0; 16];
    registers[..3].copy_from_slice(&[0x100, 4, RAM.start]);
    registers[12] = 0x108;
    for (assembly, expected) in [
        ("ldrd     r2, r3, [r0], #0x40", Some(0x10..0x11)),
        ("ldrd     r2, r3, [r0, #-0x34]", Some(0xc..0xe)),
        ("ldrb.w   r3, [r0, r1, lsl #3]", Some(0x12..0x13)),
        ("ldm.w    ip!, {r8, sb, sl, fp}", Some(0x10..0x12)),
        ("ldr      r0, [r2, #4]", Some(0..0)),
        ("ldr      r0, [sp, #4]", None),
        ("str      r0, [r0]", None),
    ] {
        assert_eq!(
            Load::of(assembly).map(|load| load.lines(&registers)),
            expected,
            "{assembly}"
        );
    }
}
