//! `.file` and `.loc` as debug metadata.

use rustc_hash::FxHashMap;
use veriptx_ir::{Bits, Constant, Function, Metadata, MetadataId, MetadataNode, Module, Symbol};

#[derive(Default)]
pub struct Sources {
    files: FxHashMap<u64, Metadata>,
    unit: Option<Metadata>,
}

fn word(word: impl ToString) -> Metadata {
    Metadata::Word(word.to_string().into())
}

fn text(text: &str) -> Metadata {
    Metadata::Text(text.as_bytes().into())
}

fn node<const N: usize>(kind: &str, fields: [(&str, Metadata); N]) -> MetadataNode {
    let fields = fields.into_iter().map(|(label, value)| (Some(label.into()), value)).collect();
    MetadataNode {
        distinct: matches!(kind, "DICompileUnit" | "DISubprogram"),
        kind: Some(kind.into()),
        fields,
    }
}

fn add(module: &mut Module, node: MetadataNode) -> Metadata {
    let id = MetadataId(module.metadata.len() as u32);
    module.metadata.insert(id, node);
    Metadata::Ref(id)
}

pub fn invariant_load() -> (Symbol, Metadata) {
    ("invariant.load".into(), Metadata::Inline(tuple([]).into()))
}

pub fn uniform_load() -> (Symbol, Metadata) {
    (super::marks::UNIFORM.into(), invariant_load().1)
}

pub fn unused_bytes(mask: u32) -> (Symbol, Metadata) {
    (super::marks::UNUSED_BYTES.into(), Metadata::Inline(tuple([text(&mask.to_string())]).into()))
}

pub fn tuple(operands: impl IntoIterator<Item = Metadata>) -> MetadataNode {
    MetadataNode {
        distinct: false,
        kind: None,
        fields: operands.into_iter().map(|value| (None, value)).collect(),
    }
}

impl Sources {
    /// `module` has no metadata yet.
    pub fn new(module: &mut Module, files: &[(u64, &str)]) -> Self {
        let mut sources = Self::default();
        for &(number, name) in files {
            let file = add(module, node("DIFile", [("filename", text(name)), ("directory", text(""))]));
            sources.files.insert(number, file.clone());
            sources.unit.get_or_insert_with(|| compile_unit(module, file));
        }
        sources
    }

    /// `None` if no `.file` has that number.
    pub fn location(
        &self,
        module: &mut Module,
        function: &mut Function,
        (file, line, column): (u64, u32, u32),
    ) -> Option<Metadata> {
        let (file, unit) = (self.files.get(&file)?, self.unit.clone()?);
        if function.metadata.get("dbg").is_none() {
            let ty = add(module, node("DISubroutineType", [("types", Metadata::Null)]));
            let fields = [
                ("name", text(&function.name)),
                ("file", file.clone()),
                ("line", word(line)),
                ("type", ty),
                ("spFlags", word("DISPFlagDefinition")),
                ("unit", unit),
            ];
            function.metadata.0.push(("dbg".into(), add(module, node("DISubprogram", fields))));
        }
        let mut scope = function.metadata.get("dbg")?.clone();
        if module.node(&scope)?.field("file") != Some(file) {
            let fields = [("scope", scope), ("file", file.clone()), ("discriminator", word(0))];
            scope = add(module, node("DILexicalBlockFile", fields));
        }
        Some(add(
            module,
            node("DILocation", [("line", word(line)), ("column", word(column)), ("scope", scope)]),
        ))
    }
}

fn compile_unit(module: &mut Module, file: Metadata) -> Metadata {
    let number = |value| Metadata::Constant(Constant::int(Bits::new(32, value)).into());
    let version = add(module, tuple([number(2), text("Debug Info Version"), number(3)]));
    let fields = [("language", word("DW_LANG_C")), ("file", file), ("emissionKind", word("LineTablesOnly"))];
    let unit = add(module, node("DICompileUnit", fields));
    module.named_metadata.insert("llvm.dbg.cu".into(), vec![unit.clone()]);
    module.named_metadata.insert("llvm.module.flags".into(), vec![version]);
    unit
}
