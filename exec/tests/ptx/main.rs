//! The PTX reader: what it makes of a text, what that computes, and what it refuses.

mod errors;
mod inline;
mod limits;
mod mutations;
mod structure;
mod values;

use veriptx_exec::{Argument, Launch, Options};
use veriptx_ir::Module;

/// Uses most of the grammar. Its kernel `k` fills a buffer of twelve words.
const SAMPLE: &str = include_str!("sample.ptx");

const HEADER: &str = ".version 8.1\n.target sm_90\n.address_size 64\n";

/// A module whose kernel `k` has its one parameter in `out`. `body` is on line 5.
fn kernel(body: &str) -> String {
    let registers = ".reg .pred p<4>; .reg .b16 h<8>; .reg .b32 r<8>; .reg .b64 d<8>, out;";
    format!("{HEADER}.entry k(.param .u64 buffer) {{ {registers} ld.param.u64 out, [buffer];\n{body}\n}}\n")
}

/// Runs one thread of `k` on a buffer, and gives what it leaves there.
fn run(module: &Module, words: &[u64]) -> Vec<u64> {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let launch =
        Launch::new("k", [1; 3], [1; 3], vec![Argument { name: "out".into(), bytes, is_buffer: true }]);
    let outcome = veriptx_exec::run(module, &launch, &Options::default()).unwrap();
    assert!(outcome.fault.is_none(), "{:?}\n{module}", outcome.fault);
    outcome.arguments[0].bytes.chunks(8).map(|word| u64::from_le_bytes(word.try_into().unwrap())).collect()
}

/// Asserts that the printed module holds each of `pieces`, in order.
#[track_caller]
fn assert_holds(module: &Module, pieces: &[&str]) {
    let text = module.to_string();
    pieces.iter().fold(text.as_str(), |rest, piece| match rest.split_once(piece) {
        Some((_, after)) => after,
        None => panic!("`{piece}` is missing from\n{text}"),
    });
}
