//! Input that is deep, wide or long. Tests run on small stacks, so these also show that recursion is bounded.

use veriptx_syntax::text::parse;

use crate::read;

fn nest(depth: usize, open: &str, middle: &str, close: &str) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

/// Every recursive rule, `depth` levels deep.
fn nestings(depth: usize) -> [String; 7] {
    let chain = |order: &mut dyn Iterator<Item = usize>| {
        order.map(|level| format!("%t{level} = type {{ %t{} }}\n", level + 1)).collect::<String>()
            + &format!("%t{depth} = type {{}}")
    };
    [
        format!("@g = external global {}", nest(depth, "[1 x ", "i8", "]")),
        format!("@g = external global {}", nest(depth, "{ ", "i8", " }")),
        format!("@g = external global {}", nest(depth, "void (", "i8", ")*")),
        format!("@g = global {}", nest(depth, "ptr getelementptr (i8, ", "ptr @g", ", i8 1)")),
        format!("!0 = {}", nest(depth, "!DIExpression(a: ", "null", ")")),
        chain(&mut (0..depth)),
        chain(&mut (0..depth).rev()),
    ]
}

#[track_caller]
fn refuse(source: &str, cause: &str) {
    let Err(error) = parse(source) else { panic!("accepted: {source:.100}") };
    assert!(error.message.contains(cause) && error.message.len() < 200, "{:.300}", error.message);
}

#[test]
fn nesting_is_limited() {
    for source in nestings(97) {
        read(&read(&source).to_string());
    }
    nestings(5000).iter().for_each(|source| refuse(source, "nested more than 100 deep"));
}

#[test]
fn a_type_cannot_grow_exponentially() {
    let doubling = |level| format!("%t{} = type {{ %t{level}, %t{level} }}\n", level + 1);
    refuse(&format!("%t0 = type i8\n{}", (0..64).map(doubling).collect::<String>()), "parts");
}

#[test]
fn sizes_are_limited() {
    read(
        "@g = global i65536 -1  @h = global <4096 x i1> splat (i1 true)  @a = external global [18446744073709551615 x i64]",
    );
    refuse("declare void @f(i4000000000)", "65536 bits");
    refuse("@g = global <4000000000 x i8> splat (i8 1)", "4096 elements");
    refuse(&format!("@g = global i8 {}", "9".repeat(30_000)), "too long");
    refuse("define void @f() { %4294967295 = add i8 0, 0 ret void }", "too large");
    refuse(
        &format!("declare void @f() {}", (0..300).map(|key| format!("\"{key}\" ")).collect::<String>()),
        "256",
    );
}

#[test]
fn messages_quote_little() {
    let long = "x".repeat(100_000);
    refuse(&long, "expected LLVM IR");
    refuse(&format!("@g = global ptr @{long}"), "not defined");
    refuse(&format!("target datalayout = \"{long}\""), "data layout");
    refuse(&format!("%{long} = type {{}} @g = global %{long} 0"), "a value of type");
}

#[test]
fn long_input_needs_no_stack() {
    let count = 20_000;
    read(&"; comment\n".repeat(count));
    read(&format!("{}@g = global [{count} x i8] c\"{}\"", " ".repeat(count), "é".repeat(count / 2)));
    read(&format!("@g = external global i8{}", "*".repeat(count)));
    let blocks: String =
        (1..count).map(|next| format!("br i1 undef, label %{next}, label %exit\n")).collect();
    read(&format!("define void @f() {{ {blocks} br label %exit exit: ret void }}"));
    let aliases: String =
        (0..count).map(|index| format!("@a{index} = alias i8, ptr @a{}\n", index + 1)).collect();
    read(&format!("{aliases} @a{count} = global i8 0"));
}
