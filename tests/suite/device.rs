//! Host against device, and the guards on instructions, code and RAM.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::time::Duration;

use arclet::{Input, Model, Output, Reader};
use xtask::board::{Cpu, MICROBIT};
use xtask::device::{Run, Task, code_bytes, kernels};
use xtask::emulator::{Emulator, decode_log};
use xtask::firmware::{self, Elf, Target};
use xtask::trace;
use xtask::treebank::{ATIS, EWT, GSD};

use crate::actions::{CHINESE_CASES, ENGLISH_CASES, HOME, HOME_ZH};
use crate::golden;
use crate::support::shipped;

/// Runs on a board, and holds all that it gives, confidence too, to the host's.
fn run(cpu: Cpu, model: &Model, text: &str, input: Input) -> Run {
    run_with(cpu, model, text, input, |_| {})
}

/// The same, once `adjust` has changed how to parse.
fn run_with(
    cpu: Cpu,
    model: &Model,
    text: &str,
    input: Input,
    adjust: impl FnOnce(&mut Task),
) -> Run {
    let mut task = Task::new(model, text.as_bytes(), input, false).unwrap();
    adjust(&mut task);
    let run = task.run(cpu).unwrap();

    let mut parser = model
        .parser()
        .beam(task.order.beam)
        .acting(task.order.with_actions);
    let mut on_host = Vec::new();
    for sentence in Reader::new(text.as_bytes(), input, model) {
        let mut sentence = sentence.unwrap();
        parser.parse(&mut sentence).unwrap();
        on_host.push(sentence);
    }
    assert!(!on_host.is_empty());
    for output in [Output::Conllu, Output::Json, Output::Matches] {
        assert!(
            output.render(&run.sentences) == output.render(&on_host),
            "{model:?} differs on the {cpu:?}"
        );
    }
    run
}

#[test]
fn each_boards_kernels_equal_the_portable_ones() {
    for (board, back_end) in [
        (MICROBIT, "lanes"),
        (Cpu::M4.board(), "dsp"),
        (Cpu::M7.board(), "dsp"),
        (Cpu::M33.board(), "dsp"),
        (Cpu::M55.board(), "helium"),
    ] {
        let kernels = kernels(board).unwrap();
        assert_eq!(kernels.name, back_end);
        if board.cpu == Cpu::M4 {
            let instructions = kernels.dense_layer_instructions;
            assert!(instructions <= 9400, "{instructions}");
        }
    }
}

#[test]
#[cfg_attr(not(qemu_user), ignore = "needs qemu-aarch64")]
fn the_neon_kernels_equal_the_portable_ones() {
    xtask::device::neon_kernels().unwrap();
}

#[test]
fn all_five_processors_print_the_hosts_trees() {
    let text = format!("{} 请打开卧室的灯。", golden::TEXT);
    for cpu in Cpu::ALL {
        for name in ["atis", "en", "zh"] {
            run(cpu, &shipped(name), &text, Input::Text);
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
        let model = golden::blob(name);
        run(cpu, &model, golden::TEXT, Input::Text);
        run(cpu, &model, golden::TEXT, Input::Words);
        let in_steps = |task: &mut Task| task.order.in_steps = true;
        run_with(cpu, &model, golden::TEXT, Input::Lines, in_steps);
    }
    for name in ["en-biaffine", "zh-joint"] {
        run(Cpu::M7, &shipped(name), "请打开 WiFi 6 网络。", Input::Text);
    }
    // Its widest matrices have a kernel of their own. The portable one would take twice this.
    let joint = run(
        Cpu::M7,
        &shipped("zh-joint"),
        "请打开卧室的灯。",
        Input::Text,
    );
    assert!(
        joint.usage.instructions < 8 * 1_000_000,
        "{:?}",
        joint.usage
    );
    let with_beam = |task: &mut Task| task.order.beam = 4;
    run_with(
        Cpu::M4,
        &shipped("en"),
        golden::TEXT,
        Input::Text,
        with_beam,
    );
}

#[test]
fn actions_are_the_hosts_within_their_instructions() {
    let texts = |cases: &str| {
        Vec::from_iter(
            cases
                .lines()
                .map(|case| case.split("=>").next().unwrap().trim()),
        )
        .join("\n")
    };
    let acting = |task: &mut Task| task.order.with_actions = true;
    for cpu in [Cpu::M0, Cpu::M4] {
        run_with(cpu, &HOME_ZH, &texts(CHINESE_CASES), Input::Lines, acting);
        run_with(cpu, &HOME, &texts(ENGLISH_CASES), Input::Lines, acting);
    }
    let in_steps = |task: &mut Task| {
        task.order.with_actions = true;
        task.order.in_steps = true;
    };
    let usage = run_with(
        Cpu::M4,
        &HOME,
        &texts(ENGLISH_CASES),
        Input::Lines,
        in_steps,
    )
    .usage;
    assert!(
        (1..usage.longest_call).contains(&usage.longest_action_call),
        "{usage:?}"
    );
}

#[test]
#[cfg_attr(not(commands), ignore = "needs ARCLET_COMMANDS")]
fn a_home_command_takes_few_instructions_to_match() {
    let commands = xtask::treebank::home_commands().unwrap();
    let run = run_with(Cpu::M4, &HOME, &commands, Input::Lines, |task| {
        task.order.with_actions = true
    });
    let instructions = run.usage.action_instructions / run.sentences.len() as u64;
    assert!(instructions <= 40_000, "{instructions}");
}

#[test]
fn weights_in_ram_change_no_tree_and_save_reads_of_flash() {
    let model = shipped("atis");
    let hot = model.core().clone().copy_weights_to(&mut []);
    for (cpu, bytes) in [(Cpu::M0, hot / 2), (Cpu::M4, hot)] {
        run_with(cpu, &model, golden::TEXT, Input::Text, |task| {
            task.order.weight_bytes = bytes
        });
    }
    let mut task = Task::new(&model, b"flights to denver", Input::Words, false).unwrap();
    let from_flash = trace::flash_use(&task).unwrap().data_bytes;
    task.order.weight_bytes = hot;
    let with_ram = trace::flash_use(&task).unwrap().data_bytes;
    assert!(
        from_flash > hot as u64 && with_ram < from_flash / 2,
        "{from_flash}, {with_ram}"
    );
}

/// The most code that the runtime may have on the M4, with `int8` alone.
const MOST_CODE_BYTES: u64 = 36 << 10;

/// The program that is measured links only if no path to a panic remains.
#[test]
fn the_runtime_cannot_panic_and_is_small() {
    let least = code_bytes(Cpu::M4, &["int8"]).unwrap();
    assert!(least <= MOST_CODE_BYTES, "{least}");
    let all_features = [
        "int8",
        "f16",
        "lookups",
        "beam",
        "alloc",
        "morphology",
        "actions",
        "matching",
    ];
    for cpu in [Cpu::M0, Cpu::M4, Cpu::M55] {
        assert!(code_bytes(cpu, &all_features).unwrap() > least);
    }
}

#[test]
fn ram_stays_within_its_budgets() {
    for (cpu, name, words, budget) in [
        (Cpu::M0, "atis", 64, 8 << 10),
        (Cpu::M4, "atis", 64, 8 << 10),
        (Cpu::M4, "en", 128, 16 << 10),
    ] {
        let text = "show me flights from boston to denver and ".repeat(words / 8);
        let run = run(cpu, &shipped(name), &text, Input::Lines);
        assert_eq!(run.words(), words);
        assert!(run.ram_bytes() <= budget, "{name}: {}", run.ram_bytes());
        assert_eq!(run.board == MICROBIT, cpu == Cpu::M0);
    }
}

/// The profile finds the stages by the names of the core's modules, so a new name could hide one.
#[test]
fn a_profile_finds_each_stage() {
    let model = shipped("atis");
    let task = Task::new(&model, b"show me flights to denver", Input::Text, false).unwrap();
    let profile = trace::profile(&task, Cpu::M4).unwrap();
    let measured = task.run(Cpu::M4).unwrap().usage.instructions;
    let traced: u64 = profile.stages.values().sum();
    assert!(
        traced.abs_diff(measured) < measured / 50,
        "{traced} and {measured}"
    );
    for stage in trace::STAGES {
        let instructions = profile.stages.get(stage).copied().unwrap_or(0);
        assert!(instructions > measured / 100, "{:?}", profile.stages);
    }
}

/// Holds the instructions a word to their budgets on the M0, the M4 and the M55.
fn assert_within(name: &str, text: &str, input: Input, budgets: [u64; 3]) {
    for (cpu, budget) in [Cpu::M0, Cpu::M4, Cpu::M55].into_iter().zip(budgets) {
        let instructions = run(cpu, &shipped(name), text, input).instructions_a_word();
        assert!(
            instructions <= budget,
            "{name} from {input:?} takes {instructions} instructions a word on the {cpu:?}"
        );
    }
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn test_splits_from_words_equal_the_hosts_within_their_instructions() {
    let atis = ATIS.conllu("test").unwrap();
    assert_within("atis", &atis, Input::Conllu, [40_000, 13_300, 6800]);
    let ewt = EWT.conllu("test").unwrap();
    assert_within("en", &ewt, Input::Conllu, [144_000, 42_800, 15_200]);
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn test_splits_from_text_equal_the_hosts_within_their_instructions() {
    let ewt = EWT.text("test").unwrap();
    assert_within("en", &ewt, Input::Text, [149_000, 46_200, 18_200]);
    let on_m4 = run(Cpu::M4, &shipped("en"), &ewt, Input::Text);
    let for_morphology = on_m4.usage.morphology_instructions / on_m4.words() as u64;
    assert!((1..=4000).contains(&for_morphology), "{for_morphology}");
    let gsd = GSD.text("test").unwrap();
    run(Cpu::M4, &shipped("zh"), &gsd, Input::Text);
}

/// Sends a line to the application, and gives its answer, which ends with a blank line.
fn ask(uart: &mut BufReader<UnixStream>, line: &[u8]) -> String {
    uart.get_mut().write_all(line).unwrap();
    let lines = uart.lines().map(Result::unwrap);
    let answer: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    answer.join("\n")
}

#[test]
fn the_application_answers_over_its_uart() {
    let arguments = ["--package", "arclet-stm32f405", "--features", "qemu"];
    let elf = Elf(firmware::build(Target::CortexM(Cpu::M4), &arguments, "stm32f405").unwrap());
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("uart");
    let log = folder.path().join("log");
    let listener = UnixListener::bind(&socket).unwrap();
    let mut emulator = Emulator::new("netduinoplus2", &elf).unwrap();
    let command = &mut emulator.command;
    command.args(["-serial", &format!("unix:{}", socket.display())]);
    command.stdout(File::create(&log).unwrap());
    let mut child = command.spawn().unwrap();

    let (stream, _) = listener.accept().unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    let uart = &mut BufReader::new(stream);
    let greeting = ask(uart, b"");
    let to_command = ask(uart, b"turn off the light\r\n");
    let to_bad_bytes = ask(uart, b"\xff\n");
    let to_long_line = ask(uart, format!("{}\n", "x".repeat(600)).as_bytes());
    let after_errors = ask(uart, b"set the lounge lamp to twenty percent\n");
    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!(greeting, "ready");
    assert!(
        to_command.starts_with("1\tturn\tVERB\t0\troot\n") && to_command.ends_with("\nlight_off"),
        "{to_command}"
    );
    assert!(to_bad_bytes.contains("UTF-8"), "{to_bad_bytes}");
    assert!(to_long_line.contains("longer"), "{to_long_line}");
    assert!(
        after_errors.ends_with("light_set level=20 place=living room"),
        "{after_errors}"
    );
    let log = decode_log(&elf, &std::fs::read(log).unwrap()).unwrap();
    assert!(
        log.contains("4 words in") && log.contains("lamp at 20%"),
        "{log}"
    );
}
