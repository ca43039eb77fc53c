//! Checks a launch against its kernel, and lays out memory for it.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::Mentions;
use veriptx_ir::{
    AddrSpace, Constant, ConstantKind, Function, Global, Linkage, Module, OrderedSet, Symbol, Type,
};

use super::memory::{Label, Object, Region};
use super::shape::{PEER_SHIFT, Shape};
use crate::cell::Cell;
use crate::interpreter::View;
use crate::program::{Addresses, Code, constant_bytes};
use crate::{Error, Launch};

/// CUDA gives at least this to the start of any allocation.
const BUFFER_ALIGN: u64 = 256;
const RESERVED_SHARED_BYTES: u64 = 1024;

pub(super) fn misfit(field: impl Into<String>, message: impl Into<String>) -> Error {
    Error::Launch { field: field.into(), message: message.into() }
}

/// The kernel's number in the module.
pub(super) fn find_kernel(module: &Module, launch: &Launch) -> Result<usize, Error> {
    match module.functions.get_full(launch.kernel.as_str()) {
        Some((number, _, function)) if function.has_body() => Ok(number),
        Some((.., Function { verbatim: Some(verbatim), .. })) => {
            Err(misfit("kernel", format!("cannot run {}", verbatim.construct)))
        }
        _ => {
            let kernels: Vec<&str> = module
                .definitions()
                .filter(|it| it.is_kernel())
                .map(|it| it.name.as_str())
                .take(10)
                .collect();
            let known = if kernels.is_empty() {
                "it has no kernel".into()
            } else {
                format!("its kernels are {}", kernels.join(", "))
            };
            Err(misfit("kernel", format!("the module does not define `{}`; {known}", launch.kernel)))
        }
    }
}

/// The symbols that `kernel` names, and those that they name in turn.
pub(super) fn reachable<'m>(module: &'m Module, kernel: &'m Symbol) -> OrderedSet<&'m Symbol> {
    let (mentions, mut found, mut next) = (Mentions::new(module), OrderedSet::from_iter([kernel]), 0);
    while let Some(&name) = found.get_index(next) {
        found.extend(mentions.within(name));
        next += 1;
    }
    found
}

/// Memory as a launch finds it.
pub(super) struct Image {
    pub global: Region,
    pub constant: Region,
    pub parameters: Region,
    /// What each block starts with.
    pub shared: Region,
    pub reserved_shared: u64,
    pub addresses: FxHashMap<Symbol, u64>,
}

/// Where each dynamic shared array starts in the memory that they share. Like ptxas, this puts each at the first
/// address after the static variables that is aligned for it, so arrays of two alignments may be apart.
fn dynamic_shared_starts<'m>(
    module: &Module,
    variables: impl Iterator<Item = &'m Global> + Clone,
) -> FxHashMap<&'m Symbol, u64> {
    const LEAST_ALIGN: u64 = 16;
    let (layout, shared) = (&module.layout, variables.filter(|it| it.space == AddrSpace::SHARED));
    let aligned = |end: u64, align: u64| end.checked_next_multiple_of(align).unwrap_or(u64::MAX);
    let end = shared.clone().filter(|it| !it.is_dynamic_shared()).fold(0, |end, it| {
        let align = it.placement.align.unwrap_or_else(|| layout.align(&it.ty));
        aligned(end, align).saturating_add(layout.alloc_size(&it.ty))
    });
    let starts = shared.filter_map(|it| {
        let align = it.dynamic_shared_align(layout)?;
        Some((&it.name, aligned(end, align.max(LEAST_ALIGN)), align))
    });
    let first = starts.clone().map(|it| it.1).min().unwrap_or(0);
    // Together they need no room before them, where a stray access would go unnoticed.
    let origin = match starts.clone().all(|it| it.1 == first) {
        true => first,
        false => first - first % starts.clone().map(|it| it.2).max().unwrap_or(1),
    };
    starts.map(|(name, start, _)| (name, start - origin)).collect()
}

impl Image {
    /// It holds only the variables among `symbols`.
    pub fn new(
        module: &Module,
        symbols: &OrderedSet<&Symbol>,
        launch: &Launch,
        shape: &Shape,
    ) -> Result<Self, Error> {
        let [mut global, constant, parameters, mut shared] =
            [AddrSpace::GLOBAL, AddrSpace::CONSTANT, AddrSpace::PARAM, AddrSpace::SHARED].map(Region::new);
        for buffer in &launch.memory {
            let (label, len) = (Label::Named(format!("`{}`", buffer.name)), buffer.bytes.len() as u64);
            let object = global.allocate_at(label, len, 1, buffer.misalignment.into());
            let object = object.ok_or_else(|| Error::TooLarge("the buffers take more than 4 GiB".into()))?;
            object.bytes.data.copy_from_slice(&buffer.bytes);
            object.is_writable = buffer.is_writable;
        }
        if shape.cluster_blocks() > 1 {
            shared.confine(PEER_SHIFT);
        }
        let variables = || module.globals.values().filter(|global| symbols.contains(&global.name));
        let mut unnamed = |label: &str, size| {
            let object = shared
                .allocate(Label::Named(label.into()), size, 1024)
                .ok_or_else(|| misfit("shared_bytes", "it is too large"))?;
            object.fill(Cell::uninitialised(8));
            Ok::<_, Error>(object.base)
        };
        let reserved_shared = unnamed("reserved shared memory", RESERVED_SHARED_BYTES)?;
        let starts = dynamic_shared_starts(module, variables());
        let last_start = starts.values().copied().max().unwrap_or(0);
        let dynamic = unnamed("dynamic shared memory", launch.shared_bytes.saturating_add(last_start))?;
        let mut image =
            Self { global, constant, parameters, shared, reserved_shared, addresses: FxHashMap::default() };

        for global in variables() {
            let size = module.layout.alloc_size(&global.ty);
            let align = global.placement.align.unwrap_or_else(|| module.layout.align(&global.ty));
            // Clang passes the address of `threadIdx` and its kin, which are empty and defined nowhere.
            let address = if let Some(start) = starts.get(&global.name) {
                dynamic + start
            } else if global.initializer.is_some()
                // Shared memory starts out with no contents, so its definition has nothing to add.
                || global.space == AddrSpace::SHARED
                || (global.linkage == Linkage::ExternWeak && global.ty.is_sized())
            {
                let object = image.region(global.space).allocate(
                    Label::Named(format!("@{}", global.name)),
                    size,
                    align,
                );
                let object = object.ok_or_else(|| {
                    Error::TooLarge(format!("there is no room for @{}, of {size} bytes", global.name))
                })?;
                object.is_writable = !global.constant && global.space != AddrSpace::CONSTANT;
                object.base
            } else {
                continue;
            };
            image.addresses.insert(global.name.clone(), address);
        }
        let addresses = image.addresses.clone();
        for (global, initializer) in
            variables().filter_map(|global| Some((global, global.initializer.as_ref()?)))
        {
            let Some(object) = image.region(global.space).near_mut(addresses[&global.name]) else { continue };
            if global.space == AddrSpace::SHARED {
                object.fill(Cell::uninitialised(8));
            } else {
                let written =
                    initialise(module, &|name| addresses.get(name).copied(), object, 0, initializer);
                written.map_err(|what| {
                    Error::TooLarge(format!("cannot initialise @{} with {what}", global.name))
                })?;
            }
        }
        Ok(image)
    }

    fn region(&mut self, space: AddrSpace) -> &mut Region {
        match space {
            AddrSpace::SHARED => &mut self.shared,
            AddrSpace::CONSTANT => &mut self.constant,
            _ => &mut self.global,
        }
    }

    /// The registers of the kernel's parameters, and the address of each argument that is in memory.
    pub fn pass(
        &mut self,
        module: &Module,
        kernel: &Function,
        code: &Code,
        launch: &Launch,
    ) -> Result<(Vec<Cell>, Vec<Option<u64>>), Error> {
        let (params, layout) = (&kernel.signature.params, &module.layout);
        if params.len() != launch.arguments.len() {
            return Err(misfit(
                "args",
                format!("the kernel takes {} arguments, not {}", params.len(), launch.arguments.len()),
            ));
        }
        let mut registers =
            code.registers[..code.params.last().map_or(0, |last| last.registers().end)].to_vec();
        let (mut slots, mut addresses) = (&code.params[..], Vec::new());
        for (index, (ty, argument)) in params.iter().zip(&launch.arguments).enumerate() {
            let misfit = |message: String| misfit(format!("args[{index}]"), message);
            let byval = kernel.attributes.param(index).typed("byval");
            let (given, wanted) =
                (if argument.is_buffer { 8 } else { argument.bytes.len() as u64 }, byval.unwrap_or(ty));
            let takes_address =
                matches!(wanted, Type::Ptr(AddrSpace::GENERIC | AddrSpace::GLOBAL) | Type::Int(64));
            if given != layout.store_size(wanted) || (argument.is_buffer && !takes_address) {
                let given = if argument.is_buffer { "a buffer".into() } else { format!("{given} bytes") };
                return Err(misfit(format!(
                    "`{}` is {given}, but the parameter is `{wanted}`, of {} bytes",
                    argument.name,
                    layout.store_size(wanted)
                )));
            }
            let mut bytes = argument.bytes.clone();
            addresses.push(None);
            if argument.is_buffer || byval.is_some() {
                let region = if byval.is_some() && !argument.is_buffer {
                    &mut self.parameters
                } else {
                    &mut self.global
                };
                let object = region.allocate(
                    Label::Named(format!("`{}`", argument.name)),
                    bytes.len() as u64,
                    BUFFER_ALIGN,
                );
                let object = object.ok_or_else(|| misfit("there is no room for it".into()))?;
                (object.bytes.data, object.is_writable) = (bytes, argument.is_buffer);
                addresses[index] = argument.is_buffer.then_some(object.base);
                bytes = object.base.to_le_bytes().into();
            }
            let own = usize::try_from(ty.lane_count()).ok().and_then(|count| slots.split_off(..count));
            let lanes = crate::program::lay_out(
                layout,
                ty,
                own.ok_or_else(|| misfit("the parameter is too large".into()))?,
            );
            View { data: &bytes, undef: &[] }.unpack(&lanes, &mut registers, 0);
        }
        Ok((registers.iter().map(|it| it.get(0)).collect(), addresses))
    }
}

/// The loader leaves zeros wherever an initializer says nothing.
fn initialise(
    module: &Module,
    addresses: Addresses<'_>,
    object: &mut Object,
    offset: u64,
    constant: &Constant,
) -> Result<(), String> {
    let data = match &constant.kind {
        ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => return Ok(()),
        ConstantKind::Members(members) if constant.ty.is_aggregate() => {
            return (0..).zip(members.iter()).try_for_each(|(index, member)| {
                initialise(
                    module,
                    addresses,
                    object,
                    offset + module.layout.member_offset(&constant.ty, index).unwrap_or(0),
                    member,
                )
            });
        }
        ConstantKind::Bytes(bytes) => bytes.to_vec(),
        _ => constant_bytes(module, addresses, constant)?,
    };
    object.bytes.data[offset as usize..][..data.len()].copy_from_slice(&data);
    Ok(())
}
