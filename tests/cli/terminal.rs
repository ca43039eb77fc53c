//! What a person at a terminal sees, and how a run ends when they stop it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{EXAMPLE, in_scratch, stderr, veriptx};

const VERIPTX: &str = env!("CARGO_BIN_EXE_veriptx");
/// Right, and z3 does not finish.
const ENDLESS: &str = "
define i128 @src(i128 %x, i128 %y) {
  %both = and i128 %x, %y
  %either = or i128 %x, %y
  %only_x = xor i128 %x, %both
  %only_y = xor i128 %y, %both
  %first = mul i128 %both, %either
  %second = mul i128 %only_x, %only_y
  %product = add i128 %first, %second
  ret i128 %product
}
define i128 @tgt(i128 %x, i128 %y) {
  %product = mul i128 %x, %y
  ret i128 %product
}";
const SLOW_CHECK: &str = "check in.ll --solver-budget=4000000000 --timeout=1";

/// All that a terminal is sent.
fn on_a_terminal(environment: &str, arguments: &str, input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), input).unwrap();
    let line = format!("stty cols 80 rows 24; TERM=xterm {environment} '{VERIPTX}' {arguments}");
    let output =
        Command::new("script").current_dir(&folder).args(["-qc", &line, "/dev/null"]).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn long_work_shows_progress_on_a_terminal_only() {
    let shown = on_a_terminal("", SLOW_CHECK, ENDLESS);
    assert!(shown.contains("s checking") && shown.contains("\x1b[2K@src: "), "{shown:?}");
    assert_eq!(stderr(&in_scratch(&SLOW_CHECK.replace("in.ll", "-"), ENDLESS)), "");
}

#[test]
fn no_color_is_respected() {
    for arguments in ["opt in.ll", "--help", "--no-such-flag"] {
        assert!(on_a_terminal("NO_COLOR=", arguments, "nonsense").contains('\x1b'), "{arguments}");
        assert!(!on_a_terminal("NO_COLOR=1", arguments, "nonsense").contains('\x1b'), "{arguments}");
    }
}

#[test]
fn ctrl_c_ends_a_run_quietly_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), ENDLESS).unwrap();
    // A shell's background job would ignore the signal.
    let arguments = "check in.ll --solver-budget=4000000000 --report out.json";
    let mut command = Command::new("env");
    command.args(["--default-signal=INT", VERIPTX]).args(arguments.split(' ')).current_dir(&folder);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_worker =
        || Command::new("pgrep").args(["-P", &child.id().to_string()]).output().unwrap().status.success();
    assert!((0..1000).inspect(|_| std::thread::sleep(Duration::from_millis(20))).any(|_| has_worker()));
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.signal(), stderr(&output)), (Some(2), String::new()));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_broken_pipe_ends_a_run_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), EXAMPLE).unwrap();
    for arguments in ["opt in.ll -q -O0", "check in.ll in.ll", "completions bash", "opt --help"] {
        let closed = std::io::pipe().unwrap().1;
        let output = Command::new(VERIPTX)
            .current_dir(&folder)
            .args(arguments.split(' '))
            .stdout(closed)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), stderr(&output)), (Some(0), String::new()), "{arguments}");
    }
}

#[test]
fn the_command_describes_itself() {
    let folder = tempfile::tempdir().unwrap();
    let printed = |arguments: &str| String::from_utf8(veriptx(folder.path(), arguments, b"").stdout).unwrap();
    assert!(printed("--version").contains(&format!("(Z3 {})", veriptx::verify::z3_version())));
    for command in ["opt", "check", "audit", "run", "prove", "reduce"] {
        assert!(printed(&format!("{command} --help")).split_once("Example").unwrap().1.contains(command));
    }
    assert!(printed("completions zsh").contains("--time-passes"));
    printed("man pages");
    assert!(fs::read_to_string(folder.path().join("pages/veriptx-opt.1")).unwrap().contains("\\-\\-arch"));
}
