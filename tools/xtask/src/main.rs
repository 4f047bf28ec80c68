//! `cargo xtask`.

fn main() -> std::process::ExitCode {
    xtask::command::main()
}
