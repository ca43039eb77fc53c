//! What to do instead, for input that cannot be read because it is of another kind.

pub const ON_PTX: &str = "give the IR that it was compiled from. `veriptx check KERNEL.ll KERNEL.ptx` proves PTX against \
                          that, and `veriptx run` runs it";

pub fn on_text(name: &str, text: &str) -> Option<&'static str> {
    let count = |starts: &[&str]| {
        text.lines().filter(|line| starts.iter().any(|it| line.trim_start().starts_with(it))).count()
    };
    let has_extension =
        |extensions: &[&str]| name.rsplit_once('.').is_some_and(|it| extensions.contains(&it.1));
    if has_extension(&["cu", "cuh", "cpp", "cc", "c"])
        || count(&["#include", "__global__", "extern \"C\""]) > 0
    {
        Some(
            "this looks like CUDA source, which opt, check, run and audit take from a file whose name ends in .cu",
        )
    } else if has_extension(&["py"]) || count(&["import ", "@cuda.jit", "@triton.jit"]) > 0 {
        Some(
            "this looks like Python. Have Numba or Triton write the kernel's LLVM IR, as docs/compile.md shows",
        )
    } else if count(&["tt.func", "llvm.func", "func.func"]) > 0 {
        Some("this looks like MLIR. Of Triton's stages, give the one named `llir`")
    } else if count(&["; ModuleID", "source_filename"]) > 2 || count(&["target triple"]) > 1 {
        Some("this file holds several modules. Put each in a file of its own, and give `opt` them all")
    } else {
        None
    }
}

pub fn on_binary(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x7F, b'E', b'L', b'F', ..] | [0x50, 0xED, 0x55, 0xBA, ..] => Some(
            "compiled code. Give the LLVM IR that it was made from, which clang writes with -S -emit-llvm",
        ),
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] => Some("compressed. Unpack it first"),
        _ => None,
    }
}
