//! A function that is being generated. It reads its operands from one buffer and writes each result to another.

use fastrand::Rng;

use crate::types::{FLOATS, Type};

/// Appends an instruction, and gives the name of its result.
macro_rules! compute {
    ($program:expr, $($text:tt)*) => {{
        let instruction = format!($($text)*);
        $program.compute(&instruction)
    }};
}
pub(crate) use compute;

/// LLVM's code calls this routine, which older hosts lack.
const ROUND_TO_BFLOAT: &str = "define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %upper = lshr i32 %bits, 16
  %odd = and i32 %upper, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %is.nan = fcmp uno float %x, %x
  %chosen = select i1 %is.nan, i32 32704, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}
";

pub struct Program {
    pub rng: Rng,
    pub inputs: Vec<u64>,
    /// For each word of the output, the instruction that it comes from.
    pub results: Vec<String>,
    /// The values that later instructions may use.
    pub available: Vec<(Type, String)>,
    pub block: String,
    /// The text that comes before the function, that which starts it, and the rest.
    pub globals: String,
    pub prologue: String,
    body: String,
    names: usize,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let (inputs, results, available, globals, prologue, body) = Default::default();
        let (rng, block) = (Rng::with_seed(seed), "entry".to_owned());
        Self { rng, inputs, results, available, block, globals, prologue, body, names: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn integer_type(&mut self) -> Type {
        Type::int(if self.rng.bool() { self.rng.u32(1..=128) } else { self.pick(&[1, 8, 16, 32, 64, 128]) })
    }

    pub fn scalar_type(&mut self) -> Type {
        if self.rng.u8(..3) == 0 { self.pick(&FLOATS) } else { self.integer_type() }
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn line(&mut self, text: String) {
        self.body += &format!("  {text}\n");
    }

    pub fn start_block(&mut self, label: &str) {
        self.body += &format!("{label}:\n");
        self.block = label.to_owned();
    }

    pub fn compute(&mut self, instruction: &str) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {instruction}"));
        name
    }

    /// The text of a call to an intrinsic, on new operands of type `operands` and then `rest`.
    pub fn intrinsic(
        &mut self,
        result: impl std::fmt::Display,
        name: &str,
        operands: &[Type],
        rest: &str,
    ) -> String {
        let args: Vec<_> = operands.iter().map(|&ty| format!("{ty} {}", self.operand(ty))).collect();
        format!("call {result} @llvm.{name}({}{rest})", args.join(", "))
    }

    /// An earlier result, a constant or a new input.
    pub fn operand(&mut self, ty: Type) -> String {
        let earlier: Vec<_> = self.available.iter().filter(|value| value.0 == ty).collect();
        match self.rng.u8(..6) {
            0 | 1 if !earlier.is_empty() => earlier[self.rng.usize(..earlier.len())].1.clone(),
            2 if ty.float.is_some() => ty.splat(self.pick(&["0.0", "-0.0", "1.0", "-2.5", "0.375", "96.0"])),
            2 => {
                let unused = 128 - ty.width.min(128);
                ty.splat((self.pattern(ty.width) << unused) as i128 >> unused)
            }
            _ => self.input(ty),
        }
    }

    /// A value that no compiler can know.
    pub fn input(&mut self, ty: Type) -> String {
        if let Some(lanes) = ty.lanes {
            return (0..lanes).fold("poison".to_owned(), |vector, lane| {
                let element = self.input(ty.scalar());
                compute!(self, "insertelement {ty} {vector}, {} {element}, i32 {lane}", ty.scalar())
            });
        }
        let address = compute!(self, "getelementptr inbounds i64, ptr %in, i32 {}", self.inputs.len());
        for start in (0..ty.width).step_by(128) {
            let bits = match ty.float {
                Some((_, fraction)) => self.float_pattern(ty.width, fraction),
                None => self.pattern(ty.width - start),
            };
            self.inputs.extend([bits as u64, (bits >> 64) as u64]);
        }
        let whole = if ty.float.is_some() { ty } else { Type::int(ty.width.next_multiple_of(8)) };
        let loaded = compute!(self, "load {whole}, ptr {address}, align 8");
        if whole == ty { loaded } else { compute!(self, "trunc {whole} {loaded} to {ty}") }
    }

    /// The low `width` bits are often close to a limit of the type.
    fn pattern(&mut self, width: u32) -> u128 {
        let (width, any) = (width.min(128), self.rng.u128(..));
        let magnitude = match self.rng.u8(..6) {
            0 => any % 3,
            1 => 1 << (width - 1),
            2 => 1 << self.rng.u32(..width),
            3 => any >> (127 - self.rng.u32(..width)),
            _ => any,
        };
        if self.rng.bool() { !magnitude } else { magnitude }
    }

    /// Mostly of moderate size, so that sums round and conversions fit. No NaN signals.
    fn float_pattern(&mut self, width: u32, fraction_width: u32) -> u128 {
        let all_ones = (1 << (width - 1 - fraction_width)) - 1;
        let mut fraction = self.pattern(fraction_width) % (1 << fraction_width);
        let exponent = match self.rng.u8(..8) {
            0 => self.pick(&[0, 1, all_ones - 1, all_ones]),
            1 => self.rng.u128(..all_ones),
            _ => all_ones / 2 + self.rng.u128(..12) - 3,
        };
        if exponent == all_ones {
            fraction = (fraction & 1) << (fraction_width - 1);
        }
        self.rng.u128(..2) << (width - 1) | exponent << fraction_width | fraction
    }

    /// Appends an instruction whose result is compared, and may be used again.
    pub fn test(&mut self, ty: Type, instruction: String) {
        let value = self.compute(&instruction);
        self.observe(ty, value, &instruction);
    }

    pub fn observe(&mut self, ty: Type, mut value: String, origin: &str) {
        let origin = format!("{value}: {origin}");
        if ty.float.is_some() {
            // The bits of a NaN are the target's choice, so a number stands in for it.
            let is_nan = compute!(self, "fcmp uno {ty} {value}, {value}");
            value = compute!(
                self,
                "select {} {is_nan}, {ty} {}, {ty} {value}",
                ty.with_int(1),
                ty.splat("-77.0")
            );
        }
        for lane in 0..ty.lanes.unwrap_or(1) {
            let element = match ty.lanes {
                Some(_) => compute!(self, "extractelement {ty} {value}, i32 {lane}"),
                None => value.clone(),
            };
            let whole = Type::int(ty.width.next_multiple_of(64));
            let bits = compute!(self, "bitcast {} {element} to i{}", ty.scalar(), ty.width);
            let bits = self.resize(Type::int(ty.width), &bits, whole);
            let address = compute!(self, "getelementptr inbounds i64, ptr %out, i32 {}", self.results.len());
            self.line(format!("store {whole} {bits}, ptr {address}, align 8"));
            self.results.extend((0..whole.width / 64).map(|_| origin.clone()));
        }
        self.available.push((ty, value));
    }

    pub fn resize(&mut self, from: Type, value: &str, to: Type) -> String {
        match from.width.cmp(&to.width) {
            std::cmp::Ordering::Less => compute!(self, "zext {from} {value} to {to}"),
            std::cmp::Ordering::Equal => value.to_owned(),
            std::cmp::Ordering::Greater => compute!(self, "trunc {from} {value} to {to}"),
        }
    }

    /// An `i32` below `limit`, known only at run time.
    pub fn index(&mut self, limit: u32) -> String {
        let any = self.input(Type::int(32));
        compute!(self, "urem i32 {any}, {limit}")
    }

    fn function(&self, convention: &str) -> String {
        let Self { globals, prologue, body, .. } = self;
        format!(
            "{globals}define {convention} void @test(ptr %in, ptr %out) {{\nentry:\n{prologue}{body}  ret void\n}}\n"
        )
    }

    pub fn for_gpu(&self) -> String {
        self.function("ptx_kernel")
    }

    /// With a `main` that writes the results to standard output.
    pub fn for_host(&self) -> String {
        let inputs: Vec<_> = self.inputs.iter().map(|&word| format!("i64 {}", word as i64)).collect();
        format!(
            "{}{ROUND_TO_BFLOAT}@in = global [{} x i64] [{}], align 16
@out = global [{words} x i64] zeroinitializer, align 16
declare i64 @write(i32, ptr, i64)
define i32 @main() {{
  call void @test(ptr @in, ptr @out)
  call i64 @write(i32 1, ptr @out, i64 {bytes})
  ret i32 0
}}
",
            self.function("ccc"),
            inputs.len(),
            inputs.join(", "),
            words = self.results.len(),
            bytes = self.results.len() * 8,
        )
    }
}
