//! A whole module: first every name, then the initializers and the bodies.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::print::quote;
use veriptx_ir::{AddrSpace, Alias, Attribute, Convention, Function, Linkage, Module};

use super::body::{Body, Interface};
use super::debug::Sources;
use super::syntax::{Routine, Unit, Variable};
use super::{Fault, Purpose, Result, marks, variables};

pub fn translate(unit: &Unit, purpose: Purpose) -> Result<Module, Fault> {
    let mut module = Module { triple: Some("nvptx64-nvidia-cuda".into()), ..Module::default() };
    for variable in &unit.variables {
        declare_variable(&mut module, variable).map_err(|message| variable.place.fault(message))?;
    }
    let (mut defined, mut linkages) = (FxHashSet::default(), FxHashMap::default());
    for routine in &unit.routines {
        // ptxas takes the wider of two.
        if routine.linkage.is_some_and(|it| *linkages.entry(routine.name).or_insert(it) != it)
            && purpose == Purpose::Proof
        {
            return Err(routine
                .place
                .fault(format!("{} was declared with another linkage", quote(routine.name))));
        }
        let declared = declare_routine(&mut module, routine, unit.target, &mut defined);
        declared.map_err(|message| routine.place.fault(message))?;
    }
    for (place, name, target) in &unit.aliases {
        declare_alias(&mut module, name, target, &defined).map_err(|message| place.fault(message))?;
    }
    module.functions.retain(|name, _| !module.aliases.contains_key(name));
    for function in module.functions.values_mut().filter(|function| !defined.contains(&*function.name)) {
        function.linkage = Linkage::External;
    }

    for variable in &unit.variables {
        let initialized = variables::initialize(&mut module, variable.name, variable);
        initialized.map_err(|message| variable.place.fault(message))?;
    }
    let sources = Sources::new(&mut module, &unit.files);
    for routine in &unit.routines {
        let Some(statements) = &routine.body else { continue };
        let header = module.functions[routine.name].clone();
        let mut body = Body::new(&mut module, Some(&sources), header, purpose);
        routine.promise.into_iter().for_each(|promise| body.doubt(promise));
        body.receive(&routine.prototype)?;
        body.translate(statements)?;
        let function =
            body.leave().and_then(|()| body.finish()).map_err(|message| routine.place.fault(message))?;
        module.functions[routine.name] = function;
    }
    Ok(module)
}

fn defined_twice(name: &str) -> String {
    format!("{} is defined twice", quote(name))
}

fn declare_variable(module: &mut Module, variable: &Variable) -> Result<()> {
    let global = variables::declare(variable, variable.name.into())?;
    match module.globals.get(variable.name) {
        Some(earlier) if earlier.space != global.space => {
            return Err(format!("{} was declared in another state space", quote(variable.name)));
        }
        // ptxas keeps the first size.
        Some(earlier) if earlier.space == AddrSpace::SHARED && earlier.ty != global.ty => {
            return Err(format!("{} was declared with another size", quote(variable.name)));
        }
        Some(earlier) if earlier.initializer.is_some() => {
            ensure!(global.initializer.is_none(), "{}", defined_twice(variable.name));
        }
        _ => _ = module.globals.insert(global.name.clone(), global),
    }
    Ok(())
}

fn declare_routine<'t>(
    module: &mut Module,
    routine: &Routine<'t>,
    target: Option<&str>,
    defined: &mut FxHashSet<&'t str>,
) -> Result<()> {
    let (name, function) = (routine.name, header(routine, target)?);
    let is_defined = defined.contains(name);
    ensure!(
        !(module.globals.contains_key(name) || is_defined && routine.body.is_some()),
        "{}",
        defined_twice(name)
    );
    if let Some(earlier) = module.functions.get(name) {
        let agrees =
            Interface::of(earlier) == Interface::of(&function) && earlier.convention == function.convention;
        let promises = |it: &Function| {
            (it.attributes.function.has("noreturn"), it.attributes.function.text(marks::DIRECTIVE).is_some())
        };
        ensure!(agrees && promises(earlier) == promises(&function), "{} was declared otherwise", quote(name));
    }
    if routine.body.is_some() {
        defined.insert(name);
    }
    if !is_defined {
        module.functions.insert(function.name.clone(), function);
    }
    Ok(())
}

fn header(routine: &Routine, target: Option<&str>) -> Result<Function> {
    let Interface { signature, params, result } = Interface::new(&routine.prototype)?;
    let mut function = Function::new(routine.name.into(), signature);
    function.linkage = routine.linkage.unwrap_or(Linkage::External);
    function.convention = if routine.is_kernel { Convention::Kernel } else { Convention::C };
    function.line = routine.place.line;
    function.param_names = routine
        .prototype
        .params
        .iter()
        .map(|param| Some(param.name.trim_start_matches('%').into()))
        .collect();
    (function.attributes.params, function.attributes.result) = (params, result);
    if routine.directives.iter().any(|directive| directive.0 == "noreturn") {
        function.attributes.function = function.attributes.function.with(Attribute::Flag("noreturn".into()));
    }

    let mut set = |key: &str, value: String| {
        function.attributes.function =
            function.attributes.function.with(Attribute::Text(key.into(), value.into()));
    };
    if let Some(target) = target {
        set("target-cpu", target.into());
    }
    for (directive, numbers) in &routine.directives {
        let key = match *directive {
            "maxntid" => "nvvm.maxntid",
            "reqntid" => "nvvm.reqntid",
            "minnctapersm" => "nvvm.minctasm",
            "maxnreg" => "nvvm.maxnreg",
            "reqnctapercluster" => "nvvm.cluster_dim",
            "maxclusterrank" => "nvvm.maxclusterrank",
            "blocksareclusters" => "nvvm.blocksareclusters",
            "explicitcluster" => marks::EXPLICIT_CLUSTER,
            "noreturn" => continue,
            _ => marks::DIRECTIVE,
        };
        set(key, numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(","));
    }
    Ok(function)
}

fn declare_alias(module: &mut Module, name: &str, target: &str, defined: &FxHashSet<&str>) -> Result<()> {
    ensure!(!defined.contains(name) && !module.aliases.contains_key(name), "{}", defined_twice(name));
    let prototype = module.functions.get(name).ok_or_else(|| format!("{} has no prototype", quote(name)))?;
    let target = (variables::address_of(module, target).filter(|_| defined.contains(target)))
        .ok_or_else(|| format!("{} is not a function that is defined here", quote(target)))?;
    let alias = Alias {
        name: name.into(),
        linkage: prototype.linkage,
        placement: Default::default(),
        value_type: prototype.signature.to_string().into(),
        target,
    };
    module.aliases.insert(name.into(), alias);
    Ok(())
}
