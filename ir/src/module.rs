//! Modules, and what they hold besides functions.

use std::collections::BTreeMap;

use crate::keyword::keyword_enum;
use crate::{
    AddrSpace, Attachments, Attributes, Constant, DataLayout, Function, Metadata, MetadataId, MetadataNode,
    OrderedMap, Symbol, Type,
};

/// Globals, aliases and functions share one namespace. A numbered global such as `@0` is named `"0"`.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source_filename: Option<String>,
    pub triple: Option<String>,
    pub layout: DataLayout,
    /// The lines of `module asm`.
    pub asm: Vec<String>,
    /// Every named type, in the order of the text.
    pub types: OrderedMap<Symbol, Type>,
    /// Each comdat with its selection kind.
    pub comdats: OrderedMap<Symbol, Symbol>,
    pub globals: OrderedMap<Symbol, Global>,
    pub aliases: OrderedMap<Symbol, Alias>,
    pub functions: OrderedMap<Symbol, Function>,
    pub named_metadata: OrderedMap<Symbol, Vec<Metadata>>,
    pub metadata: BTreeMap<MetadataId, MetadataNode>,
}

impl Module {
    /// Its target triple, if that names another machine than nvptx64.
    pub fn foreign_triple(&self) -> Option<&str> {
        self.triple.as_deref().filter(|triple| !matches!(triple.split('-').next(), Some("nvptx64" | "")))
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.values().filter(|function| function.has_body())
    }

    /// Adds `function`, in place of any other of its name, and declares the intrinsics that it newly calls.
    pub fn define(&mut self, function: Function) {
        for call in function.insts().filter_map(|inst| function[inst].op.as_call()) {
            if let Some(name) = call.callee.name().filter(|_| call.callee.intrinsic().is_some()) {
                let declaration = || Function::new(name.clone(), call.signature.clone());
                self.functions.entry(name.clone()).or_insert_with(declaration);
            }
        }
        self.functions.insert(function.name.clone(), function);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub name: Symbol,
    pub linkage: Linkage,
    pub placement: Placement,
    pub space: AddrSpace,
    /// The type of the contents.
    pub ty: Type,
    /// `None` for a declaration.
    pub initializer: Option<Constant>,
    pub constant: bool,
    pub externally_initialized: bool,
    pub attributes: Attributes,
    pub metadata: Attachments,
    /// The line of the input that this came from, or 0.
    pub line: u32,
}

impl Global {
    pub fn is_thread_local(&self) -> bool {
        self.placement.qualifiers.iter().any(|it| it.starts_with("thread_local"))
    }

    /// Whether this is an `extern __shared__` array with no size, which the launch provides. All such arrays may
    /// overlap. One that has a size is an object of another module, like any other declaration.
    pub fn is_dynamic_shared(&self) -> bool {
        self.space == AddrSpace::SHARED
            && self.initializer.is_none()
            && (!self.ty.is_sized() || self.ty.lane_count() == 0)
    }

    /// The alignment of a dynamic shared array. Two are sure to start at one address only if they agree on it, since
    /// ptxas puts each at the first address after the static ones that is aligned for it.
    pub fn dynamic_shared_align(&self, layout: &DataLayout) -> Option<u64> {
        let natural = || if self.ty.is_sized() { layout.align(&self.ty) } else { 1 };
        self.is_dynamic_shared().then(|| self.placement.align.unwrap_or_else(natural))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    pub name: Symbol,
    pub linkage: Linkage,
    pub placement: Placement,
    /// The type of the contents, as LLVM 22 prints it. It may be a function type.
    pub value_type: Symbol,
    pub target: Constant,
}

keyword_enum! {
    pub enum Linkage {
        External = "external",
        ExternWeak = "extern_weak",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        Internal = "internal",
        Private = "private",
    }
}

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }

    /// Whether the linker may choose a definition that behaves otherwise.
    pub fn is_replaceable(self) -> bool {
        matches!(self, Self::ExternWeak | Self::LinkOnce | Self::Weak | Self::Common)
    }

    /// Whether this very definition is the one that runs. In place of an `_odr` one, the linker may choose a less
    /// optimized copy, which gives the same results but may read, write or capture more.
    pub fn is_exact(self) -> bool {
        self == Self::External || self.is_local()
    }
}

/// What the linker and loader are told of a symbol, besides its linkage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// The words between the linkage and the type, as LLVM prints them: `dso_local`, `hidden`, `thread_local`.
    pub qualifiers: Vec<Symbol>,
    /// `unnamed_addr` or `local_unnamed_addr`.
    pub unnamed_addr: Option<&'static str>,
    pub section: Option<String>,
    pub comdat: Option<Symbol>,
    pub align: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    C,
    /// `ptx_kernel`.
    Kernel,
    /// Any other, as written: `ptx_device`, `fastcc`, `cc 10`.
    Other(Symbol),
}
