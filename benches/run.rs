//! The executor's speed, in thread-instructions a second.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use veriptx::ir::exec::{self, Options};
use veriptx::ir::text::parse;
use veriptx::launch::LaunchFile;

fn kernels(criterion: &mut Criterion) {
    let kernels = [
        ("particles", include_str!("../examples/particles.ll"), include_str!("launches/particles.json")),
        ("sgemm", include_str!("kernels/sgemm.ll"), include_str!("launches/sgemm.json")),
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
