//! `veriptx._native`: the executor, on Python's arrays. The rest of the package calls the command.

mod arguments;
mod array;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use veriptx_exec::{Error, Finding, Launch, Location, Options, Outcome};
use veriptx_ir::Module;
use veriptx_ir::print::Names;

use self::arguments::Argument;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How soon Ctrl-C is noticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// LLVM IR or PTX, read once.
#[pyclass(frozen)]
struct Program {
    module: Module,
    is_ptx: bool,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    grid: [u32; 3],
    block: [u32; 3],
    cluster: Option<[u32; 3]>,
    shared_bytes: u64,
    seed: u64,
    check_races: bool,
    max_steps: u64,
    jobs: Option<NonZeroUsize>,
}

#[pymethods]
impl Program {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        let text = &veriptx_syntax::text::decode(bytes.into())
            .map_err(|it| PyValueError::new_err(format!("it is {it}")))?;
        let is_ptx = veriptx_syntax::ptx::target(text).is_some();
        let module = py.detach(|| {
            if is_ptx { veriptx_syntax::ptx::parse(text) } else { veriptx_syntax::text::parse(text) }
        });
        Ok(Self { module: module.map_err(|error| PyValueError::new_err(error.to_string()))?, is_ptx })
    }

    /// Whether it calls what only the command links or answers: libdevice, `__nvvm_reflect` or Numba's helpers.
    #[getter]
    fn needs_linking(&self) -> bool {
        let is_provided =
            |name: &str| ["__nv", "llvm.nvvm.reflect", "___numba"].iter().any(|it| name.starts_with(it));
        !self.is_ptx && self.module.functions.values().any(|it| !it.has_body() && is_provided(&it.name))
    }

    #[getter]
    fn kernels(&self) -> Vec<&str> {
        self.module.definitions().filter(|it| it.is_kernel()).map(|it| it.name.as_str()).collect()
    }

    /// Gives the fault, the warnings, what was printed and the steps. The arrays change only if there is no fault.
    fn run<'py>(
        &self,
        py: Python<'py>,
        kernel: &str,
        arguments: Vec<(Option<String>, Bound<'py, PyAny>)>,
        settings: Settings,
    ) -> PyResult<Bound<'py, PyAny>> {
        let function = self.module.functions.get(kernel);
        let function =
            function.ok_or_else(|| PyValueError::new_err(format!("there is no kernel `{kernel}`")))?;
        let params = &function.signature.params;
        if params.len() != arguments.len() {
            let message = format!("`{kernel}` takes {} arguments, not {}", params.len(), arguments.len());
            return Err(PyTypeError::new_err(message));
        }
        let names = Names::new(function);
        let convert = |((index, param), (name, value)): ((usize, _), (Option<String>, Bound<'py, PyAny>))| {
            let name = name.unwrap_or_else(|| names.value(param).to_string().trim_start_matches('%').into());
            let ty = function.attributes.param(index).typed("byval").unwrap_or(&params[index]);
            let argument = Argument::new(&value, ty, self.module.layout.store_size(ty) as usize, self.is_ptx);
            let about = |error: PyErr| {
                PyErr::from_type(error.get_type(py), format!("argument `{name}`: {}", error.value(py)))
            };
            argument.map_err(about).map(|argument| (name, argument))
        };
        let arguments =
            function.params().enumerate().zip(arguments).map(convert).collect::<PyResult<Vec<_>>>()?;

        let mut launch = Launch::new(kernel, settings.grid, settings.block, Vec::new());
        (launch.cluster, launch.shared_bytes) = (settings.cluster, settings.shared_bytes);
        let extents = arguments::pass(py, &mut launch, &arguments)?;
        let mut options = Options::default();
        (options.seed, options.check_races, options.max_steps, options.jobs) =
            (settings.seed, settings.check_races, settings.max_steps, settings.jobs);
        let Outcome { memory, fault, warnings, printed, steps, .. } =
            match self.run_until_signal(py, &launch, options)? {
                Ok(outcome) => outcome,
                Err(Error::Unsupported(finding)) => {
                    return (finding_fields(py, &finding)?, (), "", 0).into_bound_py_any(py);
                }
                Err(error) => return Err(PyValueError::new_err(error.to_string())),
            };
        for ((extent, old), new) in
            extents.iter().zip(&launch.memory).zip(&memory).filter(|_| fault.is_none())
        {
            extent.write(py, &old.bytes, new);
        }
        let warnings = warnings.iter().map(|it| finding_fields(py, it)).collect::<PyResult<Vec<_>>>()?;
        (fault.map(|it| finding_fields(py, &it)).transpose()?, warnings, printed, steps).into_bound_py_any(py)
    }
}

impl Program {
    /// Python handles signals only in the thread that called, so another does the work.
    fn run_until_signal(
        &self,
        py: Python<'_>,
        launch: &Launch,
        mut options: Options,
    ) -> PyResult<Result<Outcome, Error>> {
        let (stop, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        options.stop = Some(stop.clone());
        let receiver = Mutex::new(receiver);
        std::thread::scope(|scope| {
            let work = move || sender.send(veriptx_exec::run(&self.module, launch, &options)).is_ok();
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
            loop {
                match py.detach(|| Some(receiver.lock().ok()?.recv_timeout(SIGNAL_INTERVAL))) {
                    Some(Ok(result)) => return Ok(result),
                    Some(Err(mpsc::RecvTimeoutError::Timeout)) => {
                        py.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?
                    }
                    _ => return Err(PyRuntimeError::new_err("the executor has failed")),
                }
            }
        })
    }
}

fn finding_fields<'py>(py: Python<'py>, finding: &Finding) -> PyResult<Bound<'py, PyDict>> {
    let location = |it: &Location| {
        let Location { thread, function, instruction, line, source, .. } = it.clone();
        (
            <(_, _, _)>::from(thread.block),
            <(_, _, _)>::from(thread.thread),
            function,
            instruction,
            line,
            source,
        )
    };
    let fields = PyDict::new(py);
    fields.set_item("problem", format!("{:?}", finding.problem))?;
    fields.set_item("message", &finding.message)?;
    fields.set_item("at", location(&finding.at))?;
    fields.set_item("other", finding.other.as_ref().map(location))?;
    Ok(fields)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Program, arguments::TensorMap, array::Array};
}
