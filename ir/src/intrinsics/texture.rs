//! Textures and surfaces, whose hundreds of names each spell out an instruction.

use crate::{Signature, Type};

/// The instruction that a call of `tex`, `tld4`, `suld`, `sust`, `txq`, `suq` or `istypep` stands for.
pub struct Texture {
    /// As in a row of the table.
    pub template: String,
    /// `None` if it does not sample.
    pub mode: Option<Mode>,
}

/// Where a texture's sampler comes from. A PTX module has one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It is part of the texture, as in CUDA.
    Unified,
    /// It is an operand, as in OpenCL.
    Independent,
}

const HANDLE: Type = Type::Int(64);

impl Texture {
    /// `None` if the name is not one that we know, or has another signature.
    pub fn named(name: &str, signature: &Signature) -> Option<Self> {
        let words: Vec<_> = name.strip_prefix("llvm.nvvm.")?.split('.').collect();
        let (mode, rest) = match words[..] {
            ["tex" | "tld4", "unified", ref rest @ ..] => (Some(Mode::Unified), rest),
            ["tex" | "tld4", ref rest @ ..] => (Some(Mode::Independent), rest),
            _ => (None, &words[1..]),
        };
        let mut fields = Fields { types: Vec::new(), results: 0, mode };
        let template = match (words[0], rest) {
            ("tex", _) => fields.sample("tex", rest)?,
            ("tld4", [component @ ("r" | "g" | "b" | "a"), rest @ ..])
                if matches!(rest, ["2d", _, "f32"]) =>
            {
                fields.sample(&format!("tld4.{component}"), rest)?
            }
            ("suld", _) => fields.surface("suld.b", rest)?,
            ("sust", ["b", rest @ ..]) => fields.surface("sust.b", rest)?,
            // LLVM has narrower ones too, which PTX lacks.
            ("sust", ["p", .., "i32" | "v2i32" | "v4i32", _]) => fields.surface("sust.p", &rest[1..])?,
            (opcode @ ("txq" | "suq"), _) => fields.query(opcode, &rest.join("_"))?,
            ("istypep", ["texture"]) => fields.type_test("texref"),
            ("istypep", ["surface"]) => fields.type_test("surfref"),
            ("istypep", ["sampler"]) => fields.type_test("samplerref"),
            _ => return None,
        };
        fields.fit(signature).then_some(Self { template, mode })
    }
}

struct Geometry {
    spelling: String,
    axes: usize,
    is_array: bool,
}

impl Geometry {
    /// Takes `2d` or `2d.array` off the front.
    fn split<'w>(words: &'w [&'w str]) -> Option<(Self, &'w [&'w str])> {
        let (shape, is_array, rest) = match *words {
            [shape, "array", ref rest @ ..] => (shape, true, rest),
            [shape, ref rest @ ..] => (shape, false, rest),
            [] => return None,
        };
        let axes = match shape {
            "1d" => 1,
            "2d" => 2,
            "3d" if !is_array => 3,
            "cube" => 3,
            _ => return None,
        };
        let spelling = format!("{}{shape}", if is_array { "a" } else { "" });
        Some((Self { spelling, axes, is_array }, rest))
    }
}

/// Numbers the results and then the arguments, as a template's operands are written, and notes their types.
struct Fields {
    types: Vec<Type>,
    results: usize,
    mode: Option<Mode>,
}

impl Fields {
    fn next(&mut self, ty: &Type) -> String {
        self.types.push(ty.clone());
        format!("${}", self.types.len() - 1)
    }

    fn several(&mut self, count: usize, ty: &Type) -> Vec<String> {
        (0..count).map(|_| self.next(ty)).collect()
    }

    fn results(&mut self, count: usize, ty: &Type) -> Vec<String> {
        self.results = count;
        self.several(count, ty)
    }

    fn fit(&self, signature: &Signature) -> bool {
        let (results, params) = self.types.split_at(self.results);
        let result = match results {
            [] => Type::Void,
            [only] => only.clone(),
            _ => Type::tuple(results.to_vec()),
        };
        signature.result == result && signature.params[..] == *params && !signature.variadic
    }

    /// `[texture, sampler, {layer, x, y}]`, with the parts that it has.
    fn place(&mut self, geometry: &Geometry, coordinate: &Type) -> String {
        let handles = self.several(if self.mode == Some(Mode::Independent) { 2 } else { 1 }, &HANDLE);
        let mut coordinates = self.several(geometry.is_array.into(), &Type::I32);
        coordinates.extend(self.several(geometry.axes, coordinate));
        format!("[{}, {}]", handles.join(", "), vector(coordinates))
    }

    fn sample(&mut self, opcode: &str, words: &[&str]) -> Option<String> {
        let (geometry, rest) = Geometry::split(words)?;
        let (detail, texel, coordinate) = match *rest {
            [texel, coordinate @ "f32"] => ("", texel, coordinate),
            [texel, coordinate @ "s32"] if !geometry.spelling.ends_with("cube") => ("", texel, coordinate),
            ["level", texel, coordinate @ "f32"] => (".level", texel, coordinate),
            ["grad", texel, coordinate @ "f32"] => (".grad", texel, coordinate),
            _ => return None,
        };
        let texel = texel.strip_prefix("v4").filter(|texel| matches!(*texel, "f32" | "s32" | "u32"))?;
        let type_of = |word| if word == "f32" { Type::F32 } else { Type::I32 };
        let mut operands = vec![vector(self.results(4, &type_of(texel)))];
        operands.push(self.place(&geometry, &type_of(coordinate)));
        match detail {
            ".level" => operands.push(self.next(&Type::F32)),
            ".grad" => operands.extend([(); 2].map(|()| vector(self.several(geometry.axes, &Type::F32)))),
            _ => {}
        }
        Some(format!(
            "{opcode}{detail}.{}.v4.{texel}.{coordinate} {};",
            geometry.spelling,
            operands.join(", ")
        ))
    }

    fn surface(&mut self, opcode: &str, words: &[&str]) -> Option<String> {
        let (geometry, &[data, bounds @ ("trap" | "clamp" | "zero")]) = Geometry::split(words)? else {
            return None;
        };
        let (length, width) = data.split_once('i')?;
        let (modifier, count) = match length {
            "" => ("", 1),
            "v2" => (".v2", 2),
            "v4" if width != "64" => (".v4", 4),
            _ => return None,
        };
        let element = match width {
            _ if geometry.spelling.ends_with("cube") => return None,
            // No register is as narrow as a byte.
            "8" | "16" => Type::Int(16),
            "32" | "64" => Type::Int(width.parse().ok()?),
            _ => return None,
        };
        let [first, second] = match opcode {
            "suld.b" => [vector(self.results(count, &element)), self.place(&geometry, &Type::I32)],
            _ => [self.place(&geometry, &Type::I32), vector(self.several(count, &element))],
        };
        Some(format!("{opcode}.{}{modifier}.b{width}.{bounds} {first}, {second};", geometry.spelling))
    }

    fn query(&mut self, opcode: &str, property: &str) -> Option<String> {
        let is_known = match property {
            "width" | "height" | "depth" | "array_size" | "channel_order" | "channel_data_type" => true,
            "num_samples" | "num_mipmap_levels" => opcode == "txq",
            _ => false,
        };
        let (result, handle) = (self.results(1, &Type::I32).concat(), self.next(&HANDLE));
        is_known.then(|| format!("{opcode}.{property}.b32 {result}, [{handle}];"))
    }

    fn type_test(&mut self, reference: &str) -> String {
        format!("istypep.{reference} {}, {};", self.results(1, &Type::BOOL).concat(), self.next(&HANDLE))
    }
}

/// PTX has no vector of three, and ignores a fourth coordinate.
fn vector(mut fields: Vec<String>) -> String {
    if fields.len() == 3 {
        fields.extend_from_within(2..);
    }
    format!("{{{}}}", fields.join(", "))
}
