//! The executor's speed, in thread-instructions a second.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use veriptx::ir::exec::{self, Options};
use veriptx::ir::text::parse;
use veriptx::launch::LaunchFile;

const PARTICLES: &str = r#"{"kernel": "spawn", "grid": 64, "block": 256, "args": [
    {"name": "particles", "buffer": "u32", "len": 196608}, {"name": "census", "buffer": "u32", "len": 256},
    {"name": "tint", "buffer": "i16", "data": [1, 2, 3, 4]},
    {"name": "speed", "scalar": "f32", "value": 0.5}, {"name": "n", "scalar": "i32", "value": 16384}]}"#;
const SGEMM: &str = r#"{"kernel": "sgemm", "grid": [4, 4], "block": [16, 16], "args": [
    {"name": "a", "buffer": "f32", "len": 4096}, {"name": "b", "buffer": "f32", "len": 4096},
    {"name": "c", "buffer": "f32", "len": 4096}, {"name": "n", "scalar": "i32", "value": 64}]}"#;

fn kernels(criterion: &mut Criterion) {
    let kernels = [
        ("particles", include_str!("../examples/particles.ll"), PARTICLES),
        ("sgemm", include_str!("kernels/sgemm.ll"), SGEMM),
    ];
    for (name, text, launch) in kernels {
        let (module, launch) = (parse(text).unwrap(), LaunchFile::parse(launch).unwrap().launch);
        let mut group = criterion.benchmark_group(format!("run/{name}"));
        for (label, check_races) in [("no race check", false), ("race check", true)] {
            let mut options = Options::default();
            options.check_races = check_races;
            let run = || exec::run(&module, &launch, &options).unwrap();
            assert_eq!(run().fault, None);
            group
                .sample_size(10)
                .throughput(Throughput::Elements(run().steps))
                .bench_function(label, |bencher| bencher.iter(run));
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
