//! PTX inside an LLVM module: inline asm, and the intrinsics that stand for an instruction.
//!
//! All the pieces in one function share its registers, so a carry or a `.reg` passes from one to the next.

use cranelift_entity::SecondaryMap;
use veriptx_ir::intrinsics::generated::as_list;
use veriptx_ir::intrinsics::matrix::Matrix;
use veriptx_ir::intrinsics::texture::Texture;
use veriptx_ir::intrinsics::{Intrinsic, Kind, template};
use veriptx_ir::ssa::Register;
use veriptx_ir::{
    AddrSpace, Attachments, Block, Call, Callee, CastOp, Constant, Function, InlineAsm, Inst, Module, Op,
    Type, Value,
};

use super::body::{Body, OPERAND_PREFIX};
use super::{Purpose, debug, syntax};

pub fn expand(original: &Module, purpose: Purpose) -> Module {
    let mut module = original.clone();
    for function in original.definitions() {
        if function.insts().any(|inst| function[inst].op.as_call().is_some_and(stands_for_ptx))
            && let Some(expanded) = expand_function(&mut module, function, purpose)
        {
            module.functions[&function.name] = expanded;
        }
    }
    module
}

fn stands_for_ptx(call: &Call) -> bool {
    match &call.callee {
        Callee::Asm(_) => true,
        Callee::Direct(_, Some(row)) => {
            let stays = matches!(row.kind, Kind::Integer(_) | Kind::Register(_) | Kind::Exit)
                || row.name.starts_with("nvvm.read.ptx.sreg.");
            let is_family = row.name.starts_with("nvvm.") && row.name.ends_with('*');
            !stays && (row.ptx.is_some() || is_family || row.name.starts_with("nvvm.ldu."))
        }
        _ => false,
    }
}

fn expand_function(module: &mut Module, original: &Function, purpose: Purpose) -> Option<Function> {
    let mut function = original.clone();
    for block in std::mem::take(&mut function.layout) {
        function[block].insts.clear();
    }
    let mut body = Body::new(module, None, function, purpose);
    // The block in which each of the original ones now ends.
    let (mut ends, mut count) = (SecondaryMap::<Block, Option<Block>>::new(), 0);
    for &block in &original.layout {
        body.code.enter(block);
        // The debug records of a call that is gone wait for the next instruction.
        let mut records = Vec::new();
        for &inst in &original[block].insts {
            let data = &original[inst];
            let call = data.op.as_call().filter(|call| stands_for_ptx(call));
            if let Some((pointer, access)) =
                call.and_then(|call| call.as_uniform_load(&body.module.layout, original))
            {
                let load = &mut body.code.function_mut()[inst];
                load.op = Op::Load { pointer, access };
                load.metadata.0.retain(|(kind, _)| **kind == *"dbg");
                load.metadata.0.extend([debug::invariant_load(), debug::uniform_load()]);
            } else if let Some(call) = call {
                let location = data.metadata.get("dbg").map(|location| ("dbg".into(), location.clone()));
                (body.code.line, body.code.metadata) =
                    (data.line, Attachments(location.into_iter().collect()));
                count += 1;
                if body.attempt(|body| replace(body, inst, call, count)).is_some() {
                    records.extend_from_slice(&data.records);
                    continue;
                }
            }
            let end = body.code.block();
            let mut function = body.code.function_mut();
            function[inst].records.splice(0..0, records.drain(..));
            function[end].insts.push(inst);
            ends[block] = Some(end);
        }
        body.code.close();
    }
    for phi in original.layout.iter().flat_map(|&block| original.phis(block)) {
        if let Op::Phi { incoming } = &mut body.code.function_mut()[phi].op {
            incoming.iter_mut().for_each(|(from, _)| *from = ends[*from].unwrap_or(*from));
        }
    }
    body.finish().ok()
}

/// A template, and how its operands are given.
struct Piece {
    template: String,
    /// The width of each output's register.
    outputs: Vec<u32>,
    inputs: Vec<(Value, Passing)>,
}

#[derive(Clone, Copy)]
enum Passing {
    /// In a register of this width.
    Register(u32),
    /// In the register of this output.
    Tied(usize),
    Immediate(i64),
}

/// Appends the meaning of `call`. Its result keeps the id `inst`, so that its uses need no change.
fn replace(body: &mut Body, inst: Inst, call: &Call, unique: u32) -> Option<()> {
    let result = &call.signature.result;
    let is_generated = call.callee.intrinsic().is_some_and(|row| row.is_generated);
    let list = as_list(result).filter(|_| is_generated).map(|(lane, len)| vec![lane.clone(); len]);
    let results = match result {
        _ if list.is_some() => list.as_deref()?,
        Type::Void => &[],
        Type::Struct(record) if !record.fields.is_empty() => &record.fields[..],
        _ => std::slice::from_ref(result),
    };
    let piece = match &call.callee {
        Callee::Asm(asm) => asm_piece(body, asm, call)?,
        callee if is_generated => generated_piece(body, callee.intrinsic()?, call, results)?,
        callee => intrinsic_piece(body, callee.name()?, callee.intrinsic()?, call, results)?,
    };
    (piece.outputs.len() == results.len()).then_some(())?;

    let is_for_proof = body.is_for_proof();
    let outputs: Vec<_> = piece.outputs.iter().map(|&width| body.registers.declare(width, None)).collect();
    body.asm_operands.clone_from(&outputs);
    body.asm_outputs = outputs.len();
    // In a loop, an output need not hold what the last iteration left in it.
    for (&output, &width) in outputs.iter().zip(&piece.outputs).filter(|_| is_for_proof) {
        body.set(output, body.code.undef(Type::Int(width)));
    }
    // A register holds one value, which no instruction of PTX treats as poison.
    let needs_freezing =
        is_for_proof && matches!(call.callee, Callee::Asm(_)) && !template::is_lone_access(&piece.template);
    for &(value, passing) in &piece.inputs {
        let register = match passing {
            Passing::Register(width) => body.registers.declare(width, None),
            Passing::Tied(output) => *outputs.get(output)?,
            Passing::Immediate(_) => body.registers.declare(64, None),
        };
        let bits = to_bits(body, value, body.registers.width(register))?;
        let is_loose = needs_freezing && body.code.known(bits).is_none();
        body.set(register, if is_loose { body.code.freeze(bits) } else { bits });
        body.asm_operands.push(register);
    }
    let spell = |number: usize, modifier: &str| {
        Some(match number.checked_sub(outputs.len()).and_then(|input| piece.inputs.get(input)) {
            Some((_, Passing::Immediate(value))) if modifier == "n" => value.wrapping_neg().to_string(),
            Some((_, Passing::Immediate(value))) => value.to_string(),
            _ => format!("{OPERAND_PREFIX}{number}"),
        })
    };
    let text = template::fill(&piece.template, unique, spell).ok()?;
    body.translate(&syntax::fragment(&text).ok()?).ok()?;

    let values = outputs.into_iter().zip(results).map(|(register, ty)| from_register(body, register, ty));
    let values = values.collect::<Option<Vec<_>>>()?;
    let Some((&last, others)) = values.split_last() else { return Some(()) };
    let b = &body.code;
    let insert = |aggregate, member, index| match list {
        Some(_) => Op::InsertElement { vector: aggregate, element: member, index: b.int(32, index as i64) },
        None => Op::InsertValue { aggregate, member, path: vec![index as u32] },
    };
    let op = if result.is_aggregate() || list.is_some() {
        let add = |all, (index, &member)| b.emit(insert(all, member, index), result.clone());
        insert(
            others.iter().enumerate().fold(b.constant(Constant::poison(result.clone())), add),
            last,
            others.len(),
        )
    } else {
        Op::Cast { op: CastOp::Bitcast, value: last }
    };
    let (block, mut data) = (b.block(), b.data(op, result.clone()));
    let mut function = b.function_mut();
    data.name = function[inst].name.take();
    function[inst] = data;
    function[block].insts.push(inst);
    Some(())
}

fn asm_piece(body: &Body, asm: &InlineAsm, call: &Call) -> Option<Piece> {
    let (outputs, inputs) = template::constraints(&asm.constraints);
    let input = |(constraint, &arg): (&&str, &Value)| {
        let known = body.code.known(arg).filter(|_| constraint.contains(['n', 'i']));
        let passing = match (constraint.parse(), known) {
            (Ok(output), _) => Passing::Tied(output),
            (_, Some(bits)) => Passing::Immediate(bits.to_i64()?),
            _ => Passing::Register(template::register_width(constraint)?),
        };
        Some((arg, passing))
    };
    (inputs.len() == call.args.len()).then_some(())?;
    Some(Piece {
        template: asm.text.clone(),
        outputs: outputs.into_iter().map(template::register_width).collect::<Option<_>>()?,
        inputs: inputs.iter().zip(&call.args).map(input).collect::<Option<_>>()?,
    })
}

fn generated_piece(body: &Body, row: &Intrinsic, call: &Call, results: &[Type]) -> Option<Piece> {
    let (b, instance) = (&body.code, row.instantiate(&body.module.layout, &body.code.function(), call)?);
    let registers = |vector| match as_list(&b.type_of(vector)) {
        Some((ty, len)) => (0..len as i64)
            .map(|lane| b.emit(Op::ExtractElement { vector, index: b.int(32, lane) }, ty.clone()))
            .collect(),
        None => vec![vector],
    };
    let input = |value| Some((value, Passing::Register(bit_width(body, &b.type_of(value))?)));
    Some(Piece {
        template: instance.template,
        outputs: results.iter().map(|ty| bit_width(body, ty)).collect::<Option<_>>()?,
        inputs: instance.inputs.into_iter().flat_map(registers).map(input).collect::<Option<_>>()?,
    })
}

fn intrinsic_piece(body: &Body, name: &str, row: &Intrinsic, call: &Call, results: &[Type]) -> Option<Piece> {
    let mut args = call.args.clone();
    // The families take a pointer to any space. This gives the modifier for it, or else makes it generic.
    let mut address_among = |spaces: &[AddrSpace]| {
        let pointer = args.first_mut()?;
        Some(match body.code.type_of(*pointer) {
            Type::Ptr(space @ AddrSpace::GLOBAL) if spaces.contains(&space) => ".global",
            Type::Ptr(space @ AddrSpace::SHARED) if spaces.contains(&space) => ".shared",
            Type::Ptr(_) => {
                *pointer = body.in_space(*pointer, AddrSpace::GENERIC);
                ""
            }
            _ => return None,
        })
    };
    let template = if let Some(template) = row.ptx {
        template.to_owned()
    } else if row.name == "nvvm.atomic.*" {
        scoped_atomic(name, address_among(&[AddrSpace::GLOBAL, AddrSpace::SHARED])?, results.first()?)?
    } else if let Some(texture) = Texture::named(name, &call.signature) {
        texture.template
    } else {
        let matrix = Matrix::named(name, call.args.len())?;
        let fields: Vec<_> =
            (0..results.len() + call.args.len()).map(|number| format!("${number}")).collect();
        let (results, mut args) = (&fields[..results.len()], fields[results.len()..].to_vec());
        let space = if matrix.spaces.is_empty() { "" } else { address_among(matrix.spaces)? };
        if !matrix.spaces.is_empty() {
            args[0] = format!("[{}]", args[0]);
        }
        matrix.text(space, results, &args)
    };
    // An address is given in 64 bits, however short its pointer.
    let width = |ty: &Type| if let Type::Ptr(_) = ty { Some(64) } else { bit_width(body, ty) };
    let input = |&arg| Some((arg, Passing::Register(width(&body.code.type_of(arg))?)));
    Some(Piece {
        template,
        outputs: results.iter().map(width).collect::<Option<_>>()?,
        inputs: args.iter().map(input).collect::<Option<_>>()?,
    })
}

/// `llvm.nvvm.atomic.add.gen.i.cta` and its kin.
fn scoped_atomic(name: &str, space: &str, ty: &Type) -> Option<String> {
    let [_, _, _, op, "gen", _, scope @ ("cta" | "sys"), ..] = name.split('.').collect::<Vec<_>>()[..] else {
        return None;
    };
    let ty = match (op, ty) {
        ("add", Type::Float(kind)) if kind.width() == 16 => {
            format!("noftz.{}", veriptx_ir::intrinsics::type_suffix(ty))
        }
        ("add", Type::Float(_)) => veriptx_ir::intrinsics::type_suffix(ty),
        ("add" | "min" | "max", Type::Int(width)) => format!("s{width}"),
        ("inc" | "dec", Type::Int(width)) => format!("u{width}"),
        (_, Type::Int(width)) => format!("b{width}"),
        _ => return None,
    };
    Some(format!("atom.{scope}{space}.{op}.{ty} $0, [$1], $2{};", if op == "cas" { ", $3" } else { "" }))
}

/// Of a type that a register can hold.
fn bit_width(body: &Body, ty: &Type) -> Option<u32> {
    let fits = matches!(ty, Type::Ptr(_)) || matches!(ty.scalar(), Type::Int(_) | Type::Float(_));
    fits.then(|| body.module.layout.bit_size(ty))
        .filter(|width| (1..=128).contains(width))
        .map(|width| width as u32)
}

fn to_bits(body: &Body, value: Value, width: u32) -> Option<Value> {
    let (b, ty) = (&body.code, body.code.type_of(value));
    Some(match ty {
        Type::Ptr(_) => b.cast(CastOp::PtrToInt, value, Type::Int(width)),
        _ => b.resize(b.bitcast(value, Type::Int(bit_width(body, &ty)?)), width, false),
    })
}

fn from_register(body: &mut Body, register: Register, ty: &Type) -> Option<Value> {
    let (bits, b) = (body.get(register), &body.code);
    Some(match ty {
        Type::Ptr(_) => b.cast(CastOp::IntToPtr, bits, ty.clone()),
        _ => b.bitcast(b.resize(bits, bit_width(body, ty)?, false), ty.clone()),
    })
}
