//! What names mean inside a function.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use veriptx_ir::print::quote;
use veriptx_ir::ssa::Register;
use veriptx_ir::{AddrSpace, Block, Symbol, Value};

use super::Interface;
use crate::ptx::Result;

const DEEPEST: usize = 256;

#[derive(Clone)]
pub enum Binding {
    Register(Register),
    /// A `.v2` or `.v4` register.
    Vector(Rc<[Register]>),
    /// `%r<8>`, whose registers are made when they are first named. `id` tells it from others of its name.
    Range {
        id: usize,
        count: u64,
        width: u32,
    },
    /// A scalar `.param`, which is kept as a register. `input` is its value if it is the function's own.
    Param {
        register: Register,
        input: Option<Value>,
    },
    Memory(Object),
    /// `fragment` is the piece of text that it stands in: no other may branch to it.
    Label {
        block: Block,
        fragment: usize,
    },
    BranchTargets {
        blocks: Rc<[Block]>,
        fragment: usize,
    },
    Prototype(Rc<Interface>),
}

/// A variable in memory, or a function.
#[derive(Clone, Copy)]
pub struct Object {
    /// Generic for an `alloca` or a `byval` parameter.
    pub pointer: Value,
    pub space: AddrSpace,
    pub size: u64,
    /// The size of an element.
    pub stride: u64,
}

#[derive(Default)]
pub struct Scopes {
    /// Each name's meanings with their depths, the innermost last. A range is listed as `%r<`.
    meanings: FxHashMap<Symbol, Vec<(usize, Binding)>>,
    declared: Vec<Symbol>,
    /// For each open scope, how many names were declared before it.
    starts: Vec<usize>,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    declared: usize,
    depth: usize,
}

impl Scopes {
    pub fn open(&mut self) -> Result<()> {
        ensure!(self.starts.len() < DEEPEST, "scopes are nested too deeply");
        self.starts.push(self.declared.len());
        Ok(())
    }

    pub fn close(&mut self) -> Result<()> {
        let declared = *self.starts.last().ok_or("no scope is open")?;
        self.roll_back(Mark { declared, depth: self.starts.len() - 1 });
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        Mark { declared: self.declared.len(), depth: self.starts.len() }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.starts.truncate(mark.depth);
        for name in self.declared.drain(mark.declared.min(self.declared.len())..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn declare(&mut self, name: &str, binding: Binding) -> Result<()> {
        let key: Symbol =
            if let Binding::Range { .. } = binding { format!("{name}<").into() } else { name.into() };
        let (depth, meanings) = (self.starts.len(), self.meanings.entry(key.clone()).or_default());
        ensure!(meanings.last().is_none_or(|last| last.0 < depth), "{} is declared twice", quote(name));
        meanings.push((depth, binding));
        self.declared.push(key);
        Ok(())
    }

    /// Whether `name` has several meanings, and none in the current scope.
    pub fn is_shadowed_outside(&self, name: &str) -> bool {
        matches!(self.meanings.get(name).map(|it| &it[..]), Some([.., _, (depth, _)]) if *depth < self.starts.len())
    }

    /// The innermost meaning of `name`, with its index if that is a range.
    pub fn find(&self, name: &str) -> Option<(&Binding, u64)> {
        let whole = self.meanings.get(name).and_then(|meanings| meanings.last()).map(|meaning| (meaning, 0));
        let (stem, digits) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        // ptxas keeps 32 bits of the number, so a longer one is refused where that matters.
        let number =
            digits.bytes().fold(0u32, |it, digit| it.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        let in_range = (!digits.is_empty()).then_some(u64::from(number)).and_then(|index| {
            let holds = |meaning: &&(usize, Binding)| matches!(meaning.1, Binding::Range { count, .. } if index < count);
            Some((self.meanings.get(format!("{stem}<").as_str())?.iter().rfind(holds)?, index))
        });
        // In one scope, it takes `%r05` for a member of `%r<9>` even if that name is declared too.
        let is_both = in_range.zip(whole).is_some_and(|(member, whole)| member.0.0 == whole.0.0);
        if is_both || (in_range.is_some() && digits.parse::<u32>().is_err()) {
            return None;
        }
        let ((_, binding), index) = in_range.into_iter().chain(whole).max_by_key(|((depth, _), _)| *depth)?;
        Some((binding, index))
    }
}
