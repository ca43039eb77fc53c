//! `--cache` saves work, and whatever has happened to its folder, changes no result.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::EXAMPLE as KERNEL;

/// Right only because the callee writes nothing.
const PAIR: &str = "
@table = constant i8 7
define void @callee(ptr %p) {
  ret void
}
define i8 @src(ptr %p, i8 %x, i8 %y) {
  store i8 %x, ptr %p
  call void @callee(ptr %p)
  %again = load i8, ptr %p
  %seven = load i8, ptr @table
  %either = or i8 %again, %seven
  %both = and i8 %again, %seven
  %r = add i8 %either, %both
  ret i8 %r
}
define i8 @tgt(ptr %p, i8 %x, i8 %y) {
  store i8 %x, ptr %p
  call void @callee(ptr %p)
  %r = add i8 %x, 7
  ret i8 %r
}";

struct Folder(TempDir);

/// What a run gave, and what it took.
struct Build {
    /// The output and the report.
    results: [String; 2],
    queries: u64,
    reused: u64,
}

impl Folder {
    fn with(input: &str) -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        this.set(input);
        this
    }

    fn set(&self, input: &str) {
        fs::write(self.0.path().join("in.ll"), input).unwrap();
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
        command.current_dir(&self.0).args(arguments.split(' ')).args(["--cache", "cache"]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn status(&self, arguments: &str) -> i32 {
        self.start(arguments).wait_with_output().unwrap().status.code().unwrap()
    }

    fn start_build(&self, name: &str) -> Child {
        self.start(&format!("opt in.ll --passes=dse,bdce --emit=ptx --stats --report {name}.json"))
    }

    fn finish_build(&self, name: &str, child: Child) -> Build {
        let output = child.wait_with_output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{printed}");
        let count = |what: &str| {
            let line = printed.lines().find(|line| line.ends_with(what)).unwrap();
            line.split_whitespace().next().unwrap().parse().unwrap()
        };
        let report = fs::read_to_string(self.0.path().join(format!("{name}.json"))).unwrap();
        Build {
            results: [String::from_utf8(output.stdout).unwrap(), report],
            queries: count(" queries"),
            reused: count("proofs reused"),
        }
    }

    fn build(&self) -> Build {
        self.finish_build("report", self.start_build("report"))
    }

    fn entries(&self) -> Vec<PathBuf> {
        fs::read_dir(self.0.path().join("cache/v1")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// The exit status, and all that is written. The last says whether a whole run went into the cache.
    fn run(&self, arguments: &str, is_cached: bool) -> (Option<i32>, [Vec<u8>; 3], bool) {
        let (report, runs) = (self.0.path().join("report.json"), || {
            let entries = fs::read_dir(self.0.path().join("cache/v1")).into_iter().flatten();
            let runs = entries.map(|it| it.unwrap().path()).filter(|it| is_whole_run(it));
            runs.map(|it| (it.metadata().unwrap().modified().unwrap(), it)).collect::<BTreeSet<_>>()
        });
        let (_, before) = (fs::remove_file(&report), runs());
        let mut command = Command::new(env!("CARGO_BIN_EXE_veriptx"));
        command.current_dir(&self.0).env("CUDA_HOME", self.0.path()).args(arguments.split(' '));
        let output = command.args(is_cached.then_some("--cache=cache")).output().unwrap();
        let written = [output.stdout, output.stderr, fs::read(report).unwrap_or_default()];
        (output.status.code(), written, runs() != before)
    }

    /// Checks that the cache changes nothing, and says whether the run had to be made.
    fn is_made_anew(&self, arguments: &str) -> bool {
        let (plain, cached) = (self.run(arguments, false), self.run(arguments, true));
        assert_eq!((plain.0, &plain.1), (cached.0, &cached.1), "{arguments}");
        cached.2
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
}

fn is_whole_run(entry: &Path) -> bool {
    fs::read(entry).unwrap().starts_with(b"{")
}

#[test]
fn a_whole_run_is_reused_until_an_option_or_the_input_changes() {
    let folder = Folder::with(KERNEL);
    for (options, is_new) in [
        ("--passes=dse", true),
        ("--passes=dse", false),
        ("--passes dse -j 1 -o other.ll", false),
        ("--passes=dse -o other.ptx", true),
        ("--passes=dse -o other.ptx --arch=sm_86", true),
        ("--passes=dse -dse-memoryssa-scanlimit=20", true),
        ("--passes=dse -q", true),
        ("--passes=dse --remarks --print-after=dse --report report.json", true),
        ("--passes=dse --remarks --print-after=dse --report report.json", false),
        ("--passes=dse --remarks --print-after=dse --report report.html", true),
    ] {
        assert_eq!(folder.is_made_anew(&format!("opt in.ll {options}")), is_new, "{options}");
    }
    // The report has lines.
    folder.set(&format!("\n{KERNEL}"));
    assert!(folder.is_made_anew("opt in.ll --passes=dse --remarks --print-after=dse --report report.json"));
}

#[test]
fn a_whole_run_depends_on_all_that_is_linked() {
    let folder = Folder::with(
        "declare i32 @linked()\ndeclare i32 @joined()\ndeclare i32 @__nv_f()
         define i32 @f() {
           %a = call i32 @linked()\n%b = call i32 @joined()\n%c = call i32 @__nv_f()
           %ab = add i32 %a, %b\n%abc = add i32 %ab, %c\nret i32 %abc
         }",
    );
    let files =
        [("linked.ll", "linked"), ("joined.ll", "joined"), ("nvvm/libdevice/libdevice.10.bc", "__nv_f")];
    let define =
        |(file, name), value| folder.write(file, &format!("define i32 @{name}() {{\nret i32 {value}\n}}"));
    files.into_iter().for_each(|file| define(file, 1));
    let command = "opt in.ll joined.ll --link linked.ll --emit=ptx";
    assert_eq!([folder.is_made_anew(command), folder.is_made_anew(command)], [true, false]);
    for file in files {
        define(file, 2);
        assert!(folder.is_made_anew(command), "{file:?}");
    }
}

#[test]
fn a_whole_run_that_is_damaged_is_made_again() {
    let (folder, command) = (Folder::with(KERNEL), "opt in.ll --passes=dse --emit=ptx");
    assert!(folder.is_made_anew(command));
    let entry = folder.entries().into_iter().find(|it| is_whole_run(it)).unwrap();
    fs::write(&entry, fs::read_to_string(&entry).unwrap().replace("ret;", "trap;")).unwrap();
    assert_eq!([folder.is_made_anew(command), folder.is_made_anew(command)], [true, false]);
}

#[test]
fn a_run_that_fails_or_may_have_timed_out_is_not_kept() {
    let folder = Folder::with(KERNEL);
    assert!(!folder.run("opt in.ll --timeout=0.000001", true).2);
    assert!(!folder.is_made_anew("opt in.ll --link missing.ll"));
    assert!(
        !folder.is_made_anew("opt in.ll --passes=dse --validate=strict --solver-budget=1 --no-normaliser")
    );
}

#[test]
fn a_rebuild_proves_nothing_again() {
    let folder = Folder::with(KERNEL);
    let (first, second) = (folder.build(), folder.build());
    assert!(first.queries > 0 && first.reused == 0);
    assert!(second.queries == 0 && second.reused > 0);
    assert_eq!(first.results, second.results);
}

#[test]
fn proofs_outlive_a_change_elsewhere_in_the_module() {
    let folder = Folder::with(KERNEL);
    folder.build();
    let again = folder.build();
    folder.set(&format!("define void @new() {{\n  ret void\n}}\n{KERNEL}"));
    let changed = folder.build();
    assert!(again.reused > 0);
    assert_eq!((changed.queries, changed.reused), (0, again.reused));
}

#[test]
fn damaged_entries_are_not_believed_and_are_replaced() {
    let folder = Folder::with(KERNEL);
    let first = folder.build();
    let other = fs::read(&folder.entries()[0]).unwrap();
    type Damage<'a> = &'a dyn Fn(&Path, Vec<u8>);
    let damages: [Damage<'_>; 5] = [
        &|path, _| fs::write(path, "").unwrap(),
        &|path, bytes| fs::write(path, &bytes[..bytes.len() - 1]).unwrap(),
        &|path, bytes| fs::write(path, [&[bytes[0] ^ 1], &bytes[1..]].concat()).unwrap(),
        &|path, _| fs::write(path, [0xff; 80]).unwrap(),
        &|path, bytes| fs::write(path, if bytes == other { &[][..] } else { &other }).unwrap(),
    ];
    for damage in damages {
        folder.entries().iter().for_each(|path| damage(path, fs::read(path).unwrap()));
        let again = folder.build();
        assert_eq!((&again.results, again.queries, again.reused), (&first.results, first.queries, 0));
    }
    assert_eq!(folder.build().queries, 0);
}

#[test]
fn runs_may_share_a_folder_and_be_killed() {
    let (expected, folder) = (Folder::with(KERNEL).build(), Folder::with(KERNEL));
    let [a, b, mut c] = ["a", "b", "c"].map(|name| folder.start_build(name));
    let first = folder.finish_build("a", a);
    c.kill().and_then(|()| c.wait()).unwrap();
    for build in [first, folder.finish_build("b", b), folder.build()] {
        assert_eq!(build.results, expected.results);
    }
}

#[test]
fn a_proof_is_not_reused_once_anything_that_it_rests_on_has_changed() {
    let folder = Folder::with(PAIR);
    assert_eq!(folder.status("check in.ll"), 0);
    for (old, new) in [
        ("add i8 %x, 7", "add i8 %y, 7"),
        ("constant i8 7", "constant i8 8"),
        ("  ret void", "  store i8 0, ptr %p\n  ret void"),
    ] {
        folder.set(&PAIR.replace(old, new));
        assert_eq!(folder.status("check in.ll"), 1, "{new}");
    }
}

#[test]
fn a_proof_of_ptx_is_of_one_text() {
    let folder = Folder::with("define i32 @f(i32 %x, i32 %y) {\n  %r = sub i32 %x, %y\n  ret i32 %r\n}");
    let ptx = folder.build().results[0].clone();
    for (text, status) in [(ptx.clone(), 0), (ptx.replace("sub.", "add."), 1)] {
        fs::write(folder.0.path().join("f.ptx"), text).unwrap();
        assert_eq!(folder.status("check in.ll f.ptx"), status);
    }
}

#[test]
fn modules_that_print_alike_are_told_apart() {
    let [first, second] = ["@0 = addrspace(1) global i32 5\n", "@1 = addrspace(1) global i32 6\n"];
    let function = "define i32 @f() {\n  %x = load i32, ptr addrspace(1) @1\n  ret i32 %x\n}";
    let folder = Folder::with(&[first, second, function].concat());
    fs::write(folder.0.path().join("f.ptx"), &folder.build().results[0]).unwrap();
    // PTX names these by their order.
    folder.set(&[second, first, function].concat());
    assert_eq!(folder.status("check in.ll f.ptx"), 3);
}

#[test]
fn what_must_prove_anew_takes_no_cache() {
    let folder = Folder::with(PAIR);
    assert_eq!([folder.status("prove ."), folder.status("check in.ll --dump-smt queries")], [2, 2]);
}

#[test]
fn the_types_of_both_modules_count() {
    let module = |first| {
        format!(
            "%T = type {{ {first}, i32 }}\ndefine ptr @f(ptr %p) {{\n  %q = getelementptr %T, ptr %p, i64 0, i32 1\n  ret ptr %q\n}}"
        )
    };
    let folder = Folder::with(&module("i32"));
    for (first, is_proved) in [("i32", true), ("i64", false)] {
        fs::write(folder.0.path().join("out.ll"), module(first)).unwrap();
        assert_eq!(folder.status("check in.ll out.ll") == 0, is_proved);
    }
}

#[test]
fn a_variable_counts_though_only_the_ir_names_it() {
    let folder = Folder::with(
        "@g = addrspace(1) global i32 0, align 4
         define i64 @f() {
           %low = and i64 ptrtoint (ptr addrspace(1) @g to i64), 15
           ret i64 %low
         }",
    );
    for (align, is_proved) in [(16, true), (4, false)] {
        let ptx = format!(
            ".version 8.0\n.target sm_80\n.address_size 64\n.visible .global .align {align} .u32 g;
             .visible .func (.param .b64 r) f() {{ st.param.b64 [r], 0; ret; }}"
        );
        fs::write(folder.0.path().join("f.ptx"), ptx).unwrap();
        assert_eq!(folder.status("check in.ll f.ptx") == 0, is_proved);
    }
}
