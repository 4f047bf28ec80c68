//! The C library, from C.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::c_library::{archive, header};
use xtask::emulator::Emulator;
use xtask::firmware::{Elf, target_folder};
use xtask::root;

use crate::actions::HOME;
use crate::golden;
use crate::support::{Folder, data};

#[test]
fn the_header_is_the_generated_one() {
    let kept = std::fs::read(root().join("firmware/c/include/arclet.h")).unwrap();
    assert!(header().unwrap() == kept, "run `cargo xtask c-library`");
}

/// Runs `misuse.c` on each golden blob. `runner` is what comes before the program on its command line.
fn run_misuse(runner: &[&str]) {
    let folder = Folder::new().with("libarclet.a", archive(None, "full").unwrap());
    let shell = &folder.shell;
    shell
        .write_file("home.h", HOME.c_header().unwrap())
        .unwrap();
    let source = data("misuse.c");
    let include = root().join("firmware/c/include");
    cmd!(
        shell,
        "cc -Wall -Werror -I . -I {include} {source} -o misuse"
    )
    .args(["libarclet.a", "-lpthread", "-ldl", "-lm"])
    .run()
    .unwrap();
    let blobs = golden::BLOBS.map(|name| golden::path(&format!("{name}.arclet")));
    shell.write_file("en", HOME.core().as_bytes()).unwrap();
    cmd!(shell, "env {runner...} ./misuse {blobs...} en")
        .run()
        .unwrap();
}

#[test]
fn each_misuse_is_a_status() {
    run_misuse(&[]);
}

#[test]
#[cfg_attr(not(valgrind), ignore = "needs valgrind")]
fn the_library_stays_inside_the_memory_that_it_is_given() {
    run_misuse(&[
        "valgrind",
        "--quiet",
        "--error-exitcode=1",
        "--partial-loads-ok=no",
    ]);
}

/// Builds a copy of the example, outside the checkout, and runs it. Without a `built` archive, CMake
/// has cargo build one.
fn assert_example_matches(model: &str, built: Option<Vec<u8>>) {
    let folder = Folder::new();
    let shell = &folder.shell;
    let here = shell.current_dir();
    let library = root().join("firmware/c");
    for file in shell.read_dir(library.join("example")).unwrap() {
        shell.copy_file(file, ".").unwrap();
    }
    shell
        .copy_file(root().join("examples/home.rules"), "rules")
        .unwrap();
    folder.output(&format!("convert {model} --rules rules -o lamp.arclet"), "");
    shell
        .write_file("home.h", folder.output("names --rules rules --to c", ""))
        .unwrap();

    let mut configure = cmd!(shell, "cmake -B build -DARCLET_DIR={library}")
        .arg("-DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake")
        .arg(format!("-DNAMES={}/home.h", here.display()))
        .arg(format!("-DMODEL={}/lamp.arclet", here.display()));
    if let Some(archive) = built {
        shell.write_file("libarclet.a", archive).unwrap();
        configure = configure.arg(format!("-DARCLET_ARCHIVE={}/libarclet.a", here.display()));
    }
    configure.read().unwrap();
    // Cargo then finds the macros that other firmware has had compiled.
    shell.set_var("CARGO_BUILD_BUILD_DIR", target_folder());
    cmd!(shell, "cmake --build build").read().unwrap();

    let elf = Elf(folder.read("build/lamp"));
    let mut emulator = Emulator::new("mps2-an386", &elf).unwrap();
    let output = emulator.command.output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "bedroom lamp to 10%\ntimer for 5400 s\n",
        "{output:?}"
    );
}

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn the_example_matches_a_command_on_the_emulator() {
    xtask::toolchain::install_targets(&[Cpu::M4.target()]).unwrap();
    assert_example_matches("en", None);
    assert_example_matches("en-biaffine", Some(archive(Some(Cpu::M4), "full").unwrap()));
}
