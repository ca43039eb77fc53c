//! Splits the command line of `cc` into the compiler, its arguments, and the options for `veriptx opt`.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::device::Unit;
use crate::cli::{Arguments, Diagnostic, cuda, pass_options};

const FLAG: &str = "-Xveriptx";
const VARIABLE: &str = "VERIPTX_FLAGS";

/// The options of `opt` that cannot be given, by their names in clap, each with why.
const REFUSED: [(&[&str], &str); 3] = [
    (&["allow_unproved_ptx", "no_validate"], "veriptx cc writes only device code that is proved"),
    (&["more"], "it is no option. Join an option and its value with `=`, or give -Xveriptx before each"),
    (
        &[
            "output",
            "emit",
            "arch",
            "print_pipeline",
            "name",
            "include",
            "define",
            "clang",
            "clang_arguments",
        ],
        "clang's own flags say what is compiled, for which GPU, and to where",
    ),
];

pub struct CommandLine {
    pub clang: PathBuf,
    pub arguments: Vec<OsString>,
    pub options: Options,
}

/// Whether the first word names a compiler, as it does for a launcher. An input has an extension.
fn is_compiler(word: &OsStr) -> bool {
    let Some(name) = Path::new(word).file_name().map(OsStr::to_string_lossy) else { return false };
    let is_program = name.rsplit_once('.').is_none_or(|(stem, extension)| {
        extension == "sh" || (extension.parse::<u32>().is_ok() && !stem.contains(".so"))
    });
    is_program && !matches!(word.as_bytes().first(), Some(b'-' | b'@'))
}

impl CommandLine {
    pub fn parse(words: &[OsString]) -> Result<Self, Diagnostic> {
        let variable = std::env::var_os(VARIABLE).unwrap_or_default();
        let options = variable.to_str().and_then(shlex::split);
        let options =
            options.ok_or_else(|| Diagnostic::error(format!("cannot split {VARIABLE} into words")))?;
        let mut options = Vec::from_iter(options.into_iter().map(OsString::from));
        let (mut arguments, mut words) = (Vec::new(), words.iter());
        while let Some(word) = words.next() {
            match word.as_bytes().strip_prefix(FLAG.as_bytes()) {
                Some([]) => {
                    let missing = || Diagnostic::error(format!("{FLAG} needs an option after it"));
                    options.push(words.next().ok_or_else(missing)?.clone());
                }
                Some([b'=', option @ ..]) => options.push(OsStr::from_bytes(option).into()),
                _ => arguments.push(word.clone()),
            }
        }
        let clang = match arguments.first().is_some_and(|it| is_compiler(it)) {
            true => arguments.remove(0).into(),
            false => cuda::find_clang()?,
        };
        Ok(Self { clang, arguments, options: Options::parse(options)? })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|it| it == flag)
    }
}

#[derive(Default)]
pub struct Options {
    words: Vec<OsString>,
    /// The names in clap of those that `words` set.
    given: Vec<String>,
    report: Option<OsString>,
}

/// `word`, with what its placeholders stand for.
fn fill(word: &OsStr, unit: &Unit<'_>) -> OsString {
    let Some(text) = word.to_str() else { return word.into() };
    text.replace("{arch}", &unit.arch.to_string()).replace("{source}", &unit.source.to_string_lossy()).into()
}

impl Options {
    fn parse(words: Vec<OsString>) -> Result<Self, Diagnostic> {
        let wrong = |what: &str| Diagnostic::error(format!("in {FLAG} or {VARIABLE}: {what}"));
        // The parser of `--cache` makes the folder, whose name may not be final yet.
        let command = Arguments::command().mut_subcommand("opt", |opt| {
            let as_text = |arg: clap::Arg| arg.value_parser(clap::value_parser!(OsString));
            opt.mut_arg("cache", as_text).mut_arg("dump_smt", as_text)
        });
        let line = ["veriptx", "opt", "-"].map(OsString::from).into_iter().chain(words.iter().cloned());
        let matches = command.try_get_matches_from(pass_options::respell(line)).map_err(|error| {
            let first = error.to_string().lines().next().unwrap_or_default().replace("error: ", "");
            let what = if error.use_stderr() { &first } else { "there is no help here" };
            wrong(what).with_note("`veriptx opt --help` lists the options".into())
        })?;
        let Some((_, matches)) = matches.subcommand() else { return Ok(Self::default()) };
        let is_given = |id: &&str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let given = Vec::from_iter(matches.ids().map(|it| it.as_str()).filter(is_given).map(String::from));
        let raw = |id: &str| matches.try_get_raw(id).ok().flatten().and_then(|mut it| it.next());
        for (ids, why) in REFUSED {
            if let Some(&id) = ids.iter().find(|id| given.iter().any(|it| it == *id)) {
                let word = match id {
                    "more" | "clang_arguments" => raw(id).unwrap_or_default().to_string_lossy().into(),
                    _ => format!("--{}", id.replace('_', "-")),
                };
                return Err(wrong(&format!("`{word}` cannot be used")).with_note(why.into()));
            }
        }
        Ok(Self { report: raw("report").map(Into::into), words, given })
    }

    /// Checks that no report would replace another.
    pub fn check_reports<'a>(&self, mut units: impl Iterator<Item = &'a Unit<'a>>) -> Result<(), Diagnostic> {
        let mut seen = HashSet::new();
        match self.report.as_deref().filter(|&it| it != "-") {
            Some(path) if !units.all(|unit| seen.insert(fill(path, unit))) => {
                Err(Diagnostic::error(format!("several reports would go to {}", path.display()))
                    .with_note("name one for each file and GPU, as in --report={source}.{arch}.json".into()))
            }
            _ => Ok(()),
        }
    }

    /// The arguments of the veriptx that compiles `unit` from standard input.
    pub fn for_unit(&self, unit: &Unit<'_>, is_verbose: bool) -> Vec<OsString> {
        let defaults: [(&[&str], _); 5] = [
            (&["level", "passes"], Some(format!("-{}", unit.level))),
            (&["atomics"], Some("--atomics=cuda".into())),
            (&["ptx_version"], unit.ptx_version.map(|it| format!("--ptx-version={it}"))),
            // clang has linked it, unless it was told not to.
            (&["no_libdevice"], Some("--no-libdevice".into())),
            (&["quiet"], (!is_verbose).then(|| "--quiet".into())),
        ];
        let is_open = |ids: &[&str]| !self.given.iter().any(|it| ids.contains(&it.as_str()));
        let defaults = defaults.into_iter().filter(|it| is_open(it.0)).filter_map(|it| it.1);
        let name = format!("--name={} (as IR for {})", unit.source.display(), unit.arch);
        let fixed = ["opt".into(), "-".into(), name, "--emit=ptx".into(), format!("--arch={}", unit.arch)];
        let output = OsString::from_iter(["--output=".as_ref(), unit.output]);
        let ours = fixed.into_iter().chain(defaults).map(OsString::from).chain([output]);
        ours.chain(self.words.iter().map(|it| fill(it, unit))).collect()
    }
}
