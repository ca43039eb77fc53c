//! Every row of the intrinsic table that has its own PTX, against ptxas and llc. Many rows share each run of those.

mod tools;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use veriptx::verify::{Solver, Validated, Verdict};
use veriptx::{ir, ptx};
use veriptx_ir::intrinsics::{self, Intrinsic};

/// From the oldest on, enough to have every instruction.
const ARCHS: &str = "50 53 60 61 70 72 75 80 86 89 90 90a 100 100f 100a 120f 120a";

/// The parameters of a row, each with whether it must be a constant.
fn params(row: &Intrinsic) -> Vec<(String, bool)> {
    let words = row.signature.trim_end_matches(')').split_once('(').expect("a signature").1.split(", ");
    let param = |(position, word): (usize, &str)| {
        let (ty, name) = (word.trim_start_matches("imm "), row.name);
        // Where any pointer will do, the name says which LLVM has.
        let space = match (ty, name.rsplit_once(".p").and_then(|it| it.1.parse().ok())) {
            ("ptr", Some(space)) => space,
            ("ptr", _) if name.contains("isspacep") => 0,
            ("ptr", _) if name.contains("bulk.") && (name.ends_with("cluster") || name.contains("g2s")) => 7,
            ("ptr", _) if name.contains(".shared") => [3, 1][position],
            ("ptr", _) => u32::from(name.contains(".global")),
            _ => match ty.strip_prefix('p') {
                Some(space) => space.parse().expect("an address space"),
                None => return (ty.to_owned(), ty != word),
            },
        };
        (format!("ptr addrspace({space})"), false)
    };
    words.filter(|word| !word.is_empty()).enumerate().map(param).collect()
}

/// A constant that the intrinsic allows. The rounds go through the others.
fn constant(row: &Intrinsic, position: usize, ty: &str, round: usize) -> usize {
    let field = format!("<{}?", position + usize::from(!row.signature.starts_with("void")));
    match row.ptx.and_then(|it| it.split_once(&field)?.1.split_once('>')) {
        Some((choices, _)) => {
            let allowed: Vec<_> = choices.split('|').enumerate().filter(|it| it.1 != "!").collect();
            allowed[(round >> (position % 2) ^ round >> 1 & position >> 1) % allowed.len()].0
        }
        None if ["setmaxnreg", "discard", "applypriority", "fence"]
            .iter()
            .any(|it| row.name.contains(it)) =>
        {
            128
        }
        None if row.name.contains("mma.sp.") && ty == "i32" || row.name.contains("st.bulk") => 0,
        None => 1,
    }
}

/// A function that calls the intrinsic, and keeps the result.
fn caller(row: &Intrinsic, number: usize, round: usize, has_literals: bool) -> String {
    let result = match row.signature.split_once('(').expect("a signature").0 {
        "ptr" if row.name.contains("cluster") => "ptr addrspace(7)",
        result => result,
    };
    let (mut formals, mut args) = (vec!["ptr %out".to_owned()], Vec::new());
    for (position, (ty, is_constant)) in params(row).into_iter().enumerate() {
        formals.push(format!("{ty} %a{position}"));
        args.push(match () {
            () if is_constant => format!("{ty} {}", constant(row, position, &ty, round)),
            () if !has_literals || row.is_generated || row.name.contains("pending") => {
                format!("{ty} %a{position}")
            }
            // Barriers count threads in whole warps, and nothing else minds.
            () if ty == "i32" && position > 0 && row.name.contains("barrier") => "i32 32".into(),
            () => format!("{ty} zeroinitializer"),
        });
    }
    let call = format!("call {result} @llvm.{}({})", row.name, args.join(", "));
    let body = match result {
        "void" => call,
        _ => format!("%r = {call}\nstore volatile {result} %r, ptr %out"),
    };
    format!("define void @f{number}({}) {{\n{body}\nret void\n}}\n", formals.join(", "))
}

/// Each row with each choice of its constants.
fn callers(wanted: fn(&Intrinsic) -> bool) -> Vec<(&'static Intrinsic, usize)> {
    let rounds = |row: &Intrinsic| if row.ptx.is_some_and(|it| it.contains('?')) { 4 } else { 1 };
    let rows = intrinsics::all().filter(|row| row.ptx.is_some() && wanted(row));
    rows.flat_map(|row| (0..rounds(row)).map(move |round| (row, round))).collect()
}

fn emit(text: &str, arch: &str) -> Result<(Validated<ir::Module>, ptx::Options, String), String> {
    let mut options = ptx::Options::default();
    options.arch = format!("sm_{arch}").parse().unwrap();
    let module =
        Validated::new(ir::text::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))).unwrap();
    let text = ptx::emit(&module, &options).map_err(|error| error.to_string())?.text;
    Ok((module, options, text))
}

/// The oldest target that takes a caller, and the version that it gets there. Older ones must refuse it by name.
fn oldest(row: &Intrinsic, text: &str, archs: &'static str) -> (&'static str, String) {
    let attempt = |arch| match emit(text, arch) {
        Ok((.., ptx)) => Some((arch, ptx.lines().find(|it| it.starts_with(".version"))?.to_owned())),
        Err(error) => {
            assert!(error.contains(&format!("`llvm.{}` needs sm_", row.name)), "{error}");
            None
        }
    };
    archs.split(' ').find_map(attempt).unwrap_or_else(|| panic!("no target has {}", row.name))
}

#[test]
fn every_row_is_proved_and_assembles_for_the_oldest_target_and_version() {
    let mut modules: BTreeMap<_, String> = BTreeMap::new();
    let all = callers(|_| true);
    for (number, &(row, round)) in all.iter().enumerate() {
        let text = caller(row, number, round, false);
        let (arch, version) = oldest(row, &text, ARCHS);
        // A family's features came to its first member in older versions.
        if arch.ends_with('f') {
            *modules.entry(oldest(row, &text, "100a 120a")).or_default() += &text;
        }
        let module = modules.entry((arch, version)).or_default();
        *module += &text;
        module.extend((!row.is_generated).then(|| caller(row, all.len() + number, round, true)));
    }
    let mut faults = Vec::new();
    for ((arch, version), text) in modules {
        let (module, options, text) = emit(&text, arch).unwrap();
        faults.extend(tools::assemble(&text).err().map(|error| format!("sm_{arch}, {version}: {error}")));
        for (name, judgement) in ptx::prove(&module, &text, &options, &Solver::default()) {
            let row = all[name[1..].parse::<usize>().unwrap() % all.len()].0;
            faults.extend(
                (judgement.verdict != Verdict::Proved)
                    .then(|| format!("{}: {:?}", row.name, judgement.reason)),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The output of a tool of LLVM 22. That may be missing, except in CI.
fn llvm(command: &mut Command) -> Option<String> {
    match command.output() {
        Ok(output) if output.status.success() => Some(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)),
        Err(_) if std::env::var_os("CI").is_none() => None,
        Err(error) => panic!("cannot run {command:?}: {error}"),
    }
}

/// For each function, the instruction with this opcode: its sorted modifiers, and which parameter each operand is.
fn instructions(
    ptx: &str,
    opcode: impl Fn(usize) -> &'static str,
) -> BTreeMap<usize, (BTreeSet<String>, String)> {
    let of_function = |text: &str| {
        let number: usize = text.trim_start().strip_prefix('f')?.split_once('(')?.0.parse().ok()?;
        let mut origins = BTreeMap::<&str, String>::new();
        let code =
            text.split_once("\n{")?.1.lines().filter(|it| !it.ends_with(':')).collect::<Vec<_>>().join(" ");
        let statements =
            code.split(';').map(|it| it.trim_start_matches(|c: char| c.is_whitespace() || "{}".contains(c)));
        for (mnemonic, operands) in
            statements.map(|it| it.split_once(char::is_whitespace).unwrap_or((it, "")))
        {
            let tokens = operands.split_inclusive(|c| " \t,[]{}".contains(c));
            let tokens: Vec<_> = tokens
                .flat_map(|it| {
                    <[_; 2]>::from(
                        it.split_at(it.find([',', '[', ']', '{', '}', ' ', '\t']).unwrap_or(it.len())),
                    )
                })
                .collect();
            let origin = |token: &str| match token.split_once("_param_") {
                Some((_, index)) => Some(format!("a{}", index.split('+').next()?)),
                None => origins.get(token).cloned(),
            };
            if mnemonic.starts_with(opcode(number))
                && !mnemonic.contains(".param.b")
                && !mnemonic.starts_with("cvt.u")
            {
                let show = |it: &&str| {
                    origin(it).unwrap_or(if it.starts_with('%') { "%" } else { it.trim() }.into())
                };
                // These are the defaults of an `mbarrier`.
                let is_default = |it: &&str| {
                    mnemonic.starts_with("mbarrier") && ["release", "acquire", "cta"].contains(it)
                };
                let modifiers = mnemonic.split('.').filter(|it| !is_default(it)).map(String::from);
                return Some((number, (modifiers.collect(), tokens.iter().map(show).collect())));
            }
            if let Some(found) = tokens.iter().rev().find_map(|it| origin(it)) {
                let written = tokens.iter().filter(|it| it.starts_with('%') && origin(it).is_none());
                let written: Vec<_> = written.map(|&it| (it, found.clone())).collect();
                origins.extend(written);
            }
        }
        None
    };
    ptx.split(".func").filter_map(of_function).collect()
}

#[test]
fn generated_rows_are_the_instructions_that_llc_writes() {
    // llc calls the generic address of a `tcgen05.commit` shared, and the manual does not.
    let all = callers(|row| {
        row.is_generated && (!row.name.contains("tcgen05.commit") || row.name.contains("shared"))
    });
    let mut modules: BTreeMap<_, String> = BTreeMap::new();
    for (number, &(row, round)) in all.iter().enumerate() {
        let text = caller(row, number, round, false);
        let arch =
            ["100a", "120a", "90a"].into_iter().find(|arch| emit(&text, arch).is_ok()).expect(row.name);
        *modules.entry(arch).or_default() += &text;
    }
    let opcode = |number: usize| {
        let ptx = all[number].0.ptx.unwrap_or_default();
        if ptx.starts_with('{') { "cvt" } else { ptx.split('.').next().unwrap_or_default() }
    };
    let (scratch, mut compared) = (tempfile::tempdir().unwrap(), 0);
    for (arch, text) in modules {
        let file = scratch.path().join("rows.ll");
        std::fs::write(&file, &text).unwrap();
        let flags = ["-mtriple=nvptx64", &format!("-mcpu=sm_{arch}"), "-mattr=+ptx90", "-O1", "-o", "-"];
        let Some(theirs) = llvm(Command::new("llc-22").args(flags).arg(&file)) else { return };
        let theirs = instructions(&theirs, opcode);
        for (number, ours) in instructions(&emit(&text, arch).unwrap().2, opcode) {
            assert_eq!(Some(&ours), theirs.get(&number), "{}", all[number].0.name);
            compared += 1;
        }
    }
    assert_eq!(compared, all.len());
}

#[test]
fn every_intrinsic_of_llvm_has_a_row_unless_ptx_lacks_it() {
    let Some(libraries) =
        llvm(Command::new("sh").args(["-c", "! command -v llc-22 || ldd $(command -v llc-22)"]))
    else {
        return;
    };
    let Some(library) = libraries.split_whitespace().find(|it| it.contains("/libLLVM")) else {
        return assert!(std::env::var_os("CI").is_none(), "LLVM 22 is not installed");
    };
    let names =
        llvm(Command::new("grep").env("LC_ALL", "C").args(["-aoE", r"llvm\.nvvm\.[A-Za-z0-9_.]+", library]));
    let names: BTreeSet<_> = names.iter().flat_map(|it| it.lines()).filter(|it| !it.ends_with('.')).collect();
    let has_row = |name: &str| {
        ["", ".f32", ".i32", ".p1", ".p0"]
            .iter()
            .any(|it| intrinsics::lookup(&format!("{name}{it}")).is_some())
    };
    let is_lacking = |name: &str| {
        let others = "bf2h.rn bf2h.rn.ftz compiler.error compiler.warn internal.addrspace.wrap lg2.approx.d move.ptr reflect \
                      texsurf.handle";
        (name.contains(".bf16") && (name.contains(".ftz") || name.contains(".sat")))
            || others.split_whitespace().any(|it| name["llvm.nvvm.".len()..] == *it)
    };
    assert!(names.len() > 2500, "{library} has only {} names", names.len());
    assert_eq!(Vec::from_iter(names.into_iter().filter(|it| !has_row(it) && !is_lacking(it))), [""; 0]);
}

#[test]
fn each_row_is_found_by_its_own_name() {
    for row in intrinsics::all() {
        let name = format!("llvm.{}", row.name.replace('*', "member"));
        assert!(intrinsics::lookup(&name).is_some_and(|found| std::ptr::eq(found, row)), "{name}");
    }
}
