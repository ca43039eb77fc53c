//! Puts a fault in CUDA C++ at the line that its author wrote.

use std::path::Path;

use veriptx::ir::Module;
use veriptx::ir::exec::Location;
use veriptx::pipeline::Pipeline;
use veriptx_ir::{Attachments, Metadata};

use super::Diagnostic;
use super::input::Input;

/// Deeper than clang lets templates nest, and an end to metadata that is a cycle.
const MAX_DEPTH: usize = 1024;

/// Gives the code of a library function, such as `atomicAdd`, the line of its call. That takes inlining, which is proved.
pub fn blame_callers(module: Module) -> Result<Module, Diagnostic> {
    let inlined = Pipeline::parse("always-inline,inline").and_then(|it| it.run(module));
    let mut module = inlined.map_err(Diagnostic::error)?.0.into_inner();
    for index in 0..module.functions.len() {
        for inst in Vec::from_iter(module.functions[index].insts()) {
            if let Some(location) = own_location(&module, &module.functions[index][inst].metadata) {
                let attachments = &mut module.functions[index][inst].metadata;
                attachments.remove(&["dbg"]);
                attachments.0.extend(location.0);
            }
        }
    }
    Ok(module)
}

/// The innermost location that is not in an installed header.
fn own_location(module: &Module, attachments: &Attachments) -> Option<Attachments> {
    let callers = std::iter::successors(attachments.get("dbg"), |it| module.node(it)?.field("inlinedAt"));
    let attach = |location: &Metadata| Attachments(vec![("dbg".into(), location.clone())]);
    let is_installed = |file: &str| file.starts_with('/') && file.contains("/include/");
    callers
        .take(MAX_DEPTH)
        .map(attach)
        .find(|it| module.source_location(it).is_some_and(|it| !is_installed(it.file)))
}

/// The file and the line of the source at `location`, if that can be read.
pub fn find(location: &Location) -> Option<(Input, u32)> {
    let (file, line) = location.source.as_deref()?.rsplit_once(':')?;
    // `#line` can name anything, and a pipe would never end.
    let file = Some(Path::new(file)).filter(|it| it.is_file())?;
    let (input, line) = (Input::read(file).ok()?, line.parse().ok()?);
    (input.text.lines().count() >= line as usize).then_some((input, line))
}
