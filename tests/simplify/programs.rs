use std::fmt::Write;

use fastrand::Rng;
use veriptx::ir::text;
use veriptx::pipeline::Pipeline;
use veriptx::report::Report;
use veriptx::verify::Verdict;

const WIDTHS: [u32; 3] = [1, 8, 16];

#[derive(Clone, Copy, PartialEq)]
enum Undef {
    Absent,
    Loaded,
}

/// A straight line of narrow operations, which z3 decides at once. Few values and few constants make rules match,
/// and flags, shifts, selects and a load of undef give extraction something to refuse.
struct Program {
    rng: Rng,
    text: String,
    values: Vec<(String, u32)>,
}

impl Program {
    fn generate(seed: u64, length: usize, undef: Undef) -> String {
        let values = [("%a", 8), ("%b", 8), ("%c", 16), ("%d", 1), ("%loaded", 8), ("%e", 16)];
        let origin = if undef == Undef::Loaded { "%slot" } else { "%out" };
        let mut program = Self {
            rng: Rng::with_seed(seed),
            text: format!(
                "define void @f{seed}(ptr %out, i8 %a, i8 noundef %b, i16 %c, i1 %d, i16 range(i16 0, 64) %e) {{
                   %slot = alloca i8
                   %loaded = load i8, ptr {origin}\n"
            ),
            values: values.map(|(name, width)| (name.to_owned(), width)).into(),
        };
        for index in 0..length {
            let (operation, width) = program.operation();
            writeln!(program.text, "%v{index} = {operation}").unwrap();
            if width > 1 && (program.rng.u8(..5) == 0 || index + 3 > length) {
                writeln!(program.text, "store volatile i{width} %v{index}, ptr %out").unwrap();
            }
            program.values.push((format!("%v{index}"), width));
        }
        program.text + "ret void\n}\n"
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn value(&mut self, width: u32) -> String {
        let candidates: Vec<_> = self.values.iter().rev().filter(|value| value.1 == width).collect();
        let reach = if self.rng.u8(..4) == 0 { candidates.len() } else { candidates.len().min(2) };
        candidates[self.rng.usize(..reach)].0.clone()
    }

    fn operand(&mut self, width: u32) -> String {
        match width {
            _ if self.rng.bool() => self.value(width),
            1 => self.rng.bool().to_string(),
            _ => self.pick(&[0, 1, -1, 2, 3, 4, 4, 7, 8, 15, -16, -128]).to_string(),
        }
    }

    fn operation(&mut self) -> (String, u32) {
        let (width, other) = (self.pick(&[1, 8, 8, 16, 16]), self.pick(&WIDTHS));
        let (x, y) = (self.value(width), self.operand(width));
        let opcodes: &[&str] = match self.rng.u8(..12) {
            0 | 1 => {
                let predicate = self.pick(&["eq", "ne", "ult", "uge", "slt", "sgt", "sle", "samesign ugt"]);
                return (format!("icmp {predicate} i{width} {x}, {y}"), 1);
            }
            2 | 3 => {
                let (condition, z) = (self.value(1), self.operand(width));
                let (then, otherwise) = if self.rng.bool() { (x, y) } else { (y, z) };
                return (format!("select i1 {condition}, i{width} {then}, i{width} {otherwise}"), width);
            }
            4 | 5 if other != width => {
                let casts = if other < width {
                    ["trunc", "trunc", "trunc nuw"]
                } else {
                    ["zext", "sext", "zext nneg"]
                };
                return (format!("{} i{width} {x} to i{other}", self.pick(&casts)), other);
            }
            6 | 7 => &["shl", "lshr", "ashr", "shl nuw", "lshr exact"],
            8 => &["add", "sub", "add nsw", "sub nuw"],
            9 if width == 8 => &["mul", "mul nsw", "udiv", "urem", "sdiv", "srem"],
            _ => &["and", "and", "or", "xor", "or disjoint"],
        };
        (format!("{} i{width} {x}, {y}", self.pick(opcodes)), width)
    }
}

fn optimize(source: &str, options: &[(&str, &str)]) -> (String, Report) {
    let mut pipeline = Pipeline::parse("simplify").unwrap();
    options.iter().for_each(|(name, value)| pipeline.set_option(name, value).unwrap());
    let (module, report) = pipeline.run(text::parse(source).unwrap()).unwrap();
    (module.to_string(), report)
}

/// The verdicts on the rewrites of many programs. Only undef excuses one that is not proved.
fn verdicts(undef: Undef, options: &[(&str, &str)]) -> Vec<Verdict> {
    let seeds = std::env::var("SIMPLIFY_SEEDS").map_or(60, |count| count.parse().unwrap());
    let mut verdicts = Vec::new();
    for source in (0..seeds).map(|seed| Program::generate(seed, 24, undef)) {
        for (_, rewrite) in optimize(&source, options).1.rewrites() {
            let is_excused = undef == Undef::Loaded && rewrite.verdict == Verdict::Unknown;
            assert!(rewrite.applied || is_excused, "{rewrite:?}\n{source}");
            verdicts.extend((rewrite.rule != "unused").then_some(rewrite.verdict));
        }
    }
    assert!(verdicts.len() as u64 > seeds / 2, "only {} rewrites were tried", verdicts.len());
    verdicts
}

#[test]
fn rewrites_of_random_programs_are_proved() {
    assert!(verdicts(Undef::Absent, &[]).iter().all(|&verdict| verdict == Verdict::Proved));
}

/// The validator cannot follow every use of undef, even in code that has not changed.
#[test]
fn with_undef_nearly_all_are() {
    let verdicts = verdicts(Undef::Loaded, &[]);
    let unknown = verdicts.iter().filter(|&&verdict| verdict != Verdict::Proved).count();
    assert!(unknown * 50 <= verdicts.len(), "{unknown} of {} are not proved", verdicts.len());
}

#[test]
fn tight_budgets_do_less_and_nothing_wrong() {
    let budgets = &[("simplify-region-size", "12"), ("simplify-max-nodes", "16")];
    assert!(verdicts(Undef::Absent, budgets).iter().all(|&verdict| verdict == Verdict::Proved));
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let source: String = (100..108).map(|seed| Program::generate(seed, 24, Undef::Loaded)).collect();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (output, report) = pool.install(|| optimize(&source, &[]));
        (output, serde_json::to_string(&report).unwrap())
    };
    assert_eq!(on(1), on(4));
}
