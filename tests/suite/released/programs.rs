//! The programs of `tests/release-1` that `cargo test` cannot build by itself.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::root;

use crate::golden;
use crate::support::Folder;

#[test]
fn the_c_program_runs_with_todays_archives() {
    // The released header lies beside the source, so that is the one which the compiler finds.
    let source = root().join("tests/release-1/c/main.c");
    for features in ["int8", "full"] {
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
        shell.change_dir(golden::path(""));
        cmd!(shell, "{program} {features}").run().unwrap();
    }
}

#[test]
fn the_firmware_builds_with_each_released_feature() {
    let features = include_str!("../../release-1/no-std/features.txt").replace('\n', ",");
    let arguments = ["--package", "release-1-no-std", "--features", &features];
    xtask::firmware::check(Cpu::M55, &arguments).unwrap();
}
