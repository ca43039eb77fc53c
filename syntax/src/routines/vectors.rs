//! The intrinsics on vectors that are not simply done lane by lane.

use veriptx_ir::{Flags, Type};

use super::Site;

pub(super) fn routine(site: &Site) -> Option<String> {
    let (name, last) = (site.intrinsic()?, site.data.op.operands().len().checked_sub(1)?);
    let vector = site.operand_type(last)?;
    let (len, ty) = (vector.vector_len()?, vector.scalar());
    let take = |x: char, n| format!("%{x}{n} = extractelement {vector} %{x}, i64 {n}\n");
    if name.ends_with(".with.overflow") {
        let (result, pair) = (&site.data.ty, Type::tuple(vec![ty.clone(), Type::BOOL]));
        let flags = vector.with_scalar(Type::BOOL);
        let lane = |n| {
            format!(
                "{}{}%pair{n} = call {pair} @llvm.{name}({ty} %a{n}, {ty} %b{n})
                 %value{n} = extractvalue {pair} %pair{n}, 0
                 %flag{n} = extractvalue {pair} %pair{n}, 1
                 %values{next} = insertelement {vector} %values{n}, {ty} %value{n}, i64 {n}
                 %flags{next} = insertelement {flags} %flags{n}, i1 %flag{n}, i64 {n}\n",
                take('a', n),
                take('b', n),
                next = n + 1
            )
        };
        return Some(format!(
            "%values0 = bitcast {vector} zeroinitializer to {vector}
             %flags0 = bitcast {flags} zeroinitializer to {flags}
             {}%first = insertvalue {result} zeroinitializer, {vector} %values{len}, 0
             %both = insertvalue {result} %first, {flags} %flags{len}, 1
             ret {result} %both",
            (0..len).map(lane).collect::<String>()
        ));
    }

    // A reduction goes from the first lane to the last. That of floats may have a number to start from.
    let (operator, x) = (name.strip_prefix("vector.reduce.")?, ['a', 'b'][last]);
    let flags = if site.data.flags.contains(Flags::CONTRACT) { "contract" } else { "" };
    let (mut text, mut total) =
        if last == 0 { (take(x, 0), "%a0".to_owned()) } else { (String::new(), "%a".into()) };
    for n in u64::from(last == 0)..len {
        let call = |name: &str| format!("call {ty} @llvm.{name}({ty} {total}, {ty} %{x}{n})");
        let step = match operator {
            "smin" | "smax" | "umin" | "umax" => call(operator),
            "fmin" | "fmax" => call(&format!("{}num", &operator[1..])),
            "fminimum" | "fmaximum" => call(&operator[1..]),
            _ => format!("{operator} {flags} {ty} {total}, %{x}{n}"),
        };
        text += &format!("{}%total{n} = {step}\n", take(x, n));
        total = format!("%total{n}");
    }
    Some(format!("{text}ret {ty} {total}"))
}
