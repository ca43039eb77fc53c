//! The module between two steps. Both share it, so it is read once.

use std::sync::OnceLock;

use veriptx_ir::Module;
use veriptx_syntax::text::{self, ParseError};

use super::outline::Outline;
use crate::link::Reflection;
use crate::ptx::Arch;

/// The attributes that `opt` and `llc` set from their options.
const TARGET_ATTRIBUTES: [&str; 2] = ["target-cpu", "target-features"];

pub(super) struct Snapshot {
    pub text: String,
    /// In a saved log, the line before its first.
    pub line: Option<u32>,
    outline: OnceLock<Outline>,
    module: OnceLock<Result<Module, ParseError>>,
}

impl Snapshot {
    pub fn new(text: String, line: Option<u32>) -> Self {
        Self { text, line, outline: OnceLock::new(), module: OnceLock::new() }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.text))
    }

    pub fn module(&self, arch: Option<Arch>) -> Result<&Module, &ParseError> {
        self.module.get_or_init(|| text::parse(&self.text).map(|it| reflected(it, arch))).as_ref()
    }
}

/// `module` with the answers that LLVM gives to `__nvvm_reflect`, at whichever step it does.
pub(super) fn reflected(mut module: Module, arch: Option<Arch>) -> Module {
    if Reflection::is_used_by(&module) {
        let arch = arch.or_else(|| Arch::of(&module).ok()?).unwrap_or_default();
        Reflection::of_llvm(&module, arch).resolve(&mut module);
    }
    module
}

/// `input` for the machine that `read` is for, which a program takes from its options and not from the file.
pub(super) fn retargeted(mut input: Module, read: &Module) -> Module {
    (input.triple, input.layout) = (read.triple.clone(), read.layout.clone());
    for function in input.functions.values_mut() {
        let theirs =
            read.functions.get(&function.name).into_iter().flat_map(|it| it.attributes.function.iter());
        for attribute in theirs.filter(|it| TARGET_ATTRIBUTES.contains(&it.name())) {
            function.attributes.function = function.attributes.function.with(attribute.clone());
        }
    }
    input
}
