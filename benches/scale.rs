//! How the time and the memory of a proved `-O3` down to PTX grow, on one thread, with ten times the input.

use std::process::Command;
use std::time::Instant;

use veriptx::ir::text::parse;
use veriptx::pipeline::{Level, Pipeline};
use veriptx::ptx;
use veriptx::verify::Verdict;

const SIZES: [usize; 2] = [200, 2000];
/// Each writes a module with so many of what it is named for.
type Shape = fn(usize) -> String;
const SHAPES: [(&str, Shape); 4] = [
    ("steps in a block", |count| kernel(0, count, straight)),
    ("branches", |count| kernel(0, count, branch)),
    ("loops", |count| kernel(0, count, a_loop)),
    ("functions", |count| (0..count).map(|number| kernel(number, 4, straight)).collect()),
];

/// A step of a hash, with a dead store and a needless `or`. Its constants are its own, so no cache answers for it.
fn step(s: usize, hash: &str) -> String {
    let (index, high, factor) = (2 * s, (s + 1) << 16, 2 * s + 40503);
    format!(
        "%p{s} = getelementptr inbounds i32, ptr %out, i64 {index}
        %q{s} = getelementptr inbounds i32, ptr %in, i64 {index}
        %v{s} = load i32, ptr %q{s}
        store i32 0, ptr %p{s}
        %a{s} = or i32 %{hash}{s}, {high}
        %m{s} = mul i32 %a{s}, {factor}
        %c{s} = and i32 %m{s}, 65535
        %r{s} = xor i32 %c{s}, %v{s}
        store i32 %r{s}, ptr %p{s}"
    )
}

fn straight(s: usize) -> String {
    format!("{}\n%h{} = add i32 %r{s}, %n\n", step(s, "h"), s + 1)
}

fn branch(s: usize) -> String {
    let (next, step) = (s + 1, step(s, "h"));
    format!(
        "%t{s} = icmp ult i32 %h{s}, {s}7
        br i1 %t{s}, label %then{s}, label %b{next}
        then{s}: {step}
        br label %b{next}
        b{next}: %h{next} = phi i32 [ %h{s}, %b{s} ], [ %r{s}, %then{s} ]\n"
    )
}

fn a_loop(s: usize) -> String {
    let (next, step) = (s + 1, step(s, "g"));
    format!(
        "br label %loop{s}
        loop{s}: %i{s} = phi i32 [ 0, %b{s} ], [ %j{s}, %loop{s} ]
        %g{s} = phi i32 [ %h{s}, %b{s} ], [ %h{next}, %loop{s} ]
        {step}
        %h{next} = add i32 %r{s}, %i{s}
        %j{s} = add i32 %i{s}, 1
        %t{s} = icmp ult i32 %j{s}, %n
        br i1 %t{s}, label %loop{s}, label %b{next}
        b{next}:\n"
    )
}

fn kernel(number: usize, count: usize, part: fn(usize) -> String) -> String {
    let first = number * count;
    let body: String = (first..first + count).map(part).collect();
    format!(
        "define ptx_kernel void @k{number}(ptr %out, ptr %in, i32 %n) {{
        b0: %h{first} = add i32 %n, 1
        {body} ret void }}\n"
    )
}

/// Prints the seconds, and the most memory that this process has had in KiB, z3's included.
fn measure(text: &str) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let (started, pipeline) = (Instant::now(), Pipeline::for_level(Level::O3));
    let (module, mut report) = pipeline.run(parse(text).unwrap()).unwrap();
    ptx::emit_proved(&module, &ptx::Options::default(), pipeline.solver(), &mut report).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(report.rewrites().all(|(function, it)| it.applied && function.ptx == Some(Verdict::Proved)));
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    println!("{seconds} {}", status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap());
}

fn main() {
    if let [_, flag, shape, size] = &Vec::from_iter(std::env::args())[..]
        && flag == "--measure"
    {
        return measure(&SHAPES[shape.parse::<usize>().unwrap()].1(size.parse().unwrap()));
    }
    println!("{:<18}{:>18}{:>18}{:>18}", "", SIZES[0], SIZES[1], "growth");
    for (number, (name, _)) in SHAPES.iter().enumerate() {
        let [small, large] = SIZES.map(|size| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            let output =
                command.args(["--measure", &number.to_string(), &size.to_string()]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Vec::from_iter(
                String::from_utf8(output.stdout)
                    .unwrap()
                    .split_whitespace()
                    .map(|it| it.parse::<f64>().unwrap()),
            )
        });
        let cells = [&small, &large].map(|it| format!("{:>7.2} s{:>5.0} MiB", it[0], it[1] / 1024.0));
        println!("{name:<18}{}{:>9.1}x{:>7.1}x", cells.concat(), large[0] / small[0], large[1] / small[1]);
    }
}
