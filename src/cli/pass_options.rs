//! The options of the passes on the command line, in LLVM's spellings: one dash or two, `-mllvm` or not.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command};
use veriptx::passes::{self, PassOption};
use veriptx::pipeline::{self, Pipeline};

/// Options of `opt` itself that LLVM's users know with one dash.
const ONE_DASH: [&str; 7] =
    ["debug-only", "opt-bisect-limit", "passes", "print-after", "print-pipeline", "stats", "time-passes"];

/// Each option that was given, with its value, in the order of the command line.
pub struct PassOptions(Vec<(&'static str, String)>);

fn each_option<T>(describe: impl Fn(&PassOption<'_>) -> T) -> Vec<T> {
    let mut all = Vec::new();
    passes::all().iter_mut().for_each(|pass| pass.options(&mut |option| all.push(describe(&option))));
    all
}

/// The command line as clap reads it.
pub fn respell(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let names = [each_option(|option| option.name), ONE_DASH.to_vec()].concat();
    let (mut are_options, mut follows_mllvm) = (true, false);
    let respelled = arguments.enumerate().filter_map(|(index, argument)| {
        // What follows `cc` is clang's.
        are_options &= argument != "--" && !(index == 1 && argument == "cc");
        let Some(word) = argument.to_str().filter(|_| are_options) else { return Some(argument) };
        let is_mllvm = matches!(word, "-mllvm" | "--mllvm");
        let joined = word.strip_prefix("-mllvm=").or(word.strip_prefix("--mllvm="));
        let (is_llvms, word) =
            (std::mem::replace(&mut follows_mllvm, is_mllvm) || joined.is_some(), joined.unwrap_or(word));
        let name = word
            .strip_prefix('-')
            .filter(|rest| !rest.starts_with('-'))
            .and_then(|rest| rest.split('=').next());
        let lacks_dash = name.is_some_and(|name| is_llvms || names.contains(&name));
        (!is_mllvm).then(|| if lacks_dash { format!("-{word}").into() } else { word.into() })
    });
    respelled.collect()
}

impl PassOptions {
    pub fn apply(&self, pipeline: &mut Pipeline) -> Result<(), pipeline::Error> {
        self.0.iter().try_for_each(|(name, value)| pipeline.set_option(name, value))
    }
}

fn argument(option: &PassOption<'_>) -> Arg {
    let argument = Arg::new(option.name).long(option.name).action(ArgAction::Append);
    let argument = argument.help_heading("Options of the passes");
    if option.is_switch() {
        let help = format!("{} [default: {}]", option.help, option.value());
        argument
            .help(help)
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
    } else {
        let help = format!("{}: {} [default: {}]", option.help, option.expected(), option.value());
        argument.help(help).value_name("VALUE").allow_negative_numbers(true)
    }
}

impl clap::Args for PassOptions {
    fn augment_args(command: Command) -> Command {
        command.args(each_option(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PassOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for name in each_option(|option| option.name) {
            let values = matches.get_many::<String>(name).into_iter().flatten();
            let places = matches.indices_of(name).into_iter().flatten();
            given.extend(places.zip(values).map(|(place, value)| (place, (name, value.clone()))));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, option)| option).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
