//! Each step of a compile, on one thread. An iteration takes all the kernels through it.

mod kernels;

use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use veriptx::ir::Module;
use veriptx::ir::text::parse;
use veriptx::pipeline::{Level, Pipeline};
use veriptx::ptx;
use veriptx::verify::{Solver, Validated, Verdict};
use veriptx_ir::OrderedMap;

fn texts() -> Vec<String> {
    kernels::all().map(|(_, path)| std::fs::read_to_string(path).unwrap()).collect()
}

fn reading(criterion: &mut Criterion) {
    let texts = texts();
    criterion
        .benchmark_group("read")
        .throughput(Throughput::Bytes(texts.concat().len() as u64))
        .bench_function("ir", |bencher| {
            bencher.iter(|| Vec::from_iter(texts.iter().map(|it| parse(it).unwrap())))
        });
}

/// For each pass of `-O3`, the modules that it gets in all its runs. And the modules at the end.
fn stages() -> (OrderedMap<&'static str, Vec<Module>>, Vec<Module>) {
    let mut inputs = OrderedMap::<_, Vec<_>>::default();
    let mut modules = Vec::from_iter(texts().iter().map(|text| parse(text).unwrap()));
    for pass in Level::O3.passes() {
        inputs.entry(pass).or_default().extend_from_slice(&modules);
        let pipeline = Pipeline::parse(pass).unwrap();
        modules = modules.into_iter().map(|it| pipeline.run(it).unwrap().0.into_inner()).collect();
    }
    (inputs, modules)
}

fn passes(criterion: &mut Criterion) {
    for (pass, modules) in stages().0 {
        // A new pipeline has a new solver, which remembers no answer.
        let start = || (Pipeline::parse(pass).unwrap(), modules.clone());
        let unproved = |(pipeline, modules): (Pipeline, Vec<Module>)| {
            Vec::from_iter(modules.into_iter().map(|it| pipeline.run_unproved(it).unwrap()))
        };
        let validated = |(pipeline, modules): (Pipeline, Vec<Module>)| {
            Vec::from_iter(modules.into_iter().map(|it| pipeline.run(it).unwrap()))
        };
        criterion
            .benchmark_group(format!("pass/{pass}"))
            .bench_function("unproved", |it| it.iter_batched(start, unproved, BatchSize::LargeInput))
            .bench_function("validated", |it| it.iter_batched(start, validated, BatchSize::LargeInput));
    }
}

fn back_end(criterion: &mut Criterion) {
    let modules = Vec::from_iter(stages().1.into_iter().map(|it| Validated::new(it).unwrap()));
    let options = ptx::Options::default();
    let emit = || Vec::from_iter(modules.iter().map(|it| ptx::emit(it, &options).unwrap().text));
    let texts = emit();
    let prove = || {
        for (module, text) in modules.iter().zip(&texts) {
            let verdicts = ptx::prove(module, text, &options, &Solver::default());
            assert!(verdicts.iter().all(|it| it.1.verdict == Verdict::Proved));
        }
    };
    let read = || Vec::from_iter(texts.iter().map(|it| veriptx::ir::ptx::parse(it).unwrap()));
    criterion
        .benchmark_group("ptx")
        .bench_function("emit", |bencher| bencher.iter(emit))
        .bench_function("read", |bencher| bencher.iter(read))
        .bench_function("prove", |bencher| bencher.iter(prove));
}

fn settings() -> Criterion {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
}

criterion_group! { name = benches; config = settings(); targets = reading, passes, back_end }
criterion_main!(benches);
