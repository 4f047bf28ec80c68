//! Host against device, and the guards on instructions, code and RAM.

use arclet::{Input, Model, Output, Reader};
use xtask::board::{Cpu, MICROBIT};
use xtask::device::{Run, Task, code_bytes, kernels};
use xtask::trace;
use xtask::treebank::{ATIS, EWT, GSD};

use crate::actions::{CHINESE_CASES, ENGLISH_CASES, HOME, HOME_ZH};
use crate::golden;
use crate::support::{Folder, shipped};

/// Runs on a board, and holds all that it gives, confidence too, to the host's.
pub fn run(cpu: Cpu, model: &Model, text: &str, input: Input) -> Run {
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
        (Cpu::Rv32.board(), "lanes"),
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
fn all_six_processors_print_the_hosts_trees() {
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
        (Cpu::Rv32, "biaffine"),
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
    for cpu in [Cpu::M0, Cpu::M4, Cpu::M55, Cpu::Rv32] {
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

#[test]
fn inspect_allows_for_all_the_ram_that_rust_takes() {
    let text = "set the hall lamp to ten percent and mute it";
    let cases = [
        (Cpu::M0, &*HOME),
        (Cpu::M4, &*HOME),
        (Cpu::M4, &golden::blob("f16")),
        (Cpu::M7, &golden::blob("joint")),
        (Cpu::Rv32, &golden::blob("biaffine")),
    ];
    for (cpu, model) in cases {
        let has_actions = arclet_files::features(model).contains(&"actions");
        let run = run_with(cpu, model, text, Input::Lines, |task| {
            task.order.with_actions = has_actions
        });
        let length = match model.core().architecture() {
            arclet::Architecture::Joint => text.len(),
            _ => run.words(),
        };
        let stated = Folder::new()
            .with("blob", model.core().as_bytes())
            .stated_ram("blob", length);
        assert!(
            run.ram_bytes() <= stated,
            "{cpu:?} {model:?}: {:?}",
            run.usage
        );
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

/// Holds the instructions a word to their budgets on the M0, the M4, the M55 and RISC-V.
fn assert_within(name: &str, text: &str, input: Input, budgets: [u64; 4]) {
    for (cpu, budget) in [Cpu::M0, Cpu::M4, Cpu::M55, Cpu::Rv32]
        .into_iter()
        .zip(budgets)
    {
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
    assert_within("atis", &atis, Input::Conllu, [31_200, 11_000, 5400, 27_000]);
    let ewt = EWT.conllu("test").unwrap();
    assert_within("en", &ewt, Input::Conllu, [88_000, 30_100, 11_600, 80_000]);
}

#[test]
#[cfg_attr(not(treebanks), ignore = "needs ARCLET_TREEBANKS")]
fn test_splits_from_text_equal_the_hosts_within_their_instructions() {
    let ewt = EWT.text("test").unwrap();
    assert_within("en", &ewt, Input::Text, [92_000, 32_900, 13_900, 83_500]);
    let on_m4 = run(Cpu::M4, &shipped("en"), &ewt, Input::Text);
    let for_morphology = on_m4.usage.morphology_instructions / on_m4.words() as u64;
    assert!((1..=4000).contains(&for_morphology), "{for_morphology}");
    let gsd = GSD.text("test").unwrap();
    run(Cpu::M4, &shipped("zh"), &gsd, Input::Text);
}
