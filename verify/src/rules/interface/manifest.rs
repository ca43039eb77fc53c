//! What a module shows the host, the linker and the back end, besides the bodies of its functions.
//!
//! `ir.rs` holds another module against it, and `ptx/` a file of PTX. Each struct is taken apart in full, so a new field
//! does not compile until it is given a meaning. A difference counts unless it is shown to be harmless.

use veriptx_ir::analysis::Mentions;
use veriptx_ir::{DataLayout, Global, Linkage, Metadata, Module, OrderedMap, OrderedSet, Symbol};

use super::is_discardable;

/// The arrays that keep their members in the module, for the host or for assembly.
const USED_LISTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

pub(crate) struct Manifest<'m> {
    pub(super) module: &'m Module,
    pub(super) mentions: Mentions<'m>,
    pub(super) settings: Settings<'m>,
    pub(super) entries: OrderedMap<&'m Symbol, Entry>,
    /// The members of the lists that keep them.
    pub(super) used: OrderedSet<&'m Symbol>,
}

/// What bears on the whole module.
pub(super) struct Settings<'m> {
    pub triple: &'m Option<String>,
    pub layout: &'m DataLayout,
    pub asm: &'m [String],
    pub lists: &'m OrderedMap<Symbol, Vec<Metadata>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Variable,
    Alias,
    Function,
}

/// A symbol that is more than a note for the compiler.
pub(super) struct Entry {
    pub kind: Kind,
    pub linkage: Linkage,
    /// Whether the linker gets a definition of it, which it may prefer to another module's.
    pub is_offered: bool,
    /// Whether it has to be there though no instruction names it.
    pub must_stay: bool,
}

/// Whether it is only for the compiler, or is an empty list.
fn is_note(global: &Global) -> bool {
    USED_LISTS.contains(&global.name.as_str())
        || *global.name == *"llvm.global.annotations"
        || (global.placement.section.as_deref() == Some("llvm.metadata")
            && global.linkage.is_local()
            && !global.name.starts_with("llvm."))
        || (global.linkage == Linkage::Appending && global.ty.member_count() == 0)
}

impl<'m> Manifest<'m> {
    pub fn new(module: &'m Module) -> Self {
        let Module {
            source_filename: _,
            triple,
            layout,
            asm,
            // A type compares by its structure wherever it is used.
            types: _,
            // Each is compared along with its members.
            comdats: _,
            globals,
            aliases,
            functions,
            named_metadata,
            // Each node is compared where it is referred to.
            metadata: _,
        } = module;
        let mentions = Mentions::new(module);
        let used: OrderedSet<&Symbol> = USED_LISTS
            .into_iter()
            .flat_map(|list| mentions.within(&list.into()).collect::<Vec<_>>())
            .collect();
        let variables = globals
            .values()
            .filter(|it| !is_note(it))
            .map(|it| (&it.name, Kind::Variable, it.linkage, it.initializer.is_some()));
        let aliases = aliases.values().map(|it| (&it.name, Kind::Alias, it.linkage, true));
        let functions =
            functions.values().map(|it| (&it.name, Kind::Function, it.linkage, it.is_definition()));
        let entry = |(name, kind, linkage, is_defined): (&'m Symbol, Kind, Linkage, bool)| {
            let is_needed =
                if kind == Kind::Alias { !linkage.is_local() } else { !is_discardable(module, name) };
            let must_stay = is_defined && (is_needed || used.contains(name));
            (name, Entry { kind, linkage, is_offered: is_defined && !linkage.is_local(), must_stay })
        };
        let entries = variables.chain(aliases).chain(functions).map(entry).collect();
        Self {
            module,
            mentions,
            settings: Settings { triple, layout, asm, lists: named_metadata },
            entries,
            used,
        }
    }
}
