//! The example boards, over their UARTs.

use std::fs::File;
use std::io::Write;
use std::os::unix::net::UnixListener;

use xtask::board::Cpu;
use xtask::emulator::{Emulator, decode_log};
use xtask::firmware::{self, Elf, Target};
use xtask::renode::Renode;
use xtask::root;
use xtask::terminal::Terminal;

use crate::support::{Folder, data};

/// As a user builds it: cargo is not told the processor.
fn example(name: &str, cpu: Cpu, features: &str) -> Elf {
    let arguments = [
        "--package",
        &format!("arclet-{name}"),
        "--features",
        features,
    ];
    Elf(firmware::build(Target::Other(cpu.target()), &arguments, name).unwrap())
}

fn ask(uart: &mut Terminal, line: impl AsRef<[u8]>) -> String {
    uart.write_all(line.as_ref()).unwrap();
    uart.answer().unwrap()
}

/// What every board must do, from its greeting on.
fn assert_is_a_lamp(uart: &mut Terminal) {
    assert_eq!(uart.answer().unwrap(), "ready");
    let answer = ask(uart, "turn off the light\r\n");
    assert!(
        answer.starts_with("1\tturn\tVERB\t0\troot\n") && answer.ends_with("\nlight_off"),
        "{answer}"
    );
    assert!(ask(uart, b"\xff\n").contains("UTF-8"));
    assert!(ask(uart, "x".repeat(600) + "\n").contains("longer"));

    // Back to back, so that all but the first come during a parse.
    let commands = (1..=30).map(|level| format!("set the lounge lamp to {level} percent\n"));
    uart.write_all(String::from_iter(commands).as_bytes())
        .unwrap();
    for level in 1..=30 {
        let answer = uart.answer().unwrap();
        let action = format!("\nlight_set level={level} place=living room");
        assert!(answer.ends_with(&action), "{answer}");
    }
}

#[test]
fn the_stm32f405_answers_in_qemu() {
    let elf = example("stm32f405", Cpu::M4, "qemu");
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("uart");
    let log = folder.path().join("log");
    let listener = UnixListener::bind(&socket).unwrap();
    let mut emulator = Emulator::new("netduinoplus2", &elf).unwrap();
    let command = &mut emulator.command;
    command.args(["-serial", &format!("unix:{}", socket.display())]);
    command.stdout(File::create(&log).unwrap());
    let child = command.spawn().unwrap();

    let (stream, _) = listener.accept().unwrap();
    assert_is_a_lamp(&mut Terminal::new(
        child,
        stream.try_clone().unwrap(),
        stream,
    ));
    let log = decode_log(&elf, &std::fs::read(log).unwrap()).unwrap();
    assert!(
        log.contains("4 words in") && log.contains("lamp at 20%"),
        "{log}"
    );
}

#[test]
#[cfg_attr(not(renode), ignore = "needs renode")]
fn the_stm32f405_loses_no_line_unnoticed_in_renode() {
    let elf = example("stm32f405", Cpu::M4, "");
    let mut renode = Renode::start(&data("renode/stm32f405.repl"), &elf).unwrap();
    assert_is_a_lamp(&mut renode.uart);

    // Three times what the inbox holds. A line that has lost its start must not be obeyed.
    renode.flood("never ever turn off the light", 400).unwrap();
    let uart = &mut renode.uart;
    assert!(uart.answer().unwrap().starts_with("1\tnever"));
    let mut losses = 0;
    loop {
        let answer = ask(uart, "\nmute\n");
        assert!(!answer.contains("light_off"), "{answer}");
        losses += usize::from(answer.contains("lost"));
        if answer.starts_with("1\tmute") {
            break;
        }
    }
    assert!(losses > 0);
}

/// The model opens only if the checksum is right.
#[test]
#[cfg_attr(not(renode), ignore = "needs renode")]
fn the_stm32f405_opens_its_model_with_the_crc_unit() {
    let elf = example("stm32f405", Cpu::M4, "crc-unit");
    let mut renode = Renode::start(&data("renode/stm32f405.repl"), &elf).unwrap();
    assert_eq!(renode.uart.answer().unwrap(), "ready");
}

#[test]
#[cfg_attr(not(renode), ignore = "needs renode")]
fn the_nrf52840_takes_updates_in_renode() {
    let elf = example("nrf52840", Cpu::M4, "");
    let mut renode = Renode::start(&data("renode/nrf52840.repl"), &elf).unwrap();
    let uart = &mut renode.uart;
    assert_is_a_lamp(uart);

    let rules = std::fs::read_to_string(root().join("examples/lamp.rules")).unwrap();
    let blob_with = |action: &str| {
        let folder = Folder::new().with("rules", format!("{rules}\naction {action}: beam me up\n"));
        folder.output("convert atis --rules rules -o blob", "");
        folder.read("blob")
    };
    let mut update = |blob: &[u8]| {
        uart.write_all(format!("#update {}\r\n", blob.len()).as_bytes())
            .unwrap();
        let outcome = ask(uart, blob);
        (outcome, ask(uart, "beam me up\n"))
    };
    // One goes into each slot.
    for action in ["first", "second"] {
        let (outcome, answer) = update(&blob_with(action));
        assert_eq!(outcome, "updated\nready");
        assert!(answer.ends_with(action), "{answer}");
    }
    let mut damaged = blob_with("third");
    damaged[5000] ^= 1;
    let (outcome, answer) = update(&damaged);
    assert!(
        outcome.contains("checksum") && answer.ends_with("second"),
        "{outcome} {answer}"
    );
}

/// Neither QEMU nor Renode has these two chips.
#[test]
fn the_rp2040_and_the_esp32c3_link_with_the_model_and_its_kernel() {
    for (name, cpu) in [("rp2040", Cpu::M0), ("esp32c3", Cpu::Rv32)] {
        let elf = example(name, cpu, "");
        let functions = elf.functions().unwrap();
        assert!(
            functions
                .iter()
                .any(|(symbol, _)| symbol.contains("back_end")),
            "{name}"
        );
        assert!(elf.code_bytes().unwrap() > 256 << 10, "{name}");
    }
}
