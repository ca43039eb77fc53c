//! What the names of the two modules stand for, and whether they stand for the same.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{
    AddrSpace, BinaryOp, Bits, CastOp, Constant, ConstantKind, GepStep, Global, Linkage, Metadata, Module,
    Op, Placement, Symbol, Type,
};
use veriptx_syntax::ptx::{self, marks};

use super::headers::{self, is_linked_alike};

/// Initializers are compared byte by byte.
const MAX_IMAGE: u64 = 1 << 28;
const MAX_ALIASES: usize = 16;
/// From `sm_90` on, the first shared variable comes just after these, whatever its `.align`.
const RESERVED_SHARED_BYTES: u64 = 1024;

pub struct Symbols {
    /// One to one.
    renamed: FxHashMap<Symbol, Symbol>,
    /// The names of the source that the target gives another meaning, and how.
    faults: FxHashMap<Symbol, String>,
}

/// What a variable starts out with: its bytes up to the last that is not zero, and the addresses among them.
#[derive(Default, PartialEq)]
struct Image {
    bytes: Vec<u8>,
    /// With where each stands, and its size.
    addresses: Vec<(u64, u64, Reference)>,
}

#[derive(PartialEq)]
struct Reference {
    name: Symbol,
    is_generic: bool,
    offset: u64,
}

/// NVPTX puts a variable with no address space in global memory.
pub(crate) fn home(space: AddrSpace) -> AddrSpace {
    if space == AddrSpace::GENERIC { AddrSpace::GLOBAL } else { space }
}

/// The variable or function that `name` is, or is an alias of.
pub(crate) fn resolve<'m>(module: &'m Module, mut name: &'m Symbol) -> Option<&'m Symbol> {
    for _ in 0..MAX_ALIASES {
        let Some(alias) = module.aliases.get(name) else { return Some(name) };
        let ConstantKind::Address(target) = &alias.target.kind else { return None };
        name = Some(target).filter(|_| !alias.linkage.is_replaceable())?;
    }
    None
}

fn reference(module: &Module, constant: &Constant) -> Option<Reference> {
    let is_generic = constant.ty.address_space() == Some(AddrSpace::GENERIC);
    let expr = match &constant.kind {
        ConstantKind::Address(name) => {
            return Some(Reference { name: resolve(module, name)?.clone(), is_generic, offset: 0 });
        }
        ConstantKind::Expr(expr) => expr,
        _ => return None,
    };
    match &expr.op {
        Op::Cast { op: CastOp::PtrToInt | CastOp::Bitcast, value } => reference(module, value),
        Op::Cast { op: CastOp::AddrSpaceCast, value } => {
            let inner = reference(module, value)?;
            let own = || Some(home(module.globals.get(&inner.name)?.space));
            (is_generic || own() == constant.ty.address_space()).then_some(Reference { is_generic, ..inner })
        }
        &Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), ref lhs, ref rhs }
            if constant.ty == Type::I64 =>
        {
            let inner = reference(module, lhs)?;
            Some(Reference {
                offset: Bits::new(64, inner.offset).apply(op, rhs.as_int()?).to_u64()?,
                ..inner
            })
        }
        Op::Gep { element, base, indices } => {
            let indices: Vec<u64> =
                indices.iter().map(|it| it.as_int()?.sresize(64).to_u64()).collect::<Option<_>>()?;
            let steps = module.layout.gep_steps(element, indices.iter().copied().map(Some))?;
            let mut inner = reference(module, base)?;
            for (step, index) in steps.into_iter().zip(indices) {
                inner.offset = inner.offset.wrapping_add(match step {
                    GepStep::Field(offset) => offset,
                    GepStep::Scaled(stride) => stride.wrapping_mul(index),
                });
            }
            Some(inner)
        }
        _ => None,
    }
}

impl Image {
    fn of(module: &Module, global: &Global) -> Option<Self> {
        let mut image = Self::default();
        global.initializer.iter().try_for_each(|initializer| image.add(module, 0, initializer))?;
        Some(image)
    }

    fn add_bits(&mut self, first: u64, bytes: &[u8]) -> Option<()> {
        for (at, &byte) in (first / 8..).zip(bytes).filter(|it| *it.1 != 0) {
            let spread = (u16::from(byte) << (first % 8)).to_le_bytes();
            for (at, part) in (at..).zip(spread).filter(|it| it.1 != 0) {
                let at = Some(at).filter(|&at| at < MAX_IMAGE)? as usize;
                self.bytes.resize(self.bytes.len().max(at + 1), 0);
                self.bytes[at] |= part;
            }
        }
        Some(())
    }

    /// `first` counts bits.
    fn add(&mut self, module: &Module, first: u64, constant: &Constant) -> Option<()> {
        let (layout, ty) = (&module.layout, &constant.ty);
        match &constant.kind {
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
            ConstantKind::Scalar(bits) => self.add_bits(first, &bits.to_le_bytes())?,
            ConstantKind::Bytes(bytes) => self.add_bits(first, bytes)?,
            ConstantKind::Members(members) => {
                for (index, member) in (0..).zip(members.iter()) {
                    let offset = match ty.vector_len() {
                        Some(_) => index * u64::from(layout.scalar_width(ty)),
                        None => layout.member_offset(ty, index)?.checked_mul(8)?,
                    };
                    self.add(module, first.checked_add(offset)?, member)?;
                }
            }
            ConstantKind::Address(_) | ConstantKind::Expr(_) => {
                (layout.bit_size(ty) == 8 * layout.store_size(ty)).then_some(())?;
                self.addresses.push((first, layout.store_size(ty), reference(module, constant)?))
            }
        }
        Some(())
    }
}

/// The functions and variables whose addresses are taken, other than to call them.
fn addresses_taken(module: &Module) -> FxHashSet<&Symbol> {
    let mut constants: Vec<&Constant> =
        module.globals.values().filter_map(|it| it.initializer.as_ref()).collect();
    constants.extend(module.aliases.values().map(|alias| &alias.target));
    let mut names = FxHashSet::default();
    for function in module.definitions() {
        for op in function.insts().map(|inst| &function[inst].op) {
            constants.extend(op.operands().into_iter().filter_map(|&it| function.as_constant(it)));
            let mismatched = |name: &&Symbol| {
                module.functions.get(*name).map(|it| &it.signature) != op.as_call().map(|it| &it.signature)
            };
            names.extend(op.as_call().and_then(|call| call.callee.name()).filter(mismatched));
        }
    }
    constants.into_iter().for_each(|constant| constant.for_each_global(|name| names.extend([name])));
    names
}

/// What `!nvvm.annotations` calls each variable: `managed`, `texture` and so on.
fn annotations(module: &Module) -> FxHashSet<(&Symbol, &str)> {
    let words = |node| {
        let mut operands = module.node(node)?.operands();
        let Metadata::Constant(subject) = operands.next()? else { return None };
        let subject = underlying_global(subject)?;
        Some(operands.filter_map(move |it| Some((subject, it.as_text()?))))
    };
    module.named_metadata.get("nvvm.annotations").into_iter().flatten().filter_map(words).flatten().collect()
}

impl Symbols {
    pub fn new(source: &Module, target: &Module) -> Self {
        let renamed = ptx::names::rename_locals(source).into_iter().map(|(old, new)| (old.clone(), new));
        let mut this = Self { renamed: renamed.collect(), faults: FxHashMap::default() };
        let (taken, taken_in_ptx, annotations) =
            (addresses_taken(source), addresses_taken(target), annotations(source));
        let functions = source.functions.values().filter_map(|old| {
            let name = this.in_target(&old.name);
            let is_private = old.linkage.is_local()
                && !old.is_kernel()
                && !taken.contains(&old.name)
                && !taken_in_ptx.contains(&name);
            Some((
                &old.name,
                match target.functions.get(&name) {
                    Some(new) => headers::compare(&source.layout, old, new, is_private),
                    None => (target.globals.contains_key(&name) || target.aliases.contains_key(&name))
                        .then_some(Err("is not a function"))?,
                },
            ))
        });
        let variables = source.globals.values().map(|old| {
            let (name, is) = (this.in_target(&old.name), |word| annotations.contains(&(&old.name, word)));
            let reference = marks::REFERENCES.into_iter().map(|it| it.1).find(|&it| is(it));
            (
                &old.name,
                match target.globals.get(&name) {
                    Some(new) if is("managed") != new.attributes.text(marks::MANAGED).is_some() => {
                        Err("is managed on one side only")
                    }
                    Some(new) if reference != new.attributes.text(marks::REFERENCE) => {
                        Err("is a texture, a surface or a sampler on one side only")
                    }
                    Some(new) => this.compare_variables([source, target], old, new),
                    None => Err("is not a variable of the PTX"),
                },
            )
        });
        let direct = functions.chain(variables).filter_map(|(name, outcome)| Some((name, outcome.err()?)));
        let mut pending: Vec<_> = direct.map(|(name, how)| (name, format!("@{name} {how}"))).collect();
        let mut owners = FxHashMap::default();
        for name in source.globals.keys().chain(source.functions.keys()).chain(source.aliases.keys()) {
            if let Some(other) = owners.insert(this.in_target(name), name) {
                pending.extend(
                    [name, other].map(|it| (it, format!("@{name} and @{other} have one name in PTX"))),
                );
            }
        }

        let mut holders = FxHashMap::<&Symbol, Vec<&Symbol>>::default();
        for global in source.globals.values() {
            let add =
                |name| holders.entry(resolve(source, name).unwrap_or(name)).or_default().push(&global.name);
            if let Some(initializer) = &global.initializer {
                initializer.for_each_global(add);
            }
        }
        while let Some((name, fault)) = pending.pop() {
            pending.extend(holders.remove(name).into_iter().flatten().map(|holder| (holder, fault.clone())));
            this.faults.insert(name.clone(), fault);
        }
        this
    }

    pub fn in_target(&self, name: &Symbol) -> Symbol {
        self.renamed
            .get(name)
            .cloned()
            .unwrap_or_else(|| name.strip_prefix('\u{1}').map_or_else(|| name.clone(), Symbol::from))
    }

    pub fn fault(&self, name: &Symbol) -> Option<&String> {
        self.faults.get(name)
    }

    fn compare_variables(
        &self,
        [source, target]: [&Module; 2],
        old: &Global,
        new: &Global,
    ) -> Result<(), &'static str> {
        let Global {
            name: _,
            linkage,
            space,
            ty,
            initializer,
            // PTX has no sections or comdats, and never merges two variables.
            placement: Placement { qualifiers: _, unnamed_addr: _, section: _, comdat: _, align },
            // These only promise something of it, which PTX cannot say.
            constant: _,
            externally_initialized: _,
            metadata: _,
            attributes: _,
            line: _,
        } = old;
        let (layout, is_defined) = (&source.layout, initializer.is_some());
        if old.is_thread_local() {
            return Err("is `thread_local`");
        }
        if home(*space) != new.space {
            return Err("is in another state space");
        }
        if old.is_dynamic_shared() != new.is_dynamic_shared() && !is_defined {
            return Err("has a size on one side only");
        }
        if new.placement.align < Some(align.unwrap_or_else(|| layout.align(ty))) {
            return Err("is less aligned");
        }
        if new.space == AddrSpace::SHARED && new.placement.align > Some(RESERVED_SHARED_BYTES) {
            return Err("is aligned to more than ptxas aligns shared memory");
        }
        // Another module's definition has only the alignment that the IR gives. Dynamic shared memory has no definition.
        let is_settled_here = (is_defined && linkage.is_exact()) || old.is_dynamic_shared();
        let promised = align.unwrap_or_else(|| layout.preferred_align(ty));
        if !is_settled_here && new.placement.align > Some(promised) {
            return Err("is more aligned than another module's definition need be");
        }
        // Of common variables the linker takes the largest. PTX has them in global memory only.
        let was_common = *linkage == Linkage::Common && new.space == AddrSpace::GLOBAL;
        if is_defined != new.initializer.is_some()
            || (is_defined && !is_linked_alike(*linkage, new.linkage))
            || was_common != (new.linkage == Linkage::Common)
        {
            return Err("has another linkage");
        }
        let [was_scoped, is_scoped] = [old, new].map(|it| it.attributes.text(marks::SCOPED).is_some());
        if is_scoped && !was_scoped && new.space != AddrSpace::SHARED {
            return Err("is declared inside a function, where the host cannot find it");
        }
        if !ty.is_sized() {
            return if is_defined { Err("has no size") } else { Ok(()) };
        }
        // In a whole program, ptxas gives an `.extern` shared variable the room that it states.
        let size = target.layout.store_size(&new.ty);
        // llc leaves out the padding, which is right as long as nothing writes it.
        let needed = if old.constant { layout.store_size(ty) } else { layout.alloc_size(ty) };
        if (is_defined || size > 0) && size < needed {
            return Err("is smaller");
        }
        let is_undefined = |it: &Constant| matches!(it.kind, ConstantKind::Undef | ConstantKind::Poison);
        if matches!(new.space, AddrSpace::SHARED | AddrSpace::LOCAL) && !initializer.iter().all(is_undefined)
        {
            return Err("has an initializer, which PTX does not have in its state space");
        }
        if let Some(fields) = new.attributes.text(marks::FIELDS) {
            let meant = initializer.as_ref().and_then(|it| ptx::sampler_fields(it.as_int()?.to_u64()?));
            return if meant.as_deref() == Some(fields) { Ok(()) } else { Err("is another sampler") };
        }
        let mut image = Image::of(source, old).ok_or("has an initializer with no model")?;
        image.addresses.iter_mut().for_each(|(_, _, it)| it.name = self.in_target(&it.name));
        if Some(image) == Image::of(target, new) { Ok(()) } else { Err("has another initializer") }
    }
}
