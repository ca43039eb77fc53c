//! What cannot be linked without changing the meaning of one side.

use veriptx_ir::{
    Attribute, Constant, ConstantKind, DataLayout, Function, Linkage, Module, Op, OrderedSet, Symbol, Type,
};

use super::{directives, reflect, uses};

/// The error is the message.
type Checked = Result<(), String>;

/// Checks a later part of the program against the first and those `between`.
pub fn of_part(first: &Module, between: &[Module], part: &Module) -> Checked {
    if reflect::precision(first) != reflect::precision(part) {
        return Err("its `nvvm-reflect` flags are not those of the first input".into());
    }
    let exports = |module: &Module, name: &Symbol| {
        uses::exports(module, name) && !directives::KEEP_LISTS.contains(&name.as_str())
    };
    for name in uses::names(part).filter(|name| exports(part, name)) {
        let earlier = [first].into_iter().chain(between).find(|it| exports(it, name));
        if earlier.is_some_and(|earlier| !gives_way(part, earlier, name)) {
            return Err(format!("an earlier input defines @{name} too"));
        }
    }
    Ok(())
}

/// Whether a linker would take the `earlier` definition of `name`, as we do, and the `later` can do with it.
fn gives_way(later: &Module, earlier: &Module, name: &Symbol) -> bool {
    let strength = |module| match uses::linkage(module, name) {
        Some(Linkage::External) => 2,
        Some(Linkage::AvailableExternally) => 0,
        _ => 1,
    };
    let shape = |it: &Module| {
        let of_variable = it.globals.get(name).map(|global| (global.space, it.layout.alloc_size(&global.ty)));
        (of_variable, it.functions.get(name).map(Function::is_kernel))
    };
    strength(later) <= strength(earlier).min(1) && shape(later) == shape(earlier)
}

/// Checks that the symbols `names` of `library` would mean in `module` what they do at home.
pub fn of_import(module: &Module, library: &Module, names: &OrderedSet<Symbol>) -> Checked {
    let architecture =
        |it: &Module| Some(it.triple.as_ref()?.split('-').next()?.to_owned()).filter(|it| !it.is_empty());
    if let Some((ours, theirs)) = architecture(module).zip(architecture(library)).filter(|it| it.0 != it.1) {
        return Err(format!("it is for `{theirs}`, and the input for `{ours}`"));
    }
    let acts_unnamed = |name: &&str| library.globals.get(*name).is_some_and(|it| it.ty.member_count() > 0);
    let list = ["llvm.global_ctors", "llvm.global_dtors"].into_iter().find(acts_unnamed);
    if let Some(what) = list.or((!library.asm.is_empty()).then_some("module asm")) {
        return Err(format!("it has `{what}`, which only the first input may have"));
    }
    if module.layout == library.layout {
        return Ok(());
    }
    for name in names {
        let layouts = [&module.layout, &library.layout];
        if let Some(ty) = types_in(library, name).into_iter().find(|ty| !is_laid_out_alike(layouts, ty)) {
            return Err(format!("its @{name} uses `{ty}`, which the input's data layout lays out otherwise"));
        }
    }
    Ok(())
}

fn types_in<'m>(module: &'m Module, name: &Symbol) -> OrderedSet<&'m Type> {
    let (mut types, mut constants) = (OrderedSet::default(), Vec::<&Constant>::new());
    if let Some(global) = module.globals.get(name) {
        types.insert(&global.ty);
        constants.extend(&global.initializer);
    }
    constants.extend(module.aliases.get(name).map(|it| &it.target));
    if let Some(function) = module.functions.get(name) {
        types.extend(&function.signature.params);
        types.extend(function.attributes.params.iter().flat_map(|it| it.iter()).filter_map(|it| match it {
            Attribute::Typed(_, pointee) => Some(pointee),
            _ => None,
        }));
        for data in function.insts().map(|inst| &function[inst]) {
            types.insert(&data.ty);
            if let Op::Gep { element, .. } | Op::Alloca { element, .. } = &data.op {
                types.insert(element);
            }
            constants.extend(data.op.operands().into_iter().filter_map(|&it| function.as_constant(it)));
        }
    }
    for constant in constants {
        constant.walk(&mut |part| {
            types.insert(&part.ty);
            if let ConstantKind::Expr(expr) = &part.kind
                && let Op::Gep { element, .. } = &expr.op
            {
                types.insert(element);
            }
        });
    }
    types
}

fn is_laid_out_alike(layouts: [&DataLayout; 2], ty: &Type) -> bool {
    let agree = |measure: &dyn Fn(&DataLayout) -> Option<u64>| measure(layouts[0]) == measure(layouts[1]);
    let members_agree = || match ty {
        Type::Array(sequence) => is_laid_out_alike(layouts, &sequence.element),
        Type::Struct(it) => (0..).zip(&it.fields).all(|(index, field)| {
            agree(&|layout| layout.member_offset(ty, index)) && is_laid_out_alike(layouts, field)
        }),
        _ => true,
    };
    !ty.is_sized() || (agree(&|layout| Some(layout.alloc_size(ty))) && members_agree())
}
