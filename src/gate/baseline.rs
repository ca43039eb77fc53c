//! The file that records each verdict and its cost. It has a line for each item, so that changes read well in a diff.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use veriptx_verify::Verdict;

use super::{Error, Outcome};

/// The version of the format. Version 1 says nothing of PTX, or of what has no model.
pub const SCHEMA: u32 = 2;

#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct Baseline {
    /// The version that the costs were measured with. Another counts differently.
    pub z3: String,
    pub entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// For a kernel, the worst of its rewrites'.
    #[serde(serialize_with = "write_verdict", deserialize_with = "read_verdict")]
    pub verdict: Verdict,
    /// In z3's resource units.
    pub cost: u64,
    /// For a kernel, how many rewrites each `pass/rule` had proved. Nothing else has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewrites: Option<BTreeMap<String, u64>>,
    /// For a kernel, the worst of the verdicts on its functions' PTX.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "optional_verdict")]
    pub ptx: Option<Verdict>,
    /// The functions whose PTX is not proved.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unproved_ptx: BTreeSet<String>,
    /// The functions that pass through unchanged, each with the construct that has no model.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unmodelled: BTreeMap<String, String>,
    /// For an audit, how many steps of each `tool/pass` are not proved. Nothing else has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unproved_steps: Option<BTreeMap<String, u64>>,
    /// For an audit, the version that took the steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llvm: Option<String>,
}

impl Entry {
    pub(super) fn new(verdict: Verdict, cost: u64) -> Self {
        let (rewrites, ptx, unproved_ptx, unmodelled, unproved_steps, llvm) = Default::default();
        Self { verdict, cost, rewrites, ptx, unproved_ptx, unmodelled, unproved_steps, llvm }
    }

    pub(super) fn kind(&self) -> &'static str {
        match (&self.rewrites, &self.unproved_steps) {
            (Some(_), _) => "a kernel",
            (_, Some(_)) => "an audit",
            _ => "a pair",
        }
    }

    pub(super) fn count(&self, rule: &str) -> u64 {
        self.rewrites.as_ref().and_then(|rewrites| rewrites.get(rule)).copied().unwrap_or(0)
    }
}

fn write_verdict<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(verdict)
}

fn read_verdict<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Verdict, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}

mod optional_verdict {
    use super::{Deserializer, Serialize, Serializer, Verdict};

    pub fn serialize<S: Serializer>(verdict: &Option<Verdict>, serializer: S) -> Result<S::Ok, S::Error> {
        verdict.map(|verdict| verdict.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Verdict>, D::Error> {
        super::read_verdict(deserializer).map(Some)
    }
}

impl Baseline {
    /// Its name in a gate's folder.
    pub const FILE: &str = "baseline.json";

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Version {
            schema: u32,
        }
        let text = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|source| Error::Io { path: path.into(), source })?,
        };
        let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&text);
        let malformed = |line, message| Error::Malformed { path: path.into(), line, message };
        let not_json = |error: serde_json::Error| {
            malformed(Some(error.line() as u32), format!("this is no baseline: {error}"))
        };
        match serde_json::from_slice(text).map_err(not_json)? {
            Version { schema: 1..=SCHEMA } => serde_json::from_slice(text).map(Some).map_err(not_json),
            Version { schema } => {
                Err(malformed(None, format!("it has version {schema}, and this veriptx reads 1 to {SCHEMA}")))
            }
        }
    }

    /// Whether it has a kernel with no verdict on its PTX, as in version 1.
    pub fn predates_ptx(&self) -> bool {
        self.entries.values().any(|entry| entry.rewrites.is_some() && entry.ptx.is_none())
    }

    pub fn of(outcomes: &[Outcome]) -> Self {
        let entries =
            outcomes.iter().filter_map(|outcome| Some((outcome.name.clone(), outcome.entry.clone()?)));
        Self { z3: veriptx_verify::solver::z3_version().into(), entries: entries.collect() }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn json(value: &impl Serialize) -> Result<String, fmt::Error> {
            serde_json::to_string(value).map_err(|_| fmt::Error)
        }
        let line = |(name, entry)| Ok(format!("{}: {}", json(name)?, json(entry)?));
        let lines = self.entries.iter().map(line).collect::<Result<Vec<_>, _>>()?;
        writeln!(
            f,
            "{{\"schema\": {SCHEMA}, \"z3\": {}, \"entries\": {{\n{}\n}}}}",
            json(&self.z3)?,
            lines.join(",\n")
        )
    }
}
