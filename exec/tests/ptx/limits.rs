//! Small texts that ask for much, and long ones that must not exhaust the stack.

use veriptx_syntax::ptx::parse;

use crate::{HEADER, kernel, run};

#[test]
fn a_huge_range_of_registers_costs_only_those_that_are_used() {
    let text = kernel(".reg .b32 %r<4000000000>; mov.u32 %r3999999999, 5; st.u32 [out], %r3999999999;");
    assert_eq!(run(&parse(&text).unwrap(), &[0]), [5]);
}

#[test]
fn zeros_are_not_spelled_out() {
    let module = parse(&format!("{HEADER}.global .u32 a[2][1000000000000] = {{{{1}}}};")).unwrap();
    assert_eq!(module.layout.alloc_size(&module.globals["a"].ty), 8_000_000_000_000);
    assert!(module.to_string().len() < 1000);
}

#[test]
fn excess_is_refused() {
    let labels = vec!["L"; 2000].join(", ");
    let registers = |format: &dyn Fn(usize) -> String| (0..3000).map(format).collect::<String>();
    for (body, message) in [
        ("{".repeat(100_000) + &"}".repeat(100_000), "nested too deeply"),
        (format!("mov.u32 r0, {}1;", "-(".repeat(100_000)), "nested too deeply"),
        (".local .u64 a[4000000000][4000000000];".into(), "too large"),
        ("p: .callprototype (.param .b8 _[4000000000]) _ ();".into(), "too large"),
        (
            format!("L: t: .branchtargets {labels}; {}", "brx.idx r0, t;".repeat(2000)),
            "too many branch targets",
        ),
        (
            format!(
                ".reg .b32 x<3000>; {} L: {}",
                registers(&|index| format!("mov.u32 x{index}, 1; @p0 bra L;")),
                registers(&|index| format!("st.u32 [out], x{index};"))
            ),
            "too many phis",
        ),
    ] {
        let error = parse(&kernel(&body)).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn a_value_passes_through_a_long_chain_of_blocks() {
    let link = |index| format!("L{index}: mov.u32 x{}, x{index};", index + 1);
    let chain: String = (0..30_000).map(link).collect();
    let text = kernel(&format!(".reg .b32 x<30001>; mov.u32 x0, 7; {chain} st.u32 [out], x30000;"));
    assert_eq!(run(&parse(&text).unwrap(), &[0]), [7]);
}
