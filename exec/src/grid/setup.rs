//! Checks a launch against its kernel, and lays out memory for it.

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Register;
use veriptx_ir::{AddrSpace, Constant, ConstantKind, Function, Linkage, Module, Symbol, Type};

use super::Shape;
use super::memory::{Label, Object, Region};
use crate::cell::Cell;
use crate::program::{Addresses, Code, constant_bytes};
use crate::thread::View;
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

pub(super) fn shape(kernel: &Function, launch: &Launch) -> Result<Shape, Error> {
    for (field, sizes, register) in
        [("grid", launch.grid, Register::Nctaid as fn(u8) -> _), ("block", launch.block, Register::Ntid)]
    {
        for (axis, size) in (0..).zip(sizes) {
            let (least, most) = register(axis).bounds().unwrap_or_default();
            if !(least..=most).contains(&size.into()) {
                return Err(misfit(
                    format!("{field}[{axis}]"),
                    format!("{size} is not between {least} and {most}"),
                ));
            }
        }
    }
    let count = |sizes: &[u32]| sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size.into()));
    let (threads, most) = (count(&launch.block), kernel.max_threads().unwrap_or(1024).min(1024));
    if threads > most {
        return Err(misfit(
            "block",
            format!("{threads} threads are more than the {most} that this kernel allows"),
        ));
    }
    if let Some(required) = kernel.required_block().filter(|required| *required != launch.block) {
        return Err(misfit("block", format!("this kernel requires {required:?}")));
    }
    if count(&launch.grid).saturating_mul(threads) > u32::MAX.into() {
        return Err(misfit("grid", "there are 2^32 threads or more"));
    }
    Ok(Shape { grid: launch.grid, block: launch.block })
}

/// Memory as a launch finds it.
pub(super) struct Image {
    pub global: Region,
    pub constant: Region,
    /// What each block starts with.
    pub shared: Region,
    pub reserved_shared: u64,
    pub addresses: FxHashMap<Symbol, u64>,
}

/// Where each dynamic shared array starts in the memory that they share. Like ptxas, this puts each at the first
/// address after the static variables that is aligned for it, so arrays of two alignments may be apart.
fn dynamic_shared_starts(module: &Module) -> FxHashMap<&veriptx_ir::Symbol, u64> {
    const LEAST_ALIGN: u64 = 16;
    let (layout, shared) =
        (&module.layout, module.globals.values().filter(|it| it.space == AddrSpace::SHARED));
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
    pub fn new(module: &Module, launch: &Launch) -> Result<Self, Error> {
        let [global, constant, mut shared] =
            [AddrSpace::GLOBAL, AddrSpace::CONSTANT, AddrSpace::SHARED].map(Region::new);
        let mut unnamed = |label: &str, size| {
            let object = shared
                .allocate(Label::Named(label.into()), size, 1024)
                .ok_or_else(|| misfit("shared_bytes", "it is too large"))?;
            object.fill(Cell::uninitialised(8));
            Ok::<_, Error>(object.base)
        };
        let reserved_shared = unnamed("reserved shared memory", RESERVED_SHARED_BYTES)?;
        let starts = dynamic_shared_starts(module);
        let last_start = starts.values().copied().max().unwrap_or(0);
        let dynamic = unnamed("dynamic shared memory", launch.shared_bytes.saturating_add(last_start))?;
        let mut image = Self { global, constant, shared, reserved_shared, addresses: FxHashMap::default() };

        // The arrays named `llvm.*` are notes to the linker.
        let variables = || module.globals.values().filter(|global| !global.name.starts_with("llvm."));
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
        let (mut registers, mut slots, mut addresses) =
            (code.registers.clone(), &code.params[..], Vec::new());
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
                let object = self.global.allocate(
                    Label::Named(format!("`{}`", argument.name)),
                    bytes.len() as u64,
                    BUFFER_ALIGN,
                );
                let object = object.ok_or_else(|| misfit("global memory is full".into()))?;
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
            View { data: &bytes, undef: &[] }.unpack(&lanes, &mut registers);
        }
        Ok((registers, addresses))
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
        _ => constant_bytes(module, addresses, constant)?.data,
    };
    object.bytes.data[offset as usize..][..data.len()].copy_from_slice(&data);
    Ok(())
}
