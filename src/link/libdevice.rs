//! Finds libdevice, NVIDIA's library of the functions behind `sinf`, `min`, `__popc` and the like.

use std::env;
use std::path::{Path, PathBuf};

use veriptx_ir::{Module, Symbol};

use super::uses;

const FILE: &str = "libdevice.10.bc";
const TOOLKIT_VARIABLES: [&str; 3] = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"];
const PREFIX_VARIABLES: [&str; 2] = ["VIRTUAL_ENV", "CONDA_PREFIX"];
const SYSTEM_TOOLKITS: [&str; 4] =
    ["/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit"];
/// Where the wheels for CUDA 12 and 13 put their toolkits.
const WHEELS: [&str; 2] = ["nvidia/cuda_nvcc", "nvidia/cu13"];

/// The functions of libdevice that `module` uses and does not define.
pub fn libdevice_calls(module: &Module) -> Vec<&Symbol> {
    let is_missing = |name: &Symbol| {
        name.starts_with("__nv_") && module.functions.get(name).is_some_and(|it| !it.is_definition())
    };
    if !module.functions.keys().any(is_missing) {
        return Vec::new();
    }
    uses::used(module).into_iter().filter(|name| is_missing(name)).collect()
}

/// Looks in the toolkits that the environment names, then in Python's packages, and then where toolkits are installed.
pub fn find_libdevice() -> Option<PathBuf> {
    let named = |names: &'static [&str]| {
        names.iter().filter_map(env::var_os).filter(|it| !it.is_empty()).map(PathBuf::from)
    };
    let listed = |name| {
        Vec::from_iter(env::split_paths(&env::var_os(name).unwrap_or_default()).filter(|it| it.is_absolute()))
    };
    let programs =
        |name: &str| Vec::from_iter(listed("PATH").iter().map(|it| it.join(name)).filter(|it| it.is_file()));
    let prefix_of = |program: PathBuf| Some(program.parent()?.parent()?.to_owned());

    let compilers =
        ["ptxas", "nvcc"].into_iter().flat_map(programs).filter_map(|it| prefix_of(it.canonicalize().ok()?));
    let pythons = programs("python3").into_iter().filter_map(prefix_of);
    let prefixes =
        named(&PREFIX_VARIABLES).chain(named(&["HOME"]).map(|it| it.join(".local"))).chain(pythons);
    let packages = listed("PYTHONPATH").into_iter().chain(prefixes.flat_map(|it| package_folders(&it)));
    let wheels = packages.flat_map(|folder| WHEELS.map(|it| folder.join(it)));
    let toolkits = named(&TOOLKIT_VARIABLES).chain(compilers).chain(named(&PREFIX_VARIABLES)).chain(wheels);
    let toolkits = toolkits.chain(SYSTEM_TOOLKITS.map(PathBuf::from));
    toolkits
        .flat_map(|root| ["nvvm/libdevice", "libdevice"].map(|it| root.join(it).join(FILE)))
        .find(|it| it.is_file())
}

/// Where each Python under `prefix` keeps its packages.
fn package_folders(prefix: &Path) -> Vec<PathBuf> {
    let entries =
        ["lib", "local/lib"].into_iter().filter_map(|it| prefix.join(it).read_dir().ok()).flatten().flatten();
    let pythons = entries.filter(|it| it.file_name().to_string_lossy().starts_with("python3"));
    let mut folders: Vec<_> =
        pythons.flat_map(|it| ["site-packages", "dist-packages"].map(|name| it.path().join(name))).collect();
    folders.sort();
    folders
}
