//! Global variables, aliases, comdats and the headers of functions.

use std::collections::hash_map::Entry;

use veriptx_ir::{
    Alias, Attachments, Attribute, Constant, Convention, Function, Global, Linkage, Placement, Symbol, Type,
};

use super::body::Body;
use super::cursor::Parsed;
use super::types::Written;
use super::{Mention, Place, Reader, Spans};
use crate::text::lexer::Token;

const QUALIFIERS: &[&str] = &["dso_local", "hidden", "protected", "dllimport", "dllexport", "thread_local"];
const UNNAMED_ADDR: &[&str] = &["unnamed_addr", "local_unnamed_addr"];

impl Reader<'_> {
    /// `$name = comdat any`
    pub(super) fn comdat_definition(&mut self) -> Parsed<()> {
        let start = self.position;
        let name = self.symbol_at(start)?;
        self.bump();
        self.expect(Token::Equals)?;
        self.expect_word("comdat")?;
        let kind = self.eat_any(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"]);
        let kind = kind.ok_or_else(|| self.expected("a kind of comdat, such as `any`"))?;
        let kind = self.intern(kind);
        match self.module.comdats.insert(name, kind) {
            Some(_) => Err(self.blame(start, "is defined twice")),
            None => Ok(()),
        }
    }

    /// Enters the global at `position` into the module's namespace.
    pub(super) fn define_symbol(&mut self, position: usize) -> Parsed<Symbol> {
        let name = self.global_at(position)?;
        let place = Place { name: self.lexeme(position).span(), ..Place::default() };
        match self.places.entry(name.clone()) {
            Entry::Vacant(entry) => entry.insert(place),
            Entry::Occupied(_) => return Err(self.blame(position, "is defined twice")),
        };
        Ok(name)
    }

    fn qualifiers(&mut self) -> Parsed<Vec<Symbol>> {
        let mut qualifiers = Vec::new();
        self.eat_word("dso_preemptable");
        for &word in QUALIFIERS {
            if word == "hidden" {
                self.eat_word("default");
            }
            if !self.eat_word(word) {
                continue;
            }
            if word == "thread_local" && self.peek() == Token::OpenParen {
                let is_model = |word: &&str| matches!(*word, "localdynamic" | "initialexec" | "localexec");
                let model =
                    self.parenthesized(|r| r.keyword("a model", |word| Some(word).filter(is_model)))?;
                qualifiers.push(format!("{word}({model})").into());
            } else {
                qualifiers.push(self.intern(word));
            }
        }
        Ok(qualifiers)
    }

    /// Reads a section, comdat or alignment, if one comes next.
    fn place(&mut self, name: &Symbol, placement: &mut Placement) -> Parsed<bool> {
        self.refuse(&["partition", "code_model", "gc", "prefix", "prologue", "personality"])?;
        match self.eat_any(&["section", "comdat", "align"]) {
            Some("section") => placement.section = Some(self.string()?.into_owned()),
            Some("comdat") => {
                let (mut position, mut comdat) = (self.position - 1, name.clone());
                if self.peek() == Token::OpenParen {
                    position = self.parenthesized(|reader| reader.take(Token::Comdat, "a comdat"))?;
                    comdat = self.symbol_at(position)?;
                }
                self.mentions.push((position, Mention::Comdat(comdat.clone())));
                placement.comdat = Some(comdat);
            }
            Some(_) => placement.align = Some(self.alignment()?),
            None => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn global_or_alias(&mut self) -> Parsed<()> {
        let line = self.line();
        let name = self.define_symbol(self.position)?;
        self.bump();
        self.expect(Token::Equals)?;
        let written_linkage = self.eat_keyword(Linkage::from_keyword);
        let linkage = written_linkage.unwrap_or(Linkage::External);
        let qualifiers = self.qualifiers()?;
        let mut placement =
            Placement { qualifiers, unnamed_addr: self.eat_any(UNNAMED_ADDR), ..Placement::default() };
        self.refuse(&["ifunc"])?;
        if self.eat_word("alias") {
            let (value_type, target) = self.aliasee()?;
            self.module.aliases.insert(name.clone(), Alias { name, linkage, placement, value_type, target });
            return Ok(());
        }

        let space = self.address_space()?;
        let externally_initialized = self.eat_word("externally_initialized");
        let kind =
            self.eat_any(&["global", "constant"]).ok_or_else(|| self.expected("`global` or `constant`"))?;
        let ty = self.ty()?;
        let initializer = match written_linkage {
            Some(Linkage::External | Linkage::ExternWeak) => None,
            _ => Some(self.constant(ty.clone())?),
        };
        let mut metadata = Attachments::default();
        while self.eat(Token::Comma) {
            if !self.place(&name, &mut placement)? {
                metadata.0.push(self.attachment()?);
            }
        }
        let global = Global {
            name: name.clone(),
            linkage,
            placement,
            space,
            ty,
            initializer,
            constant: kind == "constant",
            externally_initialized,
            attributes: self.function_attributes()?,
            metadata,
            line,
        };
        self.module.globals.insert(name, global);
        Ok(())
    }

    fn aliasee(&mut self) -> Parsed<(Symbol, Constant)> {
        let value_type = match self.written_type()? {
            Written::Value(ty) => ty.to_string(),
            Written::Function(signature) => signature.to_string(),
        };
        self.expect(Token::Comma)?;
        // An expression stands here without its type.
        let target = self.eat_expression()?.map_or_else(|| self.typed_constant(), Ok);
        Ok((value_type.into(), target?))
    }

    pub(super) fn convention(&mut self) -> Parsed<Convention> {
        let word = self.peek_text();
        let is_named = ["ptx_", "spir_", "amdgpu_", "aarch64_"].iter().any(|family| word.starts_with(family));
        let is_numbered = word.strip_prefix("cc").is_some_and(|number| number.parse::<u16>().is_ok());
        if self.peek() != Token::Word || !(is_named || is_numbered || word.ends_with("cc")) {
            return Ok(Convention::C);
        }
        self.bump();
        let numbered =
            if word == "cc" { Some(format!("cc{}", self.number::<u16>("a number")?)) } else { None };
        Ok(match numbered.as_deref().unwrap_or(word) {
            "ccc" | "cc0" => Convention::C,
            "ptx_kernel" | "cc71" => Convention::Kernel,
            other => Convention::Other(self.intern(other)),
        })
    }

    /// `define` or `declare`, and all that follows.
    pub(super) fn function(&mut self) -> Parsed<()> {
        let (start, line) = (self.position, self.line());
        let name = self.function_name_position();
        let mut function = Function::new("".into(), self.signature(Type::Void, Vec::new(), true));
        let insts = match self.header_and_body(&mut function) {
            Ok(insts) => insts,
            Err(fault) => {
                let construct = fault.construct.clone().filter(|_| self.token_at(name) == Token::Global);
                let construct = construct.ok_or(fault)?;
                function.name = self.global_at(name)?;
                function = self.keep_verbatim(start, function, construct)?;
                Spans::new()
            }
        };
        function.line = line;
        let name = self.define_symbol(name)?;
        self.places.entry(name.clone()).or_default().insts = insts;
        self.module.functions.insert(name, function);
        Ok(())
    }

    fn function_name_position(&self) -> usize {
        let mut position = self.position;
        while self.token_at(position) != Token::Global && !self.token_at(position).is_last() {
            position = self.after_group(position);
        }
        position
    }

    fn header_and_body(&mut self, function: &mut Function) -> Parsed<Spans> {
        let has_body = self.bump() == "define";
        while !has_body && self.peek() == Token::MetadataName {
            function.metadata.0.push(self.attachment()?);
        }
        function.linkage = self.eat_keyword(Linkage::from_keyword).unwrap_or(Linkage::External);
        function.placement.qualifiers = self.qualifiers()?;
        function.convention = self.convention()?;
        function.attributes.result = self.value_attributes()?;
        let result = self.result_type()?;
        let name = self.take(Token::Global, "the name of a function")?;
        function.name = self.global_at(name)?;

        let mut names = Vec::new();
        let (params, variadic) = self.params(|reader| {
            let ty = reader.param_type()?;
            function.attributes.params.push(reader.value_attributes()?);
            names.push(reader.eat(Token::Local).then_some(reader.position - 1));
            Ok(ty)
        })?;
        function.signature = self.signature(result, params, variadic);
        function.param_names = vec![None; names.len()];

        function.placement.unnamed_addr = self.eat_any(UNNAMED_ADDR);
        // PTX has one space for code.
        self.address_space()?;
        function.attributes.function = self.function_attributes()?;
        if let Some(align) = function.attributes.function.int("align") {
            function.placement.align = Some(align);
            let is_align = |other: &Attribute| matches!(other, Attribute::Int(name, _) if **name == *"align");
            function.attributes.function = function.attributes.function.filtered(|other| !is_align(other));
        }
        while self.place(&function.name, &mut function.placement)? {}
        if !has_body {
            return Ok(Spans::new());
        }
        while self.peek() == Token::MetadataName {
            function.metadata.0.push(self.attachment()?);
        }
        if self.addressed.contains(&function.name) {
            return Err(self.unsupported("`blockaddress`"));
        }
        Body::read(self, function, &names)
    }
}
