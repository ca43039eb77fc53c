//! Makes well-formed, race-free kernels from a fuzzer's bytes.
//!
//! Each thread has a slot of its own in every address space. It reads a neighbour's only between two barriers that all
//! threads reach, and its atomic operations on common memory commute and give it nothing back. So a launch has one
//! result, whatever the schedule. A value that may be poison is stored, and never decides a branch, an address or a
//! divisor.

mod choices;
mod control;
mod idioms;
mod memory;
mod values;

use std::fmt::{Display, Write};

use arbitrary::{Arbitrary, Unstructured};
use serde_json::json;

pub(super) use self::choices::Choices;
pub(super) use self::idioms::LIBRARY;
use self::memory::Slot;
use self::values::Operand;
use crate::passes::simplify::Rules;

const BLOCKS: u32 = 2;
const THREADS: u32 = 4;
/// The bytes of a thread's slot in each buffer, and those of its log, which is written and never read.
const SLOT: u32 = 64;
const LOG: u32 = 512;
const MAX_STATEMENTS: usize = 60;

/// A kernel named `k`, with a launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kernel {
    /// A module, as LLVM text.
    pub text: String,
    /// A launch file.
    pub launch: String,
}

impl<'a> Arbitrary<'a> for Kernel {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::generate(bytes, None))
    }
}

impl Kernel {
    /// The same seed gives the same kernel, within one release.
    pub fn from_seed(seed: u64) -> Self {
        let mut bytes = [0; 1024];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        Self::generate(&mut Unstructured::new(&bytes), None)
    }

    /// A kernel that starts with what `rule` of `simplify` looks for. `None` if there is no such rule.
    #[doc(hidden)]
    pub fn aimed_at(rule: &str, bytes: &mut Unstructured<'_>) -> Option<Self> {
        let index = Rules::built_in().names().position(|name| name == rule)?;
        Some(Self::generate(bytes, Some(index)))
    }

    fn generate(bytes: &mut Unstructured<'_>, first_rule: Option<usize>) -> Self {
        let mut choices = Choices(bytes);
        let launch = launch(&mut choices);
        Self { text: Writer::new(choices).module(first_rule), launch }
    }
}

fn launch(choices: &mut Choices<'_, '_>) -> String {
    let mut rng = choices.rng();
    let mut word = || match rng.u8(..6) {
        0 => rng.u64(..4),
        1 => !rng.u64(..4),
        2 => (1u64 << rng.u32(..64)).wrapping_sub(rng.u64(..2)),
        _ => rng.u64(..),
    };
    let threads = BLOCKS * THREADS;
    let mut args = Vec::new();
    for name in ["own", "restricted", "input"] {
        args.push(json!({"name": name, "buffer": "u64", "data": Vec::from_iter((0..threads * SLOT / 8).map(|_| word()))}));
    }
    args.push(json!({"name": "log", "buffer": "u64", "len": threads * LOG / 8}));
    args.push(json!({"name": "counters", "buffer": "u64", "len": 4}));
    args.push(json!({"name": "n", "scalar": "u32", "value": word() as u32}));
    args.push(json!({"name": "m", "scalar": "u64", "value": word()}));
    json!({"schema": crate::launch::SCHEMA, "kernel": "k", "grid": [BLOCKS], "block": [THREADS], "args": args}).to_string()
}

/// The kernel, as far as it is written.
struct Writer<'u, 'a> {
    choose: Choices<'u, 'a>,
    body: String,
    names: usize,
    /// The label of the block in hand.
    block: String,
    /// The integers and the slots that are in scope.
    values: Vec<Operand>,
    slots: Vec<Slot>,
    /// Whether all threads of the block get here together.
    is_uniform: bool,
    /// Whether slots may be given poison, so that nothing loaded can be trusted.
    stores_poison: bool,
    statements: usize,
    logged: u32,
}

impl<'u, 'a> Writer<'u, 'a> {
    fn new(mut choose: Choices<'u, 'a>) -> Self {
        let stores_poison = choose.chance(5);
        let (body, names, values, slots, statements, logged) = Default::default();
        let block = "entry".into();
        Self {
            choose,
            body,
            names,
            block,
            values,
            slots,
            is_uniform: true,
            stores_poison,
            statements,
            logged,
        }
    }

    fn module(mut self, first_rule: Option<usize>) -> String {
        let aligned = if self.choose.chance(2) { "align 16" } else { "" };
        let bounds = self.choose.pick(&["", "\"nvvm.reqntid\"=\"4\"", "\"nvvm.maxntid\"=\"64\""]);
        self.open_slots();
        self.open_values();
        first_rule.into_iter().for_each(|index| self.rule_example(index));
        while self.has_more() {
            self.statement(0);
        }
        self.close_slots();
        format!(
            "target triple = \"nvptx64-nvidia-cuda\"\n\n{}\n{}\n\
             define ptx_kernel void @k(ptr {aligned} %own, ptr addrspace(1) noalias {aligned} %restricted, \
             ptr noalias readonly %input, ptr addrspace(1) noalias %log, ptr %counters, i32 %n, i64 %m) {bounds} {{\n\
             entry:\n{}  ret void\n}}\n\n{}",
            memory::DEFINITIONS,
            idioms::DEFINITIONS,
            self.body,
            idioms::METADATA
        )
    }

    fn has_more(&self) -> bool {
        !self.choose.is_spent() && self.statements < MAX_STATEMENTS
    }

    fn statement(&mut self, depth: usize) {
        self.statements += 1;
        match self.choose.below(19) {
            0..=3 => self.arithmetic(),
            4..=6 => {
                let index = self.choose.below(1 << 16);
                self.rule_example(index as usize);
            }
            7..=12 => self.access(),
            13 => self.communicate(),
            16.. => self.idiom(),
            14 if depth < 3 => self.branch(depth + 1),
            15 if depth < 2 => self.repeat(depth + 1),
            _ => self.log_recent(),
        }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.body, "  {text}");
    }

    /// Writes an instruction, and gives the name of its result.
    fn compute(&mut self, instruction: impl Display) -> String {
        let name = self.name("%v");
        self.line(format_args!("{name} = {instruction}"));
        name
    }
}
