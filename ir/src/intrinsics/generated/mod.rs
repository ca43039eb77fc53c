//! The families of Hopper and Blackwell, whose hundreds of rows are made from patterns when one is first needed.
//!
//! Their PTX is a template with two more devices. A field whose type is a vector of 32-bit lanes stands for a list of
//! registers. And `<3?a|b>` is `a` or `b` as the constant `$3` is 0 or 1, or as the pointer `$3` has 32 or 64 bits.
//! The choice `!` is not allowed.
//!
//! `tests/intrinsics.rs` holds every row against llc and ptxas.

mod multiply;
mod patterns;
mod tensor_copy;
mod tensor_memory;

use std::sync::LazyLock;

use super::{Intrinsic, Kind};
use crate::Type;

pub(super) fn rows() -> impl Iterator<Item = &'static Intrinsic> {
    static ROWS: LazyLock<Vec<Intrinsic>> = LazyLock::new(|| {
        let mut rows = Vec::new();
        [patterns::add, multiply::add, tensor_copy::add, tensor_memory::add]
            .iter()
            .for_each(|add| add(&mut rows));
        rows
    });
    ROWS.iter()
}

fn row(name: &str, signature: String, kind: Kind, ptx: String) -> Intrinsic {
    let name = format!("nvvm.{name}").leak();
    Intrinsic { name, signature: signature.leak(), kind, ptx: Some(ptx.leak()), is_generated: true }
}

/// Each way to choose among the alternatives in braces, with what was chosen. `{a|b=c}` is `a` or `b` in the name, and is
/// chosen as `a` or `c`.
fn alternatives(pattern: &str) -> Vec<(String, Vec<&str>)> {
    let Some((head, (choices, tail))) =
        pattern.split_once('{').and_then(|it| Some((it.0, it.1.split_once('}')?)))
    else {
        return vec![(pattern.into(), Vec::new())];
    };
    let tails = alternatives(tail);
    let choices = choices.split('|').map(|it| it.split_once('=').unwrap_or((it, it)));
    let all = choices.flat_map(|choice| tails.iter().map(move |tail| (choice, tail)));
    all.map(|((word, meant), (tail, rest))| (format!("{head}{word}{tail}"), [&[meant], &rest[..]].concat()))
        .collect()
}

/// Numbers the fields of a template as they are declared, and collects the signature.
struct Fields {
    result: String,
    params: Vec<String>,
    count: usize,
}

impl Fields {
    fn new() -> Self {
        Self { result: "void".into(), params: Vec::new(), count: 0 }
    }

    /// With a result of `count` members, which it gives in braces.
    fn returning(count: usize, ty: &str) -> (Self, String) {
        let result = if count == 1 { ty.into() } else { format!("{{{}}}", vec![ty; count].join(", ")) };
        let fields: Vec<_> = (0..count).map(|number| format!("${number}")).collect();
        (Self { result, params: Vec::new(), count }, format!("{{{}}}", fields.join(", ")))
    }

    fn next(&mut self, ty: &str) -> String {
        self.params.push(ty.into());
        self.count += 1;
        format!("${}", self.count - 1)
    }

    /// So many parameters, in braces.
    fn several(&mut self, count: usize, ty: &str) -> String {
        format!("{{{}}}", (0..count).map(|_| self.next(ty)).collect::<Vec<_>>().join(", "))
    }

    /// A constant parameter that chooses among `choices`, which have `|` between them.
    fn choice(&mut self, ty: &str, choices: &str) -> String {
        format!("<{}?{choices}>", &self.next(&format!("imm {ty}"))[1..])
    }

    fn into_row(self, name: &str, kind: Kind, ptx: String) -> Intrinsic {
        row(name, format!("{}({})", self.result, self.params.join(", ")), kind, ptx)
    }
}

/// The type of the lanes and their number, if a value of type `ty` is a list of registers.
pub fn as_list(ty: &Type) -> Option<(&Type, usize)> {
    Some((ty.scalar(), ty.vector_len()? as usize)).filter(|it| [Type::I32, Type::F32].contains(it.0))
}
