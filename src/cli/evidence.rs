//! The folders in which `audit` saves steps. Each is new, so nothing is ever replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use veriptx::audit::Reproducer;
use veriptx::report::{AuditReport, AuditStep};

use super::{Diagnostic, check, files};

/// Of a kernel's or a pass's name, so many characters go into that of a folder.
const MAX_NAME: usize = 60;

pub struct Evidence<'a> {
    parent: &'a Path,
    kernel: String,
}

fn as_file_name(text: &str) -> String {
    let plain = text.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
    plain.take(MAX_NAME).collect::<String>().trim_start_matches('-').into()
}

impl<'a> Evidence<'a> {
    /// `parent` is made only when there is something to save.
    pub fn new(parent: &'a Path, kernel: &Path) -> Result<Self, Diagnostic> {
        if parent.ancestors().find(|it| it.exists()).is_some_and(|it| !it.is_dir()) {
            return Err(files::cannot_write(parent, "it is not a folder"));
        }
        let stem = kernel.file_stem().filter(|_| !files::is_stdio(kernel)).unwrap_or("stdin".as_ref());
        Ok(Self { parent, kernel: as_file_name(&stem.to_string_lossy()) })
    }

    fn new_folder(&self, name: &str) -> io::Result<PathBuf> {
        fs::create_dir_all(self.parent)?;
        let stem = format!("{}-{}", self.kernel, as_file_name(name));
        let (mut folder, mut count) = (self.parent.join(&stem), 1);
        loop {
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => count += 1,
                made => return made.map(|()| folder),
            }
            folder = self.parent.join(format!("{stem}.{count}"));
        }
    }

    pub fn save(&self, name: &str, texts: &[(&str, &str)]) -> Result<PathBuf, Diagnostic> {
        let folder = self.new_folder(name).map_err(|error| files::cannot_write(self.parent, error))?;
        texts.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text)).map(|()| folder)
    }

    pub fn save_bug(
        &self,
        report: &AuditReport,
        step: &AuditStep,
        small: &Reproducer,
    ) -> Result<PathBuf, Diagnostic> {
        let [(before, _), (after, _)] = small.pair.files();
        let options: String = report.assumptions.iter().map(|it| format!(" --{it}")).collect();
        let version = report.llvm.as_ref().map_or(String::new(), |it| format!(" in LLVM {it}"));
        let recipe = match &small.recipe {
            Some((command, _)) => format!("This takes the step again:\n\n    {command} < input.ll"),
            None => {
                "No LLVM at hand takes the step again, so only what the function does not use is cut.".into()
            }
        };
        let found = check::describe(&small.function).trim_end().replace('\n', "\n    ");
        let text = format!(
            "Miscompilation for NVPTX by {}'s {}{version}\n\n{before} is the module before the step, and {after} after it. {recipe}\n\n\
             This is an input on which the two differ:\n\n    $ veriptx check {before} {after}{options}\n    {found}\n",
            step.tool,
            step.suspects()
        );
        let input = small.recipe.as_ref().map(|(_, input)| ("input.ll", input.as_str()));
        self.save(
            &step.pass,
            &Vec::from_iter(small.pair.files().into_iter().chain(input).chain([("report.txt", &*text)])),
        )
    }
}
