//! Modules, and the globals and functions in them.

use std::fmt::{self, Display, Formatter, Write};

use super::attributes::{Groups, convention, spaced};
use super::metadata::{attachments, metadata_name};
use super::names::Label;
use super::values::{dots, write_constant, write_struct_body};
use super::{GlobalName, Name, Names, commas, quoted, show, when, write_name_or_number};
use crate::print::name_number;
use crate::{AddrSpace, Alias, ConstantKind, Function, Global, Linkage, Module, Placement, Type};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.source_filename {
            writeln!(f, "source_filename = {}", quoted(name))?;
        }
        writeln!(f, "target datalayout = {}", quoted(self.layout.as_str()))?;
        if let Some(triple) = &self.triple {
            writeln!(f, "target triple = {}", quoted(triple))?;
        }
        section(f, &self.asm, |f, line| write!(f, "module asm {}", quoted(line)))?;
        section(f, &self.types, |f, (name, ty)| write_type_definition(f, name, ty))?;
        section(f, &self.comdats, |f, (name, kind)| write!(f, "${} = comdat {kind}", Name(name)))?;

        let groups = Groups::default();
        let mut after_variable = false;
        for item in items(self) {
            let is_variable = !matches!(item, Item::Function(_));
            f.write_str(when(!(is_variable && after_variable), "\n"))?;
            after_variable = is_variable;
            match item {
                Item::Global(global) => write_global(f, global, &groups),
                Item::Alias(alias) => write_alias(f, alias),
                Item::Function(function) => write_function(f, function, &groups),
            }?;
            f.write_char('\n')?;
        }
        f.write_str(when(!groups.is_empty(), "\n"))?;
        groups.write_definitions(f)?;

        section(f, &self.named_metadata, |f, (name, nodes)| {
            write!(f, "{} = !{{{}}}", metadata_name(name), commas(nodes))
        })?;
        section(f, &self.metadata, |f, (id, node)| write!(f, "!{} = {node}", id.0))
    }
}

/// With the attribute groups that it names, numbered anew.
impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let groups = Groups::default();
        write_function(f, self, &groups)?;
        f.write_char('\n')?;
        groups.write_definitions(f)
    }
}

/// A line for each item, after an empty line if there are any.
fn section<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(when(index == 0, "\n"))?;
        write(f, item)?;
        f.write_char('\n')
    })
}

#[derive(Clone, Copy)]
enum Item<'m> {
    Global(&'m Global),
    Alias(&'m Alias),
    Function(&'m Function),
}

/// Globals, aliases and functions in turn. LLVM demands that numbered ones ascend, so those come first.
fn items(module: &Module) -> Vec<Item<'_>> {
    let globals = module.globals.iter().map(|(name, global)| (name, Item::Global(global)));
    let aliases = module.aliases.iter().map(|(name, alias)| (name, Item::Alias(alias)));
    let functions = module.functions.iter().map(|(name, function)| (name, Item::Function(function)));
    let mut items: Vec<_> =
        globals.chain(aliases).chain(functions).map(|(name, item)| (name_number(name), item)).collect();
    if !items.iter().filter_map(|(number, _)| *number).is_sorted() {
        items.sort_by_key(|(number, _)| (number.is_none(), *number));
    }
    items.into_iter().map(|(_, item)| item).collect()
}

fn write_type_definition(f: &mut Formatter<'_>, name: &str, ty: &Type) -> fmt::Result {
    write_name_or_number(f, '%', name)?;
    f.write_str(" = type ")?;
    match ty {
        Type::Struct(record) if record.name.as_deref() == Some(name) => write_struct_body(f, record),
        _ => ty.fmt(f),
    }
}

/// The linkage and the qualifiers, each after a space.
fn linkage(linkage: Linkage, placement: &Placement) -> impl Display {
    show(move |f| {
        if linkage != Linkage::External {
            write!(f, " {linkage}")?;
        }
        placement.qualifiers.iter().try_for_each(|word| write!(f, " {word}"))
    })
}

fn unnamed_addr(placement: &Placement) -> impl Display {
    show(move |f| placement.unnamed_addr.map_or(Ok(()), |word| write!(f, " {word}")))
}

/// The section, comdat and alignment, each after `separator`.
fn write_place(f: &mut Formatter<'_>, name: &str, placement: &Placement, separator: &str) -> fmt::Result {
    if let Some(section) = &placement.section {
        write!(f, "{separator}section {}", quoted(section))?;
    }
    match placement.comdat.as_deref() {
        Some(comdat) if comdat == name && name_number(name).is_none() => write!(f, "{separator}comdat")?,
        Some(comdat) => write!(f, "{separator}comdat(${})", Name(comdat))?,
        None => {}
    }
    placement.align.map_or(Ok(()), |align| write!(f, "{separator}align {align}"))
}

fn write_global(f: &mut Formatter<'_>, global: &Global, groups: &Groups) -> fmt::Result {
    let Global { name, placement, .. } = global;
    let external = when(global.initializer.is_none() && global.linkage == Linkage::External, " external");
    write!(
        f,
        "{} ={external}{}{}",
        GlobalName(name),
        linkage(global.linkage, placement),
        unnamed_addr(placement)
    )?;
    if global.space != AddrSpace::GENERIC {
        write!(f, " addrspace({})", global.space.0)?;
    }
    f.write_str(when(global.externally_initialized, " externally_initialized"))?;
    write!(f, " {} {}", if global.constant { "constant" } else { "global" }, global.ty)?;
    if let Some(initializer) = &global.initializer {
        f.write_char(' ')?;
        write_constant(f, initializer)?;
    }
    write_place(f, name, placement, ", ")?;
    write!(f, "{}{}", attachments(&global.metadata, ", "), groups.mention(&global.attributes))
}

fn write_alias(f: &mut Formatter<'_>, alias: &Alias) -> fmt::Result {
    let Alias { name, placement, value_type, target, .. } = alias;
    let (linkage, unnamed_addr) = (linkage(alias.linkage, placement), unnamed_addr(placement));
    write!(f, "{} ={linkage}{unnamed_addr} alias {value_type}, ", GlobalName(name))?;
    if let ConstantKind::Expr(_) = target.kind { write_constant(f, target) } else { target.fmt(f) }
}

fn write_function(f: &mut Formatter<'_>, function: &Function, groups: &Groups) -> fmt::Result {
    if let Some(verbatim) = &function.verbatim {
        return f.write_str(&verbatim.text);
    }
    let Function { name, placement, signature, attributes, .. } = function;
    let (names, metadata) = (Names::new(function), attachments(&function.metadata, " "));
    if function.has_body() { f.write_str("define") } else { write!(f, "declare{metadata}") }?;
    write!(f, "{}{}", linkage(function.linkage, placement), convention(&function.convention))?;
    write!(f, "{} {} {}(", spaced(&attributes.result), signature.result, GlobalName(name))?;
    for (index, (param, ty)) in function.params().zip(&signature.params).enumerate() {
        write!(f, "{}{ty}{}", when(index > 0, ", "), spaced(attributes.param(index)))?;
        if function.has_body() {
            write!(f, " {}", names.operand(param))?;
        }
    }
    write!(f, "{}){}{}", dots(signature), unnamed_addr(placement), groups.mention(&attributes.function))?;
    write_place(f, name, placement, " ")?;
    if function.has_body() {
        writeln!(f, "{metadata} {{")?;
        write_blocks(f, &names, groups)?;
        f.write_char('}')?;
    }
    Ok(())
}

fn write_blocks(f: &mut Formatter<'_>, names: &Names<'_>, groups: &Groups) -> fmt::Result {
    let function = names.function;
    for (index, &block) in function.layout.iter().enumerate() {
        match (index, names.label(block)) {
            (0, Label::Number(_)) => {}
            (_, label) => writeln!(f, "{}{label}:", when(index > 0, "\n"))?,
        }
        for &inst in &function[block].insts {
            for record in &function[inst].records {
                writeln!(f, "    {}", show(|f| names.write_record(f, record)))?;
            }
            f.write_str("  ")?;
            names.write_inst(f, inst, Some(groups))?;
            attachments(&function[inst].metadata, ", ").fmt(f)?;
            f.write_char('\n')?;
        }
    }
    Ok(())
}
