//! The grammar of modules, functions and variables.

use veriptx_ir::{AddrSpace, Linkage};

use super::cursor::{Cursor, Parsed, Token};
use super::{Element, Literal, Prototype, Reference, Routine, Unit, Variable};
use crate::ptx::marks;
use crate::ptx::types::{Scalar, state_space, vector_len};

const MOST_DIMENSIONS: usize = 16;
/// In bytes.
const LARGEST_VARIABLE: u64 = 1 << 48;

/// Whether `target` is from before sm_20, where `float` instructions flush denormals and `double` may be `float`.
fn changes_floats(target: &str) -> bool {
    let number = target.rsplit('_').next().and_then(|it| it.parse::<u32>().ok());
    target == "map_f64_to_f32" || number.is_some_and(|it| it < 20)
}

impl<'t> Cursor<'t> {
    pub fn unit(&mut self) -> Parsed<Unit<'t>> {
        let (mut unit, mut has_address_size) = (Unit::default(), false);
        self.expect(".version")?;
        self.take(Token::Decimal, "a version")?;
        // What has no model, and stands outside all bodies.
        let mut of_all = None;
        while self.token != Token::End {
            let start = self.place();
            if self.eat(".target") {
                let names = self.commas(Self::name)?;
                if names.iter().any(|name| changes_floats(name)) {
                    return Err(self.since(&start).fault("targets before sm_20 are not supported"));
                }
                if names.iter().any(|name| name.starts_with("compute_")) {
                    of_all = Some("a `.target` that is a virtual architecture");
                }
                // What an atomic must be depends on the architecture, so all must agree on which it is.
                for name in names.into_iter().filter(|name| name.starts_with("sm_")) {
                    if *unit.target.get_or_insert(name) != name {
                        return Err(self.since(&start).fault("only one architecture may be named"));
                    }
                }
            } else if self.eat(".address_size") {
                if self.integer()? != 64 {
                    return Err(self.since(&start).fault("only 64-bit addresses are supported"));
                }
                has_address_size = true;
            } else if self.eat(".file") {
                unit.files.push((self.integer()?, self.take(Token::Text, "a file name")?.trim_matches('"')));
                // Its time and its size.
                while self.eat(",") {
                    self.integer()?;
                }
            } else if self.eat(".section") {
                while !matches!(self.token, Token::End | Token::Invalid) && self.text != "}" {
                    self.advance();
                }
                self.expect("}")?;
            } else if self.eat(".alias") {
                let (name, (), target) = (self.name()?, self.expect(",")?, self.name()?);
                unit.aliases.push((self.since(&start), name, target));
                self.expect(";")?;
            } else if self.pragma()? {
                of_all = of_all.or(self.promise.take());
            } else if !self.eat(";") {
                let linkage = self.linkage();
                if unit.target.is_some() && !has_address_size {
                    return Err(self
                        .since(&start)
                        .fault("with no `.address_size 64`, addresses have 32 bits"));
                }
                match self.text {
                    ".entry" | ".func" => unit.routines.push(self.routine(linkage)?),
                    _ => unit.variables.extend(self.variables(linkage)?),
                }
                // Any function may use a variable or a prototype.
                let declared = unit.routines.last().filter(|it| it.body.is_none());
                of_all = of_all.or(self.promise.take()).or(declared.and_then(|it| it.promise));
            }
        }
        unit.routines.iter_mut().for_each(|it| it.promise = it.promise.or(of_all));
        Ok(unit)
    }

    /// The strings of a `.pragma`, if one is next, but for `nounroll`, which is known to be mere advice.
    pub fn pragma_texts(&mut self) -> Parsed<Option<Vec<&'t str>>> {
        if !self.eat(".pragma") {
            return Ok(None);
        }
        let texts = self.list(";", |cursor| cursor.take(Token::Text, "a string"))?;
        Ok(Some(texts.into_iter().filter(|&text| text != "\"nounroll\"").collect()))
    }

    /// Passes a `.pragma` outside a body.
    fn pragma(&mut self) -> Parsed<bool> {
        let texts = self.pragma_texts()?;
        self.promise = self.promise.or(texts.iter().flatten().next().map(|_| "this `.pragma`"));
        Ok(texts.is_some())
    }

    pub fn linkage(&mut self) -> Option<Linkage> {
        let stated = self.directive(|word| match word {
            "extern" => Some(None),
            "visible" => Some(Some(Linkage::External)),
            "weak" => Some(Some(Linkage::Weak)),
            "common" => Some(Some(Linkage::Common)),
            _ => None,
        });
        stated.unwrap_or(Some(Linkage::Internal))
    }

    fn routine(&mut self, linkage: Option<Linkage>) -> Parsed<Routine<'t>> {
        let is_kernel = self.advance() == ".entry";
        let result = if is_kernel { None } else { self.result()? };
        let (place, name) = (self.place(), self.name()?);
        let prototype = Prototype { result, params: self.params()? };
        let directives = self.routine_directives()?;
        let body = if self.eat("{") { Some(self.body()?) } else { self.expect(";").map(|()| None)? };
        Ok(Routine {
            place,
            linkage,
            is_kernel,
            name,
            prototype,
            directives,
            body,
            promise: self.promise.take(),
        })
    }

    /// What follows `.callprototype`.
    pub fn prototype(&mut self) -> Parsed<Prototype<'t>> {
        let result = self.result()?;
        self.expect("_")?;
        let params = self.params()?;
        if !self.routine_directives()?.is_empty() {
            self.promise = Some("a directive on a `.callprototype`");
        }
        self.expect(";")?;
        Ok(Prototype { result, params })
    }

    fn result(&mut self) -> Parsed<Option<Variable<'t>>> {
        let mut results = self.params()?.into_iter();
        match (results.next(), results.next()) {
            (_, Some(second)) => Err(second.place.fault("a function has one result at most")),
            (first, None) => Ok(first),
        }
    }

    fn params(&mut self) -> Parsed<Vec<Variable<'t>>> {
        let param = |cursor: &mut Self| {
            let kind = cursor.variable_kind(Some(Linkage::Internal))?;
            cursor.declarator(&kind)
        };
        if self.eat("(") { self.list(")", param) } else { Ok(Vec::new()) }
    }

    fn routine_directives(&mut self) -> Parsed<Vec<(&'t str, Vec<u64>)>> {
        const KNOWN: &str = "maxntid reqntid minnctapersm maxnctapersm maxnreg noreturn explicitcluster \
            reqnctapercluster maxclusterrank blocksareclusters abi_preserve abi_preserve_control";
        let mut directives = Vec::new();
        loop {
            if let Some(name) = self.directive(|word| KNOWN.split(' ').find(|&known| known == word)) {
                let numbers =
                    if self.token == Token::Integer { self.commas(Self::integer)? } else { Vec::new() };
                if directives.iter().any(|&(earlier, _)| earlier == name) {
                    self.promise = Some("a directive that is given twice");
                }
                directives.push((name, numbers));
            } else if !self.pragma()? {
                return Ok(directives);
            }
        }
    }

    /// One declaration, up to its semicolon.
    pub fn variables(&mut self, linkage: Option<Linkage>) -> Parsed<Vec<Variable<'t>>> {
        let kind = self.variable_kind(linkage)?;
        let variables = self.commas(|cursor| cursor.declarator(&kind))?;
        self.expect(";")?;
        Ok(variables)
    }

    /// All that stands before the name, as a variable that has none.
    fn variable_kind(&mut self, linkage: Option<Linkage>) -> Parsed<Variable<'t>> {
        let space = self.directive(state_space);
        if space.is_none() && !self.eat(".reg") {
            return self.unexpected("a declaration");
        }
        let (mut align, mut lanes, mut pointee) = (None, None, None);
        let (mut opaque, mut is_managed, mut is_odd) = (None, false, false);
        let ty = loop {
            if self.text == ".align" {
                is_odd |= align.replace(self.alignment()?).is_some();
            } else if self.eat(".attribute") {
                ["(", ".managed", ")"].into_iter().try_for_each(|text| self.expect(text))?;
                is_managed = true;
            } else if let Some(len) = self.directive(vector_len) {
                lanes = Some(len);
            } else if let Some(ty) = self.directive(Scalar::named) {
                break ty;
            } else if let Some((_, kind)) = marks::REFERENCES.into_iter().find(|it| self.eat(it.0)) {
                // Only its handle can be taken, for which its address stands.
                opaque = Some(kind);
                break Scalar::bits(64);
            } else {
                return self.unexpected("a type");
            }
        };
        if self.eat(".ptr") {
            let space = self.directive(state_space).unwrap_or(AddrSpace::GENERIC);
            pointee = Some((space, if self.text == ".align" { self.alignment()? } else { 4 }));
        } else if self.text == ".align" {
            (align, is_odd) = (Some(self.alignment()?), true);
        }
        let size = ty.bytes() * u64::from(lanes.unwrap_or(1));
        // ptxas does not take these at their word, and these two kinds of variable are found by their place.
        let is_placed =
            space == Some(AddrSpace::PARAM) || (space == Some(AddrSpace::SHARED) && linkage.is_none());
        if is_odd || (is_placed && align.is_some_and(|it| it < size)) {
            self.promise = Some("an `.align` that is repeated, follows the type or is less than the type's");
        }
        Ok(Variable {
            place: self.place(),
            linkage,
            space,
            align: align.unwrap_or(size),
            ty,
            vector_len: lanes,
            name: "",
            count: None,
            is_array: false,
            opaque,
            fields: None,
            is_managed,
            pointee,
            size,
            initializer: Vec::new(),
        })
    }

    fn alignment(&mut self) -> Parsed<u64> {
        self.advance();
        let (start, align) = (self.place(), self.integer()?);
        veriptx_ir::wellformed::check_alignment(align).map_err(|message| start.fault(message))?;
        Ok(align)
    }

    fn declarator(&mut self, kind: &Variable<'t>) -> Parsed<Variable<'t>> {
        let (place, name) = (self.place(), self.name()?);
        let mut count = None;
        if self.eat("<") {
            count = Some(self.integer()?);
            self.expect(">")?;
        }
        // The first length may be left to the initializer.
        let mut lengths = Vec::new();
        while lengths.len() < MOST_DIMENSIONS && self.eat("[") {
            lengths.push(if lengths.is_empty() && self.text == "]" { 0 } else { self.integer()? });
            self.expect("]")?;
        }
        let is_array = !lengths.is_empty();
        lengths.extend(kind.vector_len.map(u64::from));
        let size_of = |lengths: &[u64]| {
            let grow = |size: u64, &len| size.checked_mul(len).filter(|&size| size <= LARGEST_VARIABLE);
            lengths
                .iter()
                .rev()
                .try_fold(kind.ty.bytes(), grow)
                .ok_or_else(|| place.fault("this is too large"))
        };
        size_of(&lengths)?;

        let (mut initializer, mut fields) = (Vec::new(), None);
        if kind.opaque.is_some() && self.eat("=") {
            fields = Some(self.opaque_fields()?);
        } else if self.eat("=") {
            let given = self.initializer(&lengths, 0, &mut initializer)?;
            if let Some(first @ 0) = lengths.first_mut() {
                *first = given;
            }
        }
        let size = size_of(&lengths)?;
        if size > u32::MAX.into() {
            self.promise = Some("a variable of 4 GiB or more, whose size ptxas cuts to 32 bits");
        }
        Ok(Variable { place, name, count, is_array, size, initializer, fields, ..*kind })
    }

    /// `{ filter_mode = nearest, ... }`, with no braces.
    fn opaque_fields(&mut self) -> Parsed<String> {
        let field = |cursor: &mut Self| {
            let (name, ()) = (cursor.name()?, cursor.expect("=")?);
            let value = if cursor.at_name() { cursor.name()?.into() } else { cursor.integer()?.to_string() };
            Ok(format!("{name} = {value}"))
        };
        self.expect("{")?;
        Ok(self.list("}", field)?.join(", "))
    }

    /// Reads the part that starts at the element `first`, and gives the number of its members.
    fn initializer(&mut self, lengths: &[u64], first: u64, all: &mut Vec<(u64, Element<'t>)>) -> Parsed<u64> {
        let Some((&len, inner)) = lengths.split_first() else {
            // The manual fills the gap with zeros, and ptxas closes it.
            if first != all.len() as u64 {
                return Err(self.place().fault("a list before this one is too short"));
            }
            all.push((first, self.element()?));
            return Ok(1);
        };
        self.expect("{")?;
        let (stride, mut given) = (inner.iter().fold(1, |all: u64, &len| all.saturating_mul(len)), 0u64);
        self.list("}", |cursor| {
            if stride == 0 || (len != 0 && given == len) {
                return Err(cursor.place().fault("there are too many elements"));
            }
            cursor.initializer(inner, first.saturating_add(given.saturating_mul(stride)), all)?;
            given += 1;
            Ok(())
        })?;
        Ok(given)
    }

    fn element(&mut self) -> Parsed<Element<'t>> {
        if self.at_name() {
            return Ok(Element::Address(self.reference()?));
        }
        let (start, number) = (self.place(), self.constant()?);
        if !self.eat("(") {
            return Ok(Element::Number(number));
        }
        let selects =
            |&byte: &u32| matches!(number, Literal::Integer { bits, .. } if bits == 0xff << (8 * byte));
        let byte = (0..8).find(selects).ok_or_else(|| start.fault("a mask selects one whole byte"))?;
        let element = match self.at_name() {
            true => Element::Byte(self.reference()?, byte),
            false => Element::Number(Literal::Integer {
                bits: self.integer()? >> (8 * byte) & 0xff,
                signed: false,
            }),
        };
        self.expect(")")?;
        Ok(element)
    }

    fn reference(&mut self) -> Parsed<Reference<'t>> {
        let mut name = self.name()?;
        let generic = name == "generic" && self.eat("(");
        if generic {
            name = self.name()?;
            self.expect(")")?;
        }
        Ok(Reference { name, generic, offset: self.displacement()? })
    }
}
