//! Finds a kernel by the name that it has in C++.

use cpp_demangle::{DemangleOptions, Symbol};
use veriptx::ir::Module;

/// Such as `blas::scale<float>(float*, int)`.
pub fn demangle(symbol: &str) -> Option<String> {
    demangle_with(symbol, DemangleOptions::new())
}

fn demangle_with(symbol: &str, options: DemangleOptions) -> Option<String> {
    // The crate would read the name `f` as the type `float`.
    let symbol = Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?;
    symbol.demangle_with_options(&options.no_return_type()).ok()
}

/// Whether `wanted` is the demangled name of `symbol`. It may leave out spaces, the parameters, then the template's
/// arguments, and outer namespaces.
fn is_name_of(symbol: &str, wanted: &str) -> bool {
    let bare = demangle_with(symbol, DemangleOptions::new().no_params());
    let template = bare.as_deref().and_then(|it| it.split('<').next()).map(String::from);
    let wanted = wanted.replace(' ', "");
    [demangle(symbol), bare, template].into_iter().flatten().any(|name| {
        let name = name.replace(' ', "");
        name.strip_suffix(&wanted).is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
    })
}

/// The symbol of the one kernel that `wanted` names. A symbol, or a name in a module with no C++, is left as it is.
pub fn resolve(module: &Module, wanted: &str) -> Result<String, String> {
    let kernels = Vec::from_iter(module.definitions().filter(|it| it.is_kernel()).map(|it| it.name.as_str()));
    if module.functions.contains_key(wanted) || kernels.iter().all(|it| demangle(it).is_none()) {
        return Ok(wanted.into());
    }
    let list = |symbols: &[&str]| -> String {
        symbols.iter().map(|&it| format!("\n  {}", demangle(it).unwrap_or_else(|| it.into()))).collect()
    };
    match Vec::from_iter(kernels.iter().copied().filter(|it| is_name_of(it, wanted))).as_slice() {
        &[one] => Ok(one.into()),
        [] => Err(format!("no kernel is named `{wanted}`. There are:{}", list(&kernels))),
        several => Err(format!("`{wanted}` names several kernels. Give one of:{}", list(several))),
    }
}
