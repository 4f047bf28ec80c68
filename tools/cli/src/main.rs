//! The `arclet` command.

fn main() -> std::process::ExitCode {
    arclet_cli::main()
}
