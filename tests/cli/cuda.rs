//! `opt`, `check` and `run` on CUDA C++. These need clang and no toolkit.

use std::fs;
use std::process::Output;

use tempfile::TempDir;

use crate::{has, stderr, veriptx};

const BARE: &str = "--clang clang++-22 -- -nocudainc -nocudalib --cuda-feature=+ptx80";
pub const PRELUDE: &str = "#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
";

fn folder(files: &[(&str, &str)]) -> Option<TempDir> {
    let folder = has("clang++-22").then(|| tempfile::tempdir().unwrap())?;
    fs::create_dir(folder.path().join("include")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), format!("{PRELUDE}{text}\n")).unwrap();
    }
    Some(folder)
}

fn run(folder: &TempDir, arguments: &str, stdin: &str, status: i32) -> Output {
    let output = veriptx(folder.path(), &format!("{arguments} {BARE}"), stdin.as_bytes());
    assert_eq!(output.status.code(), Some(status), "{arguments}: {}{}", stdout(&output), stderr(&output));
    output
}

pub fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn opt_compiles_cuda_and_its_cache_sees_headers() {
    let kernel = "#include <n.h>\n__global__ void k(int *p) { *p = N * M + __CUDA_ARCH__; }";
    let Some(folder) = folder(&[("k.cu", kernel), ("include/n.h", "#define N 2")]) else { return };
    let opt = || stdout(&run(&folder, "opt k.cu -I include -DM=3 --arch=sm_90 --emit=ptx --cache c", "", 0));
    assert!(opt().contains(".target sm_90") && opt().contains("906"), "{}", opt());
    fs::write(folder.path().join("include/n.h"), "#define N 3").unwrap();
    assert!(opt().contains("909"));
    assert!(stderr(&run(&folder, "opt k.cu -I include", "", 2)).contains("undeclared identifier 'M'"));
    assert!(stderr(&run(&folder, "opt absent.cu", "", 2)).contains("cannot read absent.cu"));
    assert!(stderr(&run(&folder, "opt -", "", 2)).contains("only on a .cu file"));
}

#[test]
fn opt_joins_several_cuda_files() {
    let caller = "__device__ int f();\n__global__ void k(int *p) { *p = f(); }";
    let Some(folder) = folder(&[("a.cu", caller), ("b.cu", "__device__ int f() { return 1234; }")]) else {
        return;
    };
    let ir = stdout(&run(&folder, "opt a.cu b.cu", "", 0));
    assert!(ir.contains("store i32 1234"), "{ir}");
}

#[test]
fn check_compares_cuda_with_cuda_and_with_ptx() {
    let kernel = |body| format!("__global__ void k(unsigned *p, int i) {{ {body}; }}");
    let [old, new, wrong] = ["p[i] = p[i] * 8", "p[i] <<= 3", "p[i] <<= 2"].map(kernel);
    let Some(folder) = folder(&[("old.cu", &old), ("new.cu", &new), ("wrong.cu", &wrong)]) else { return };
    assert!(stdout(&run(&folder, "check old.cu new.cu --report -", "", 0)).contains("target=after-O2"));
    assert!(stdout(&run(&folder, "check old.cu wrong.cu", "", 1)).contains("wrong.cu:3"));
    run(&folder, "opt new.cu --arch=sm_90 -o new.ptx", "", 0);
    run(&folder, "check old.cu new.ptx", "", 0);
}

#[test]
fn run_takes_cpp_names_and_shows_the_source_of_a_fault() {
    let kernels = "#include <put.h>
namespace blas { template <int N> __global__ void fill(int *p) {
  put(p + N / 2, N);
} }
template __global__ void blas::fill<1>(int *);
template __global__ void blas::fill<2>(int *);
__global__ void clear(int *p) { *p = 7; }";
    let header = "__device__ inline void put(int *p, int x) { *p = x; }";
    let Some(folder) = folder(&[("k.cu", kernels), ("include/put.h", header)]) else { return };
    let launch = |name: &str, status| {
        let args = r#"[{"name": "p", "buffer": "i32", "len": 1}]"#;
        let json = format!(r#"{{"kernel": "{name}", "grid": [1], "block": [1], "args": {args}}}"#);
        run(&folder, &format!("run k.cu --launch - -I {}/include", folder.path().display()), &json, status)
    };
    for (name, result) in
        [("clear", "[7]"), ("_Z5clearPi", "[7]"), ("fill<1>", "[1]"), ("blas::fill<1>(int *)", "[1]")]
    {
        assert!(stdout(&launch(name, 0)).contains(result), "{name}");
    }
    assert!(stderr(&launch("fill", 2)).contains("several kernels"));
    assert!(stderr(&launch("lear", 2)).contains("blas::fill<2>(int*)"));
    let fault = stderr(&launch("fill<2>", 1));
    assert!(
        ["k.cu:5", "put(p + N / 2, N);", "in blas::fill<2>(int*)"].iter().all(|it| fault.contains(it)),
        "{fault}"
    );
}
