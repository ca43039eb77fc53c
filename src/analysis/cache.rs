//! The analyses that outlive one run of a pass. Each is worked out at the first question.

use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

use veriptx_ir::Function;

use super::calls::CallGraph;
use veriptx_ir::analysis::Flow;

/// Those of one function.
#[derive(Default)]
pub(crate) struct FunctionAnalyses {
    flow: OnceCell<Arc<Flow>>,
}

impl FunctionAnalyses {
    pub fn flow(&self, function: &Function) -> Arc<Flow> {
        self.flow.get_or_init(|| Arc::new(Flow::new(function))).clone()
    }

    /// The function has changed.
    pub fn invalidate(&mut self, keeps_control_flow: bool) {
        if !keeps_control_flow {
            self.flow.take();
        }
    }
}

/// Those of one state of the module. Threads share them.
#[derive(Default)]
pub(crate) struct ModuleAnalyses {
    pub calls: OnceLock<Arc<CallGraph>>,
}
