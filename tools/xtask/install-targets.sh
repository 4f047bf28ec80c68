#!/usr/bin/env bash
# install-targets.sh TARGET...
# Installs those of the bare-metal targets that are missing. Where `rustup target add` cannot download, it
# builds their libraries from source, and puts them where rustup would have. The source comes from
# conda-forge if it is missing too.
set -euo pipefail
rustlib=$(rustc --print sysroot)/lib/rustlib

missing=()
for target in "$@"; do
  compgen -G "$rustlib/$target/lib/libcore-*" >/dev/null || missing+=("$target")
done
[ ${#missing[@]} -gt 0 ] || exit 0
echo "Installing ${missing[*]}" >&2
if rustup target add "${missing[@]}" >/dev/null 2>&1; then exit 0; fi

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
# One run of cargo builds the targets side by side: each alone would keep only one core busy.
# Bitcode keeps LTO possible. The unstable marking keeps compiler_builtins private, as rustup's is.
RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cembed-bitcode=yes -Zforce-unstable-if-unmarked" \
  cargo build --quiet --release --manifest-path seed/Cargo.toml "${missing[@]/#/--target=}" --target-dir out \
  -Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem

for target in "${missing[@]}"; do
  mkdir -p "$rustlib/$target/lib"
  # core goes last: its presence is what marks the target as installed.
  for crate in compiler_builtins alloc core; do
    cp "out/$target/release/deps/lib$crate"-*.rlib "$rustlib/$target/lib/"
  done
done
