//! Where the instructions go, from QEMU's log of each block that it translates and runs.

mod flash;
mod timing;

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use self::flash::Flash;
pub use self::flash::FlashUse;
use crate::board::Cpu;
use crate::device::Task;
use crate::emulator::Emulator;
use crate::firmware::Elf;

/// The stages of a parse, in order.
pub const STAGES: [&str; 5] = ["segment", "tag", "features", "hidden", "output"];

/// A function whose symbol has one of these starts that stage. Others belong to their caller's.
const MARKERS: [(&str, &str); 6] = [
    ("9segmenter", "segment"),
    ("6tagger", "tag"),
    ("add_product", "hidden"),
    ("6hidden", "features"),
    ("6lookup", "features"),
    ("6greedy", "output"),
];

/// Parts of other symbols. A mangled name has each module's name after its length.
const KERNELS: &str = "6kernel";
const LOADER: &str = "from_bytes";
const METER: &str = "ticks_now";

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
    let (task, elf) = parsing_alone(task, cpu)?;
    Ok(trace(&task, &elf, cpu, &["-d", "in_asm,exec,nochain"])?.profile)
}

/// What a task would read from an STM32F405's flash. This log is fifteen times as long.
pub fn flash_use(task: &Task) -> Result<FlashUse> {
    // Later versions of QEMU renamed the option for blocks of one instruction.
    let help = Command::new("qemu-system-arm")
        .arg("-help")
        .output()?
        .stdout;
    let one_at_a_time: &[&str] = match String::from_utf8_lossy(&help).contains("one-insn-per-tb") {
        true => &["-accel", "tcg,one-insn-per-tb=on"],
        false => &["-singlestep"],
    };
    let (task, elf) = parsing_alone(task, Cpu::M4)?;
    let filter = addresses_of_parsing(&elf)?;
    let logging = [
        one_at_a_time,
        &["-d", "in_asm,exec,cpu,nochain", "-dfilter", &filter],
    ]
    .concat();
    Ok(trace(&task, &elf, Cpu::M4, &logging)?.flash.usage)
}

/// Lemmas and features are no stage of parsing.
fn parsing_alone<'t>(task: &Task<'t>, cpu: Cpu) -> Result<(Task<'t>, Elf)> {
    let mut task = task.clone();
    task.order.with_morphology = false;
    let elf = Elf::runner("parse", cpu.board(), &task.features())?;
    Ok((task, elf))
}

/// As QEMU's filter takes them. Start-up and the checksum would make most of the log.
fn addresses_of_parsing(elf: &Elf) -> Result<String> {
    let mut ranges = Vec::new();
    for (symbol, addresses) in elf.functions()? {
        if symbol.contains(LOADER) {
            ranges.push(format!("{:#x}+2", addresses.start));
        } else if ["arclet_core", "mem", METER]
            .iter()
            .any(|part| symbol.contains(part))
        {
            ranges.push(format!("{:#x}..{:#x}", addresses.start, addresses.end - 1));
        }
    }
    Ok(ranges.join(","))
}

fn trace(task: &Task, elf: &Elf, cpu: Cpu, logging: &[&str]) -> Result<Reader> {
    let mut emulator = Emulator::new(cpu.board().machine, elf)?.load(&task.image()?)?;
    let logging = emulator.command.args(["-serial", "none"]).args(logging);
    let mut child = logging
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let log = BufReader::new(child.stderr.take().context("QEMU has no log")?);

    let mut reader = Reader::new(cpu);
    for line in log.lines() {
        reader.read(&line?);
    }
    ensure!(child.wait()?.success(), "the firmware failed");
    ensure!(
        reader.profile.cycles > 0,
        "this QEMU does not log instructions: it must be built with Capstone"
    );
    Ok(reader)
}

/// Follows QEMU's log, a line at a time.
struct Reader {
    cpu: Cpu,
    /// By their addresses.
    blocks: HashMap<u32, Block>,
    /// The address of the block whose instructions the log is listing.
    translating: Option<u32>,
    /// `None` outside the measured calls.
    stage: Option<&'static str>,
    /// Whether loading the model has begun. Before that, the meter measures only its calibration.
    has_model: bool,
    /// Whether the last block was the meter's.
    was_in_meter: bool,
    /// Where the last block ended.
    next_address: u32,
    profile: Profile,
    flash: Flash,
}

impl Reader {
    fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            blocks: HashMap::new(),
            translating: None,
            stage: None,
            has_model: false,
            was_in_meter: false,
            next_address: 0,
            profile: Profile::default(),
            flash: Flash::new(),
        }
    }

    /// Lines of other kinds are passed over.
    fn read(&mut self, line: &str) {
        if line.starts_with("IN:") {
            self.translating = None;
        } else if let Some(instruction) = line.strip_prefix("0x") {
            self.read_instruction(instruction);
        } else if line.starts_with("Trace") {
            self.read_execution(line);
        } else if line.starts_with('R') && self.stage.is_some() {
            self.flash.read_registers(line);
        }
    }

    /// Adds a line such as `00000402:  f000 f801  bl  #0x408` to the block that is being translated.
    fn read_instruction(&mut self, line: &str) -> Option<()> {
        let (address, rest) = line.split_once(":  ")?;
        let (halfwords, assembly) = rest.split_once("  ")?;
        let address = u32::from_str_radix(address, 16).ok()?;
        if self.translating.is_none() {
            self.translating = Some(address);
            self.blocks.insert(address, Block::default());
        }
        let block = self.blocks.get_mut(&self.translating?)?;
        self.flash.learn(address, assembly.trim());
        block.instructions += 1;
        block.cycles += timing::cycles(self.cpu, assembly.trim(), &mut block.has_loaded);
        block.end = address + 2 * halfwords.split(' ').count() as u32;
        Some(())
    }

    /// Counts the block of a line such as `Trace 0: 0x7f3c [00800400/00000402/00000110/ff200000] symbol`.
    fn read_execution(&mut self, line: &str) -> Option<()> {
        let address = u32::from_str_radix(line.split('/').nth(1)?, 16).ok()?;
        let (_, symbol) = line.split_once("] ")?;
        let stage = self.follow_stage(symbol)?;

        let block = self.blocks.get(&address)?;
        let profile = &mut self.profile;
        *profile.stages.entry(stage).or_default() += block.instructions;
        *profile.functions.entry(symbol.into()).or_default() += block.instructions;
        profile.cycles += block.cycles;
        if address != self.next_address {
            profile.cycles += timing::refill(self.cpu);
        }
        self.next_address = block.end;
        Some(())
    }

    /// The stage that a block of this function belongs to, if it is inside a measured call.
    fn follow_stage(&mut self, symbol: &str) -> Option<&'static str> {
        self.has_model |= symbol.contains(LOADER);
        let is_in_meter = symbol.contains(METER);
        // The meter reads its clock before a call and after it.
        if is_in_meter && !self.was_in_meter && self.has_model {
            self.stage = match self.stage {
                None => Some(STAGES[0]),
                Some(_) => None,
            };
        }
        self.was_in_meter = is_in_meter;
        if is_in_meter {
            return None;
        }

        let current = self.stage?;
        match MARKERS.iter().find(|(name, _)| symbol.contains(name)) {
            Some(&(_, marked)) => self.stage = Some(marked),
            None if current == "features" && symbol.contains(KERNELS) => {
                self.stage = Some("hidden")
            }
            None => {}
        }
        self.stage
    }
}
