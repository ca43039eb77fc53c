//! What is changed in clang's IR before it is read.

pub fn prepare(ir: &str) -> String {
    ir.split_inclusive('\n').map(without_inrange).collect()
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
