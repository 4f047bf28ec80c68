//! The processors, and the boards that QEMU emulates for them.

/// A processor: five kinds of Cortex-M, and RISC-V's RV32IMC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[allow(missing_docs, reason = "their makers' names")]
pub enum Cpu {
    M0,
    M4,
    M7,
    M33,
    M55,
    Rv32,
}

/// A processor on one of QEMU's machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// What to build for.
    pub cpu: Cpu,
    /// QEMU's name for the machine.
    pub machine: &'static str,
    /// What tells the runner of the board.
    pub features: &'static [&'static str],
}

/// The one machine whose processor is a real M0, and faults on an unaligned load.
pub const MICROBIT: Board = Board {
    cpu: Cpu::M0,
    machine: "microbit",
    features: &["microbit"],
};

/// QEMU's machine for RISC-V.
pub const VIRT: &str = "virt";

impl Cpu {
    /// All six.
    pub const ALL: [Self; 6] = [
        Self::M0,
        Self::M4,
        Self::M7,
        Self::M33,
        Self::M55,
        Self::Rv32,
    ];

    /// Rust's target.
    pub fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M4 | Self::M7 => "thumbv7em-none-eabihf",
            Self::M33 | Self::M55 => "thumbv8m.main-none-eabihf",
            Self::Rv32 => "riscv32imc-unknown-none-elf",
        }
    }

    /// The target whose calls use no floating-point registers, if [`Self::target`]'s do.
    pub fn soft_float_target(self) -> Option<&'static str> {
        self.target().strip_suffix("hf")
    }

    /// As compilers know it, such as `cortex-m4`.
    pub fn name(self) -> String {
        match self {
            Self::Rv32 => "rv32imc".into(),
            _ => format!("cortex-{self:?}").to_lowercase(),
        }
    }

    /// A board with megabytes to spare. That for the M0 is an M3, which runs the same code.
    pub fn board(self) -> Board {
        let board = |machine, features| Board {
            cpu: self,
            machine,
            features,
        };
        match self {
            Self::M0 => board("mps2-an385", &[]),
            Self::M4 => board("mps2-an386", &[]),
            Self::M7 => board("mps2-an500", &["an500"]),
            Self::M33 => board("mps2-an505", &["an505"]),
            Self::M55 => board("mps3-an547", &["an547", "helium"]),
            Self::Rv32 => board(VIRT, &["virt"]),
        }
    }
}
