#!/usr/bin/env bash
# Builds, tests and runs veriptx, and fetches what the system lacks into a cache.
#
#   ./x build        build target/release/veriptx
#   ./x test         run every test
#   ./x lint         rustfmt and clippy, with warnings denied
#   ./x bench        run the benchmarks, and compare with LLVM if it is installed
#   ./x production   measure a proved -O3 on production kernels: [--only REGEX] [--binary FILE]
#   ./x gpu          check and time our PTX on a GPU, beside llc's and nvcc's: [--side N] [--repeats N]
#   ./x dist         pack the binary, Z3, licences, completions and man pages into target/dist
#   ./x fuzz ARGS    run a fuzzing campaign: [TARGET]... [--minutes N] [-j N]
#   ./x mutants ARGS run the tests against mutants of the kernel: [--shard K/N] [--list]
#   ./x cargo ARGS   cargo, set up to find Z3 and ptxas
#   ./x ARGS         build, then run `veriptx ARGS`
set -euo pipefail

readonly Z3_OLDEST=4.13.3 Z3_PINNED=5.5.0.0 NVCC_PINNED=12.9.86 MUTANTS_PINNED=27.1.0
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
cache=${VERIPTX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/veriptx}

die() {
  echo "x: $*" >&2
  exit 2
}

# Unpacks a wheel into the cache, once, and prints its folder. The rename keeps a half-finished download out.
wheel() {
  local folder=$cache/$1-$2 scratch
  if [[ ! -d $folder ]]; then
    python3 -m pip --version >/dev/null 2>&1 || die "fetching $1 needs python3 with pip"
    echo "x: fetching $1 $2 into $cache" >&2
    mkdir -p "$cache"
    scratch=$(mktemp -d "$cache/partial.XXXXXX")
    python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
      --dest "$scratch" "$1==$2" >&2 && python3 -m zipfile -e "$scratch"/*.whl "$scratch/unpacked" ||
      { rm -rf "$scratch"; die "could not fetch $1 $2"; }
    [[ -d $folder ]] || mv "$scratch/unpacked" "$folder"
    rm -rf "$scratch"
  fi
  echo "$folder"
}

use_z3() {
  pkg-config --atleast-version=$Z3_OLDEST z3 2>/dev/null || use_pinned_z3
}

# The argument is where the binary will look for the library, if not in the cache.
use_pinned_z3() {
  local lib flag
  lib=$(wheel z3-solver $Z3_PINNED)/z3/lib
  export Z3_NO_PKG_CONFIG=1 Z3_SYS_Z3_VERSION=${Z3_PINNED%.*} Z3_LIBRARY_PATH_OVERRIDE=$lib
  # The rpath lets the binary run with no variable set. The encoded form allows spaces in the path.
  local flags=-Clink-arg=-Wl,-rpath,${1:-$lib}
  for flag in ${RUSTFLAGS:-}; do flags+=$'\x1f'$flag; done
  export CARGO_ENCODED_RUSTFLAGS=$flags CARGO_ENCODED_RUSTDOCFLAGS=-Clink-arg=-Wl,-rpath,$lib
}

use_ptxas() {
  command -v ptxas >/dev/null && return
  local bin
  bin=$(wheel nvidia-cuda-nvcc-cu12 $NVCC_PINNED)/nvidia/cuda_nvcc/bin
  chmod +x "$bin/ptxas"
  export PATH=$bin:$PATH
}

build() { (cd "$root" && cargo build --release --locked "$@"); }

command -v cargo >/dev/null || die "cargo is not on PATH: install Rust with rustup"
use_z3
case ${1:-} in
  build) build "${@:2}" ;;
  test)
    command -v opt-22 >/dev/null || echo "x: LLVM 22 is not installed, so it will not check our output" >&2
    use_ptxas
    cd "$root" && cargo test --workspace --exclude veriptx-fuzz --exclude veriptx-python --locked "${@:2}"
    # With no arguments, cargo has built the examples too.
    (($# > 1)) || for example in examples/*.rs; do "$target/debug/${example%.rs}" >/dev/null; done
    ;;
  lint) cd "$root" && cargo fmt --all --check && cargo clippy --workspace --all-targets --locked -- -D warnings ;;
  bench) use_ptxas && cd "$root" && cargo bench --locked "${@:2}" ;;
  production)
    [[ " ${*:2}" == *" --binary"* ]] || build
    exec "$root/benches/production/run" --binary "$target/release/veriptx" "${@:2}"
    ;;
  gpu) build && exec "$root/benches/gpu/run" "$target/release/veriptx" "${@:2}" ;;
  dist)
    # shellcheck disable=SC2016
    use_pinned_z3 '$ORIGIN'
    CARGO_ENCODED_RUSTFLAGS+=$'\x1f'--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo \
      CARGO_PROFILE_RELEASE_STRIP=symbols build --target-dir "$target/dist"
    "$root/dist/pack" "$target/dist/release/veriptx" "$Z3_LIBRARY_PATH_OVERRIDE/libz3.so.${Z3_PINNED%.*.*}" "$target/dist"
    ;;
  fuzz) exec "$root/fuzz/campaign" "${@:2}" ;;
  mutants)
    cargo mutants --version >/dev/null 2>&1 || cargo install cargo-mutants --locked --version $MUTANTS_PINNED
    use_ptxas && cd "$root" && cargo mutants --package veriptx-verify --output "$target" "${@:2}"
    ;;
  cargo) use_ptxas && cargo "${@:2}" ;;
  *)
    binary=$target/release/veriptx
    # The first build takes a while, so it shows its progress.
    if [[ -x $binary ]]; then build --quiet; else build; fi
    exec "$binary" "$@"
    ;;
esac
