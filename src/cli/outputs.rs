//! What is checked of a command's outputs before it does any work.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Diagnostic;
use super::files::{self, Destination, Inode, cannot_write, is_stdio, metadata_of_stream};

/// The extensions of files that veriptx does not write, with what to do instead.
const OTHER_FORMATS: &[(&[&str], &str)] = &[
    (
        &["cubin", "fatbin", "o", "obj", "a", "lib", "so", "dll", "exe", "elf", "sass"],
        "veriptx writes no machine code. Write a .ptx file, and give that to ptxas or nvcc",
    ),
    (&["bc", "ltoir", "optixir"], "veriptx writes no bitcode. Write a .ll file, and give that to llvm-as"),
    (
        &["cu", "cuh", "c", "cc", "cpp", "h", "hpp", "py"],
        "veriptx writes no source code. Name a .ll or a .ptx file",
    ),
];

#[derive(PartialEq)]
enum Identity {
    Existing(Inode),
    New(PathBuf),
}

/// Only a regular file has contents to lose.
fn identity(metadata: io::Result<fs::Metadata>) -> Option<Identity> {
    metadata.ok().filter(fs::Metadata::is_file).map(|it| Identity::Existing(Inode::of(&it)))
}

fn name_of(path: &Path, stream: &str) -> String {
    if is_stdio(path) { stream.into() } else { path.display().to_string() }
}

/// The regular files that a command will write.
pub struct Outputs<'a>(Vec<(&'a Path, Identity)>);

impl<'a> Outputs<'a> {
    /// Checks that each path can be written, is not named for another format, and is a file of its own.
    pub fn check(paths: impl IntoIterator<Item = &'a Path>) -> Result<Self, Diagnostic> {
        let mut all: Vec<(&Path, Identity)> = Vec::new();
        for path in paths {
            let is_named_for =
                |extensions: &[&str]| extensions.iter().any(|it| files::has_extension(path, it));
            if let Some((_, advice)) = OTHER_FORMATS.iter().find(|format| is_named_for(format.0)) {
                return Err(cannot_write(path, advice));
            }
            let old =
                identity(if is_stdio(path) { metadata_of_stream(io::stdout()) } else { fs::metadata(path) });
            let identity = match Destination::of(path).map_err(|error| cannot_write(path, error))? {
                Destination::File(file) => {
                    files::try_replacing(&file).map_err(|error| cannot_write(path, error))?;
                    old.or(Some(Identity::New(file)))
                }
                _ => old,
            };
            let Some(identity) = identity else { continue };
            // Two outputs may follow each other on standard output.
            let rival =
                all.iter().find(|other| other.1 == identity && !(is_stdio(other.0) && is_stdio(path)));
            if let Some(&(other, _)) = rival {
                let [ours, theirs] = [path, other].map(|it| name_of(it, "standard output"));
                return Err(Diagnostic::error(format!(
                    "two outputs would go to one file: {theirs} and {ours}"
                )));
            }
            all.push((path, identity));
        }
        Ok(Self(all))
    }

    /// Checks that no output is one of `inputs`, under any name.
    pub fn spare(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Diagnostic> {
        for input in inputs {
            let input = input.as_ref();
            let read =
                identity(if is_stdio(input) { metadata_of_stream(io::stdin()) } else { fs::metadata(input) });
            if let Some((output, _)) = self.0.iter().find(|output| Some(&output.1) == read.as_ref()) {
                let (output, input) =
                    (name_of(output, "standard output"), name_of(input, "on standard input"));
                return Err(Diagnostic::error(format!("writing to {output} would change the input {input}")));
            }
        }
        Ok(())
    }
}
