//! Warns of arithmetic on literals that is certain to fail, such as `100000 * 100000`.

use crate::analysis::{Resolver, fold};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::ir::Expr;

impl Resolver<'_> {
    /// Runs after the walk, when the arithmetic that a mask or a cast allows to wrap is known.
    ///
    /// It serves `--check` and editors. A run needs no warning, since it reports the error itself.
    pub fn lint_failing_constants(&mut self) {
        if self.index.is_none() {
            return;
        }
        for function in &self.program.functions {
            for expr in function.code().flat_map(Expr::descendants) {
                if let Some(error) = fold::constant_error(expr, self.environment.overflow) {
                    let warning =
                        Diagnostic { severity: Severity::Warning, ..error.into_diagnostic() };
                    self.diagnostics.push(warning.at(&function.source, expr.span));
                }
            }
        }
    }
}
