//! What stands before a function's body: its linkage, its parameters and a kernel's launch bounds.

use veriptx_ir::{Alias, Function, Linkage, Type};

use super::linkage_directive;
use crate::ptx::abi::{RESULT_NAME, param_name};
use crate::ptx::code::List;
use crate::ptx::error::{Result, unsupported};
use crate::ptx::symbols::Symbols;
use crate::ptx::{Arch, Error};

pub fn declaration(symbols: &Symbols, function: &Function) -> Result<String> {
    // ptxas has no weak declaration of a function that is defined elsewhere.
    let linkage = if function.has_body() { linkage_directive(function.linkage) } else { ".extern " };
    prototype(symbols, function, linkage, &symbols.name(&function.name)?)
}

fn prototype(symbols: &Symbols, function: &Function, linkage: &str, name: &str) -> Result<String> {
    let kind = if function.is_kernel() { ".entry" } else { ".func" };
    let params = symbols.abi(function)?.declare(name, RESULT_NAME, "\n\t", |index| param_name(name, index));
    let never_returns = function.attributes.function.has("noreturn")
        && function.signature.result == Type::Void
        && !function.is_kernel();
    Ok(format!("{linkage}{kind} {params}{}", if never_returns { " .noreturn" } else { "" }))
}

pub fn definition(symbols: &Symbols, function: &Function, arch: Arch) -> Result<String> {
    let mut text = declaration(symbols, function)?;
    if !function.is_kernel() {
        return Ok(text);
    }
    let attributes = &function.attributes.function;
    let bound = |name: &str| match (attributes.text(name), attributes.numbers(name)) {
        (Some(value), None) => unsupported(format!("the launch bound \"{name}\"={value:?}")),
        (_, numbers) => Ok(numbers),
    };
    let mut add = |directive: &str, numbers: Option<Vec<u32>>| {
        text.extend(numbers.map(|it| format!("\n{directive} {}", List(&it)).trim_end().to_owned()));
    };
    // ptxas refuses a limit beside an exact size, which says more.
    let block = bound("nvvm.reqntid")?;
    add(".maxntid", bound("nvvm.maxntid")?.filter(|_| block.is_none()));
    add(".reqntid", block);
    add(".minnctapersm", bound("nvvm.minctasm")?);
    add(".maxnreg", bound("nvvm.maxnreg")?);

    // With no clusters, each block is as if it were one. Any other size is refused along with its directive.
    let cluster = bound("nvvm.cluster_dim")?.filter(|sizes| arch.has(90) || sizes.iter().any(|&it| it != 1));
    let are_clusters = attributes.text("nvvm.blocksareclusters").is_some();
    add(".explicitcluster", (cluster.is_some() && !are_clusters).then(Vec::new));
    // Zeros leave the size to the launch.
    let cluster = cluster.filter(|sizes| sizes[0] != 0);
    add(".maxclusterrank", bound("nvvm.maxclusterrank")?.filter(|_| arch.has(90) && cluster.is_none()));
    add(".reqnctapercluster", cluster);
    add(".blocksareclusters", are_clusters.then(Vec::new));
    Ok(text)
}

/// The aliases that other modules can name. Within this one, what they stand for is used in their place.
pub fn aliases(symbols: &Symbols) -> Result<String, Error> {
    let visible = symbols.module.aliases.values().filter(|alias| !alias.linkage.is_local());
    visible.map(|alias| define_alias(symbols, alias).map_err(|problem| problem.at(&alias.name, 0))).collect()
}

fn define_alias(symbols: &Symbols, alias: &Alias) -> Result<String> {
    let target = symbols.resolve(&alias.name).and_then(|place| symbols.module.functions.get(place.symbol));
    let is_allowed = |target: &&Function| {
        // ptxas gives an alias the linkage of its function.
        [alias.linkage, target.linkage] == [Linkage::External; 2] && target.has_body() && !target.is_kernel()
    };
    let Some(target) = target.filter(is_allowed) else {
        return unsupported(
            "an alias that is weak, or is not of a visible device function that is defined here,",
        );
    };
    let name = symbols.name(&alias.name)?;
    let prototype = prototype(symbols, target, linkage_directive(alias.linkage), &name)?;
    Ok(format!("\n{prototype};\n.alias {name}, {};\n", symbols.name(&target.name)?))
}
