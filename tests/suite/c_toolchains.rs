//! The C example, built by CMake with the flags that real projects have, and run.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::c_library::{archive, soft_float_archive};
use xtask::emulator::Emulator;
use xtask::firmware::{Elf, target_folder};
use xtask::{root, toolchain};

use crate::support::{Folder, data};

/// The example's longest sentence.
const MAX_WORDS: usize = 64;

/// A copy of the example, outside the checkout.
struct Example {
    folder: Folder,
    settings: Vec<String>,
}

impl Example {
    fn new(model: &str) -> Self {
        let folder = Folder::new();
        let shell = &folder.shell;
        let library = root().join("firmware/c");
        for file in shell.read_dir(library.join("example")).unwrap() {
            shell.copy_file(file, ".").unwrap();
        }
        shell
            .copy_file(root().join("examples/home.rules"), "rules")
            .unwrap();
        folder.output(&format!("convert {model} --rules rules -o lamp.arclet"), "");
        let header = folder.output("names --model lamp.arclet --to c", "");
        shell.write_file("home.h", header).unwrap();
        // A user's shell does not have what cargo gives the tests.
        shell.set_var("LD_LIBRARY_PATH", "");
        // Cargo then finds the macros that other firmware has had compiled.
        shell.set_var("CARGO_BUILD_BUILD_DIR", target_folder());

        let here = shell.current_dir();
        let settings = vec![
            format!("-DARCLET_DIR={}", library.display()),
            format!("-DNAMES={}/home.h", here.display()),
            format!("-DMODEL={}/lamp.arclet", here.display()),
            "-DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake".into(),
        ];
        let example = Self { folder, settings };
        example.append(&format!(
            "target_sources(lamp PRIVATE {})
            target_link_options(lamp PRIVATE -Wl,--wrap=main,-Map=map,--cref,-u,memset,-u,memcpy)",
            data("stack.c").display()
        ))
    }

    /// Adds lines to its `CMakeLists.txt`.
    fn append(self, lines: &str) -> Self {
        let shell = &self.folder.shell;
        let text = shell.read_file("CMakeLists.txt").unwrap();
        shell
            .write_file("CMakeLists.txt", format!("{text}{lines}\n"))
            .unwrap();
        self
    }

    fn with_flags(mut self, flags: &str) -> Self {
        self.settings
            .push(format!("-DCMAKE_C_FLAGS=-Os -Wall -Werror {flags}"));
        self
    }

    fn with_archive(mut self, archive: Vec<u8>) -> Self {
        let path = self.folder.shell.current_dir().join("built.a");
        std::fs::write(&path, archive).unwrap();
        self.settings
            .push(format!("-DARCLET_ARCHIVE={}", path.display()));
        self
    }

    /// Builds and runs it, and returns what the build printed.
    fn assert_runs_on(&self, cpu: Cpu) -> String {
        let Self { folder, settings } = self;
        let targets = [Some(cpu.target()), cpu.soft_float_target()];
        toolchain::install_targets(&Vec::from_iter(targets.into_iter().flatten())).unwrap();
        cmd!(folder.shell, "cmake -B build {settings...}")
            .read()
            .unwrap();
        // Builds with other features share their folder.
        let lock = toolchain::lock("firmware").unwrap();
        let log = cmd!(folder.shell, "cmake --build build").read().unwrap();
        drop(lock);

        let elf = Elf(folder.read("build/lamp"));
        let mut emulator = Emulator::new(cpu.board().machine, &elf).unwrap();
        let output = emulator.command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let stack = printed.strip_prefix("bedroom lamp to 10%\ntimer for 5400 s\nstack ");
        let stack: usize = stack.expect(&printed).trim().parse().unwrap();
        self.assert_ram_is_as_stated(&elf, stack);

        let archive = if folder.shell.path_exists("built.a") {
            "built.a"
        } else {
            "build/arclet/libarclet.a"
        };
        let needed = cmd!(folder.shell, "nm --undefined-only {archive}")
            .read()
            .unwrap();
        assert!(!needed.contains(" U "), "{needed}");

        // In a map's cross references, the file that defines a symbol stands beside it.
        let map = folder.shell.read_file("build/map").unwrap();
        let (_, references) = map.split_once("Cross Reference Table").unwrap();
        let mut ours = references
            .lines()
            .filter(|line| !line.starts_with(' ') && line.contains("arclet.o"));
        assert!(references.contains("\nmemcpy ") && ours.clone().count() > 5);
        assert_eq!(ours.find(|line| !line.starts_with("arclet_")), None);
        log
    }

    fn assert_ram_is_as_stated(&self, elf: &Elf, stack: usize) {
        let statics =
            ["model", "parser", "actions", "workspace"].map(|name| elf.size(name).unwrap());
        let taken = stack + statics.iter().sum::<u64>() as usize;
        let stated = self.folder.stated_ram("lamp.arclet", MAX_WORDS);
        assert!(
            taken <= stated,
            "{statics:?} and {stack} of stack, against {stated}"
        );
    }

    fn has_instruction(&self, name: &str) -> bool {
        let shell = &self.folder.shell;
        let listing = cmd!(
            shell,
            "arm-none-eabi-objdump -d -m armv8.1-m.main -M force-thumb build/lamp"
        );
        listing.read().unwrap().contains(&format!("\t{name}"))
    }
}

/// The AN505 starts from its secure memory.
fn for_cpu(cpu: Cpu) -> Example {
    match cpu {
        Cpu::M33 => Example::new("en").append(
            "target_link_options(lamp PRIVATE -Wl,--section-start=.vectors=0x10000000,-Ttext-segment=0x10010000)",
        ),
        _ => Example::new("en"),
    }
}

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn cmake_finds_the_target_and_the_kernel_from_the_flags() {
    // The processor, its flags, Rust's target, and an instruction that only its kernel has.
    #[rustfmt::skip]
    let matrix = [
        (Cpu::M0,  "m0plus",                     "v6m-none-eabi",        None),
        (Cpu::M4,  "m4",                         "v7em-none-eabi",       Some("smlad")),
        (Cpu::M7,  "m7 -mfloat-abi=softfp",      "v7em-none-eabi",       Some("smlad")),
        (Cpu::M7,  "m7 -mfloat-abi=hard",        "v7em-none-eabihf",     Some("smlad")),
        (Cpu::M33, "m33",                        "v8m.main-none-eabi",   Some("smlad")),
        (Cpu::M33, "m33 -mfloat-abi=hard",       "v8m.main-none-eabihf", Some("smlad")),
        (Cpu::M33, "m33+nodsp -mfloat-abi=hard", "v8m.main-none-eabihf", None),
        (Cpu::M55, "m55 -mfloat-abi=softfp",     "v8m.main-none-eabi",   Some("vmla")),
        (Cpu::M55, "m55 -mfloat-abi=hard",       "v8m.main-none-eabihf", Some("vmla")),
    ];
    for (cpu, flags, target, instruction) in matrix {
        let example = for_cpu(cpu).with_flags(&format!("-mcpu=cortex-{flags}"));
        let log = example.assert_runs_on(cpu);
        assert!(
            log.contains(&format!("building for thumb{target} ")),
            "{flags}: {log}"
        );
        match instruction {
            Some(name) => assert!(example.has_instruction(name), "{flags}"),
            None => assert!(!example.has_instruction("smlad\t"), "{flags}"),
        }
    }
}

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn the_flags_may_be_the_firmware_targets_own() {
    let example = Example::new("en").with_flags("").append(
        "target_compile_options(lamp PRIVATE -mcpu=cortex-m4 -mfloat-abi=hard)
        target_link_options(lamp PRIVATE -mcpu=cortex-m4 -mfloat-abi=hard)",
    );
    assert!(
        example
            .assert_runs_on(Cpu::M4)
            .contains("thumbv7em-none-eabihf")
    );
}

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn archives_that_are_built_already_link_and_run() {
    let full = archive(Some(Cpu::M4), "full").unwrap();
    Example::new("en-biaffine")
        .with_archive(full)
        .assert_runs_on(Cpu::M4);
    let soft = soft_float_archive(Cpu::M33, "int8,actions")
        .unwrap()
        .unwrap();
    let example = for_cpu(Cpu::M33).with_flags("-mcpu=cortex-m33 -mfloat-abi=softfp");
    example.with_archive(soft).assert_runs_on(Cpu::M33);
}

#[test]
#[cfg_attr(not(riscv_gcc), ignore = "needs cmake and riscv64-unknown-elf-gcc")]
fn the_example_runs_on_risc_v() {
    let mut example = Example::new("en");
    example
        .settings
        .push("-DCMAKE_TOOLCHAIN_FILE=rv32imc.cmake".into());
    assert!(
        example
            .assert_runs_on(Cpu::Rv32)
            .contains("riscv32imc-unknown-none-elf")
    );
}
