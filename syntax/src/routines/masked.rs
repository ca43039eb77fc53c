//! `llvm.masked.*`: a branch round the access of each lane.

use veriptx_ir::{Bits, Type};

use super::Site;

pub(super) fn routine(site: &Site) -> Option<String> {
    let call = site.data.op.as_call()?;
    let verb = call.callee.name()?.strip_prefix("llvm.masked.")?.split('.').next()?;
    let loads = match verb {
        "load" | "gather" | "expandload" => true,
        "store" | "scatter" | "compressstore" => false,
        _ => return None,
    };
    // The operands are the data of a store, the address, until LLVM 22 the alignment, the mask, and a load's defaults.
    let (address, is_older) = (usize::from(!loads), call.args.len() == 4);
    let mask = address + 1 + usize::from(is_older);
    let align = if is_older { site.constant(address + 1)?.max(1) } else { site.align(address) };
    let name = |index: usize| Some(format!("{} %{}", site.operand_type(index)?, ('a'..).nth(index)?));
    let (pointers, flags, data) = (name(address)?, name(mask)?, name(if loads { mask + 1 } else { 0 })?);
    let (vector, pointer) =
        (if loads { &site.data.ty } else { site.operand_type(0)? }, site.operand_type(address)?.scalar());
    let (len, element) = (vector.vector_len()?, vector.scalar());
    let size =
        Some(site.layout.alloc_size(element)).filter(|size| 8 * size == site.layout.bit_size(element))?;
    site.operand_type(mask).filter(|it| **it == Type::vector(len, Type::BOOL))?;

    let known = |lane| site.function.as_constant(call.args[mask])?.member(lane)?.as_int().map(Bits::is_one);
    let (mut text, mut block) = (String::new(), "entry".to_owned());
    let (mut count, mut result) = ("0".to_owned(), "zeroinitializer".to_owned());
    for n in 0..len {
        text += &format!(
            "%on{n} = extractelement {flags}, i64 {n}\n%given{n} = extractelement {data}, i64 {n}\n"
        );
        let (place, offset) = match verb {
            "load" | "store" => (format!("getelementptr {element}, {pointers}, i64 {n}"), n * size),
            "gather" | "scatter" => (format!("extractelement {pointers}, i64 {n}"), 0),
            _ => {
                text += &format!("%step{n} = zext i1 %on{n} to i64\n%count{n} = add i64 {count}, %step{n}\n");
                let before = std::mem::replace(&mut count, format!("%count{n}"));
                (format!("getelementptr {element}, {pointers}, i64 {before}"), size)
            }
        };
        let align = 1u64 << (align | offset).trailing_zeros();
        let access = match loads {
            true => {
                format!("%at{n} = {place}\n%loaded{n} = load {element}, {pointer} %at{n}, align {align}\n")
            }
            false => {
                format!("%at{n} = {place}\nstore {element} %given{n}, {pointer} %at{n}, align {align}\n")
            }
        };
        let lane = match known(n) {
            Some(false) => "given",
            Some(true) => {
                text += &access;
                "loaded"
            }
            None => {
                text += &format!(
                    "br i1 %on{n}, label %lane{n}, label %after{n}\nlane{n}:\n{access}br label %after{n}\nafter{n}:\n"
                );
                if loads {
                    text += &format!(
                        "%either{n} = phi {element} [ %loaded{n}, %lane{n} ], [ %given{n}, %{block} ]\n"
                    );
                }
                block = format!("after{n}");
                "either"
            }
        };
        if loads {
            text += &format!("%result{n} = insertelement {vector} {result}, {element} %{lane}{n}, i64 {n}\n");
            result = format!("%result{n}");
        }
    }
    Some(if loads { format!("{text}ret {vector} {result}") } else { text + "ret void" })
}
