//! Where the instructions go, from QEMU's log of each block that it translates and runs.

mod timing;

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::board::Cpu;
use crate::device::Task;
use crate::emulator::Emulator;
use crate::firmware::Elf;

/// The stages of a parse, in order.
pub const STAGES: [&str; 5] = ["segment", "tag", "features", "hidden", "output"];

/// A function whose name has one of these starts that stage. Others belong to their caller's.
const MARKERS: [(&str, &str); 6] = [
    ("9segmenter", "segment"),
    ("6tagger", "tag"),
    ("add_product", "hidden"),
    ("6hidden", "features"),
    ("6lookup", "features"),
    ("6greedy", "output"),
];

/// What the runtime's parsing calls took.
#[derive(Default)]
pub struct Profile {
    /// Instructions, for each of [`STAGES`].
    pub stages: BTreeMap<&'static str, u64>,
    /// Instructions, for each function's symbol.
    pub functions: HashMap<String, u64>,
    /// An estimate, for an M0+ or an M4 whose memory has no wait states.
    pub cycles: u64,
}

/// Instructions that run one after another.
#[derive(Default)]
struct Block {
    instructions: u64,
    cycles: u64,
    /// Where the next block starts, unless a branch is taken.
    end: u32,
    /// Whether the last instruction was a single load.
    has_loaded: bool,
}

/// Runs a task, which should be short: the log has about a megabyte a word.
pub fn profile(task: &Task, cpu: Cpu) -> Result<Profile> {
    let elf = Elf::runner("parse", cpu.board(), &task.features())?;
    let mut emulator = Emulator::new(cpu.board().machine, &elf)?.load(&task.image()?)?;
    let logging = emulator
        .command
        .args(["-serial", "none", "-d", "in_asm,exec,nochain"]);
    let mut child = logging
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let log = BufReader::new(child.stderr.take().context("QEMU has no log")?);

    let mut reader = Reader {
        cpu,
        blocks: HashMap::new(),
        translating: None,
        stage: None,
        is_armed: false,
        was_timing: false,
        next: 0,
        profile: Profile::default(),
    };
    for line in log.lines() {
        reader.read(&line?);
    }
    ensure!(child.wait()?.success(), "the firmware failed");
    ensure!(
        reader.profile.cycles > 0,
        "this QEMU does not log instructions: it must be built with Capstone"
    );
    Ok(reader.profile)
}

struct Reader {
    cpu: Cpu,
    /// By their addresses.
    blocks: HashMap<u32, Block>,
    translating: Option<u32>,
    /// `None` outside the measured calls.
    stage: Option<&'static str>,
    /// Whether the model is loaded, so that what the meter measures now is parsing.
    is_armed: bool,
    was_timing: bool,
    next: u32,
    profile: Profile,
}

impl Reader {
    fn read(&mut self, line: &str) -> Option<()> {
        if line.starts_with("IN:") {
            self.translating = None;
        } else if let Some(rest) = line.strip_prefix("0x") {
            // 0x00000402:  f000 f801  bl       #0x408
            let (address, rest) = rest.split_once(":  ")?;
            let (address, (code, text)) = (
                u32::from_str_radix(address, 16).ok()?,
                rest.split_once("  ")?,
            );
            let start = *self.translating.get_or_insert_with(|| {
                self.blocks.insert(address, Block::default());
                address
            });
            let block = self.blocks.get_mut(&start)?;
            block.instructions += 1;
            block.cycles += timing::cycles(self.cpu, text.trim(), &mut block.has_loaded);
            block.end = address + 2 * code.split(' ').count() as u32;
        } else if line.starts_with("Trace") {
            // Trace 0: 0x7f3c [00800400/00000402/00000110/ff200000] symbol
            let address = u32::from_str_radix(line.split('/').nth(1)?, 16).ok()?;
            self.run(address, line.split_once("] ")?.1);
        }
        Some(())
    }

    fn run(&mut self, address: u32, symbol: &str) -> Option<()> {
        let is_timing = symbol.contains("ticks_now");
        self.is_armed |= symbol.contains("4blob");
        if is_timing && !self.was_timing && self.is_armed {
            self.stage = self.stage.xor(Some(STAGES[0]));
        }
        self.was_timing = is_timing;
        let stage = self.stage.as_mut().filter(|_| !is_timing)?;
        match MARKERS.iter().find(|(name, _)| symbol.contains(name)) {
            Some((_, own)) => *stage = own,
            None if *stage == "features" && symbol.contains("6kernel") => *stage = "hidden",
            None => {}
        }
        let (block, profile) = (self.blocks.get(&address)?, &mut self.profile);
        *profile.stages.entry(stage).or_default() += block.instructions;
        *profile.functions.entry(symbol.into()).or_default() += block.instructions;
        let has_branched = std::mem::replace(&mut self.next, block.end) != address;
        profile.cycles += block.cycles + u64::from(has_branched) * timing::refill(self.cpu);
        Some(())
    }
}
