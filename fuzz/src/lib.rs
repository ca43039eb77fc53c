//! What the targets share: keeping a campaign's tally, and the files of a finding.
//!
//! Both go into the folder that `VERIPTX_CAMPAIGN` names. Without it, a finding is only printed.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io, process};

use veriptx::internal::fuzz::{Finding, Tally, Target};

/// A process that is killed loses this much of its tally.
const SAVE_EVERY: Duration = Duration::from_secs(5);

struct Campaign {
    folder: Option<PathBuf>,
    tally: Tally,
    saved: Instant,
}

thread_local! {
    static CAMPAIGN: RefCell<Campaign> = RefCell::new(Campaign {
        folder: env::var_os("VERIPTX_CAMPAIGN").map(PathBuf::from),
        tally: Tally::default(),
        saved: Instant::now(),
    });
}

/// Panics on a finding, which is how libFuzzer learns of one.
pub fn run(target: Target, bytes: &[u8]) {
    CAMPAIGN.with_borrow_mut(|campaign| {
        let outcome = target.run(bytes, &mut campaign.tally);
        if outcome.is_err() || campaign.saved.elapsed() > SAVE_EVERY {
            campaign.save(outcome.as_ref().err());
        }
        if let Err(finding) = outcome {
            panic!("{finding:?}");
        }
    });
}

impl Campaign {
    fn save(&mut self, finding: Option<&Finding>) {
        self.saved = Instant::now();
        if let Some(Err(error)) = self.folder.as_ref().map(|folder| save(folder, &self.tally, finding)) {
            eprintln!("cannot write the campaign's files: {error}");
        }
    }
}

impl Drop for Campaign {
    fn drop(&mut self) {
        self.save(None);
    }
}

fn save(folder: &Path, tally: &Tally, finding: Option<&Finding>) -> io::Result<()> {
    if let Some(finding) = finding {
        let folder = folder.join(format!("finding-{}", process::id()));
        fs::create_dir_all(&folder)?;
        finding.files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    }
    // Each process of a campaign has a file, and whichever ends last leaves the sum of them all.
    let (tallies, partial) = (folder.join("tallies"), folder.join(format!("partial-{}", process::id())));
    fs::create_dir_all(&tallies)?;
    fs::write(&partial, serde_json::to_string(tally)?)?;
    fs::rename(&partial, tallies.join(format!("{}.json", process::id())))?;
    let mut total = Tally::default();
    for entry in fs::read_dir(&tallies)? {
        total += &serde_json::from_slice(&fs::read(entry?.path())?)?;
    }
    fs::write(&partial, format!("{total}\n"))?;
    fs::rename(&partial, folder.join("summary.txt"))
}
