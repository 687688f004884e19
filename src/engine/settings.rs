//! Engine settings that only the command line uses, and that are not in the public API.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::Engine;
use crate::eval::{Options, Trace};
use crate::language::diagnostic::Diagnostic;
use crate::runtime::encoder::Charset;
use crate::runtime::output::Output;

impl Engine {
    /// Like [`set_warning_handler`](Self::set_warning_handler), but leaves the rendering to `handler`.
    pub(crate) fn on_warnings(&mut self, handler: impl Fn(&[Diagnostic]) + 'static) {
        self.interpreter.environment.warning_handler = Some(Rc::new(handler));
    }

    /// Sets the encoding of the current output.
    pub(crate) fn set_output_charset(&mut self, charset: Charset) {
        self.interpreter.budget.output.borrow_mut().set_charset(charset);
    }

    /// The buffer that `print` writes to, for a host that must write in order with it.
    pub(crate) fn output(&self) -> Rc<RefCell<Output>> {
        Rc::clone(&self.interpreter.budget.output)
    }

    /// Makes it an error to compile a filter that can never print, and so would empty its files.
    pub(crate) fn expect_edit_in_place(&mut self) {
        self.interpreter.environment.edits_in_place = true;
    }

    pub(crate) fn trace(&mut self) -> &mut Option<Trace> {
        &mut self.interpreter.trace
    }

    pub(crate) fn evaluator_options(&mut self) -> &mut Options {
        &mut self.interpreter.options
    }

    /// Sets the script's path, so that class files are also found in its directory. That is an
    /// addition to Jactl, so `--portable` turns it off.
    pub(crate) fn set_script_path(&mut self, path: Option<&Path>) {
        let environment = &mut self.interpreter.environment;
        let folder = path.and_then(Path::parent).filter(|_| !environment.is_portable);
        environment.class_path.script_folder = folder.map(Path::to_owned);
    }
}
