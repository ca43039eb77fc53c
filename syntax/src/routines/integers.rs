//! Integer arithmetic that takes several instructions, and whose proof from its definition would take z3 too long: most of
//! that on more than 64 bits, and some at odd widths.

use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::{BinaryOp, IntPredicate, Op, Type};

use super::halves::{join, split};
use super::{Site, resize};

pub(super) fn routine(site: &Site) -> Option<String> {
    let width = site.operand_type(0)?.int_width().filter(|&width| width <= 128)?;
    let is_wide = width > 64;
    match (&site.data.op, site.data.op.intrinsic()) {
        (&Op::Binary { op, .. }, _) if is_wide => wide_binary(op, width, site.constant(1).is_some()),
        (&Op::IntCompare { predicate, .. }, _) if is_wide => Some(wide_comparison(predicate, width)),
        (_, Some(Kind::Integer(op @ (IntegerOp::Fshl | IntegerOp::Fshr))))
            if is_wide || !width.is_power_of_two() || (width == 64 && site.constant(2).is_none()) =>
        {
            Some(funnel_shift(op == IntegerOp::Fshl, width))
        }
        (_, Some(Kind::Integer(op @ (IntegerOp::SMulOverflow | IntegerOp::UMulOverflow))))
            if (33..=64).contains(&width) =>
        {
            Some(long_product(op == IntegerOp::SMulOverflow, width))
        }
        (_, Some(Kind::Integer(op))) if is_wide => wide_intrinsic(op, width),
        _ => None,
    }
}

/// With one factor shifted to the top, the product overflows `width` bits if it overflows 64.
fn long_product(is_signed: bool, width: u32) -> String {
    let (extension, kind, fill) = if is_signed { ("sext", "ll", "%sign") } else { ("zext", "ull", "0") };
    format!(
        "{}
         {}
         %top = shl i64 %x, {}
         %low = mul i64 %top, %y
         %high = call i64 @llvm.nvvm.mulhi.{kind}(i64 %top, i64 %y)
         %sign = ashr i64 %low, 63
         %overflows = icmp ne i64 %high, {fill}
         %value = mul i{width} %a, %b
         {}",
        resize("x", extension, "%a", width, 64),
        resize("y", extension, "%b", width, 64),
        64 - width,
        with_flag(width)
    )
}

/// Returns `%value` and `%overflows`.
fn with_flag(width: u32) -> String {
    let pair = Type::tuple(vec![Type::Int(width), Type::BOOL]);
    format!(
        "%first = insertvalue {pair} zeroinitializer, i{width} %value, 0
         %both = insertvalue {pair} %first, i1 %overflows, 1
         ret {pair} %both"
    )
}

fn wide_binary(op: BinaryOp, width: u32, is_by_constant: bool) -> Option<String> {
    // Bits cross from the half `from` to the half `to`. Shifting by one first keeps every amount below 64.
    let shift = |from, to, inner, back, fill: &str| {
        format!(
            "%amount = and i64 %b.low, 63
             %rest = xor i64 %amount, 63
             %fill = {fill}
             %flipped = xor i64 %a.{from}, %fill
             %shifted = {inner} i64 %flipped, %amount
             %moved = xor i64 %shifted, %fill
             %kept = {inner} i64 %a.{to}, %amount
             %once = {back} i64 %a.{from}, 1
             %crossing = {back} i64 %once, %rest
             %joined = or i64 %kept, %crossing
             %whole = and i64 %b.low, 64
             %is_long = icmp ne i64 %whole, 0
             %r.{to} = select i1 %is_long, i64 %moved, i64 %joined
             %r.{from} = select i1 %is_long, i64 %fill, i64 %moved"
        )
    };
    let body = match op {
        BinaryOp::Sub => "
            %r.low = sub i64 %a.low, %b.low
            %borrows = icmp ult i64 %a.low, %b.low
            %borrow = zext i1 %borrows to i64
            %difference = sub i64 %a.high, %b.high
            %r.high = sub i64 %difference, %borrow"
            .into(),
        BinaryOp::Mul => "
            %r.low = mul i64 %a.low, %b.low
            %carried = call i64 @llvm.nvvm.mulhi.ull(i64 %a.low, i64 %b.low)
            %first = mul i64 %a.low, %b.high
            %second = mul i64 %a.high, %b.low
            %cross = add i64 %first, %second
            %r.high = add i64 %carried, %cross"
            .into(),
        BinaryOp::AShr => shift("high", "low", "lshr", "shl", "ashr i64 %a.high, 63"),
        _ if is_by_constant => return None,
        BinaryOp::Shl => shift("low", "high", "shl", "lshr", "bitcast i64 0 to i64"),
        BinaryOp::LShr => shift("high", "low", "lshr", "shl", "bitcast i64 0 to i64"),
        _ => return None,
    };
    let operands = ['a', 'b'].map(|x| split(x, &x.to_string(), width, op == BinaryOp::AShr)).join("\n");
    Some(format!("{operands}\n{body}\n{}\nret i{width} %r", join("r", "r", width)))
}

fn wide_comparison(predicate: IntPredicate, width: u32) -> String {
    let is_signed = predicate.keyword().starts_with('s');
    format!(
        "{}
         %is_tie = icmp eq i64 %a.high, %b.high
         %by_low = icmp {} i64 %a.low, %b.low
         %by_high = icmp {predicate} i64 %a.high, %b.high
         %r = select i1 %is_tie, i1 %by_low, i1 %by_high
         ret i1 %r",
        ['a', 'b'].map(|x| split(x, &x.to_string(), width, is_signed)).join("\n"),
        predicate.keyword().replace('s', "u")
    )
}

fn funnel_shift(is_left: bool, width: u32) -> String {
    let int = Type::Int(width);
    let amount = if width.is_power_of_two() {
        format!("and {int} %c, {}", width - 1)
    } else {
        format!("urem {int} %c, {width}")
    };
    let ([ahead, kept], [back, crossing]) =
        if is_left { (["shl", "%a"], ["lshr", "%b"]) } else { (["lshr", "%b"], ["shl", "%a"]) };
    format!(
        "%amount = {amount}
         %rest = sub {int} {}, %amount
         %kept = {ahead} {int} {kept}, %amount
         %once = {back} {int} {crossing}, 1
         %crossing = {back} {int} %once, %rest
         %r = or {int} %kept, %crossing
         ret {int} %r",
        width - 1
    )
}

fn wide_intrinsic(op: IntegerOp, width: u32) -> Option<String> {
    use IntegerOp::*;
    let (int, most) = (Type::Int(width), u128::MAX >> (129 - width));
    let pair = Type::tuple(vec![int.clone(), Type::BOOL]);
    let choose = |test, then, otherwise| {
        format!("%test = icmp {test}\n%r = select i1 %test, {int} {then}, {int} {otherwise}\nret {int} %r")
    };
    let extremum = |predicate| choose(format!("{predicate} {int} %a, %b"), "%a", "%b");
    let checked = |name, x, y| {
        format!(
            "%pair = call {pair} @llvm.{name}.with.overflow({int} {x}, {int} {y})
             %wrapped = extractvalue {pair} %pair, 0
             %wraps = extractvalue {pair} %pair, 1"
        )
    };
    let saturate = |name, limit: &str| {
        format!(
            "{}\n{limit}\n%r = select i1 %wraps, {int} %limit, {int} %wrapped\nret {int} %r",
            checked(name, "%a", "%b")
        )
    };
    let by_sign = format!(
        "%is_negative = icmp slt {int} %a, 0\n%limit = select i1 %is_negative, {int} {}, {int} {most}",
        most + 1
    );
    // Adding what is not negative gives no less, and subtracting it no more.
    let sum = |op, [after, before]: [&str; 2], sign| {
        format!(
            "%value = {op} {int} %a, %b
             %went_back = icmp {sign}lt {int} {after}, {before}
             %should = {}
             %overflows = xor i1 %went_back, %should
             {}",
            if sign == 's' { format!("icmp slt {int} %b, 0") } else { "bitcast i1 false to i1".into() },
            with_flag(width)
        )
    };
    let count = |name, flag, total: &str| {
        format!(
            "{}
             %low = call i64 @llvm.{name}(i64 %a.low{flag})
             %high = call i64 @llvm.{name}(i64 %a.high{flag})
             %sum = add i64 %low, %high
             {total}
             %r = zext i64 %total to {int}
             ret {int} %r",
            split('a', "a", width, false)
        )
    };
    let zeros = |name, first, last: String| {
        let total = format!(
            "%is_empty = icmp eq i64 %a.{first}, 0\n%zeros = select i1 %is_empty, i64 %sum, i64 %{first}\n%total = {last}"
        );
        count(name, ", i1 false", &total)
    };
    Some(match op {
        SMin => extremum("slt"),
        SMax => extremum("sgt"),
        UMin => extremum("ult"),
        UMax => extremum("ugt"),
        Abs => {
            format!("%negated = sub {int} 0, %a\n{}", choose(format!("slt {int} %a, 0"), "%negated", "%a"))
        }
        Ctpop => count("ctpop", "", "%total = bitcast i64 %sum to i64"),
        Ctlz => zeros("ctlz", "high", format!("sub i64 %zeros, {}", 128 - width)),
        Cttz => zeros("cttz", "low", format!("call i64 @llvm.umin(i64 %zeros, i64 {width})")),
        UAddOverflow => sum("add", ["%value", "%a"], 'u'),
        SAddOverflow => sum("add", ["%value", "%a"], 's'),
        USubOverflow => sum("sub", ["%a", "%value"], 'u'),
        SSubOverflow => sum("sub", ["%a", "%value"], 's'),
        UAddSat => saturate("uadd", &format!("%limit = bitcast {int} -1 to {int}")),
        USubSat => saturate("usub", &format!("%limit = bitcast {int} 0 to {int}")),
        SAddSat => saturate("sadd", &by_sign),
        SSubSat => saturate("ssub", &by_sign),
        // At most one of the two cross products may be other than zero, and it must fit in the upper half.
        UMulOverflow => format!(
            "{}
             {}
             %a.is_long = icmp ne i64 %a.high, 0
             %b.is_long = icmp ne i64 %b.high, 0
             %are_long = and i1 %a.is_long, %b.is_long
             %upper = or i64 %a.high, %b.high
             %lower = select i1 %a.is_long, i64 %b.low, i64 %a.low
             %cross = mul i64 %upper, %lower
             %beyond = call i64 @llvm.nvvm.mulhi.ull(i64 %upper, i64 %lower)
             %carried = call i64 @llvm.nvvm.mulhi.ull(i64 %a.low, i64 %b.low)
             %high = add i64 %cross, %carried
             %carries = icmp ult i64 %high, %cross
             %is_beyond = icmp ne i64 %beyond, 0
             %is_above = icmp ugt i64 %high, {}
             %early = or i1 %are_long, %is_beyond
             %late = or i1 %carries, %is_above
             %overflows = or i1 %early, %late
             %value = mul {int} %a, %b
             {}",
            split('a', "a", width, false),
            split('b', "b", width, false),
            u64::MAX >> (128 - width),
            with_flag(width)
        ),
        SMulOverflow => format!(
            "%x = call {int} @llvm.abs({int} %a, i1 false)
             %y = call {int} @llvm.abs({int} %b, i1 false)
             {}
             %signs = xor {int} %a, %b
             %is_negative = icmp slt {int} %signs, 0
             %limit = select i1 %is_negative, {int} {}, {int} {most}
             %is_above = icmp ugt {int} %wrapped, %limit
             %overflows = or i1 %wraps, %is_above
             %value = mul {int} %a, %b
             {}",
            checked("umul", "%x", "%y"),
            most + 1,
            with_flag(width)
        ),
        _ => return None,
    })
}
