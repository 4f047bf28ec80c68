//! The C library, from C.

use xshell::cmd;
use xtask::board::Cpu;
use xtask::c_library::{archive, header, soft_float_archive};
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

#[test]
#[cfg_attr(not(c_tools), ignore = "needs cmake and arm-none-eabi-gcc")]
fn an_archive_exports_the_api_alone_and_needs_nothing() {
    let soft = soft_float_archive(Cpu::M33, "int8,actions")
        .unwrap()
        .unwrap();
    let others = [Some(Cpu::M4), None].map(|cpu| archive(cpu, "full").unwrap());
    for (bytes, is_bare) in [(&soft, true), (&others[0], true), (&others[1], false)] {
        let folder = Folder::new().with("archive", bytes);
        let symbols = |flags: &[&str]| {
            let listing = cmd!(folder.shell, "nm --just-symbols {flags...} archive")
                .read()
                .unwrap();
            let names = listing
                .lines()
                .filter(|line| !line.is_empty() && !line.ends_with(':'));
            Vec::from_iter(names.map(String::from))
        };
        let exported = symbols(&["--extern-only", "--defined-only"]);
        assert!(exported.contains(&"arclet_parse".into()));
        assert!(
            exported.iter().all(|name| name.starts_with("arclet_")),
            "{exported:?}"
        );
        let needed = symbols(&["--undefined-only"]);
        assert!(needed.is_empty() || !is_bare, "{needed:?}");
    }
}
