#!/usr/bin/env bash
# For machines where `rustup target add` cannot download: builds a bare-metal target's libraries from
# source, and puts them where rustup would have. The source comes from conda-forge if it is missing.
set -euo pipefail
target=$1
rustlib=$(rustc --print sysroot)/lib/rustlib
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ ! -d "$rustlib/src/rust/library" ]; then
  version=$(rustc --version | cut -d' ' -f2)
  micromamba create --quiet --yes --prefix "$work/src" -c conda-forge --no-deps "rust-src=$version"
  cp -rL "$work/src/lib/rustlib/src" "$rustlib/"
fi

cd "$work"
mkdir -p seed/src
printf '[package]\nname = "seed"\nedition = "2021"\n' >seed/Cargo.toml
echo '#![no_std]' >seed/src/lib.rs
# Bitcode keeps LTO possible. The unstable marking keeps compiler_builtins private, as rustup's is.
RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cembed-bitcode=yes -Zforce-unstable-if-unmarked" \
  cargo build --quiet --release --manifest-path seed/Cargo.toml --target "$target" --target-dir out \
  -Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem

mkdir -p "$rustlib/$target/lib"
# core goes last: its presence is what marks the target as installed.
for crate in compiler_builtins alloc core; do
  cp "out/$target/release/deps/lib$crate"-*.rlib "$rustlib/$target/lib/"
done
