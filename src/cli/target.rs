//! The options that say which GPU the input is for, and how its floats are to be read.

use clap::ValueEnum;
use veriptx::ir::Module;
use veriptx::link::{self, Reflection};
use veriptx::ptx::{self, Arch};

use super::Diagnostic;

#[derive(clap::Args)]
pub struct ArchArgument {
    /// The GPU, from sm_50 to sm_121a [default: the input's target-cpu, else sm_80]
    #[arg(long)]
    arch: Option<Arch>,
}

impl ArchArgument {
    pub fn given(&self) -> Option<Arch> {
        self.arch
    }

    pub fn of(&self, module: &Module) -> Result<Arch, Diagnostic> {
        let unknown =
            |error| Diagnostic::error(error).with_note("it is the input's target-cpu: give --arch".into());
        match self.arch {
            Some(arch) => Ok(arch),
            None => Ok(Arch::of(module).map_err(unknown)?.unwrap_or_default()),
        }
    }

    /// Settles what a back end would, so that `module` can be run.
    pub fn complete(&self, module: &mut Module) -> Result<(), Diagnostic> {
        if Reflection::is_used_by(module) {
            Reflection::new(module, self.of(module)?).resolve(module);
        }
        link::define_numba_helpers(module);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Contraction {
    /// Only where both operations have the `contract` flag
    On,
    /// Anywhere, as in llc and Triton
    Fast,
}

#[derive(clap::Args)]
pub struct TargetArguments {
    #[command(flatten)]
    pub arch: ArchArgument,
    /// Where a product and a sum may be fused
    #[arg(long, value_name = "WHERE", default_value = "on")]
    fp_contract: Contraction,
}

impl TargetArguments {
    pub fn contracts_fast(&self) -> bool {
        self.fp_contract == Contraction::Fast
    }

    /// Reads the floats of `module` as the options say.
    pub fn contract(&self, module: &mut Module) {
        if self.contracts_fast() {
            link::allow_contraction(module);
        }
    }

    /// What the report records of these options.
    pub fn assumption(&self) -> Option<String> {
        self.contracts_fast().then(|| "fp-contract=fast".into())
    }

    /// Readies the two sides of a `check`, and gives what the verdicts then assume.
    ///
    /// `__nvvm_reflect` is answered if the target has been compiled for some GPU, or `--arch` names one. Otherwise the
    /// verdicts hold whatever the answers are.
    pub fn align(
        &self,
        source: &mut Module,
        target: Option<&mut Module>,
        ptx: Option<&str>,
    ) -> Result<Vec<String>, Diagnostic> {
        let is_answered = ptx.is_some() || target.as_deref().is_some_and(|it| !Reflection::is_used_by(it));
        let mut reflection = None;
        let mut assumptions = Vec::from_iter(self.assumption());
        if Reflection::is_used_by(source) && (is_answered || self.arch.arch.is_some()) {
            let written = ptx.filter(|_| self.arch.arch.is_none()).and_then(veriptx_syntax::ptx::target);
            let arch =
                written.map_or_else(|| self.arch.of(source), |it| it.parse().map_err(Diagnostic::error))?;
            assumptions.push(format!("arch={arch}"));
            reflection = Some(Reflection::new(source, arch));
        }
        for module in [source].into_iter().chain(target) {
            reflection.iter().for_each(|it| it.resolve(module));
            self.contract(module);
        }
        Ok(assumptions)
    }
}

#[derive(clap::Args)]
pub struct PtxArguments {
    /// The newest PTX version to write, such as 8.0 [default: the oldest that the file allows]
    #[arg(long, value_name = "VERSION")]
    ptx_version: Option<ptx::Version>,
}

impl PtxArguments {
    pub fn options(&self, arch: Arch) -> ptx::Options {
        let mut options = ptx::Options::default();
        (options.arch, options.max_version) = (arch, self.ptx_version);
        options
    }
}
