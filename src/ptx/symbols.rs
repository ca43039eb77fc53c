//! The module's functions and variables: their names in PTX, and who refers to them.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{
    AddrSpace, CastOp, Constant, ConstantKind, Function, GepStep, Global, Linkage, Metadata, Module, Op,
    Symbol, Type,
};
use veriptx_syntax::ptx::names::{is_identifier, rename_locals};

use super::abi::{Abi, Audience};
use super::code::WIDEST_ACCESS;
use super::error::{Problem, Result, unsupported};
use super::lower::Space;

/// How many aliases may stand between a name and its definition.
const MAX_ALIASES: usize = 16;
/// What LLVM gives a variable of structs that states no alignment.
const STRUCT_ALIGN: u64 = 8;
/// The most shared memory that a kernel may declare.
const MAX_SHARED_BYTES: u64 = 48 << 10;

pub struct Symbols<'m> {
    pub module: &'m Module,
    /// The names of local symbols that PTX does not allow, with their replacements.
    renamed: FxHashMap<&'m Symbol, Symbol>,
    called: FxHashSet<&'m Symbol>,
    address_taken: FxHashSet<&'m Symbol>,
    annotations: FxHashMap<&'m Symbol, &'m str>,
    /// Whether the shared variables fit, however they are padded.
    has_spare_shared: bool,
}

/// A variable of an opaque type, which has a handle and no address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Texture,
    Surface,
    Sampler,
}

/// A constant address.
pub struct Place<'m> {
    pub symbol: &'m Symbol,
    /// `None` for a function.
    pub variable: Option<&'m Global>,
    pub offset: u64,
}

impl Place<'_> {
    pub fn space(&self) -> Result<Space> {
        self.variable.map_or(Ok(Space::Generic), |variable| Space::of_variable(variable.space))
    }
}

/// Whether a variable only speaks to LLVM, as `llvm.used` does.
pub fn is_directive(global: &Global) -> bool {
    global.name.starts_with("llvm.") || global.placement.section.as_deref() == Some("llvm.metadata")
}

/// What `!nvvm.annotations` says that each variable is: `managed`, `texture` and so on.
fn annotations(module: &Module) -> FxHashMap<&Symbol, &str> {
    let nodes = module.named_metadata.get("nvvm.annotations").into_iter().flatten();
    let annotation = |node| {
        let mut operands = module.node(node)?.operands();
        let Metadata::Constant(subject) = operands.next()? else { return None };
        Some((underlying_global(subject)?, operands.next()?.as_text()?))
    };
    nodes.filter_map(annotation).collect()
}

fn padded_shared_bytes(module: &Module) -> u64 {
    let shared = module.globals.values().filter(|it| it.space == AddrSpace::SHARED && it.ty.is_sized());
    let padded = |global: &Global| {
        let align = global.placement.align.unwrap_or(1).max(WIDEST_ACCESS);
        module.layout.alloc_size(&global.ty).saturating_add(align)
    };
    shared.map(padded).fold(0, u64::saturating_add)
}

impl<'m> Symbols<'m> {
    pub fn new(module: &'m Module) -> Self {
        let (called, address_taken) = Default::default();
        let mut symbols = Self {
            module,
            renamed: rename_locals(module),
            called,
            address_taken,
            annotations: annotations(module),
            has_spare_shared: padded_shared_bytes(module) <= MAX_SHARED_BYTES,
        };
        let variables = module.globals.values().filter(|global| !is_directive(global));
        let aliased = module.aliases.values().map(|alias| &alias.target);
        for constant in variables.filter_map(|global| global.initializer.as_ref()).chain(aliased) {
            symbols.note_addresses(constant);
        }
        module.definitions().for_each(|function| symbols.note_uses(function));
        symbols
    }

    fn note_addresses(&mut self, constant: &'m Constant) {
        constant.for_each_global(|name| self.address_taken.extend([name]));
    }

    fn note_uses(&mut self, function: &'m Function) {
        for op in function.insts().map(|inst| &function[inst].op) {
            let constants = op.operands().into_iter().filter_map(|&operand| function.as_constant(operand));
            constants.for_each(|constant| self.note_addresses(constant));
            if let Some(call) = op.as_call()
                && let Some(name) = call.callee.name()
            {
                let matches =
                    self.module.functions.get(name).is_some_and(|callee| callee.signature == call.signature);
                if matches { &mut self.called } else { &mut self.address_taken }.insert(name);
            }
        }
    }

    pub fn is_used(&self, name: &Symbol) -> bool {
        self.called.contains(name) || self.address_taken.contains(name)
    }

    pub fn annotation(&self, variable: &Symbol) -> Option<&'m str> {
        self.annotations.get(variable).copied().filter(|_| self.module.globals.contains_key(variable))
    }

    pub fn reference(&self, variable: &Symbol) -> Option<Reference> {
        match self.annotation(variable)? {
            "texture" => Some(Reference::Texture),
            "surface" => Some(Reference::Surface),
            "sampler" => Some(Reference::Sampler),
            _ => None,
        }
    }

    pub fn check_addressable(&self, name: &Symbol) -> Result<()> {
        match self.annotation(name).filter(|_| self.reference(name).is_some()) {
            Some(kind) => unsupported(format!("the address of the {kind} `@{name}`")),
            None => Ok(()),
        }
    }

    pub fn name(&self, name: &Symbol) -> Result<Symbol> {
        let own: Symbol = match (self.renamed.get(name), name.strip_prefix('\u{1}')) {
            (Some(renamed), _) => renamed.clone(),
            (_, Some(literal)) if is_identifier(literal) => literal.into(),
            _ if is_identifier(name) => name.clone(),
            _ => return Err(Problem::Name(name.clone())),
        };
        match own.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') {
            "$L" | "$local" | "$arg" | "$result" => {
                unsupported(format!("a symbol named `{own}`, like our own names in a body,"))
            }
            _ => Ok(own),
        }
    }

    pub fn abi(&self, function: &Function) -> Result<Abi> {
        let is_private = function.linkage.is_local() && !self.address_taken.contains(&function.name);
        let audience = Audience { is_kernel: function.is_kernel(), is_private };
        Abi::new(&self.module.layout, &function.signature, &function.attributes, audience)
    }

    pub fn align(&self, global: &Global) -> u64 {
        // CUDA promises that all dynamic shared arrays start at one address, and ptxas parts those that are aligned
        // differently.
        let dynamic = self.module.globals.values().filter(|it| it.is_dynamic_shared());
        let greatest = global.is_dynamic_shared().then(|| dynamic.map(|it| self.own_align(it)).max());
        greatest.flatten().unwrap_or_else(|| self.own_align(global))
    }

    fn own_align(&self, global: &Global) -> u64 {
        let mut element = &global.ty;
        while let Type::Array(array) = element {
            element = &array.element;
        }
        let preferred = if element.is_aggregate() { STRUCT_ALIGN } else { 1 };
        let least =
            global.placement.align.unwrap_or_else(|| self.module.layout.align(&global.ty).max(preferred));
        // Nothing outside can replace these or depend on where they lie, and more alignment allows wider accesses.
        let is_own = match global.space {
            AddrSpace::SHARED => {
                self.has_spare_shared && (global.linkage.is_local() || global.linkage == Linkage::External)
            }
            _ => global.linkage.is_local() && global.placement.section.is_none(),
        };
        if !is_own || global.initializer.is_none() {
            return least;
        }
        least.max(1 << (self.module.layout.alloc_size(&global.ty) | WIDEST_ACCESS).trailing_zeros())
    }

    /// The function or variable that `name` is, or is an alias of.
    pub fn resolve(&self, name: &Symbol) -> Option<Place<'m>> {
        let mut name = name;
        for _ in 0..MAX_ALIASES {
            if let Some(variable) = self.module.globals.get(name) {
                return Some(Place { symbol: &variable.name, variable: Some(variable), offset: 0 });
            }
            if let Some(function) = self.module.functions.get(name) {
                return Some(Place { symbol: &function.name, variable: None, offset: 0 });
            }
            let ConstantKind::Address(target) = &self.module.aliases.get(name)?.target.kind else { break };
            name = target;
        }
        None
    }

    /// Where a constant pointer points, if it is a symbol with offsets and casts. It is then generic, or in the
    /// symbol's own space.
    pub fn locate(&self, pointer: &Constant) -> Option<Place<'m>> {
        let space = pointer.ty.address_space().filter(|_| pointer.ty.vector_len().is_none())?;
        let place = match &pointer.kind {
            ConstantKind::Address(name) => self.resolve(name)?,
            ConstantKind::Expr(expr) => match &expr.op {
                Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => self.locate(value)?,
                Op::Gep { element, base, indices } => {
                    let indices = indices.iter().map(|index| index.as_int()?.sresize(64).to_u64());
                    let indices: Vec<u64> = indices.collect::<Option<_>>()?;
                    let steps = self.module.layout.gep_steps(element, indices.iter().copied().map(Some))?;
                    let mut place = self.locate(base)?;
                    for (step, index) in steps.into_iter().zip(indices) {
                        place.offset = place.offset.wrapping_add(match step {
                            GepStep::Field(offset) => offset,
                            GepStep::Scaled(stride) => stride.wrapping_mul(index),
                        });
                    }
                    place
                }
                _ => return None,
            },
            _ => return None,
        };
        (space == AddrSpace::GENERIC || Space::of(space).ok()? == place.space().ok()?).then_some(place)
    }
}
