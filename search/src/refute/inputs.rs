//! Draws inputs: mostly small numbers, the functions' own constants and boundaries, and pointers that overlap.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use veriptx_exec::replay::{Cell, Object, Script, Variables};
use veriptx_ir::{AddrSpace, Attributes, ConstantKind, FloatKind, Op, Type};

use super::{Subject, Suggestion};

const MAX_CELLS: u64 = 1024;
const TRIALS_PER_SUGGESTION: usize = 8;
/// One trial in this many may run for `LONG_STEPS`, with numbers fit for trip counts of up to `LONG_COUNT`.
const LONG_PERIOD: usize = 24;
const LONG_STEPS: u64 = 40_000;
const LONG_COUNT: u64 = 4200;

#[derive(Clone)]
pub(super) struct Trial {
    pub script: Script,
    /// Whether objects are cut to what the source needs, and a call does not return if the source needs that.
    pub is_tight: bool,
    /// Another thread of the block, with its arguments.
    pub partner: (u32, Vec<Cell>),
    /// The address space of each cell of the arguments that is a pointer.
    pub spaces: Vec<Option<AddrSpace>>,
    /// Whether each is a float.
    pub is_float: Vec<bool>,
    pub widths: Vec<u32>,
}

impl Trial {
    /// The generic addresses among the arguments.
    pub fn pointers(&self) -> impl Iterator<Item = u64> {
        let cells = self.script.arguments.iter().zip(&self.spaces).filter(|it| it.0.is_defined());
        cells.filter_map(|(cell, &space)| Some(Object::generic(space?, cell.bits)))
    }

    pub fn partner_script(&self) -> Script {
        Script { thread: self.partner.0, arguments: self.partner.1.clone(), ..self.script.clone() }
    }
}

/// What one cell of the arguments is part of.
struct Part {
    param: usize,
    lane: u32,
    ty: Type,
    low: u32,
    width: u32,
}

fn parts(subject: Subject<'_>) -> Vec<Part> {
    let params = subject.function.signature.params.iter().enumerate();
    let lanes = params.flat_map(|(param, ty)| ty.lane_types().into_iter().map(move |ty| (param, ty)));
    let split = |(lane, (param, ty)): (u32, (usize, Type))| {
        let width = subject.module.layout.scalar_width(&ty);
        (0..width).step_by(64).map(move |low| Part {
            param,
            lane,
            ty: ty.clone(),
            low,
            width: (width - low).min(64),
        })
    };
    (0..).zip(lanes).flat_map(split).collect()
}

/// Each pointer among `arguments` as a generic address, with the index of its parameter.
pub(super) fn pointers(subject: Subject<'_>, arguments: &[Cell]) -> impl Iterator<Item = (usize, u64)> {
    let cells = parts(subject).into_iter().zip(arguments);
    cells.filter_map(|(part, cell)| Some((part.param, Object::generic(part.ty.address_space()?, cell.bits))))
}

fn mask(width: u32) -> u64 {
    !u64::MAX.unbounded_shl(width)
}

/// How far the numbers of one trial stray.
#[derive(Clone, Copy, PartialEq)]
enum Temper {
    Tame,
    Wild,
    Long,
    /// As in a real launch: one of the first threads, sizes that give it work, buffers of their own, and short numbers.
    Ordinary,
}

pub(super) struct Inputs<'a> {
    source: Subject<'a>,
    suggestions: &'a [Suggestion],
    parts: Vec<Part>,
    names: Vec<String>,
    variables: BTreeMap<u64, Object>,
    integers: Vec<u64>,
    floats: Vec<(FloatKind, u64)>,
    /// The types that come out of memory or calls.
    loaded: Vec<Type>,
    /// The instructions of the two functions.
    pub size: u64,
    /// Whether every trial is [`Temper::Ordinary`].
    pub is_ordinary: bool,
    rng: Rng,
    temper: Temper,
    /// The integers of this trial so far.
    drawn: Vec<u64>,
}

impl<'a> Inputs<'a> {
    pub fn new(
        source: Subject<'a>,
        target: Subject<'a>,
        variables: &Variables,
        suggestions: &'a [Suggestion],
    ) -> Option<Self> {
        let params = source.function.signature.params.iter();
        (params.map(Type::lane_count).fold(0, u64::saturating_add) <= MAX_CELLS).then_some(())?;
        let (mut integers, mut floats, mut loaded, mut size) =
            (BTreeSet::new(), Vec::new(), vec![Type::I32], 0);
        for function in [source.function, target.function] {
            for data in function.insts().map(|inst| &function[inst]) {
                size += 1;
                for constant in data.op.operands().into_iter().filter_map(|&it| function.as_constant(it)) {
                    constant.walk(&mut |it| match (&it.kind, &it.ty) {
                        (ConstantKind::Scalar(bits), &Type::Float(kind)) => {
                            floats.extend(bits.to_u64().map(|it| (kind, it)))
                        }
                        (ConstantKind::Scalar(bits), _) => integers.extend(bits.to_i64().map(|it| it as u64)),
                        _ => {}
                    });
                }
                match &data.op {
                    Op::Switch { cases, .. } => integers.extend(cases.iter().filter_map(|it| it.0.to_u64())),
                    Op::Load { .. } | Op::Call(_) | Op::AtomicRmw { .. }
                        if !loaded.contains(data.ty.scalar()) =>
                    {
                        loaded.push(data.ty.scalar().clone());
                    }
                    _ => {}
                }
            }
        }
        let names = veriptx_ir::print::Names::new(source.function);
        Some(Self {
            source,
            suggestions,
            parts: Some(parts(source)).filter(|parts| parts.len() as u64 <= MAX_CELLS)?,
            names: source.function.params().map(|param| names.value(param).replace('%', "")).collect(),
            variables: variables.objects().map(|object| (object.slot(), object.clone())).collect(),
            integers: integers.into_iter().collect(),
            floats,
            loaded,
            size,
            is_ordinary: false,
            rng: Rng::with_seed(0),
            temper: Temper::Tame,
            drawn: Vec::new(),
        })
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy + Default>(rng: &mut Rng, choices: &[T]) -> T {
        rng.choice(choices).copied().unwrap_or_default()
    }

    fn integer(&mut self, width: u32) -> u64 {
        let rng = &mut self.rng;
        let (constant, earlier) = (Self::pick(rng, &self.integers), Self::pick(rng, &self.drawn));
        let (nudge, power) = (Self::pick(rng, &[0, 0, 1, u64::MAX]), 1u64 << rng.u32(..width));
        let sign = 1u64 << (width - 1);
        let value = match (self.temper, rng.u8(..100)) {
            _ if width == 1 => rng.u64(..2),
            (Temper::Ordinary, ..30) => rng.u64(1..6),
            (Temper::Ordinary, ..55) => rng.u64(..40),
            (Temper::Ordinary, ..70) => earlier,
            (Temper::Ordinary, ..90) => 1 << rng.u32(2..8),
            (Temper::Ordinary, _) => rng.u64(..300),
            (Temper::Long, ..35) => Self::pick(rng, &[1025, 1030, 2049, 300, 70]),
            (Temper::Long, ..65) if constant <= LONG_COUNT => constant + rng.u64(..3),
            (Temper::Long, ..85) | (Temper::Tame, ..55) | (_, ..15) => rng.u64(..5),
            (Temper::Tame, ..70) | (_, ..22) => rng.u64(..40),
            (Temper::Tame, ..78) | (_, ..28) => earlier.wrapping_add(nudge),
            (Temper::Tame, ..86) | (_, ..44) => constant.wrapping_add(nudge),
            (Temper::Tame, ..90) | (_, ..64) => {
                Self::pick(rng, &[u64::MAX, u64::MAX, sign, sign - 1, u64::MAX - 1, sign + 1])
            }
            (Temper::Tame, ..94) | (_, ..76) => power.wrapping_add(nudge),
            (Temper::Tame, ..96) | (_, ..82) => rng.u64(..).unbounded_shr(rng.u32(..64)),
            _ => rng.u64(..),
        };
        self.drawn.push(value & mask(width));
        value & mask(width)
    }

    fn float(&mut self, kind: FloatKind) -> u64 {
        let rng = &mut self.rng;
        let width = kind.width().min(64);
        let fraction = match kind {
            FloatKind::Half => 10,
            FloatKind::Single => 23,
            _ if width == 16 => 7,
            _ => 52,
        };
        let (unit, infinity) = (1u64 << fraction, mask(width - 1) & !mask(fraction));
        let one = infinity >> 1 & infinity;
        let magnitude = match rng.u8(..100) {
            ..90 if self.temper == Temper::Ordinary => one + unit * rng.u64(..3) + unit / 4 * rng.u64(..4),
            ..15 => 0,
            15..30 => one + unit * rng.u64(..3) + unit / 2 * rng.u64(..2),
            30..50 => Self::pick(
                rng,
                &[infinity, infinity | (unit / 2), infinity | (unit / 2), infinity - 1, 1, unit],
            ),
            50..60 => rng.choice(&self.floats).filter(|it| it.0 == kind).map_or(one, |it| it.1),
            60..90 => one - 3 * unit + rng.u64(..8 * unit),
            _ => rng.u64(..infinity),
        };
        magnitude ^ u64::from(rng.u8(..3) == 0) << (width - 1)
    }

    fn number(&mut self, ty: &Type, width: u32) -> u64 {
        match *ty {
            Type::Float(kind) => self.float(kind),
            _ => self.integer(width),
        }
    }

    fn pointer(
        &mut self,
        index: usize,
        space: AddrSpace,
        objects: &mut BTreeMap<u64, Object>,
    ) -> Option<u64> {
        let (function, param) = (self.source.function, self.parts[index].param);
        let attributes: &Attributes = function.attributes.param(param);
        let is_own = attributes.has("noalias") || attributes.typed("byval").is_some();
        let is_global = space == AddrSpace::GENERIC && function.is_kernel();
        let fits = |it: &&Object| {
            !it.is_exclusive && it.space().may_overlap(if is_global { AddrSpace::GLOBAL } else { space })
        };
        let others: Vec<u64> = objects.values().filter(fits).map(|it| it.pointer(space)).collect();
        let natural =
            attributes.pointee().filter(|ty| ty.is_sized()).map(|ty| self.source.module.layout.align(ty));
        let align = attributes.int("align").or(natural).unwrap_or(1).max(1);
        let is_ordinary = self.temper == Temper::Ordinary;
        let align = if is_ordinary { align.max(256) } else { align };
        let offset =
            |rng: &mut Rng, offsets: &[i64]| (Self::pick(rng, offsets) as u64) & align.wrapping_neg();
        if !is_own && !is_ordinary && !others.is_empty() && self.chance(45) {
            let offset = offset(&mut self.rng, &[0, 0, 0, 0, 0, 0, 4, 4, -4, -4, 8, -8, 12, 16, -16, 1, 2]);
            return Some(Self::pick(&mut self.rng, &others).wrapping_add(offset));
        }
        if !is_ordinary && self.chance(3) {
            return Some(0);
        }
        let spaces = [
            AddrSpace::GLOBAL,
            AddrSpace::GLOBAL,
            AddrSpace::GLOBAL,
            AddrSpace::SHARED,
            AddrSpace::SHARED,
            AddrSpace::LOCAL,
        ];
        let home = if space == AddrSpace::GENERIC && !is_global {
            Self::pick(&mut self.rng, &spaces)
        } else {
            space
        };
        let number =
            Variables::FIRST_FREE_SLOT + 1 + objects.values().filter(|it| !it.is_variable).count() as u64;
        let mut object =
            Object::new(&self.names[param], home, number).filter(|it| !Object::is_on_stack(it.base))?;
        (object.is_exclusive, object.is_stable) =
            (is_own, is_own && (attributes.has("readonly") || !attributes.has("noalias")));
        object.is_constant |= attributes.text("nvvm.grid_constant").is_some();
        let pointer =
            object.pointer(space) + offset(&mut self.rng, &[0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 8, 16, 1, 2]);
        objects.insert(object.slot(), object);
        Some(pointer)
    }

    fn word(&mut self, objects: &BTreeMap<u64, Object>, poison: u8) -> Cell {
        let ty = self.loaded[self.rng.usize(..self.loaded.len())].clone();
        let reachable = |space: AddrSpace| {
            objects.values().filter(move |it| !it.is_exclusive && it.space().may_overlap(space))
        };
        Cell::defined(match ty {
            _ if self.chance(poison) => return Cell::POISON,
            Type::Int(_) if self.temper == Temper::Ordinary && self.chance(25) => self.rng.u64(..),
            Type::Ptr(space) if self.chance(85) => {
                Self::pick(&mut self.rng, &reachable(space).map(|it| it.pointer(space)).collect::<Vec<_>>())
            }
            Type::Int(_) | Type::Float(_) => {
                let width = self.source.module.layout.scalar_width(&ty).next_power_of_two().clamp(8, 64);
                (0..64).step_by(width as usize).fold(0, |word, low| word | self.number(&ty, width) << low)
            }
            _ => 0,
        })
    }

    fn block(&mut self) -> [u32; 3] {
        let function = self.source.function;
        let shapes =
            [[1024, 1, 1], [1024, 1, 1], [1024, 1, 1], [64, 1, 1], [32, 32, 1], [4, 4, 64], [1, 1024, 1]];
        let shape = match (function.required_block(), function.max_threads()) {
            (Some(required), _) => required,
            (None, Some(most)) => [most.min(1024) as u32, 1, 1],
            (None, None) if self.is_ordinary => {
                Self::pick(&mut self.rng, &[[32, 1, 1], [128, 1, 1], [16, 16, 1]])
            }
            (None, None) => Self::pick(&mut self.rng, &shapes),
        };
        [shape[0].min(1024), shape[1].min(1024), shape[2].min(64)]
    }

    /// A number below `count`, often at one end.
    fn index(&mut self, count: u32) -> u32 {
        match self.rng.u8(..10) {
            _ if self.temper == Temper::Ordinary => {
                let most = Self::pick(&mut self.rng, &[1, 2, 8, 32, 64]);
                self.rng.u32(..count.min(most))
            }
            ..2 => 0,
            2 => count - 1,
            3..6 => self.rng.u32(..count),
            _ => self.integer(32) as u32 % count,
        }
    }

    pub fn draw(&mut self, number: usize) -> Option<Trial> {
        let is_long =
            self.is_ordinary || (number % LONG_PERIOD == LONG_PERIOD - 1 && number > 2 * LONG_PERIOD);
        self.temper = if self.is_ordinary {
            Temper::Ordinary
        } else if is_long {
            Temper::Long
        } else if self.chance(50) {
            Temper::Tame
        } else {
            Temper::Wild
        };
        self.drawn.clear();
        let poison = if self.chance(20) && !is_long { 25 } else { 0 };
        let mut objects = self.variables.clone();
        if self.loaded.iter().any(Type::holds_pointer) {
            let elsewhere = Object::new("heap", AddrSpace::GLOBAL, Variables::FIRST_FREE_SLOT)?;
            objects.insert(elsewhere.slot(), elsewhere);
        }
        let suggestion = self.suggestions.get(number / TRIALS_PER_SUGGESTION);
        let (mut arguments, mut partner) = (Vec::new(), Vec::new());
        for index in 0..self.parts.len() {
            let Part { lane, ref ty, low, width, .. } = self.parts[index];
            let ty = ty.clone();
            let suggested = suggestion.and_then(|it| it.iter().find(|it| it.0 == lane && low < it.1.width()));
            let cell = match (&ty, suggested) {
                (_, _) if low > 0 && arguments.last() == Some(&Cell::POISON) => Cell::POISON,
                (_, None) if low == 0 && self.chance(poison) => Cell::POISON,
                (&Type::Ptr(space), _) => {
                    Cell::defined(self.pointer(index, space, &mut objects)? & mask(width))
                }
                (_, Some((_, bits))) => {
                    Cell::defined(bits.extract(low, width.min(bits.width() - low)).to_u64()?)
                }
                _ => Cell::defined(self.number(&ty, width)),
            };
            // All threads of a kernel have the same arguments.
            let may_differ =
                !self.source.function.is_kernel() && matches!(ty, Type::Int(..=64)) && self.chance(50);
            partner.push(if may_differ { Cell::defined(self.integer(width)) } else { cell });
            arguments.push(cell);
        }
        let (block, grid) =
            (self.block(), Self::pick(&mut self.rng, &[[4, 1, 1], [3, 3, 3], [0x7fff_ffff, 0xffff, 0xffff]]));
        let threads = block.iter().product::<u32>().min(1024);
        let (thread, other) = (self.index(threads), self.index(threads));
        let other = if self.chance(70) { thread & !31 | other & 31 } else { other };
        let other = if other == thread { thread ^ 1 } else { other }.min(threads - 1);
        let script = Script {
            words: (0..self.rng.usize(1..7)).map(|_| self.word(&objects, poison)).collect(),
            block_index: grid.map(|count| {
                self.index(if self.is_ordinary { 1 + number as u32 % 4 / 3 } else { count }) % count
            }),
            seed: number as u64,
            others_write: self.chance(50),
            stops_at: None,
            choices: 0,
            fixed: BTreeMap::new(),
            max_steps: if is_long { LONG_STEPS } else { 500 } + 4 * self.size,
            arguments,
            objects,
            grid,
            block,
            thread,
        };
        let partner = if other == thread { script.arguments.clone() } else { partner };
        let spaces = self.parts.iter().map(|part| part.ty.address_space()).collect();
        let is_float = self.parts.iter().map(|part| part.ty.float_kind().is_some()).collect();
        Some(Trial {
            script,
            is_float,
            widths: self.parts.iter().map(|part| part.width).collect(),
            is_tight: !is_long && self.chance(30),
            partner: (other, partner),
            spaces,
        })
    }
}
