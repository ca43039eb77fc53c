//! Attributes, and the groups that stand for them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::{Attribute, Attributes, MemoryAttribute, ModRef, Type};

use super::cursor::Parsed;
use super::{Reader, limits};
use crate::text::lexer::Token;

#[derive(Default)]
pub(super) struct Sets {
    /// Where the body of each group starts.
    places: FxHashMap<u32, usize>,
    groups: FxHashMap<u32, Attributes>,
    interned: FxHashMap<Vec<Attribute>, Attributes>,
}

type List = SmallVec<[Attribute; 4]>;

/// What follows an attribute's name.
#[derive(Clone, Copy)]
enum Syntax {
    Flag,
    Int,
    Typed,
    Range,
    Memory,
    Other,
}

#[rustfmt::skip]
fn function_syntax(word: &str) -> Option<Syntax> {
    Some(match word {
        "alwaysinline" | "builtin" | "cold" | "convergent" | "coro_elide_safe"
        | "coro_only_destroy_when_complete" | "disable_sanitizer_instrumentation" | "fn_ret_thunk_extern"
        | "hot" | "hybrid_patchable" | "inlinehint" | "jumptable" | "minsize" | "mustprogress" | "naked"
        | "nobuiltin" | "nocallback" | "nocf_check" | "nocreateundeforpoison" | "nodivergencesource"
        | "noduplicate" | "nofree" | "noimplicitfloat" | "noinline" | "nomerge" | "nonlazybind" | "noprofile"
        | "norecurse" | "noredzone" | "noreturn" | "nosanitize_bounds" | "nosanitize_coverage" | "nosync"
        | "nounwind" | "null_pointer_is_valid" | "optdebug" | "optforfuzzing" | "optnone" | "optsize"
        | "presplitcoroutine" | "returns_twice" | "safestack" | "sanitize_address" | "sanitize_alloc_token"
        | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_memtag" | "sanitize_numerical_stability"
        | "sanitize_realtime" | "sanitize_realtime_blocking" | "sanitize_thread" | "sanitize_type"
        | "shadowcallstack" | "skipprofile" | "speculatable" | "speculative_load_hardening" | "ssp" | "sspreq"
        | "sspstrong" | "strictfp" | "willreturn" => Syntax::Flag,
        "align" | "alignstack" => Syntax::Int,
        "preallocated" => Syntax::Typed,
        "memory" => Syntax::Memory,
        "allockind" | "allocsize" | "uwtable" | "vscale_range" => Syntax::Other,
        _ => return None,
    })
}

#[rustfmt::skip]
fn value_syntax(word: &str) -> Option<Syntax> {
    Some(match word {
        "allocalign" | "allocptr" | "dead_on_return" | "dead_on_unwind" | "immarg" | "inreg" | "nest"
        | "noalias" | "nocapture" | "noext" | "nofree" | "nonnull" | "noundef" | "readnone" | "readonly"
        | "returned" | "signext" | "swiftasync" | "swifterror" | "swiftself" | "writable" | "writeonly"
        | "zeroext" => Syntax::Flag,
        "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null" => Syntax::Int,
        "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => Syntax::Typed,
        "range" => Syntax::Range,
        "captures" | "initializes" | "nofpclass" => Syntax::Other,
        _ => return None,
    })
}

/// What a function attribute from before `memory(...)` allows.
fn older_memory(word: &str) -> Option<MemoryAttribute> {
    let (none, all) = (MemoryAttribute::uniform(ModRef::None), ModRef::ReadWrite);
    Some(match word {
        "readnone" => none,
        "readonly" => MemoryAttribute::uniform(ModRef::Read),
        "writeonly" => MemoryAttribute::uniform(ModRef::Write),
        "argmemonly" => MemoryAttribute { arguments: all, ..none },
        "inaccessiblememonly" => MemoryAttribute { inaccessible: all, ..none },
        "inaccessiblemem_or_argmemonly" => MemoryAttribute { arguments: all, inaccessible: all, ..none },
        _ => return None,
    })
}

fn intersect(a: MemoryAttribute, b: MemoryAttribute) -> MemoryAttribute {
    MemoryAttribute {
        arguments: a.arguments.intersect(b.arguments),
        inaccessible: a.inaccessible.intersect(b.inaccessible),
        errno: a.errno.intersect(b.errno),
        target: [0, 1].map(|index| a.target[index].intersect(b.target[index])),
        other: a.other.intersect(b.other),
    }
}

impl Reader<'_> {
    /// The attributes of a result, or of the parameter whose type was just read.
    pub(super) fn value_attributes(&mut self) -> Parsed<Attributes> {
        let pointee = self.types.pointee.take();
        let mut list = List::new();
        while let Some(attribute) = self.attribute(value_syntax, pointee.as_ref())? {
            self.add(&mut list, attribute)?;
        }
        Ok(self.attribute_set(&list))
    }

    /// The attributes of a function, call or global, with those of its groups.
    pub(super) fn function_attributes(&mut self) -> Parsed<Attributes> {
        let (mut list, mut groups) = (List::new(), SmallVec::<[Attributes; 1]>::new());
        loop {
            self.own_attributes(&mut list)?;
            if self.peek() != Token::Group {
                break;
            }
            groups.push(self.group(self.position)?);
            self.bump();
        }
        if let ([], [group]) = (&list[..], &groups[..]) {
            return Ok(group.clone());
        }
        for attribute in groups.iter().flat_map(Attributes::iter) {
            self.add(&mut list, attribute.clone())?;
        }
        Ok(self.attribute_set(&list))
    }

    fn own_attributes(&mut self, list: &mut List) -> Parsed<()> {
        let mut allowed = None;
        loop {
            if let Some(memory) = self.eat_keyword(older_memory) {
                allowed = Some(intersect(allowed.unwrap_or(memory), memory));
            } else if self.eat_word("denormal_fpenv") {
                let modes = self.parenthesized(Self::denormal_modes)?;
                modes.into_iter().try_for_each(|attribute| self.add(list, attribute))?;
            } else if let Some(attribute) = self.attribute(function_syntax, None)? {
                self.add(list, attribute)?;
            } else {
                return allowed.map_or(Ok(()), |memory| self.add(list, Attribute::Memory(memory)));
            }
        }
    }

    /// The arguments of LLVM 23's `denormal_fpenv(ieee, float: preservesign|ieee)`, as LLVM 22's two attributes.
    fn denormal_modes(&mut self) -> Parsed<List> {
        let mode = |reader: &mut Self| {
            reader.keyword("`ieee`, `preservesign`, `positivezero` or `dynamic`", |word| match word {
                "ieee" => Some("ieee"),
                "preservesign" => Some("preserve-sign"),
                "positivezero" => Some("positive-zero"),
                "dynamic" => Some("dynamic"),
                _ => None,
            })
        };
        let mut list = List::new();
        while list.is_empty() || (list.len() == 1 && self.eat(Token::Comma)) {
            let is_of_float = self.eat_word("float");
            if is_of_float {
                self.expect(Token::Colon)?;
            }
            let output = mode(self)?;
            let input = if self.eat(Token::Bar) { mode(self)? } else { output };
            let key = if is_of_float { "denormal-fp-math-f32" } else { "denormal-fp-math" };
            list.push(Attribute::Text(self.intern(key), self.intern(&format!("{output},{input}"))));
        }
        Ok(list)
    }

    /// As in LLVM, a later attribute replaces an earlier one of its kind.
    fn add(&self, list: &mut List, attribute: Attribute) -> Parsed<()> {
        list.retain(|other| !other.is_same_kind(&attribute));
        list.push(attribute);
        self.limit_annotations(list.len())
    }

    pub(super) fn limit_annotations(&self, count: usize) -> Parsed<()> {
        if count <= limits::ANNOTATIONS {
            return Ok(());
        }
        let message = format!("there are more than {} attributes or attachments here", limits::ANNOTATIONS);
        Err(self.fault(self.position - 1, message))
    }

    fn attribute_set(&mut self, list: &[Attribute]) -> Attributes {
        if list.is_empty() {
            return Attributes::default();
        }
        self.attributes.interned.get(list).cloned().unwrap_or_else(|| {
            let set: Attributes = list.iter().cloned().collect();
            self.attributes.interned.insert(list.to_vec(), set.clone());
            set
        })
    }

    /// `pointee` is the type that a bare `byval` or `sret` on a typed pointer means.
    fn attribute(
        &mut self,
        syntax_of: fn(&str) -> Option<Syntax>,
        pointee: Option<&Type>,
    ) -> Parsed<Option<Attribute>> {
        let word = match self.peek() {
            Token::String => return self.text_attribute().map(Some),
            Token::Word => self.peek_text(),
            _ => return Ok(None),
        };
        let Some(syntax) = self.eat_keyword(syntax_of) else { return Ok(None) };
        let name = self.intern(word);
        let has_arguments = self.peek() == Token::OpenParen;
        Ok(Some(match (syntax, pointee) {
            _ if word == "nocapture" => Attribute::Other(self.intern("captures"), self.intern("none")),
            (Syntax::Flag, _) => Attribute::Flag(name),
            (Syntax::Other, _) if word == "uwtable" && !has_arguments => Attribute::Flag(name),
            (Syntax::Int, _) if has_arguments => {
                Attribute::Int(name, self.parenthesized(|reader| reader.number("a number"))?)
            }
            (Syntax::Int, _) => {
                self.eat(Token::Equals);
                Attribute::Int(name, self.number("a number")?)
            }
            (Syntax::Typed, Some(pointee)) if !has_arguments => Attribute::Typed(name, pointee.clone()),
            (Syntax::Typed, _) => Attribute::Typed(name, self.parenthesized(Self::ty)?),
            (Syntax::Range, _) => self.parenthesized(Self::range)?,
            (Syntax::Memory, _) => Attribute::Memory(self.memory()?),
            (Syntax::Other, _) => {
                let arguments = self.parenthesized(Self::argument_text)?;
                Attribute::Other(name, self.intern(&arguments))
            }
        }))
    }

    fn text_attribute(&mut self) -> Parsed<Attribute> {
        let key = self.string()?;
        let value = if self.eat(Token::Equals) { self.string()? } else { "".into() };
        Ok(Attribute::Text(self.intern(&key), self.intern(&value)))
    }

    fn range(&mut self) -> Parsed<Attribute> {
        let start = self.position;
        let Type::Int(width) = self.ty()? else {
            return Err(self.fault_from(start, "a range is of an integer type"));
        };
        let low = self.integer(width)?;
        self.expect(Token::Comma)?;
        Ok(Attribute::Range(low, self.integer(width)?))
    }

    fn memory(&mut self) -> Parsed<MemoryAttribute> {
        self.expect(Token::OpenParen)?;
        let default = self.eat_keyword(ModRef::from_keyword);
        let mut memory = MemoryAttribute::uniform(default.unwrap_or(ModRef::None));
        let mut first = default.is_none();
        while first || self.list_continues(false, Token::CloseParen)? {
            first = false;
            let location = match self.peek_text() {
                "argmem" => &mut memory.arguments,
                "inaccessiblemem" => &mut memory.inaccessible,
                "errnomem" => &mut memory.errno,
                "target_mem0" => &mut memory.target[0],
                "target_mem1" => &mut memory.target[1],
                _ => return Err(self.expected("a kind of memory, such as `argmem`")),
            };
            self.bump();
            self.expect(Token::Colon)?;
            *location = self.keyword("`none`, `read`, `write` or `readwrite`", ModRef::from_keyword)?;
        }
        Ok(memory)
    }

    /// The tokens up to the closing parenthesis, spaced as LLVM spaces them.
    fn argument_text(&mut self) -> Parsed<String> {
        let (mut text, mut depth, mut previous) = (String::new(), 0usize, Token::OpenParen);
        loop {
            let token = self.peek();
            match token {
                Token::CloseParen if depth == 0 && !text.is_empty() => return Ok(text),
                Token::CloseParen if depth > 0 => depth -= 1,
                Token::OpenParen => depth += 1,
                Token::Word | Token::String | Token::Comma | Token::Colon => {}
                _ => return Err(self.expected("the arguments of an attribute")),
            }
            if matches!((previous, token), (Token::Comma | Token::Colon, _) | (Token::Word, Token::Word)) {
                text.push(' ');
            }
            text.push_str(self.bump());
            previous = token;
        }
    }

    pub(super) fn note_group(&mut self, position: usize) {
        if let Ok(id) = self.text_at(position)[1..].parse() {
            self.attributes.places.entry(id).or_insert(position + 2);
        }
    }

    /// The group that the token at `mention` names. As in LLVM, one that is not defined is empty.
    pub(super) fn group(&mut self, mention: usize) -> Parsed<Attributes> {
        let id = self.group_id(mention)?;
        if let Some(group) = self.attributes.groups.get(&id) {
            return Ok(group.clone());
        }
        let Some(&place) = self.attributes.places.get(&id) else { return Ok(Attributes::default()) };
        let group = self.detour(place, Self::group_body)?;
        self.attributes.groups.insert(id, group.clone());
        Ok(group)
    }

    fn group_id(&self, position: usize) -> Parsed<u32> {
        self.text_at(position)[1..].parse().map_err(|_| self.blame(position, "is too large a number"))
    }

    fn group_body(&mut self) -> Parsed<Attributes> {
        self.expect(Token::OpenBrace)?;
        let mut list = List::new();
        self.own_attributes(&mut list)?;
        self.take(Token::CloseBrace, "a function attribute or `}`")?;
        Ok(self.attribute_set(&list))
    }

    /// `attributes #0 = { ... }`
    pub(super) fn group_definition(&mut self) -> Parsed<()> {
        self.bump();
        let name = self.take(Token::Group, "an attribute group such as `#0`")?;
        self.expect(Token::Equals)?;
        if self.group_body()? != self.group(name)? {
            return Err(self.blame(name, "is defined twice"));
        }
        Ok(())
    }
}
