//! Faults that no text can spell, but that a pass could make.

use std::sync::Arc;

use veriptx_ir::wellformed::check_function;
use veriptx_ir::{
    Access, Bits, Call, Callee, Constant, ConstantKind, DebugOperand, Function, Inst, Metadata, MetadataId,
    Op, Type, Value,
};

use crate::{CANONICAL, read};

const SOURCE: &str = "
define i32 @f(ptr %p) {
  %a = load i32, ptr %p
  %b = call i32 @llvm.ctpop.i32(i32 %a)
  br label %end
end:
  #dbg_value(i32 %a, !{}, !{}, !{})
  ret i32 %b
}";

#[track_caller]
fn check(message: &str, edit: impl FnOnce(&mut Function, [Inst; 4])) {
    let module = read(SOURCE);
    let mut function = module.functions["f"].clone();
    let insts = function.insts().collect::<Vec<_>>().try_into().unwrap();
    edit(&mut function, insts);
    let malformed = check_function(&module, &function).expect_err(message);
    assert!(malformed.message.contains(message), "{malformed}");
}

fn call(function: &mut Function, inst: Inst) -> &mut Call {
    let Op::Call(call) = &mut function[inst].op else { panic!("not a call") };
    call
}

#[test]
fn ids_belong_to_the_function() {
    let other = &read(CANONICAL).functions["effects"];
    let (inst, block) = (other.insts().last().unwrap(), *other.layout.last().unwrap());
    check("another function", |f, _| f.layout.push(block));
    check("another function", |f, _| {
        let entry = f.entry();
        f[entry].insts.push(inst)
    });
    check("another function", |f, [_, b, ..]| call(f, b).args[0] = inst.into());
    check("another function", |f, [_, b, ..]| call(f, b).args[0] = Value::Param(1));
    check("not in the function", |f, [_, _, jump, _]| f[jump].op = Op::Jump { target: block });
    check("another function", |f, [.., ret]| {
        f[ret].records[0].operands[0] = DebugOperand::Value(inst.into())
    });
}

#[test]
fn everything_stands_once() {
    let edit_entry = |message, edit: fn(&mut Vec<Inst>)| {
        check(message, |f, _| {
            let entry = f.entry();
            edit(&mut f[entry].insts)
        })
    };
    check("twice", |f, _| f.layout.push(f.layout[1]));
    check("not in the function", |f, _| f.layout.truncate(1));
    edit_entry("is empty", Vec::clear);
    edit_entry("two places", |insts| insts.insert(0, insts[0]));
    edit_entry("stands in no block", |insts| _ = insts.remove(0));
    edit_entry("does not end in a terminator", |insts| insts.truncate(2));
    edit_entry("end of its block", |insts| insts.swap(1, 2));
    edit_entry("does not dominate", |insts| insts.swap(0, 1));
}

#[test]
fn types_agree() {
    check("the result has type `i8`", |f, [_, _, jump, _]| f[jump].ty = Type::I8);
    check("not the type of a value", |f, [a, ..]| f[a].ty = Type::Int(0));
    check("type `void`", |f, [_, b, jump, _]| call(f, b).args[0] = jump.into());
    check("power of two", |f, [a, ..]| {
        f[a].op = Op::Load { pointer: Value::Param(0), access: Access::plain(0) }
    });
    for kind in [ConstantKind::Zero, ConstantKind::Scalar(Bits::zero(8)), ConstantKind::Members(Arc::new([]))]
    {
        check("not of type `i32`", |f, [_, b, ..]| {
            call(f, b).args[0] = f.constant(Constant { ty: Type::I32, kind })
        });
    }
}

#[test]
fn references_lead_somewhere() {
    check("is not a function", |f, [_, b, ..]| call(f, b).callee = Callee::named("g".into()));
    check("wrong row", |f, [_, b, ..]| call(f, b).callee = Callee::Direct("llvm.ctpop.i32".into(), None));
    check("out of place", |f, [_, b, ..]| call(f, b).metadata_args.push((5, Metadata::Null)));
    check("`!9` is not defined", |f, [a, ..]| {
        f[a].metadata.0.push(("a".into(), Metadata::Ref(MetadataId(9))))
    });
    check("`@g` is not defined", |f, [a, ..]| {
        let pointer = f.constant(Constant { ty: Type::PTR, kind: ConstantKind::Address("g".into()) });
        f[a].op = Op::Load { pointer, access: Access::plain(4) };
    });
}
