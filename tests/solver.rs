//! z3 is contained: whatever its process does, the verdict is `unknown` and says why.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use veriptx::ir::text::parse;
use veriptx_search::{Comparer, Solver};
use veriptx_verify::Verdict;
use veriptx_verify::solver::SolverOptions;

const VERIPTX: &str = env!("CARGO_BIN_EXE_veriptx");
/// Right, which only z3 can tell.
const EASY: &str = "
define i8 @src(i8 %x, i8 %y) {
  %either = or i8 %x, %y
  %both = and i8 %x, %y
  %r = add i8 %either, %both
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) {
  %r = add i8 %x, %y
  ret i8 %r
}";
/// Right too, but z3 would have to build huge dividers and compare them.
const HARD: &str = "
define i1024 @src(i1024 %x, i1024 %y) {
  %either = or i1024 %x, %y
  %both = and i1024 %x, %y
  %sum = add i1024 %either, %both
  %r = udiv i1024 %sum, 12345
  ret i1024 %r
}
define i1024 @tgt(i1024 %x, i1024 %y) {
  %all = add i1024 %x, %y
  %fifth = udiv i1024 %all, 5
  %q = udiv i1024 %fifth, 2469
  ret i1024 %q
}";

fn stand_in(script: &str) -> SolverOptions {
    let mut options = SolverOptions::default();
    options.worker = Some(("sh".into(), vec!["-c".into(), script.into()]));
    options
}

fn judge(solver: &Solver) -> (Verdict, String) {
    let module = parse(EASY).unwrap();
    let judgement = Comparer::new(&module, &module, solver).unwrap().judge("src", "tgt");
    (judgement.verdict, judgement.reason.unwrap_or_default())
}

/// Nothing is proved, and the second try asks z3 again.
#[track_caller]
fn assert_unknown(options: SolverOptions, why: &str) {
    let solver = Solver::new(options);
    let asked = [(); 2].map(|()| {
        let (verdict, reason) = judge(&solver);
        assert!(matches!(verdict, Verdict::Unknown | Verdict::Bounded), "{verdict}");
        assert!(reason.contains(why), "{reason}");
        solver.statistics().queries
    });
    assert!(0 < asked[0] && asked[0] < asked[1], "{asked:?}");
}

#[test]
fn a_worker_that_hangs_is_stopped_at_either_time_limit() {
    let (mut function, mut query) = (stand_in("exec sleep 1000"), stand_in("exec sleep 1000"));
    function.timeout = Some(Duration::from_millis(50));
    assert_unknown(function, "the timeout for this function has passed");
    query.time_limit = Duration::from_millis(5);
    assert_unknown(query, "the time limit for one query");
}

#[test]
fn a_worker_that_crashes_proves_nothing() {
    assert_unknown(stand_in("read request; kill -KILL $$"), "z3 crashed");
    assert_unknown(stand_in("read serial rest; printf '%s unsat' $serial"), "z3 crashed");
}

#[test]
fn garbage_is_not_an_answer() {
    for garbage in ["echo unsat", "echo 7 unsat", "echo 1 unsatisfied", "echo 1 sat 5", "printf '\\377\\n'"] {
        assert_unknown(stand_in(&format!("{garbage}; exec cat >/dev/null")), "makes no sense");
    }
    assert_unknown(stand_in("exec cat /dev/zero"), "makes no sense");
}

#[test]
fn a_worker_that_cannot_start_is_reported() {
    let mut options = SolverOptions::default();
    options.worker = Some((tempfile::tempdir().unwrap().path().join("missing"), Vec::new()));
    assert_unknown(options, "could not be started");
}

#[test]
fn a_crashed_worker_is_replaced_and_a_sound_one_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let starts = folder.path().join("starts");
    let script = format!(
        "test -e '{0}'; first=$?; echo >>'{0}'; test $first = 0 && exec '{VERIPTX}' solver-worker",
        starts.display()
    );
    let solver = Solver::new(stand_in(&script));
    assert!(!starts.exists());
    judge(&solver);
    assert_eq!(judge(&solver).0, Verdict::Proved);
    assert_eq!(fs::read_to_string(starts).unwrap().lines().count(), 2);
}

#[test]
fn a_busy_worker_ends_with_its_input() {
    let mut command = Command::new(VERIPTX);
    let mut worker =
        command.arg("solver-worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let query = "(declare-const x (_ BitVec 256)) (declare-const y (_ BitVec 256))
        (assert (distinct x (bvadd (bvmul (bvudiv x y) y) (bvurem x y))))";
    write!(worker.stdin.take().unwrap(), "1 {} 4096 {}\n{query}", u32::MAX, query.len()).unwrap();
    let mut replies = String::new();
    worker.stdout.take().unwrap().read_to_string(&mut replies).unwrap();
    worker.wait().unwrap();
    assert_eq!(replies, "");
}

fn run(folder: &Path, arguments: &str, input: &str) -> (Option<i32>, String) {
    fs::write(folder.join("in.ll"), input).unwrap();
    let Output { status, stdout, stderr } =
        Command::new(VERIPTX).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[test]
fn the_command_says_which_limit_was_met() {
    let folder = tempfile::tempdir().unwrap();
    for (ty, limit, why) in [
        ("i16", "--solver-budget=1000", "ran out of its budget"),
        ("i128", "--solver-budget=4000000000 --timeout=0.2", "the timeout for this function has passed"),
        ("i1024", "--solver-budget=4000000000 --memory-limit=128", "memory limit"),
    ] {
        let (status, printed) =
            run(folder.path(), &format!("check in.ll {limit}"), &HARD.replace("i1024", ty));
        assert!(status == Some(3) && printed.contains(why), "{limit}: {printed}");
    }
}

#[test]
fn senseless_limits_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for option in ["--timeout=0", "--timeout=nan", "--timeout=1e99", "--memory-limit=1", "--dump-smt=in.ll/x"]
    {
        assert_eq!(run(folder.path(), &format!("check in.ll {option}"), EASY).0, Some(2), "{option}");
    }
}

#[test]
fn dumped_queries_are_whole_and_do_not_depend_on_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, four] = [1, 4].map(|jobs| {
        let arguments = format!("opt in.ll -o out.ll -j {jobs} --dump-smt=queries/{jobs}");
        assert_eq!(run(folder.path(), &arguments, include_str!("ll/bdce/needless-mask.ll")).0, Some(0));
        let files = fs::read_dir(folder.path().join(format!("queries/{jobs}"))).unwrap().map(Result::unwrap);
        files.map(|it| (it.file_name(), fs::read_to_string(it.path()).unwrap())).collect::<BTreeMap<_, _>>()
    });
    assert_eq!(one, four);
    assert!(one.values().any(|script| script.contains("(set-info :status unsat)")));
    assert!(
        one.values().all(|it| it.contains("(set-logic QF_UFBV)") && it.ends_with("(check-sat)\n(exit)\n"))
    );
}

#[test]
fn a_function_that_has_spent_its_budget_asks_nothing_more() {
    let solver = Solver::default();
    let clock = solver.start_clock_for(100, u64::MAX);
    let (verdict, reason) = judge(&solver);
    assert!(verdict == Verdict::Unknown && reason.contains("budget for this function"), "{reason}");
    assert_eq!(solver.statistics().queries, 0);
    drop(clock);
    assert_eq!(judge(&solver).0, Verdict::Proved);
}

#[test]
fn work_is_charged_alike_whether_or_not_the_answer_was_known() {
    let solver = Solver::default();
    let spent = [(); 2].map(|()| {
        let clock = solver.start_clock();
        judge(&solver);
        clock.spent()
    });
    assert!(solver.statistics().cache_hits > 0 && spent[0] > 0);
    assert_eq!(spent[0], spent[1]);
}
