//! The C library, from C.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::c_library::{archive, header};
use xtask::emulator::Emulator;
use xtask::firmware::Elf;
use xtask::root;

use crate::golden;
use crate::support::{Folder, data};

#[test]
fn the_header_is_the_generated_one() {
    assert!(
        header().unwrap() == std::fs::read(root().join("firmware/c/include/arclet.h")).unwrap(),
        "run `cargo xtask c-library`"
    );
}

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn each_misuse_is_a_status() {
    let folder = Folder::new().with("libarclet.a", archive(None, "full").unwrap());
    let (source, include) = (data("misuse.c"), root().join("firmware/c/include"));
    cmd!(
        folder.shell,
        "cc -Wall -Werror -I {include} {source} libarclet.a -lpthread -ldl -lm -o misuse"
    )
    .run()
    .unwrap();
    for blob in
        ["int8", "f16", "biaffine", "joint"].map(|name| golden::path(&format!("{name}.arclet")))
    {
        folder
            .shell
            .cmd(folder.shell.current_dir().join("misuse"))
            .arg(blob)
            .run()
            .unwrap();
    }
}

/// A copy of the example, outside the checkout. CMake has cargo build the first archive.
#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn the_example_matches_a_command_on_the_emulator() {
    xtask::toolchain::lock()
        .and_then(|_lock| xtask::toolchain::target(Cpu::M4.target()))
        .unwrap();
    for (model, built) in [("en", ""), ("en-biaffine", "libarclet.a")] {
        let folder = Folder::new().with("libarclet.a", archive(Some(Cpu::M4), "full").unwrap());
        let (shell, here, library) = (
            &folder.shell,
            folder.shell.current_dir(),
            root().join("firmware/c"),
        );
        shell
            .read_dir(library.join("example"))
            .unwrap()
            .iter()
            .for_each(|file| shell.copy_file(file, ".").unwrap());
        folder.output(
            &format!(
                "convert {model} --rules {} -o lamp.arclet",
                root().join("examples/commands.rules").display()
            ),
            "",
        );
        let built =
            (!built.is_empty()).then(|| format!("-DARCLET_ARCHIVE={}", here.join(built).display()));
        cmd!(shell, "cmake -B build -DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake -DARCLET_DIR={library} -DMODEL={here}/lamp.arclet {built...}").read().unwrap();
        cmd!(shell, "cmake --build build").read().unwrap();
        let output = Emulator::new("mps2-an386", &Elf(folder.read("build/lamp")))
            .unwrap()
            .command
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            "command action=dim thing=lamp place=bedroom value=percent\n",
            "{output:?}"
        );
    }
}
