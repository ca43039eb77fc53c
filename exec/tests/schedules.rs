//! The outcome of a launch depends on its seed, and not on the cores that run it.

use veriptx_exec::{Argument, Launch, Options, Outcome, Problem};

/// Each thread takes a ticket from its block's counter, and stores it `stride` bytes after the last thread's.
const TICKETS: &str = "
@counter = internal addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %out, i32 %stride, i32 %threads) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  store i32 0, ptr addrspace(3) @counter
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %ticket = atomicrmw add ptr addrspace(3) @counter, i32 1 monotonic
  %byte = trunc i32 %ticket to i8
  %first = mul i32 %block, %threads
  %index = add i32 %first, %thread
  %offset = mul i32 %index, %stride
  %at = getelementptr i8, ptr %out, i32 %offset
  store i8 %byte, ptr %at
  ret void
}";

fn run(threads: u32, seed: u64, jobs: usize, check_races: bool) -> Outcome {
    let number =
        |value: u32| Argument { name: "n".into(), bytes: value.to_le_bytes().into(), is_buffer: false };
    let out = Argument { name: "out".into(), bytes: vec![0xff; 200 * 70 * 3], is_buffer: true };
    let launch = Launch::new("k", [200, 1, 1], [70, 1, 1], vec![out, number(3), number(threads)]);
    let mut options = Options::default();
    (options.seed, options.jobs, options.check_races) = (seed, jobs.try_into().ok(), check_races);
    veriptx_exec::run(&veriptx_syntax::text::parse(TICKETS).unwrap(), &launch, &options).unwrap()
}

#[test]
fn blocks_that_keep_apart() {
    let alone = run(70, 1, 1, true);
    for block in alone.arguments[0].bytes.chunks(70 * 3) {
        let mut tickets = Vec::from_iter(block.iter().copied().step_by(3));
        tickets.sort();
        assert!(tickets.into_iter().eq(0..70));
        assert!(block.chunks(3).all(|it| it[1..] == [0xff; 2]));
    }
    for jobs in [2, 5] {
        let together = run(70, 1, jobs, true);
        assert_eq!(
            (&together.arguments, together.steps, &together.fault),
            (&alone.arguments, alone.steps, &None)
        );
    }
    assert_ne!(run(70, 2, 2, true).arguments, alone.arguments);
}

#[test]
fn blocks_that_overlap_by_one_byte() {
    let fault = run(69, 1, 1, true).fault.unwrap();
    assert_eq!(fault.problem, Problem::DataRace);
    assert_eq!(run(69, 1, 3, true).fault, Some(fault));
    assert_eq!(run(69, 1, 3, false).arguments, run(69, 1, 1, false).arguments);
}
