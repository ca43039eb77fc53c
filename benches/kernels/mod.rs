//! The kernels that are measured: what clang writes for the `.cu` file beside each, before any pass of LLVM.

use std::path::{Path, PathBuf};

const NAMES: [&str; 6] =
    ["bitonic_sort", "heat_stencil", "median_filter", "radix_histogram", "rgb_to_ycbcr", "sgemm_tiled"];

pub fn all() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/kernels");
    NAMES.into_iter().map(move |name| (name, folder.join(name).with_extension("ll")))
}
