//! `cargo xtask workbench`.

use anyhow::Result;
use xshell::cmd;

use crate::{root, toolchain};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub struct Arguments {
    /// The port to serve on, at 127.0.0.1
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// Only build it, in tools/workbench/page/dist
    #[arg(long)]
    build_only: bool,
}

pub fn run(Arguments { port, build_only }: Arguments) -> Result<()> {
    toolchain::require_program("npm")?;
    toolchain::install_targets(&[TARGET])?;
    let shell = crate::shell()?;
    let built = root().join("target/workbench");
    shell.set_var("CARGO_TARGET_DIR", &built);
    shell.change_dir("tools/workbench");
    cmd!(
        shell,
        "cargo build --quiet --locked --release --package arclet-wasm --target {TARGET}"
    )
    .run()?;
    let module = built.join(TARGET).join("release/arclet_wasm.wasm");
    cmd!(
        shell,
        "cargo run --quiet --locked --package arclet-bindgen -- {module} page/generated"
    )
    .run()?;

    shell.change_dir("page");
    cmd!(shell, "npm ci --no-audit --no-fund --loglevel=error").run()?;
    cmd!(shell, "npm run --silent build").run()?;
    if !build_only {
        let port = port.to_string();
        cmd!(shell, "npm run --silent serve -- --port {port}").run()?;
    }
    Ok(())
}
