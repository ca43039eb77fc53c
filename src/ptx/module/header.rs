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
    let bounds = [
        ("nvvm.reqntid", ".reqntid", 70),
        ("nvvm.maxntid", ".maxntid", 70),
        ("nvvm.minctasm", ".minnctapersm", 70),
        ("nvvm.maxnreg", ".maxnreg", 70),
        ("nvvm.cluster_dim", ".reqnctapercluster", 90),
        ("nvvm.maxclusterrank", ".maxclusterrank", 90),
    ];
    for (attribute, directive, since) in bounds {
        let value = function.attributes.function.text(attribute);
        let Some(value) = value.filter(|_| function.is_kernel() && arch.has(since)) else { continue };
        let Some(numbers) = function.attributes.function.numbers(attribute) else {
            return unsupported(format!("the launch bound \"{attribute}\"={value:?}"));
        };
        if attribute == "nvvm.cluster_dim" {
            text += "\n.explicitcluster";
            // Zeros leave the size to the launch.
            if numbers[0] == 0 {
                continue;
            }
        }
        text += &format!("\n{directive} {}", List(&numbers));
    }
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
        let is_strong = target.linkage == Linkage::External || target.linkage.is_local();
        alias.linkage == Linkage::External && is_strong && target.has_body() && !target.is_kernel()
    };
    let Some(target) = target.filter(is_allowed) else {
        return unsupported("an alias that is weak, or is not of a device function that is defined here,");
    };
    let name = symbols.name(&alias.name)?;
    let prototype = prototype(symbols, target, linkage_directive(alias.linkage), &name)?;
    Ok(format!("\n{prototype};\n.alias {name}, {};\n", symbols.name(&target.name)?))
}
