//! The operations that PTX has no instruction for, each as a small routine in IR.
//!
//! [`expand`] puts the routine in place of the operation. The emitter compiles the result, and the PTX proof takes the
//! result as its source, so the PTX of a routine is proved each time like any other code. **That a routine means its
//! operation is trusted.** `tests/routines.rs` holds each against the host's arithmetic or the executor's.
//!
//! A routine is the body of a function whose parameters `%a`, `%b`, `%c` and `%d` are the operands. Its one `ret` comes
//! last. It may use operations that have routines themselves.

mod atomics;
mod conversions;
mod division;
mod floats;
mod halves;
mod integers;
mod masked;
mod memmove;
mod splice;
mod variadic;
mod vectors;

use std::borrow::Cow;

use veriptx_ir::{DataLayout, Function, InstData, Module, Type};

use self::splice::Splicer;

/// What decides which operations need a routine.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The 80 of `sm_80`.
    pub arch: u32,
    /// Whether an `atomicrmw` or a `cmpxchg` that is `seq_cst` with no scope is relaxed, at device scope.
    pub cuda_atomics: bool,
    /// Whether the GPU that runs the code may be of [`SYSTEM_SCOPE_ARCH`] or later.
    pub has_system_scope: bool,
}

/// Before this, no other processor can use the GPU's memory while a kernel runs.
pub const SYSTEM_SCOPE_ARCH: u32 = 60;

/// `module` with only the operations that PTX for `target` has, and with no variadic function.
pub fn expand(module: &Module, target: Target) -> Cow<'_, Module> {
    let choose = |site: &Site| {
        let whole = [vectors::routine, memmove::routine, masked::routine, constant_answer]
            .iter()
            .find_map(|it| it(site));
        whole.or_else(|| atomics::routine(site, target)).map(Routine::Whole).or_else(|| {
            let of_floats =
                floats::routine(site, target.arch).or_else(|| conversions::routine(site, target.arch));
            of_floats
                .or_else(|| division::routine(site))
                .or_else(|| integers::routine(site))
                .map(Routine::Lane)
        })
    };
    let mut expanded = Cow::Borrowed(module);
    variadic::expand(&mut expanded);
    Splicer::new(&choose, true).expand(&mut expanded);
    expanded
}

/// `module` with its masked accesses as branches round plain ones, which is how the executor runs them.
pub fn expand_masked(module: &Module) -> Cow<'_, Module> {
    let mut expanded = Cow::Borrowed(module);
    Splicer::new(&|site| masked::routine(site).map(Routine::Whole), false).expand(&mut expanded);
    expanded
}

enum Routine {
    /// It works on scalars, and is repeated for each lane of a vector.
    Lane(String),
    Whole(String),
}

/// An instruction that may need a routine.
struct Site<'a> {
    layout: &'a DataLayout,
    function: &'a Function,
    data: &'a InstData,
}

impl Site<'_> {
    /// The name of the row of the intrinsic that it calls.
    fn intrinsic(&self) -> Option<&'static str> {
        Some(self.data.op.as_call()?.callee.intrinsic()?.name)
    }

    fn operand_type(&self, index: usize) -> Option<&Type> {
        Some(self.function.type_of(**self.data.op.operands().get(index)?))
    }

    /// An operand that is a constant, or a vector of one.
    fn constant(&self, index: usize) -> Option<u64> {
        let constant = self.function.as_constant(**self.data.op.operands().get(index)?)?;
        let Some(len) = constant.ty.vector_len() else { return constant.as_int()?.to_u64() };
        let lane = |index| constant.member(index)?.as_int()?.to_u64();
        lane(0).filter(|&first| (1..len).all(|index| lane(index) == Some(first)))
    }

    /// The alignment that a call states of an argument.
    fn align(&self, index: usize) -> u64 {
        self.data.op.as_call().and_then(|call| call.attributes.param(index).int("align")).unwrap_or(1)
    }
}

/// The questions about what the compiler knows, which "nothing" always answers.
fn constant_answer(site: &Site) -> Option<String> {
    let answer = match site.intrinsic()? {
        // The address of a global is not known until the module is loaded.
        "is.constant" => {
            let constant = site.function.as_constant(*site.data.op.operands()[0]);
            let mut is_manifest = constant.is_some();
            constant.inspect(|it| it.for_each_global(|_| is_manifest = false));
            is_manifest.into()
        }
        "objectsize" => i32::from(site.constant(1)? == 1) - 1,
        _ => return None,
    };
    Some(format!("ret {} {answer}", site.data.ty))
}

/// Defines `%{name}` as `value`, truncated or extended from one width to another.
fn resize(name: &str, extension: &str, value: &str, from: u32, to: u32) -> String {
    let op = if from == to {
        "bitcast"
    } else if from > to {
        "trunc"
    } else {
        extension
    };
    format!("%{name} = {op} i{from} {value} to i{to}")
}
