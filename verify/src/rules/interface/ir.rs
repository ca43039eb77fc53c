//! Holds one module's manifest against another's.

use veriptx_ir::analysis::{Escapes, Root, underlying_global};
use veriptx_ir::{Alias, Attachments, Function, Global, Metadata, Module, Op, OrderedSet, Placement, Symbol};

use super::attributes::changes;
use super::manifest::{Kind, Manifest, Settings};
use super::metadata::by_content;
use crate::comparison::internal::may_change_convention;

/// Lists, module flags and attachments that are only for debuggers, profiles and people.
const ADVISORY_LISTS: &[&str] = &["llvm.dbg.cu", "llvm.ident", "llvm.commandline"];
const ADVISORY_FLAGS: &[&str] = &[
    "Debug Info Version",
    "Dwarf Version",
    "debug-info-assignment-tracking",
    "CG Profile",
    "ProfileSummary",
];
const ADVISORY_ATTACHMENTS: &[&str] = &["dbg", "prof", "annotation"];

impl<'m> Manifest<'m> {
    /// The first difference that matters whichever function runs.
    pub fn difference(&self, target: &Self) -> Option<String> {
        let Settings { triple, layout, asm, lists } = self.settings;
        let differ_in = |what: &str| Some(format!("the two modules have different {what}"));
        let mut lists = lists.keys().chain(target.settings.lists.keys());
        let differs = |name: &&Symbol| {
            !ADVISORY_LISTS.contains(&name.as_str())
                && self.listed(name, target).is_none_or(|old| Some(old) != target.listed(name, self))
        };
        if triple != target.settings.triple {
            differ_in("target triples")
        } else if layout != target.settings.layout {
            differ_in("data layouts")
        } else if asm != target.settings.asm {
            differ_in("`module asm`")
        } else if let Some(list) = lists.find(differs) {
            differ_in(&format!("`!{list}`"))
        } else if !self.used.is_subset(&target.used) {
            differ_in("`@llvm.used`")
        } else {
            let name = self.first_unlike(target, self.roots(target))?;
            Some(format!("@{name} is not defined alike in the two modules"))
        }
    }

    /// The nodes of the list `name` that matter, or `None` if one is too large to compare.
    fn listed(&self, name: &Symbol, other: &Self) -> Option<OrderedSet<Metadata>> {
        let matters = |entry: &&Metadata| {
            let operand = |index| self.module.node(entry).and_then(|node| node.operands().nth(index));
            match (name.as_str(), operand(0)) {
                ("llvm.module.flags", _) => {
                    operand(1).and_then(Metadata::as_text).is_none_or(|key| !ADVISORY_FLAGS.contains(&key))
                }
                // An annotation goes with its symbol, whose going is judged apart.
                ("nvvm.annotations", Some(Metadata::Null)) => false,
                ("nvvm.annotations", Some(Metadata::Constant(subject))) => {
                    underlying_global(subject).is_none_or(|name| other.names().any(|it| it == name))
                }
                _ => true,
            }
        };
        let entries = self.module.named_metadata.get(name).into_iter().flatten();
        entries.filter(matters).map(|entry| by_content(self.module, entry)).collect()
    }

    /// The symbols that can be reached with no instruction naming them.
    fn roots(&self, target: &Self) -> OrderedSet<&'m Symbol> {
        // A function of the source gets a verdict of its own, even if it is gone.
        let is_judged = |name: &Symbol| {
            self.module.functions.get(name).is_some_and(Function::is_definition)
                && target.entries.get(name).is_none_or(|it| it.kind == Kind::Function)
        };
        let kept = self.entries.iter().filter(|it| it.1.must_stay);
        // A list of constructors acts by itself.
        let offered = target.entries.iter().filter(|it| it.1.is_offered || it.1.must_stay);
        let visible = kept.chain(offered).map(|it| *it.0).filter(|name| !is_judged(name));
        let in_text = self.names().chain(target.names()).filter(|name| target.mentions.may_be_in_text(name));
        visible.chain(self.used.iter().copied()).chain(in_text).collect()
    }

    fn names(&self) -> impl Iterator<Item = &'m Symbol> + use<'m> {
        self.module.globals.keys().chain(self.module.aliases.keys()).chain(self.module.functions.keys())
    }

    /// The first of `names`, or of the symbols that their contents lead to, that does not mean in `target` what it
    /// does here.
    pub fn first_unlike(&self, target: &Self, mut names: OrderedSet<&'m Symbol>) -> Option<&'m Symbol> {
        let mut index = 0;
        while let Some(&name) = names.get_index(index) {
            if !self.is_alike(target, name) {
                return Some(name);
            }
            if !target.module.functions.contains_key(name) {
                names.extend(target.mentions.within(name));
            }
            index += 1;
        }
        None
    }

    fn is_alike(&self, target: &Self, name: &Symbol) -> bool {
        let (old, new) = (self.module, target.module);
        match (new.globals.get(name), new.aliases.get(name), new.functions.get(name)) {
            (Some(new), ..) => old.globals.get(name).is_some_and(|old| self.same_variable(target, old, new)),
            (_, Some(new), _) => old.aliases.get(name).is_some_and(|old| same_alias(old, new)),
            // The table says what it does, and the joint module declares it.
            (.., Some(new)) if veriptx_ir::intrinsics::lookup(name).is_some() && new.verbatim.is_none() => {
                old.functions.get(name).is_none_or(|old| old.signature == new.signature)
            }
            (.., Some(new)) => old.functions.get(name).is_some_and(|old| self.same_header(target, old, new)),
            // Nothing in the target calls it.
            _ => name.starts_with("llvm.") && old.functions.contains_key(name),
        }
    }

    fn same_variable(&self, target: &Self, old: &Global, new: &Global) -> bool {
        let Global {
            name,
            linkage,
            placement,
            space,
            ty,
            initializer,
            constant,
            externally_initialized,
            attributes,
            metadata,
            line: _,
        } = old;
        let is_compared = placement.unnamed_addr != new.placement.unnamed_addr && target.may_compare(name);
        let to_align = initializer.is_some() && linkage.is_exact() && placement.align.is_some();
        let freedom = Freedom { to_align, to_merge: !is_compared };
        (linkage, space, ty, initializer) == (&new.linkage, &new.space, &new.ty, &new.initializer)
            && (constant, externally_initialized) == (&new.constant, &new.externally_initialized)
            && *attributes == new.attributes
            && self.same_placement(target, [placement, &new.placement], linkage.is_local(), freedom)
            && self.same_attachments(target, [metadata, &new.metadata])
    }

    /// Whether anything may see where the variable `name` lies.
    fn may_compare(&self, name: &Symbol) -> bool {
        let root = Root::Global(name.clone());
        let compares = |function: &Function| {
            let escapes = Escapes::new(self.module, function);
            let is_seen = |op: &Op| {
                matches!(op, Op::IntCompare { .. })
                    && op.operands().into_iter().any(|&it| escapes.root(function, it).as_ref() == Some(&root))
            };
            escapes.has_escaped(&root) || function.insts().any(|inst| is_seen(&function[inst].op))
        };
        let mut users =
            self.module.definitions().filter(|it| self.mentions.within(&it.name).any(|it| it == name));
        self.mentions.is_in_data(name) || self.mentions.may_be_in_text(name) || users.any(compares)
    }

    /// Whether `new` is linked, placed and called as `old` is. What a body promises is left to its own verdict.
    pub fn same_header(&self, target: &Self, old: &Function, new: &Function) -> bool {
        // The rest is its body.
        let Function {
            name,
            linkage,
            placement,
            convention,
            signature,
            attributes: _,
            metadata,
            verbatim,
            ..
        } = old;
        let is_compared = target.mentions.is_operand(name)
            || target.mentions.is_in_data(name)
            || target.mentions.may_be_in_text(name);
        let freedom = Freedom { to_align: old.is_definition() && linkage.is_exact(), to_merge: !is_compared };
        let same_text = || verbatim.as_ref().map(|it| &it.text) == new.verbatim.as_ref().map(|it| &it.text);
        let may_differ =
            || self.mentions.is_only_called(name) && may_change_convention(&target.mentions, old, new);
        (linkage, signature) == (&new.linkage, &new.signature)
            && (*convention == new.convention || may_differ())
            && (old.is_definition(), old.has_body()) == (new.is_definition(), new.has_body())
            && (old.is_definition() || same_text())
            && changes(old, new).all(|it| old.has_body() && it.is_private(old))
            && self.same_placement(target, [placement, &new.placement], linkage.is_local(), freedom)
            && self.same_attachments(target, [metadata, &new.metadata])
    }

    fn same_placement(
        &self,
        target: &Self,
        [old, new]: [&Placement; 2],
        is_local: bool,
        freedom: Freedom,
    ) -> bool {
        let Placement { qualifiers, unnamed_addr, section, comdat, align } = old;
        let keeps_address = match new.unnamed_addr {
            None => true,
            mark if mark == *unnamed_addr || *unnamed_addr == Some("unnamed_addr") => true,
            // Other modules may compare the address of what they can name.
            Some(mark) => freedom.to_merge && (is_local || mark == "local_unnamed_addr"),
        };
        let selection = |it: &Self| comdat.as_ref().and_then(|name| it.module.comdats.get(name)).cloned();
        (qualifiers, section, comdat) == (&new.qualifiers, &new.section, &new.comdat)
            && selection(self) == selection(target)
            && keeps_address
            && (*align == new.align || (freedom.to_align && section.is_none() && *align < new.align))
    }

    fn same_attachments(&self, target: &Self, [old, new]: [&Attachments; 2]) -> bool {
        let contents = |module: &Module, Attachments(all): &Attachments| {
            let kept = all.iter().filter(|(kind, _)| !ADVISORY_ATTACHMENTS.contains(&kind.as_str()));
            kept.map(|(kind, node)| Some((kind.clone(), by_content(module, node)?)))
                .collect::<Option<OrderedSet<_>>>()
        };
        contents(self.module, old).is_some_and(|old| Some(old) == contents(target.module, new))
    }
}

/// What an optimizer may do to a symbol's placement.
#[derive(Clone, Copy)]
struct Freedom {
    /// Raise its alignment. On a declaration, or a definition that the linker may replace, that would be a promise.
    to_align: bool,
    /// Say that its address does not matter in this module, which lets it be merged with another.
    to_merge: bool,
}

fn same_alias(old: &Alias, new: &Alias) -> bool {
    let Alias { name: _, linkage, placement, value_type, target } = old;
    (linkage, placement, value_type, target) == (&new.linkage, &new.placement, &new.value_type, &new.target)
}
