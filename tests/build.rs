//! A test whose data or tools are missing shows as ignored. Each of these variables turns some on.

fn main() {
    for name in [
        "treebanks",
        "foreign_models",
        "commands",
        "c_tools",
        "qemu_user",
        "renode",
        "riscv_gcc",
        "udtools",
        "valgrind",
    ] {
        let variable = format!("ARCLET_{}", name.to_uppercase());
        println!("cargo::rerun-if-env-changed={variable}");
        println!("cargo::rustc-check-cfg=cfg({name})");
        if std::env::var_os(variable).is_some_and(|value| !value.is_empty()) {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
