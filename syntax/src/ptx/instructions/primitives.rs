//! The instructions that LLVM cannot express. A table gives their operands; the executor gives their meaning.

use veriptx_ir::{AddrSpace, CastOp, Function, Type, Value};

use super::{Instruction, is_among, pair};
use crate::ptx::Result;
use crate::ptx::body::Body;
use crate::ptx::syntax::Operand;
use crate::ptx::types::{Scalar, state_space};

struct Form {
    opcodes: &'static str,
    /// The modifiers that it always has. Of `a|b` it has just one.
    required: &'static str,
    /// Those that it may have. `TYPE`, `SPACE` and `SHAPE` stand for any of their kind.
    optional: &'static str,
    /// `destination = source source ...`, each a type, `T` for the instruction's type, `[]` for an address
    /// in its next state space, `ptr` for a generic address in a register, `{}` for a matrix fragment, or
    /// `any` for a register of any width. One that ends in `?` may be left out.
    operands: &'static str,
}

const fn form(
    opcodes: &'static str,
    required: &'static str,
    optional: &'static str,
    operands: &'static str,
) -> Form {
    Form { opcodes, required, optional, operands }
}

const ARITHMETIC: &str = "TYPE rn rz rm rp ftz sat";
const BARRIER: &str = "cta aligned";
const MBARRIER: &str = "SPACE b64 relaxed acquire release cta cluster";
const ARRIVAL: &str = "SPACE b64 relaxed release cta cluster noComplete expect_tx";
const COPY: &str = "SPACE L2::64B L2::128B L2::256B";
const FRAGMENT: &str = "SPACE SHAPE TYPE aligned a b c d row col s4 u4 b1";
const PRODUCT: &str = "SHAPE TYPE aligned row col s4 u4 b1 e4m3 e5m2 satfinite and xor popc rn rz rm rp";

/// The first that fits is taken.
const FORMS: &[Form] = &[
    form("add sub mul", "", ARITHMETIC, "T = T T"),
    form("fma mad", "rn|rz|rm|rp", "TYPE ftz sat relu oob", "T = T T T"),
    form("div", "rn|rz|rm|rp|approx|full f32|f64", "ftz", "T = T T"),
    form("rcp sqrt", "rn|rz|rm|rp|approx f32|f64", "ftz", "T = T"),
    form("rsqrt sin cos lg2 ex2 tanh", "approx", "TYPE ftz", "T = T"),
    form("abs neg", "", "TYPE ftz", "T = T"),
    form("min max", "", "TYPE ftz NaN xorsign abs", "T = T T T?"),
    form("copysign", "f32|f64", "", "T = T T"),
    form("testp", "finite|infinite|number|notanumber|normal|subnormal f32|f64", "", "pred = T"),
    form("fns", "b32", "", "T = T T T"),
    form("shfl", "sync up|down|bfly|idx b32", "", "b32|pred = b32 b32 b32 b32"),
    form("vote", "sync ballot b32", "", "b32 = pred b32"),
    form("vote", "sync all|any|uni pred", "", "pred = pred b32"),
    form("match", "any sync b32|b64", "", "b32 = T b32"),
    form("match", "all sync b32|b64", "", "b32|pred = T b32"),
    form("redux", "sync add|min|max u32|s32", "", "T = T b32"),
    form("redux", "sync and|or|xor b32", "", "T = T b32"),
    form("redux", "sync min|max f32", "abs NaN", "T = T b32"),
    form("activemask", "b32", "", "b32 ="),
    form("elect", "sync", "", "b32|pred = b32"),
    form("bar", "warp sync", "", "= b32"),
    form("bar barrier", "sync", BARRIER, "= u32 u32?"),
    form("bar barrier", "arrive", BARRIER, "= u32 u32"),
    form("bar barrier", "red popc u32", BARRIER, "u32 = u32 u32? pred"),
    form("bar barrier", "red and|or pred", BARRIER, "pred = u32 u32? pred"),
    form("barrier", "cluster arrive|wait", "aligned relaxed acquire release", "="),
    form("fence membar", "proxy alias|async", "SPACE", "="),
    form("fence", "mbarrier_init release cluster", "", "="),
    form("mbarrier", "init", MBARRIER, "= [] u32"),
    form("mbarrier", "inval", MBARRIER, "= []"),
    form("mbarrier", "arrive", ARRIVAL, "b64 = [] u32?"),
    form("mbarrier", "arrive_drop", ARRIVAL, "b64 = [] u32?"),
    form("mbarrier", "expect_tx", MBARRIER, "= [] u32"),
    form("mbarrier", "complete_tx", MBARRIER, "= [] u32"),
    form("mbarrier", "test_wait", MBARRIER, "pred = [] b64"),
    form("mbarrier", "test_wait parity", MBARRIER, "pred = [] u32"),
    form("mbarrier", "try_wait", MBARRIER, "pred = [] b64 u32?"),
    form("mbarrier", "try_wait parity", MBARRIER, "pred = [] u32 u32?"),
    form("mbarrier", "pending_count b64", "", "u32 = b64"),
    form("cp", "async mbarrier arrive b64", "SPACE noinc", "= []"),
    form("cp", "async commit_group", "bulk", "="),
    form("cp", "async wait_group", "bulk read", "= u32"),
    form("cp", "async wait_all", "", "="),
    form("cp", "async ca|cg global", COPY, "= [] [] u32 any?"),
    form("cp", "async ca|cg global L2::cache_hint", COPY, "= [] [] u32 any? b64"),
    form("ldmatrix", "sync aligned m8n8 x1|x2|x4 b16", "SPACE trans", "{} = []"),
    form("stmatrix", "sync aligned m8n8 x1|x2|x4 b16", "SPACE trans", "= [] {}"),
    form("movmatrix", "sync aligned m8n8 trans b16", "", "b32 = b32"),
    form("wmma", "load sync", FRAGMENT, "{} = [] u32?"),
    form("wmma", "store sync", FRAGMENT, "= [] {} u32?"),
    form("wmma", "mma sync", PRODUCT, "{} = {} {} {}"),
    form("mma", "sync", PRODUCT, "{} = {} {} {}"),
    form(
        "isspacep",
        "global|shared|shared::cta|shared::cluster|local|const|param|param::entry",
        "",
        "pred = ptr",
    ),
    form("mapa", "", "u32 u64 shared::cluster", "T = T u32"),
    form("getctarank", "", "u32 u64 shared::cluster", "u32 = T"),
    form("nanosleep", "u32", "", "= u32"),
    form("griddepcontrol", "wait|launch_dependents", "", "="),
    form("setmaxnreg", "inc|dec sync aligned u32", "", "= u32"),
    form("brkpt", "", "", "="),
];

/// The instructions that a proof matches by their text, and that are read only to be run: each by how it starts.
const ASYNCHRONOUS: &[&str] = &[
    "wgmma.",
    "cp.async.bulk.",
    "cp.reduce.async.bulk.",
    "st.async.",
    "tensormap.",
    "fence.proxy.tensormap::generic.",
];

/// The registers in the largest fragment.
const LONGEST_FRAGMENT: usize = 8;

impl Form {
    fn fits(&self, i: &Instruction) -> bool {
        let allows = |word: &&str| {
            let kind = match word {
                _ if Scalar::named(word).is_some() => "TYPE",
                _ if state_space(word).is_some() => "SPACE",
                _ if veriptx_ir::intrinsics::matrix::dimensions(word).is_some() => "SHAPE",
                _ => word,
            };
            self.required.split([' ', '|']).any(|other| other == *word)
                || is_among(word, self.optional)
                || is_among(kind, self.optional)
        };
        is_among(i.opcode, self.opcodes)
            && self
                .required
                .split_whitespace()
                .all(|choice| choice.split('|').filter(|word| i.mentions(word)).count() == 1)
            && i.modifiers.iter().all(allows)
    }

    /// The kind of the destination if there is one, and those of the sources that the instruction has.
    fn kinds(&self, i: &Instruction) -> Result<(Option<&'static str>, Vec<&'static str>)> {
        let (destination, sources) = self.operands.split_once('=').unwrap_or_default();
        let destination = destination.split_whitespace().next();
        let mut sources: Vec<_> = sources.split_whitespace().collect();
        let most = sources.len() + destination.iter().len();
        if i.operands.len() < most {
            sources.retain(|kind| !kind.ends_with('?'));
        }
        let count = sources.len() + destination.iter().len();
        ensure!(i.operands.len() == count, "{}", i.miscounted(count));
        Ok((destination, sources.into_iter().map(|kind| kind.trim_end_matches('?')).collect()))
    }
}

pub fn translate(body: &mut Body, i: &mut Instruction) -> Result<()> {
    let form = FORMS.iter().find(|form| form.fits(i)).ok_or_else(|| i.unknown())?;
    let (destination, sources) = form.kinds(i)?;
    let type_of = |kind| match kind {
        "T" if i.types().count() == 1 => i.types().next().ok_or_else(|| i.unknown()),
        "{}" => Ok(Scalar::bits(if i.mentions("f64") { 64 } else { 32 })),
        _ => Scalar::named(kind).ok_or_else(|| i.unknown()),
    };

    let (mut args, mut spaces) = (Vec::new(), i.modifiers.iter().copied().filter_map(state_space));
    for (kind, operand) in sources.into_iter().zip(&i.operands[destination.iter().len()..]) {
        match kind {
            "[]" => args.push(body.address(operand, spaces.next().unwrap_or(AddrSpace::GENERIC))?),
            "{}" => {
                let len = fragment_len(body, operand, type_of(kind)?)?;
                args.extend(body.read_lanes(operand, type_of(kind)?, len)?);
            }
            "ptr" => {
                let address = body.read(operand, Scalar::bits(64))?;
                args.push(body.code.cast(CastOp::IntToPtr, address, Type::PTR));
            }
            "any" => {
                let width = body.register_width(operand).unwrap_or(32);
                args.push(body.read(operand, Scalar::bits(width))?);
            }
            _ => args.push(body.read(operand, type_of(kind)?)?),
        }
    }

    let types = match destination {
        None => Vec::new(),
        Some("{}") => vec![type_of("{}")?; fragment_len(body, &i.operands[0], type_of("{}")?)?],
        Some(kinds) => kinds.split('|').map(type_of).collect::<Result<_>>()?,
    };
    let results = call(body, i.mnemonic, &types, &args)?;
    i.modifiers.clear();
    match (destination, &results[..]) {
        (None, _) => Ok(()),
        (Some("{}"), _) => body.write_lanes(&i.operands[0], types[0], &results),
        (_, &[only]) => body.write(&i.operands[0], only),
        _ => pair(&i.operands[0]).into_iter().zip(results).try_for_each(|(to, value)| body.write(to, value)),
    }
}

pub fn is_asynchronous(i: &Instruction) -> bool {
    ASYNCHRONOUS.iter().any(|start| i.mnemonic.starts_with(start))
        || (i.opcode == "prefetch" && i.mentions("tensormap"))
}

/// Passes every operand, a register at its own width. Only the accumulators of `wgmma` are written.
pub fn asynchronous(body: &mut Body, i: &mut Instruction) -> Result<()> {
    // An `mbarrier` comes third, and is in the state space of the destination.
    let (mut args, mut spaces) = (Vec::new(), i.modifiers.iter().copied().filter_map(state_space).cycle());
    let mut pending = Vec::from_iter(i.operands.iter().rev());
    while let Some(operand) = pending.pop() {
        match operand {
            Operand::Address(..) => {
                args.push(body.address(operand, spaces.next().unwrap_or(AddrSpace::GENERIC))?)
            }
            Operand::Coordinates(parts) => {
                let [Operand::Name(map), coordinates @ ..] = &parts[..] else { return Err(i.unknown()) };
                spaces.next();
                args.push(body.address(&Operand::Address(Some(map), 0), AddrSpace::GENERIC)?);
                pending.extend(coordinates.iter().rev());
            }
            Operand::Vector(parts) => pending.extend(parts.iter().rev()),
            _ => {
                let width = body.register_width(operand).unwrap_or(64);
                args.push(body.read(operand, Scalar::bits(width))?);
            }
        }
    }
    let accumulators = i.operands.first().filter(|_| i.mentions("mma_async"));
    let (ty, count) = (Scalar::bits(32), accumulators.map_or(0, |it| body.lane_count(it)));
    let results = call(body, i.mnemonic, &vec![ty; count], &args)?;
    i.modifiers.clear();
    accumulators.map_or(Ok(()), |it| body.write_lanes(it, ty, &results))
}

fn fragment_len(body: &mut Body, operand: &Operand, element: Scalar) -> Result<usize> {
    body.check_lanes(operand, element)?;
    let len = body.lane_count(operand);
    ensure!((1..=LONGEST_FRAGMENT).contains(&len), "no fragment has {len} registers");
    Ok(len)
}

/// Calls a primitive, and takes its result apart.
fn call(body: &mut Body, mnemonic: &str, results: &[Scalar], args: &[Value]) -> Result<Vec<Value>> {
    let types: Vec<_> = results.iter().map(|ty| Type::Int(ty.width)).collect();
    Ok(match &types[..] {
        [] => body.call_primitive(mnemonic, Type::Void, args).map(|_| Vec::new())?,
        [only] => vec![body.call_primitive(mnemonic, only.clone(), args)?],
        _ => {
            let all = body.call_primitive(mnemonic, Type::tuple(types.clone()), args)?;
            types.into_iter().zip(0..).map(|(ty, index)| body.code.member(all, index, ty)).collect()
        }
    })
}

impl Body<'_> {
    /// The first signature that a mnemonic is used with gets the plain name.
    pub fn call_primitive(&mut self, mnemonic: &str, result: Type, args: &[Value]) -> Result<Value> {
        let signature = self.code.signature(result.clone(), args);
        let is_free = |name: &str| match self.module.functions.get(name) {
            Some(function) => function.signature == signature,
            None => !self.module.globals.contains_key(name) && !self.module.aliases.contains_key(name),
        };
        let mut name = format!("llvm.ptx.{mnemonic}");
        if !is_free(&name) {
            name = format!("{name}/{}", signature.to_string().replace(' ', ""));
            ensure!(is_free(&name), "the name of this primitive is taken");
        }
        let declaration = Function::new(name.into(), signature);
        let name = self.module.functions.entry(declaration.name.clone()).or_insert(declaration).name.clone();
        Ok(self.code.call(name, result, args))
    }
}
