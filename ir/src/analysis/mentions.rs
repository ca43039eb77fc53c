//! Where each symbol of a module is named.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Callee, Constant, DebugOperand, Function, Metadata, Module, OrderedSet, Symbol, Value};

pub struct Mentions<'m> {
    /// The symbols that each definition names.
    within: FxHashMap<&'m Symbol, OrderedSet<&'m Symbol>>,
    /// Those that metadata, assembly or a verbatim function may name, to an effect that is not known.
    hidden: FxHashSet<&'m Symbol>,
    /// Those that a constant names, in an initializer or in an alias.
    in_data: FxHashSet<&'m Symbol>,
    /// Those that an operand names, other than as the function to call.
    in_operands: FxHashSet<&'m Symbol>,
    /// The assembly and the verbatim functions.
    texts: OrderedSet<&'m str>,
}

/// Whether assembly, or a function that is kept as text, may name `name`.
pub(super) fn may_name(text: &str, name: &str) -> bool {
    // PTX spells any other character with a `$`, and IR may spell any character at all with a `\`.
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.starts_with(|c: char| c.is_ascii_digit());
    let is_respelled = !is_plain && ["_$", "__unnamed", "@\""].iter().any(|mark| text.contains(mark));
    text.contains(name) || is_respelled || (text.contains("@\"") && text.contains('\\'))
}

fn globals_in<'m>(constants: impl IntoIterator<Item = &'m Constant>) -> Vec<&'m Symbol> {
    let mut names = Vec::new();
    constants.into_iter().for_each(|constant| constant.for_each_global(|name| names.push(name)));
    names
}

/// The constants written in `metadata` itself. It nests no deeper than the reader allows.
fn constants_of(metadata: &Metadata) -> Vec<&Constant> {
    match metadata {
        Metadata::Constant(constant) => vec![constant],
        Metadata::Inline(node) => node.operands().flat_map(constants_of).collect(),
        _ => Vec::new(),
    }
}

fn operand_constants(function: &Function) -> impl Iterator<Item = &Constant> {
    let values = function.insts().flat_map(|inst| {
        let recorded = function[inst].records.iter().flat_map(|it| &it.operands).flat_map(|it| match it {
            DebugOperand::Value(value) => std::slice::from_ref(value),
            DebugOperand::List(values) => values,
            DebugOperand::Metadata(_) => &[] as &[Value],
        });
        function[inst].op.operands().into_iter().chain(recorded)
    });
    values.filter_map(|&value| function.as_constant(value))
}

impl<'m> Mentions<'m> {
    pub fn new(module: &'m Module) -> Self {
        let (within, hidden, in_data, in_operands) = Default::default();
        let texts = module.asm.iter().map(String::as_str).collect();
        let mut this = Self { within, hidden, in_data, in_operands, texts };
        let initializers =
            module.globals.values().filter_map(|it| Some((&it.name, it.initializer.as_ref()?)));
        for (name, constant) in initializers.chain(module.aliases.values().map(|it| (&it.name, &it.target))) {
            let named = globals_in([constant]);
            this.in_data.extend(&named);
            this.within.entry(name).or_default().extend(named);
        }

        let mut metadata: Vec<&Metadata> =
            module.metadata.values().flat_map(|node| node.operands()).collect();
        metadata.extend(module.named_metadata.values().flatten());
        metadata.extend(module.globals.values().flat_map(|it| &it.metadata.0).map(|it| &it.1));
        for function in module.functions.values() {
            this.texts.extend(function.verbatim.as_ref().map(|verbatim| verbatim.text.as_str()));
            metadata.extend(function.metadata.0.iter().map(|it| &it.1));
            let (within, named) =
                (this.within.entry(&function.name).or_default(), globals_in(operand_constants(function)));
            this.in_operands.extend(&named);
            within.extend(named);
            for data in function.insts().map(|inst| &function[inst]) {
                metadata.extend(data.metadata.0.iter().map(|it| &it.1));
                let Some(call) = data.op.as_call() else { continue };
                metadata.extend(call.metadata_args.iter().map(|it| &it.1));
                within.extend(call.callee.name());
                if let Callee::Asm(asm) = &call.callee {
                    this.texts.insert(&asm.text);
                }
            }
        }
        this.hidden.extend(globals_in(metadata.into_iter().flat_map(constants_of)));
        let names = module.globals.keys().chain(module.functions.keys());
        let in_text: Vec<_> = names.filter(|name| this.may_be_in_text(name)).collect();
        this.hidden.extend(in_text);
        this
    }

    /// The symbols that the definition of `name` names.
    pub fn within(&self, name: &Symbol) -> impl Iterator<Item = &'m Symbol> {
        self.within.get(name).into_iter().flatten().copied()
    }

    pub fn is_hidden(&self, name: &Symbol) -> bool {
        self.hidden.contains(name)
    }

    /// Whether assembly or a verbatim function may name it. It need not be a symbol of this module.
    pub fn may_be_in_text(&self, name: &str) -> bool {
        self.texts.iter().any(|text| may_name(text, name))
    }

    /// Whether an initializer or an alias holds its address.
    pub fn is_in_data(&self, name: &Symbol) -> bool {
        self.in_data.contains(name)
    }

    /// Whether an instruction uses its address, other than to call it.
    pub fn is_operand(&self, name: &Symbol) -> bool {
        self.in_operands.contains(name)
    }

    /// Whether nothing but instructions name it.
    pub fn is_only_in_code(&self, name: &Symbol) -> bool {
        !self.is_hidden(name) && !self.in_data.contains(name)
    }

    /// Whether nothing but direct calls name it.
    pub fn is_only_called(&self, name: &Symbol) -> bool {
        self.is_only_in_code(name) && !self.in_operands.contains(name)
    }
}
