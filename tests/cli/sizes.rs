//! No count of loops or depth of calls stops a pass.

use crate::{in_scratch, stderr};

fn optimized(passes: &str, input: &str) -> String {
    let output = in_scratch(&format!("opt - --passes={passes} --validate=strict"), input);
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// A function with `count` loops in a row, each of which runs `body` twice.
fn loops(count: usize, body: &str) -> String {
    let one = |n: usize| {
        format!(
            "b{n}:\n br label %l{n}\nl{n}:\n %i{n} = phi i32 [0, %b{n}], [%j{n}, %l{n}]\n {body}\n %j{n} = add nuw i32 %i{n}, 1\n \
             %c{n} = icmp ult i32 %j{n}, 2\n br i1 %c{n}, label %l{n}, label %b{}\n",
            n + 1
        )
    };
    format!("define void @f(ptr %p) {{\n{}b{count}:\n ret void\n}}", String::from_iter((0..count).map(one)))
}

#[test]
fn hundreds_of_loops_are_unrolled() {
    let output = optimized("loop-unroll", &loops(300, "store volatile i32 1, ptr %p"));
    assert_eq!((output.matches("store").count(), output.matches("phi").count()), (600, 0));
}

#[test]
fn hundreds_of_dead_loops_are_removed() {
    assert!(!optimized("adce", &loops(300, "")).contains("phi"));
}

#[test]
fn calls_are_inlined_to_any_depth() {
    let link = |n: usize| {
        format!(
            "define internal i32 @f{n}(i32 %x) {{\n %y = xor i32 %x, {n}\n %r = call i32 @f{}(i32 %y)\n ret i32 %r\n}}\n",
            n + 1
        )
    };
    let ends = "define internal i32 @f250(i32 %x) {\n ret i32 %x\n}\n\
                define i32 @top(i32 %x) {\n %r = call i32 @f0(i32 %x)\n ret i32 %r\n}";
    let output = optimized("inline", &(String::from_iter((0..250).map(link)) + ends));
    assert!(!output.contains("call") && output.matches("define").count() == 1, "{output}");
}
