//! The routines of `ir/src/routines` are trusted to mean their operations. Here each operation is run as it is, by the
//! executor's own arithmetic, and then as PTX, on edge cases and seeded random operands. The PTX must also be proved, and
//! assemble.

mod tools;

use veriptx::ir::exec::{self, Argument, Launch};
use veriptx::ir::{self, Module};
use veriptx::pipeline::Pipeline;
use veriptx::ptx;
use veriptx::verify::{Solver, Validated, Verdict};

const THREADS: usize = 1024;
/// The bytes that a thread has in each buffer, which begin with its operand.
const SLOT: usize = 64;
const FLOATS: [&str; 4] = ["half", "bfloat", "float", "double"];
const FLUSHING: &str = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;

fn width(ty: &str) -> u32 {
    match ty {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => ty.trim_start_matches('i').parse().unwrap_or(128),
    }
}

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0 >> 32
    }

    /// Bits with long runs of zeros and ones, which is where carries and ties are.
    fn runs(&mut self, width: u32) -> u128 {
        let noise = (0..4).fold(0, |all: u128, _| all << 32 | u128::from(self.next()));
        let run = |this: &mut Self| u128::MAX.unbounded_shr(128 - this.next() as u32 % (width + 1));
        let bits = match self.next() % 4 {
            0 => noise,
            1 => noise & run(self),
            2 => run(self) ^ run(self),
            _ => run(self) ^ run(self) ^ run(self) ^ run(self),
        };
        (if self.next().is_multiple_of(4) { !bits } else { bits }) & u128::MAX >> (128 - width)
    }

    fn operand(&mut self, ty: &str) -> u128 {
        let Some(position) = FLOATS.iter().position(|it| *it == ty) else { return self.runs(width(ty)) };
        let fraction = [10, 7, 23, 52][position];
        let top = (1 << (width(ty) - 1 - fraction)) - 1;
        let exponent = match self.next() % 8 {
            0 => 0,
            1 => top,
            2 | 3 => self.next(),
            4 => top / 2 + self.next() % 130,
            _ => top / 2 - 2 + self.next() % 12,
        };
        u128::from(self.next() & 1) << (width(ty) - 1)
            | u128::from(exponent & top) << fraction
            | self.runs(fraction)
    }
}

/// An operation that makes `%r` from `%x`, `%y` and `%z`, which were loaded from `%a`, `%b` and `%c`.
struct Case {
    operand: String,
    result: String,
    body: String,
}

fn case(operand: &str, result: &str, body: String) -> Case {
    Case { operand: operand.into(), result: result.into(), body }
}

fn call(name: &str, ty: &str, count: usize) -> Case {
    let args: Vec<_> = ["x", "y", "z"][..count].iter().map(|it| format!("{ty} %{it}")).collect();
    case(ty, ty, format!("%r = call {ty} @llvm.{name}({})", args.join(", ")))
}

impl Case {
    fn kernel(&self, number: usize, attributes: &str) -> String {
        let Self { operand, result, body } = self;
        let slot = |name| format!("%{name} = getelementptr [{SLOT} x i8], ptr %{name}.all, i32 %thread\n");
        // NaNs are alike.
        let settled = match FLOATS.contains(&&**result) {
            true => format!(
                "%nan = fcmp uno {result} %r, %r\n%settled = select i1 %nan, {result} 123.0, {result} %r"
            ),
            false => format!("%settled = bitcast {result} %r to {result}"),
        };
        format!(
            "define ptx_kernel void @k{number}(ptr %a.all, ptr %b.all, ptr %c.all, ptr %out.all) {attributes} {{
             %thread = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
             {}%x = load {operand}, ptr %a
             %y = load {operand}, ptr %b
             %z = load {operand}, ptr %c
             {body}
             {settled}
             store {result} %settled, ptr %out
             ret void\n}}\n",
            ["a", "b", "c", "out"].map(slot).concat()
        )
    }

    fn compare(&self, number: usize, [source, target]: [&Module; 2], label: &str) {
        let mut random = Random(number as u64);
        let buffer = |name: &str| {
            let slots = (0..THREADS * SLOT / 16).flat_map(|_| random.operand(&self.operand).to_le_bytes());
            Argument { name: name.into(), bytes: slots.collect(), is_buffer: true }
        };
        let arguments = Vec::from(["a", "b", "c", "out"].map(buffer));
        let launch = Launch::new(format!("k{number}"), [THREADS as u32, 1, 1], [1; 3], arguments);
        let mut options = exec::Options::default();
        options.check_races = false;
        let [expected, found] = [source, target].map(|it| exec::run(it, &launch, &options).expect(label));
        assert!(
            expected.fault.is_none() && found.fault.is_none(),
            "{label}: {:?} {:?}",
            expected.fault,
            found.fault
        );
        for (index, (old, new)) in expected.arguments.iter().zip(&found.arguments).enumerate() {
            let undefined =
                |outcome: &exec::Outcome, at: usize| outcome.undefined[index].get(at).copied().unwrap_or(0);
            let differs = |&at: &usize| {
                (old.bytes[at] ^ new.bytes[at] | undefined(&found, at)) & !undefined(&expected, at) != 0
            };
            if let Some(at) = (0..old.bytes.len()).find(differs) {
                let show = |it: &Argument| {
                    u128::from_le_bytes(it.bytes[at / SLOT * SLOT..][..16].try_into().unwrap())
                };
                let operands: Vec<_> = launch.arguments[..3].iter().map(show).collect();
                panic!("{label}: on {operands:x?}, `{}` has {:x} for {:x}", old.name, show(new), show(old));
            }
        }
    }
}

fn check(archs: &[&str], attributes: &str, cases: impl IntoIterator<Item = Case>) {
    let cases: Vec<_> = cases.into_iter().collect();
    let text: String = cases.iter().enumerate().map(|(number, it)| it.kernel(number, attributes)).collect();
    let module = Validated::new(ir::text::parse(&text).unwrap()).unwrap();
    let mut unproved = Vec::new();
    for arch in archs {
        let mut options = ptx::Options::default();
        options.arch = arch.parse().unwrap();
        let text = ptx::emit(&module, &options).unwrap().text;
        tools::assemble(&text).unwrap();
        let (target, verdicts) =
            (ir::ptx::parse(&text).unwrap(), ptx::prove(&module, &text, &options, &Solver::default()));
        for (number, (case, (_, judgement))) in cases.iter().zip(verdicts).enumerate() {
            let label = format!("{arch}: {}", case.body);
            case.compare(number, [&module, &target], &label);
            if judgement.verdict != Verdict::Proved {
                unproved.push(format!("{label}: {:?}", judgement.reason));
            }
        }
    }
    assert!(unproved.is_empty(), "{}", unproved.join("\n"));
}

#[test]
fn remainders_of_floats() {
    let cases = || FLOATS.map(|ty| case(ty, ty, format!("%r = frem {ty} %x, %y")));
    check(&["sm_80"], "", cases());
    check(&["sm_80"], FLUSHING, cases());
}

#[test]
fn other_arithmetic_on_floats() {
    let of = |ty| {
        let binary =
            ["fadd", "fsub", "fmul", "fdiv"].map(|op| case(ty, ty, format!("%r = {op} {ty} %x, %y")));
        let classes = [3, 0x3fc, 0x204, 0x1fb, 0x1f8, 0x207, 0x60, 0x90, 0x10c, 0x2a5];
        let classes =
            classes.map(|mask| case(ty, "i1", format!("%r = call i1 @llvm.is.fpclass({ty} %x, i32 {mask})")));
        let calls = [("round", 1), ("canonicalize", 1), ("floor", 1), ("sqrt", 1), ("fabs", 1), ("fma", 3)];
        let extrema = [("maximum", 2), ("minimum", 2), ("maxnum", 2)];
        let calls = calls.into_iter().chain(extrema).map(move |(name, count)| call(name, ty, count));
        binary.into_iter().chain(classes).chain(calls).chain([case(
            ty,
            "i1",
            format!("%r = fcmp ole {ty} %x, %y"),
        )])
    };
    check(&["sm_50", "sm_90"], "", FLOATS.into_iter().flat_map(of));
    check(&["sm_75", "sm_80"], FLUSHING, ["bfloat", "float"].into_iter().flat_map(of));
}

#[test]
fn integers_to_floats() {
    let cases = |floats: &[&'static str], ints: &[&'static str]| {
        let pairs = floats.iter().flat_map(|&to| ints.iter().map(move |&from| (from, to)));
        let both = |(from, to)| {
            ["sitofp", "uitofp"].map(|op| case(from, to, format!("%r = {op} {from} %x to {to}")))
        };
        pairs.flat_map(both).collect::<Vec<_>>()
    };
    check(&["sm_70", "sm_80", "sm_90"], "", cases(&["bfloat"], &["i8", "i24", "i32", "i40", "i64"]));
    check(&["sm_80"], FLUSHING, cases(&FLOATS, &["i72", "i128"]));
}

#[test]
fn floats_to_integers() {
    let saturating = |from| {
        let both = move |to| {
            ["fptosi", "fptoui"].map(|op| case(from, to, format!("%r = call {to} @llvm.{op}.sat({from} %x)")))
        };
        ["i1", "i8", "i32", "i48", "i64", "i72", "i128"].into_iter().flat_map(both)
    };
    let plain =
        |from| ["fptosi", "fptoui"].map(|op| case(from, "i128", format!("%r = {op} {from} %x to i128")));
    check(&["sm_80"], "", FLOATS.into_iter().flat_map(saturating).chain(FLOATS.into_iter().flat_map(plain)));
}

#[test]
fn floats_to_shorter_floats() {
    let of = |from| {
        let bits = format!(
            "%h = call i16 @llvm.convert.to.fp16({from} %x)\n%r = call {from} @llvm.convert.from.fp16(i16 %h)"
        );
        [case(from, "bfloat", format!("%r = fptrunc {from} %x to bfloat")), case(from, from, bits)]
    };
    check(&["sm_70", "sm_80", "sm_90"], FLUSHING, ["float", "double"].into_iter().flat_map(of));
}

#[test]
fn division() {
    let of = |ty| {
        // The divisor is neither 0 nor -1.
        let divisor = format!(
            "%next = add {ty} %y, 1\n%bad = icmp ult {ty} %next, 2\n%d = select i1 %bad, {ty} 7, {ty} %y"
        );
        ["udiv", "urem", "sdiv", "srem"].map(|op| case(ty, ty, format!("{divisor}\n%r = {op} {ty} %x, %d")))
    };
    check(&["sm_80"], "", ["i24", "i48", "i72", "i128"].into_iter().flat_map(of));
    let by = |ty, divisor| {
        ["udiv", "urem", "sdiv", "srem"].map(|op| case(ty, ty, format!("%r = {op} {ty} %x, {divisor}")))
    };
    let narrow = ["i8", "i16", "i24", "i48"].into_iter().flat_map(|ty| [by(ty, 7), by(ty, -3), by(ty, 100)]);
    check(&["sm_80"], "", narrow.flatten());
}

#[test]
fn other_arithmetic_on_integers() {
    let of = |ty| {
        let shift = |op| case(ty, ty, format!("%few = and {ty} %y, 127\n%r = {op} {ty} %x, %few"));
        let binary = ["sub", "mul"].map(|op| case(ty, ty, format!("%r = {op} {ty} %x, %y")));
        let tests = ["eq", "ne", "ult", "uge", "slt", "sge"]
            .map(|it| case(ty, "i1", format!("%r = icmp {it} {ty} %x, %y")));
        let unary = ["abs", "ctlz", "cttz"]
            .map(|it| case(ty, ty, format!("%r = call {ty} @llvm.{it}({ty} %x, i1 false)")));
        let two = "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat"
            .split(' ')
            .map(move |it| call(it, ty, 2));
        let checked = ["uadd", "sadd", "usub", "ssub", "umul", "smul"].map(|it| {
            let pair = format!("%pair = call {{{ty}, i1}} @llvm.{it}.with.overflow({ty} %x, {ty} %y)");
            let parts = format!(
                "%value = extractvalue {{{ty}, i1}} %pair, 0\n%r = extractvalue {{{ty}, i1}} %pair, 1"
            );
            case(ty, "i1", format!("{pair}\n{parts}\nstore {ty} %value, ptr %c"))
        });
        let others = [
            call("ctpop", ty, 1),
            call("fshl", ty, 3),
            call("fshr", ty, 3),
            shift("shl"),
            shift("lshr"),
            shift("ashr"),
        ];
        binary.into_iter().chain(tests).chain(unary).chain(two).chain(checked).chain(others)
    };
    check(&["sm_80"], "", ["i48", "i64", "i96", "i128"].into_iter().flat_map(of));
}

#[test]
fn reductions() {
    let reduce = |name, ty, start: &str| {
        let body = format!(
            "%v = load <3 x {ty}>, ptr %a\n%r = call {ty} @llvm.vector.reduce.{name}({start}<3 x {ty}> %v)"
        );
        case(ty, ty, body)
    };
    let integers = "add mul and or xor smin smax umin umax"
        .split(' ')
        .flat_map(|it| ["i8", "i128"].map(|ty| reduce(it, ty, "")));
    let extrema = ["fmin", "fmax", "fminimum", "fmaximum"].map(|it| reduce(it, "double", ""));
    let sums = ["fadd", "fmul"].map(|it| reduce(it, "bfloat", "bfloat %y, "));
    check(&["sm_75"], "", integers.chain(extrema).chain(sums));
}

#[test]
fn atomic_updates() {
    // The value lies among others, which must not change.
    let place = |ty| format!("%which = and i32 %thread, 3\n%p = getelementptr {ty}, ptr %a, i32 %which");
    let update = |ty, op, ordering| {
        case(ty, ty, format!("{}\n%r = atomicrmw {op} ptr %p, {ty} %y {ordering}", place(ty)))
    };
    let swap = |ty| {
        let operation = format!("%pair = cmpxchg ptr %p, {ty} %x, {ty} %y acq_rel monotonic");
        let result =
            format!("%old = extractvalue {{{ty}, i1}} %pair, 0\n%ok = extractvalue {{{ty}, i1}} %pair, 1");
        case(ty, ty, format!("{}\n{operation}\n{result}\n%r = select i1 %ok, {ty} 5, {ty} %old", place(ty)))
    };
    let all = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat";
    let bytes = all.split(' ').map(|op| update("i8", op, "monotonic"));
    let others = ["i16", "i64"]
        .into_iter()
        .flat_map(|ty| ["nand", "add", "udec_wrap"].map(|op| update(ty, op, "seq_cst")));
    // A NaN's bits in memory are not settled.
    let floats = FLOATS.into_iter().flat_map(|ty| {
        ["fsub", "fmax", "fminimum"].map(|op| {
            let operation = format!("%old = atomicrmw {op} ptr %a, {ty} %y release");
            case(ty, ty, format!("{operation}\n%r = load {ty}, ptr %a\nstore {ty} %x, ptr %a"))
        })
    });
    check(
        &["sm_52", "sm_61", "sm_90"],
        "",
        bytes.chain(others).chain(floats).chain(["i8", "i16", "i32"].map(swap)),
    );
}

#[test]
fn overlapping_moves() {
    let moved = |align: u32| {
        let body = format!(
            "%up = and i32 %x, {0}
             %down = and i32 %y, {0}
             %r = and i32 %z, 31
             %to = getelementptr i8, ptr %a, i32 %up
             %from = getelementptr i8, ptr %a, i32 %down
             call void @llvm.memmove(ptr align {align} %to, ptr align {align} %from, i32 %r, i1 false)",
            32 - align
        );
        case("i32", "i32", body)
    };
    check(&["sm_80"], "", [1, 2, 4, 16].map(moved));
}

/// The rows of the table of float algebra that give the very same number.
#[test]
fn exact_algebra() {
    let widened = |op: &str, y: &str| {
        let wide = format!(
            "%a.wide = fpext float %x to double\n%b.wide = fpext float %y to double\n%wide = {op} double %a.wide, {y}"
        );
        match op.starts_with("fcmp") {
            true => case("float", "i8", format!("{wide}\n%r = zext i1 %wide to i8")),
            false => case("float", "float", format!("{wide}\n%r = fptrunc double %wide to float")),
        }
    };
    let constants = ["2.0", "-0.125", "0x47D0000000000000", "0x3810000000000000"];
    let quotients = || {
        ["float", "double"]
            .into_iter()
            .flat_map(|ty| constants.map(|it| case(ty, ty, format!("%r = fdiv {ty} %x, {it}"))))
    };
    let ops = ["fadd", "fsub", "fmul", "fdiv", "fcmp olt", "fcmp ueq"];
    let narrowed = ops.into_iter().flat_map(|op| ["%b.wide", "1.5"].map(|y| widened(op, y)));
    let identities = [
        "fmul contract float %x, 1.0",
        "fdiv contract float %x, 1.0",
        "fadd contract float -0.0, %x",
        "fsub contract float %x, 0.0",
    ];
    let all =
        quotients().chain(narrowed).chain(identities.map(|it| case("float", "float", format!("%r = {it}"))));
    for (attributes, cases) in [("", Vec::from_iter(all)), (FLUSHING, quotients().collect())] {
        for (number, case) in cases.iter().enumerate() {
            let source = ir::text::parse(&case.kernel(number, attributes)).unwrap();
            let (target, report) = Pipeline::parse("simplify-floats").unwrap().run(source.clone()).unwrap();
            assert!(report.rewrites().map(|it| it.1.applied).eq([true]), "{}", case.body);
            case.compare(number, [&source, &target], &case.body);
        }
    }
}
