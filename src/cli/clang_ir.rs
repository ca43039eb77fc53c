//! What is changed in clang's IR before it is read.

pub fn prepare(ir: &str, has_fast_math: bool) -> String {
    let ir: String = ir.split_inclusive('\n').map(without_inrange).collect();
    if has_fast_math { with_fast_math(&ir) } else { ir }
}

/// A pointer to a vtable comes with the promise `inrange(-16, 8)`, which has no model. To forget it only defines more.
fn without_inrange(line: &str) -> String {
    let strip = |code: &str| {
        let mut pieces = code.split(" inrange(");
        let first = pieces.next().unwrap_or_default().to_owned();
        first + &pieces.map(|it| it.split_once(')').map_or(it, |it| it.1)).collect::<String>()
    };
    // Every second piece is a string, in which a quote is spelled `\22`.
    let pieces =
        line.split('"').enumerate().map(|(index, it)| if index % 2 == 0 { strip(it) } else { it.into() });
    pieces.collect::<Vec<_>>().join("\"")
}

/// Lets libdevice approximate square roots and quotients, as `-ffast-math` asks. clang's `ir` does not say so, since
/// LLVM takes that for granted.
fn with_fast_math(ir: &str) -> String {
    const FLAGS: &str = "\n!llvm.module.flags = !{";
    let numbers =
        ir.lines().filter_map(|line| line.strip_prefix('!')?.split_once(' ')?.0.parse::<u32>().ok());
    let mut next = numbers.max().map_or(0, u64::from);
    let mut text = ir.to_owned();
    for name in ["nvvm-reflect-prec-sqrt", "nvvm-reflect-prec-div"] {
        if !ir.contains(name) {
            next += 1;
            text = text.replacen(FLAGS, &format!("{FLAGS}!{next}, "), 1);
            text += &format!("!{next} = !{{i32 4, !\"{name}\", i32 0}}\n");
        }
    }
    text
}
