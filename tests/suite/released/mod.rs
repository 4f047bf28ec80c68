//! The promises: what was written against a release keeps working, and what a release wrote still opens.
//!
//! Nothing here minds an addition, such as a new flag or a new key. To remove or to change what a test
//! names is a break.

mod flags;
mod frozen;
mod json;
mod later_flags;
mod programs;
mod shipped;
mod writer;

/// Tells files apart. CRC-32 would not do, because a blob holds its own.
fn digest(bytes: &[u8]) -> String {
    const CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);
    format!("{:016x}", CRC.checksum(bytes))
}

/// Runs `cargo xtask device` on the golden text, and gives its output.
fn on_device(folder: &crate::support::Folder, arguments: &str) -> String {
    let shell = &folder.shell;
    shell.write_file("text", crate::golden::TEXT).unwrap();
    let command = shell.cmd(env!("CARGO_BIN_EXE_xtask-tested"));
    let command = command.arg("device").args(arguments.split(' '));
    let output = command.ignore_status().output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{arguments}: {messages}");
    String::from_utf8(output.stdout).unwrap()
}
