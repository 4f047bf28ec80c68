#!/usr/bin/env bash
# install-targets.sh TARGET...
# Installs those of the bare-metal and WebAssembly targets that are missing. Where `rustup target add` cannot download, it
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

# build CRATES FEATURES TARGET...
# One run of cargo builds the targets side by side: each alone would keep only one core busy.
build() {
  local target targets=("${@:3}")
  [ ${#targets[@]} -gt 0 ] || return 0
  # Bitcode keeps LTO possible. The unstable marking keeps compiler_builtins private, as rustup's is.
  RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Cembed-bitcode=yes -Zforce-unstable-if-unmarked" \
    cargo build --quiet --release --manifest-path seed/Cargo.toml "${targets[@]/#/--target=}" --target-dir out \
    -Zbuild-std="$1" -Zbuild-std-features="$2"
  for target in "${targets[@]}"; do
    mkdir -p "$rustlib/$target/lib"
    # core goes last: its presence is what marks the target as installed.
    find "out/$target/release/deps" -name '*.rlib' ! -name 'libseed-*' ! -name 'libcore-*' -exec cp {} "$rustlib/$target/lib/" \;
    cp "out/$target/release/deps"/libcore-*.rlib "$rustlib/$target/lib/"
  done
}

bare=() with_std=()
for target in "${missing[@]}"; do
  if [[ $target == wasm32-* ]]; then with_std+=("$target"); else bare+=("$target"); fi
done
build core,alloc compiler-builtins-mem ${bare[@]+"${bare[@]}"}
build std,panic_abort "" ${with_std[@]+"${with_std[@]}"}
