//! Facts about a module's launches that only its user knows.
//!
//! Each is written into the module as attributes, which have their ordinary meaning from then on.

use std::fmt;
use std::mem::discriminant;
use std::str::FromStr;

use crate::intrinsics::{Kind, Register};
use crate::{Attribute, Attributes, Bits, Function, Module, Op, Type};

/// It is about every launch that runs any function of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// The threads of a block, on each axis.
    Block([u32; 3]),
    /// The blocks of the grid, on each axis.
    Grid([u32; 3]),
    /// The alignment of the pointers that kernels are passed.
    ArgAlign(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AssumptionError(String);

const MAX_THREADS: u64 = 1024;
/// LLVM's limit.
const MAX_ALIGN: u64 = 1 << 32;

impl Assumption {
    /// Writes the facts into `module`. It is left as it was if no launch can have them all, by its kernels' own
    /// bounds too.
    pub fn apply_all(assumptions: &[Self], module: &mut Module) -> Result<(), AssumptionError> {
        for (index, assumption) in assumptions.iter().enumerate() {
            assumption.check()?;
            module.definitions().try_for_each(|function| assumption.check_against(function))?;
            let is_rival =
                |other: &&Self| discriminant(*other) == discriminant(assumption) && *other != assumption;
            if let Some(rival) = assumptions[..index].iter().find(is_rival) {
                return Err(AssumptionError(format!("assume either `{rival}` or `{assumption}`")));
            }
        }
        assumptions.iter().for_each(|assumption| assumption.apply(module));
        Ok(())
    }

    fn apply(self, module: &mut Module) {
        for function in module.functions.values_mut().filter(|function| function.has_body()) {
            match self {
                Self::Block(sizes) => {
                    bound_registers(function, sizes, Register::Tid, Register::Ntid);
                    if function.is_kernel() {
                        require_block(function, sizes);
                    }
                }
                Self::Grid(sizes) => bound_registers(function, sizes, Register::Ctaid, Register::Nctaid),
                Self::ArgAlign(align) if function.is_kernel() => align_arguments(function, align),
                Self::ArgAlign(_) => {}
            }
        }
    }

    fn check(self) -> Result<(), AssumptionError> {
        let fail = |why: String| Err(AssumptionError(format!("`{self}` cannot hold: {why}")));
        let (sizes, register) = match self {
            Self::ArgAlign(align) if align.is_power_of_two() && align <= MAX_ALIGN => return Ok(()),
            Self::ArgAlign(_) => return fail("an alignment is a power of two, up to 2^32".into()),
            Self::Block(sizes) if threads(sizes) > MAX_THREADS => {
                return fail(format!("a block has at most {MAX_THREADS} threads"));
            }
            Self::Block(sizes) => (sizes, Register::Ntid as fn(u8) -> Register),
            Self::Grid(sizes) => (sizes, Register::Nctaid as fn(u8) -> _),
        };
        for ((axis, name), size) in (0..).zip(["X", "Y", "Z"]).zip(sizes) {
            let (least, most) = register(axis).bounds().unwrap_or_default();
            if !(least..=most).contains(&size.into()) {
                return fail(format!("{name} is between {least} and {most}"));
            }
        }
        Ok(())
    }

    fn check_against(self, function: &Function) -> Result<(), AssumptionError> {
        let Self::Block(sizes) = self else { return Ok(()) };
        let why = match (function.required_block(), function.max_threads()) {
            (Some([x, y, z]), _) if [x, y, z] != sizes => format!("requires block={x},{y},{z}"),
            (_, Some(most)) if threads(sizes) > most => format!("allows at most {most} threads"),
            _ => return Ok(()),
        };
        Err(AssumptionError(format!("`{self}` cannot hold: @{} {why}", function.name)))
    }
}

fn threads(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().fold(1, |count: u64, size| count.saturating_mul(size.into()))
}

fn require_block(kernel: &mut Function, [x, y, z]: [u32; 3]) {
    // PTX allows only one of the two, and this one says more.
    let is_maximum =
        |attribute: &Attribute| matches!(attribute, Attribute::Text(key, _) if **key == *"nvvm.maxntid");
    let attributes = &mut kernel.attributes.function;
    let required = Attribute::Text("nvvm.reqntid".into(), format!("{x},{y},{z}").into());
    *attributes = attributes.filtered(|attribute| !is_maximum(attribute)).with(required);
}

fn bound_registers(
    function: &mut Function,
    sizes: [u32; 3],
    index: fn(u8) -> Register,
    count: fn(u8) -> Register,
) {
    for inst in function.insts().collect::<Vec<_>>() {
        let Some(Kind::Register(read)) = function[inst].op.intrinsic() else { continue };
        let mut ranges =
            (0..).zip(sizes).flat_map(|(axis, size)| [(index(axis), 0..size), (count(axis), size..size + 1)]);
        if let (Some((_, range)), Op::Call(call)) = (ranges.find(|it| it.0 == read), &mut function[inst].op) {
            let [start, end] = [range.start, range.end].map(|bound| Bits::new(32, bound.into()));
            call.attributes.result = call.attributes.result.with(Attribute::Range(start, end));
        }
    }
}

fn align_arguments(kernel: &mut Function, align: u64) {
    let (types, attributes) = (&kernel.signature.params, &mut kernel.attributes.params);
    attributes.resize(types.len(), Attributes::default());
    for (ty, attributes) in types.iter().zip(attributes) {
        // The alignment of a `byval` copy is part of the calling convention.
        let is_passed = matches!(ty, Type::Ptr(_)) && attributes.typed("byval").is_none();
        if is_passed && attributes.int("align") < Some(align) {
            *attributes = attributes.with(Attribute::Int("align".into(), align));
        }
    }
}

/// Up to three numbers. An axis that is left out is 1.
fn three_axes(given: &[u32]) -> Option<[u32; 3]> {
    (given.len() <= 3).then(|| [0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(1)))
}

fn parse_sizes(text: &str) -> Option<[u32; 3]> {
    three_axes(&text.split(',').map(|size| size.trim().parse().ok()).collect::<Option<Vec<_>>>()?)
}

impl Function {
    /// The shape that every launch of this kernel has, by its `nvvm.reqntid`.
    pub fn required_block(&self) -> Option<[u32; 3]> {
        self.launch_bound("nvvm.reqntid")
    }

    /// The most threads in a block of this kernel, by its `nvvm.maxntid`. That bounds no single axis.
    pub fn max_threads(&self) -> Option<u64> {
        self.launch_bound("nvvm.maxntid").map(threads)
    }

    /// The three sizes in a kernel's attribute of this name.
    pub fn launch_bound(&self, name: &str) -> Option<[u32; 3]> {
        let sizes = three_axes(&self.attributes.function.numbers(name)?)?;
        (self.is_kernel() && !sizes.contains(&0)).then_some(sizes)
    }
}

impl Register {
    /// The least and the greatest value that `function` can read, given its launch bounds.
    pub fn bounds_in(self, function: &Function) -> Option<(u64, u64)> {
        let (Self::Tid(axis) | Self::Ntid(axis)) = self else { return self.bounds() };
        let (_, limit) = Self::Ntid(axis).bounds()?;
        let required = function.required_block().map(|sizes| u64::from(sizes[usize::from(axis)]));
        let (least, most) = match required.filter(|&size| size <= limit) {
            Some(size) => (size, size),
            None => (1, function.max_threads().unwrap_or(limit).min(limit)),
        };
        Some(if self == Self::Tid(axis) { (0, most - 1) } else { (least, most) })
    }
}

impl FromStr for Assumption {
    type Err = AssumptionError;

    fn from_str(text: &str) -> Result<Self, AssumptionError> {
        let parsed = match text.split_once('=') {
            Some(("block", sizes)) => parse_sizes(sizes).map(Self::Block),
            Some(("grid", sizes)) => parse_sizes(sizes).map(Self::Grid),
            Some(("arg-align", bytes)) => bytes.parse().ok().map(Self::ArgAlign),
            _ => None,
        };
        let expected = || AssumptionError("expected block=X,Y,Z, grid=X,Y,Z or arg-align=BYTES".into());
        parsed.ok_or_else(expected).and_then(|assumption| assumption.check().map(|()| assumption))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block([x, y, z]) => write!(f, "block={x},{y},{z}"),
            Self::Grid([x, y, z]) => write!(f, "grid={x},{y},{z}"),
            Self::ArgAlign(align) => write!(f, "arg-align={align}"),
        }
    }
}
