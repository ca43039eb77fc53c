//! A proved `-O3` down to PTX beside LLVM's `opt -O3` and `llc`: the time of the whole processes, and the SASS that
//! ptxas makes of each.

mod kernels;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use object::{Object, ObjectSection};

const INSTRUCTION_BYTES: usize = 16;
/// How a `NOP` starts on `sm_80`. ptxas pads each function with them.
const NOP: [u8; 2] = [0x18, 0x79];

/// What the command wrote to standard error, or `None` if it is not installed.
fn run(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    let printed = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {printed}");
    Some(printed)
}

/// The best of three runs, in milliseconds.
fn time(command: &mut Command) -> Option<f64> {
    let once = |_| {
        let started = Instant::now();
        run(command).map(|_| 1e3 * started.elapsed().as_secs_f64())
    };
    (0..3).map(once).reduce(|a, b| Some(a?.min(b?)))?
}

/// The instructions and the registers.
fn sass(ptx: &Path) -> Option<String> {
    let cubin = ptx.with_extension("cubin");
    let printed = run(Command::new("ptxas").args(["-v", "-arch=sm_80"]).arg(ptx).arg("-o").arg(&cubin))?;
    let registers =
        printed.split("Used ").skip(1).filter_map(|it| it.split(' ').next()?.parse::<u32>().ok()).max()?;
    let bytes = std::fs::read(cubin).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let code = file.sections().filter(|it| it.name().is_ok_and(|name| name.starts_with(".text.")));
    let instructions = code.flat_map(|it| it.data().unwrap().chunks(INSTRUCTION_BYTES));
    Some(format!("{} / {registers}", instructions.filter(|it| !it.starts_with(&NOP)).count()))
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let [ours, bitcode, theirs] = ["ours.ptx", "llvm.bc", "llvm.ptx"].map(|name| scratch.path().join(name));
    let row = |[name, cells @ ..]: [&str; 6]| {
        println!("{name:<16}{}", cells.map(|it| format!("{it:>20}")).concat())
    };
    row(["kernel", "veriptx ms", "opt ms", "llc ms", "our SASS / regs", "LLVM SASS / regs"]);
    for (name, path) in kernels::all() {
        let tool = |program: &str, arguments: &[&str], input: &Path, output: &Path| {
            time(Command::new(program).args(arguments).arg(input).arg("-o").arg(output))
                .map(|it| format!("{it:.0}"))
        };
        let arguments = ["opt", "-O3", "-j1", "--validate=strict", "--atomics=cuda"];
        let veriptx = tool(env!("CARGO_BIN_EXE_veriptx"), &arguments, &path, &ours);
        let opt = tool("opt-22", &["-O3"], &path, &bitcode);
        let llc = opt.as_ref().and_then(|_| tool("llc-22", &["-O3", "-mcpu=sm_80"], &bitcode, &theirs));
        let their_sass = llc.as_ref().and_then(|_| sass(&theirs));
        let [a, b, c, d, e] =
            [veriptx, opt, llc, sass(&ours), their_sass].map(|it| it.unwrap_or("not installed".into()));
        row([name, &a, &b, &c, &d, &e]);
    }
}
