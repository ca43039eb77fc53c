//! The signatures in the table, and the names of overloads.

use super::lookup;
use crate::{FloatKind, Signature, Type};

/// The result and the parameters of a pattern. A comma inside braces belongs to a struct.
pub(crate) fn words(pattern: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0 && matches!(c, '(' | ',' | ')')
    };
    pattern.split(separates).map(str::trim).filter(|word| !word.is_empty())
}

/// If `signature` fits a pattern of the intrinsic table, the types that the pattern leaves open, in order.
pub fn overloaded_types<'s>(pattern: &str, signature: &'s Signature) -> Option<Vec<&'s Type>> {
    let mut types = std::iter::once(&signature.result).chain(&signature.params);
    let mut open = Vec::new();
    let mut bound: [Option<&Type>; 3] = [None; 3];
    for word in words(pattern) {
        let (word, ty) = (word.trim_start_matches("imm "), types.next()?);
        let (variable, fits) = match word {
            "I" => (Some(0), ty.int_width().is_some()),
            "F" => (Some(1), ty.float_kind().is_some()),
            "T" => (Some(2), ty.is_value()),
            "int" => (None, matches!(ty, Type::Int(_))),
            "ptr" => (None, matches!(ty, Type::Ptr(_))),
            _ if word == "_" || is_spelled(ty, word) => continue,
            _ => return None,
        };
        match variable.and_then(|variable: usize| bound[variable].replace(ty)) {
            Some(earlier) if earlier == ty => {}
            None if fits => open.push(ty),
            _ => return None,
        }
    }
    (types.next().is_none() && !signature.variadic).then_some(open)
}

fn is_spelled(ty: &Type, word: &str) -> bool {
    match ty {
        Type::Void => word == "void",
        Type::Int(width) => word.strip_prefix('i').is_some_and(|digits| digits.parse() == Ok(*width)),
        Type::Ptr(space) => word.strip_prefix('p').is_some_and(|digits| digits.parse() == Ok(space.0)),
        Type::Float(kind) => FloatKind::from_keyword(word) == Some(*kind),
        _ => ty.to_string().replace(' ', "") == word.replace(' ', ""),
    }
}

/// Appends its types to the name of an overloaded intrinsic that has none: `llvm.smin` becomes `llvm.smin.i32`.
pub fn mangle(name: &str, signature: &Signature) -> String {
    // Among NVVM's intrinsics, a row may stand for several that are not overloads of one.
    let row = lookup(name).filter(|row| name.ends_with(row.name) && !row.name.starts_with("nvvm."));
    let types = row.and_then(|row| overloaded_types(row.signature, signature)).unwrap_or_default();
    types.into_iter().fold(name.to_owned(), |name, ty| format!("{name}.{}", type_suffix(ty)))
}

pub fn type_suffix(ty: &Type) -> String {
    match ty {
        Type::Vector(vector) => format!("v{}{}", vector.len, type_suffix(&vector.element)),
        Type::Ptr(space) => format!("p{}", space.0),
        Type::Float(FloatKind::BFloat) => "bf16".to_owned(),
        Type::Float(FloatKind::PpcDoubleDouble) => "ppcf128".to_owned(),
        Type::Float(kind) => format!("f{}", kind.width()),
        Type::Int(width) => format!("i{width}"),
        _ => "any".to_owned(),
    }
}
