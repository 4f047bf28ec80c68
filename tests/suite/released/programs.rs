//! The programs of `tests/release-*` that `cargo test` cannot build by itself.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::root;

use crate::support::Folder;

/// Links a release's program with today's archive, and runs it among the frozen files of `data`.
fn run_c_program(release: &str, features: &str, data: &str) {
    let tests = root().join("tests");
    // The released header lies beside the source, so that is the one which the compiler finds.
    let source = tests.join(release).join("c/main.c");
    let archive = xtask::c_library::archive(None, features).unwrap();
    let folder = Folder::new().with("libarclet.a", archive);
    let shell = &folder.shell;
    let program = shell.current_dir().join("program");
    cmd!(
        shell,
        "cc {source} libarclet.a -lpthread -ldl -lm -o {program}"
    )
    .run()
    .unwrap();
    shell.change_dir(tests.join("data").join(data));
    cmd!(shell, "{program} {features}").run().unwrap();
}

#[test]
fn the_c_programs_run_with_todays_archives() {
    run_c_program("release-1", "int8", "format-1");
    run_c_program("release-1", "full", "format-1");
    run_c_program("release-2", "full", "format-1-sections");
}

#[test]
fn the_firmware_builds_with_each_released_feature() {
    let features = include_str!("../../release-1/no-std/features.txt").replace('\n', ",");
    let arguments = ["--package", "release-1-no-std", "--features", &features];
    xtask::firmware::check(Cpu::M55, &arguments).unwrap();
}
