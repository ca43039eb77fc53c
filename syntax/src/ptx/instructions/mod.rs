//! What each instruction means, after the chapter "Instruction Set" of the PTX ISA manual.
//!
//! A meaning takes the modifiers that it understands. Any that is left over is an error.

mod arithmetic;
mod bits;
mod compare;
mod convert;
mod float;
mod memory;
mod movement;
mod primitives;

use veriptx_ir::Value;
use veriptx_ir::print::quote;

pub use self::primitives::{asynchronous, is_asynchronous};
use super::Result;
use super::body::Body;
use super::builder::Builder;
use super::syntax::Operand;
use super::types::Scalar;

type Meaning = fn(&mut Body, &mut Instruction) -> Result<()>;

/// The meaning of an instruction that only computes on registers.
pub fn computation(instruction: &Instruction) -> Option<Meaning> {
    let on_floats = instruction.types().any(Scalar::is_float);
    Some(match instruction.opcode {
        "add" | "sub" | "mul" | "div" | "mad" | "fma" | "sqrt" if on_floats => float::arithmetic,
        "abs" | "neg" | "min" | "max" if on_floats => primitives::translate,
        "rcp" | "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" | "copysign" | "testp" => {
            primitives::translate
        }
        "add" | "sub" | "addc" | "subc" => arithmetic::add,
        "mul" | "mad" | "madc" | "mul24" | "mad24" => arithmetic::multiply,
        "div" | "rem" => arithmetic::divide,
        "abs" | "neg" => arithmetic::change_sign,
        "min" | "max" => arithmetic::extreme,
        "sad" => arithmetic::sad,
        "dp2a" | "dp4a" => arithmetic::dot_product,
        "and" | "or" | "xor" | "not" | "cnot" => bits::logic,
        "lop3" => bits::lop3,
        "shl" | "shr" => bits::shift,
        "shf" => bits::funnel_shift,
        "popc" | "clz" | "brev" => bits::count,
        "bfind" => bits::bfind,
        "fns" => bits::fns,
        "bfe" => bits::bfe,
        "bfi" => bits::bfi,
        "bmsk" => bits::bmsk,
        "szext" => bits::szext,
        "prmt" => bits::prmt,
        "setp" => compare::setp,
        "set" => compare::set,
        "selp" => compare::selp,
        "slct" => compare::slct,
        "cvt" => convert::cvt,
        "mov" => movement::mov,
        "cvta" => movement::cvta,
        "createpolicy" | "prefetch" | "prefetchu" => memory::cache_hint,
        _ => return None,
    })
}

/// The meaning of any other instruction.
pub fn action(instruction: &Instruction) -> Meaning {
    match instruction.opcode {
        "ld" | "ldu" => memory::load,
        "st" => memory::store,
        "atom" | "red" => memory::atomic,
        "fence" | "membar" => memory::fence,
        "alloca" | "stacksave" | "stackrestore" => movement::stack,
        "call" => |body, i| body.call(i),
        "ret" => |body, i| body.ret(i),
        "brx" => |body, i| body.indexed_branch(i),
        "exit" | "trap" => |body, i| body.stop(i),
        _ => primitives::translate,
    }
}

pub struct Instruction<'s> {
    mnemonic: &'s str,
    pub opcode: &'s str,
    /// Those that no meaning has taken yet.
    modifiers: Vec<&'s str>,
    pub operands: &'s [Operand<'s>],
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

impl<'s> Instruction<'s> {
    pub fn new(mnemonic: &'s str, operands: &'s [Operand<'s>]) -> Self {
        let mut words = mnemonic.split('.');
        Self { mnemonic, opcode: words.next().unwrap_or_default(), modifiers: words.collect(), operands }
    }

    fn unknown(&self) -> String {
        format!("unknown instruction {}", quote(self.mnemonic))
    }

    pub fn check_modifiers_used(&self) -> Result<()> {
        if self.modifiers.is_empty() { Ok(()) } else { Err(self.unknown()) }
    }

    /// Takes the first modifier that means something to `meaning`.
    fn take<T>(&mut self, meaning: impl Fn(&'s str) -> Option<T>) -> Option<T> {
        let (index, meant) =
            self.modifiers.iter().enumerate().find_map(|(index, word)| Some((index, meaning(word)?)))?;
        self.modifiers.remove(index);
        Some(meant)
    }

    /// Takes one of `words`, which have spaces between them.
    fn any_of(&mut self, words: &str) -> Option<&'s str> {
        self.take(|word| is_among(word, words).then_some(word))
    }

    pub fn one_of(&mut self, words: &str) -> Result<&'s str> {
        self.any_of(words).ok_or_else(|| self.unknown())
    }

    pub fn has(&mut self, word: &str) -> bool {
        self.any_of(word).is_some()
    }

    /// Whether one of `words` is there to take.
    fn mentions(&self, words: &str) -> bool {
        self.modifiers.iter().any(|word| is_among(word, words))
    }

    fn types(&self) -> impl Iterator<Item = Scalar> {
        self.modifiers.iter().copied().filter_map(Scalar::named)
    }

    /// Takes the next type, which must be one of `allowed`.
    fn ty(&mut self, allowed: &str) -> Result<Scalar> {
        let next = self.take(|word| Some((word, Scalar::named(word)?)));
        next.filter(|(word, _)| is_among(word, allowed)).map(|(_, ty)| ty).ok_or_else(|| self.unknown())
    }

    /// Refuses a combination of modifiers that the manual does not have.
    fn require(&self, is_allowed: bool) -> Result<()> {
        if is_allowed { Ok(()) } else { Err(self.unknown()) }
    }

    pub fn operands<const N: usize>(&self) -> Result<&'s [Operand<'s>; N]> {
        self.operands.try_into().map_err(|_| self.miscounted(N))
    }

    fn miscounted(&self, wanted: usize) -> String {
        format!("{} takes {wanted} operands, not {}", quote(self.mnemonic), self.operands.len())
    }
}

/// The two destinations of `d|p`. A lone one has a sink for its second.
fn pair<'o>(operand: &'o Operand<'o>) -> [&'o Operand<'o>; 2] {
    match operand {
        Operand::Pair(both) => both.each_ref(),
        _ => [operand, &Operand::Sink],
    }
}

impl Body<'_> {
    /// Reads all operands but the first.
    fn sources<const N: usize>(&mut self, i: &Instruction, types: [Scalar; N]) -> Result<[Value; N]> {
        ensure!(i.operands.len() == N + 1, "{}", i.miscounted(N + 1));
        let mut values = [Value::Param(0); N];
        for ((value, operand), ty) in values.iter_mut().zip(&i.operands[1..]).zip(types) {
            *value = self.read(operand, ty)?;
        }
        Ok(values)
    }

    /// Writes to the first operand what `formula` makes of the others.
    fn compute<const N: usize>(
        &mut self,
        i: &Instruction,
        types: [Scalar; N],
        formula: impl FnOnce(&Builder, [Value; N]) -> Value,
    ) -> Result<()> {
        let sources = self.sources(i, types)?;
        self.write(&i.operands[0], formula(&self.code, sources))
    }
}
