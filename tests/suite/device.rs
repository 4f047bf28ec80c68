//! Host against device, and the guards on instructions, code and RAM.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::time::Duration;

use arclet::{Input, Model, Output, Reader};
use xtask::board::{Cpu, MICROBIT};
use xtask::device::{Run, Task, code_bytes, kernels};
use xtask::emulator::{Emulator, decode_log};
use xtask::firmware::Elf;
use xtask::treebank::{ATIS, EWT, GSD};

use crate::golden;
use crate::support::shipped;

/// Runs on a board, and holds all that it gives, confidence too, to the host's.
fn run(cpu: Cpu, model: &Model, text: &str, input: Input, adjust: impl FnOnce(&mut Task)) -> Run {
    let mut task = Task::new(model, text.as_bytes(), input, false).unwrap();
    adjust(&mut task);
    let (run, mut parser) = (task.run(cpu).unwrap(), model.parser().beam(task.order.beam));
    let mut host: Vec<_> = Reader::new(text.as_bytes(), input, model)
        .map(Result::unwrap)
        .collect();
    host.iter_mut()
        .for_each(|sentence| parser.parse(sentence).unwrap());
    for output in [Output::Conllu, Output::Json] {
        assert!(
            !host.is_empty() && output.render(&run.sentences) == output.render(&host),
            "{model:?} differs on the {cpu:?}"
        );
    }
    run
}

#[test]
fn each_boards_kernels_equal_the_portable_ones() {
    for (board, expected) in [
        (MICROBIT, "lanes"),
        (Cpu::M4.board(), "dsp"),
        (Cpu::M7.board(), "dsp"),
        (Cpu::M33.board(), "dsp"),
        (Cpu::M55.board(), "helium"),
    ] {
        let (name, dense_layer) = kernels(board).unwrap();
        assert_eq!(name, expected);
        assert!(board.cpu != Cpu::M4 || dense_layer <= 9400, "{dense_layer}");
    }
}

#[test]
#[cfg_attr(not(qemu_user), ignore = "needs qemu-aarch64")]
fn the_neon_kernels_equal_the_portable_ones() {
    xtask::device::neon_kernels().unwrap();
}

#[test]
fn all_five_processors_print_the_hosts_trees() {
    for cpu in Cpu::ALL {
        for name in ["atis", "en", "zh"] {
            run(
                cpu,
                &shipped(name),
                &format!("{} 请打开卧室的灯。", golden::TEXT),
                Input::Text,
                |_| {},
            );
        }
    }
}

#[test]
fn each_kind_of_model_runs_as_on_the_host() {
    let cases = [
        (Cpu::M4, "f16"),
        (Cpu::M0, "f16"),
        (Cpu::M4, "eager-int4"),
        (Cpu::M4, "swap-lookups"),
        (Cpu::M7, "biaffine"),
        (Cpu::M55, "biaffine"),
        (Cpu::M7, "biaffine-f16"),
        (Cpu::M7, "joint"),
    ];
    for (cpu, name) in cases {
        for input in [Input::Text, Input::Lines, Input::Words] {
            run(cpu, &golden::blob(name), golden::TEXT, input, |task| {
                task.order.in_steps = input == Input::Lines
            });
        }
    }
    for name in ["en-biaffine", "zh-joint"] {
        run(
            Cpu::M7,
            &shipped(name),
            "请打开 WiFi 6 网络。",
            Input::Text,
            |_| {},
        );
    }
    run(Cpu::M4, &shipped("en"), golden::TEXT, Input::Text, |task| {
        task.order.beam = 4
    });
}

/// The program that is measured links only if no path to a panic remains.
#[test]
fn the_runtime_cannot_panic_and_is_small() {
    let bytes = code_bytes(Cpu::M4, &["int8"]).unwrap();
    assert!(bytes <= 32 << 10, "{bytes}");
    for cpu in [Cpu::M0, Cpu::M4, Cpu::M55] {
        assert!(
            code_bytes(
                cpu,
                &["int8", "f16", "lookups", "beam", "alloc", "matching"]
            )
            .unwrap()
                > bytes
        );
    }
}

#[test]
fn ram_stays_within_its_budgets() {
    for (cpu, name, words, most) in [
        (Cpu::M0, "atis", 64, 8 << 10),
        (Cpu::M4, "atis", 64, 8 << 10),
        (Cpu::M4, "en", 128, 16 << 10),
    ] {
        let run = run(
            cpu,
            &shipped(name),
            &"show me flights from boston to denver and ".repeat(words / 8),
            Input::Lines,
            |_| {},
        );
        assert!(
            run.words() == words && run.ram_bytes() <= most,
            "{name}: {}",
            run.ram_bytes()
        );
        assert_eq!(run.board == MICROBIT, cpu == Cpu::M0);
    }
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn whole_test_splits_equal_the_hosts_within_their_instructions() {
    for (name, text, input, guards) in [
        (
            "atis",
            ATIS.conllu("test"),
            Input::Conllu,
            [45_000, 15_000, 7000],
        ),
        (
            "en",
            EWT.conllu("test"),
            Input::Conllu,
            [150_000, 48_000, 18_000],
        ),
        (
            "en",
            EWT.text("test"),
            Input::Text,
            [170_000, 55_000, 22_000],
        ),
    ] {
        for (cpu, most) in [Cpu::M0, Cpu::M4, Cpu::M55].into_iter().zip(guards) {
            let rate = run(cpu, &shipped(name), text.as_ref().unwrap(), input, |_| {}).rate();
            assert!(
                rate <= most,
                "{name} from {input:?} takes {rate} instructions a word on the {cpu:?}"
            );
        }
    }
    run(
        Cpu::M4,
        &shipped("zh"),
        &GSD.text("test").unwrap(),
        Input::Text,
        |_| {},
    );
}

#[test]
fn the_application_answers_over_its_uart() {
    let elf = Elf(xtask::firmware::build(
        Cpu::M4,
        &["--package", "arclet-stm32f405", "--features", "qemu"],
        "stm32f405",
    )
    .unwrap());
    let mut emulator = Emulator::new("netduinoplus2", &elf).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let [socket, log] = ["uart", "log"].map(|name| folder.path().join(name));
    let listener = UnixListener::bind(&socket).unwrap();
    emulator
        .command
        .args(["-serial", &format!("unix:{}", socket.display())]);
    let mut child = emulator
        .command
        .stdout(File::create(&log).unwrap())
        .spawn()
        .unwrap();
    let mut input = &listener.accept().unwrap().0;
    input
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    let mut lines = BufReader::new(input).lines().map(Result::unwrap);
    let mut ask = |line: &[u8]| {
        input.write_all(line).unwrap();
        Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty())).join("\n")
    };
    let answers = [
        b"",
        &b"turn off the light\r\n"[..],
        b"\xff\n",
        &[&[b'x'; 600][..], b"\n"].concat(),
        b"open the door\n",
    ]
    .map(&mut ask);
    child.kill().and(child.wait()).unwrap();
    assert_eq!(answers[0], "ready");
    assert!(
        answers[1].starts_with("1\tturn\tVERB\t0\troot\n")
            && answers[1].ends_with("\ncommand action=turn thing=light state=off"),
        "{answers:?}"
    );
    assert!(
        answers[2].contains("UTF-8")
            && answers[3].contains("longer")
            && answers[4].ends_with("thing=door"),
        "{answers:?}"
    );
    assert!(
        decode_log(&elf, &std::fs::read(log).unwrap())
            .unwrap()
            .contains("4 words in")
    );
}
