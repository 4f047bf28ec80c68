//! Makes a Rust static library export Arclet's C API and nothing else.
//!
//! Rust puts its own `memcpy`, `floorf`, `__aeabi_ddiv` and hundreds more into every static library, and a
//! linker that meets them first uses them for the whole firmware. Here the library is linked into one
//! object, with only those that it needs, and they are made private to it. Both tools come with Rust.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember};
use object::FileKind;
use object::read::archive::ArchiveFile;
use xshell::{Shell, cmd};

const PREFIX: &str = "arclet_";
const MEMBER: &str = "arclet.o";

/// The new archive. One for macOS or Windows, which is not ELF, is returned as it is.
pub fn export_api_alone(built: &[u8]) -> Result<Vec<u8>> {
    let archive = ArchiveFile::parse(built)?;
    let first = archive.members().next().context("the archive is empty")??;
    if !matches!(
        FileKind::parse(first.data(built)?),
        Ok(FileKind::Elf32 | FileKind::Elf64)
    ) {
        return Ok(built.into());
    }
    let mut roots = Vec::new();
    for symbol in archive.symbols()?.context("the archive has no index")? {
        let name = str::from_utf8(symbol?.name())?;
        if name.starts_with(PREFIX) {
            roots.push(format!("--undefined={name}"));
        }
    }

    let shell = Shell::new()?;
    let libraries = PathBuf::from(cmd!(shell, "rustc --print target-libdir").read()?);
    let linker = libraries.with_file_name("bin").join("rust-lld");
    let objcopy = linker.with_file_name("rust-objcopy");
    // The tools do not find LLVM by themselves. Under cargo they would seem to, because it sets these.
    let sysroot = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
    for (variable, folder) in [
        ("LD_LIBRARY_PATH", "lib"),
        ("DYLD_FALLBACK_LIBRARY_PATH", "lib"),
        ("PATH", "bin"),
    ] {
        shell.set_var(variable, sysroot.join(folder));
    }
    let folder = shell.create_temp_dir()?;
    shell.change_dir(folder.path());
    shell.write_file("built.a", built)?;
    cmd!(
        shell,
        "{linker} -flavor gnu --relocatable {roots...} built.a -o {MEMBER}"
    )
    .args(["--gc-sections", "--force-group-allocation"])
    .quiet()
    .run()
    .context("this needs rust-lld and rust-objcopy, which rustup's Rust has")?;
    cmd!(
        shell,
        "{objcopy} --wildcard --keep-global-symbol={PREFIX}* {MEMBER}"
    )
    // Older GNU linkers would take bitcode for their own, and refuse the names that LLVM has for
    // parts of RISC-V.
    .args([
        "--remove-section=.llvm*",
        "--remove-section=.riscv.attributes",
    ])
    .quiet()
    .run()?;

    let object = shell.read_binary_file(MEMBER)?;
    let members = [NewArchiveMember::new(
        object,
        &DEFAULT_OBJECT_READER,
        MEMBER.into(),
    )];
    let mut exported = Cursor::new(Vec::new());
    ar_archive_writer::write_archive_to_stream(
        &mut exported,
        &members,
        ArchiveKind::Gnu,
        false,
        None,
    )?;
    Ok(exported.into_inner())
}
