//! `show(value)`, which prints its own place and source text.

use crate::analysis::Resolver;
use crate::analysis::build::{after, implied_call};
use crate::language::ir::Expr;
use crate::language::source::{Location, Span};
use crate::language::syntax::ast;
use crate::runtime::builtins;

impl Resolver<'_> {
    /// Rewrites `show(x + 1)` as `kept = x + 1; show('[a.jactl:3:5] x + 1 = ', kept); kept`, so that
    /// the call has the static type of its argument. Gives `None` unless there is one argument.
    pub fn show(&mut self, args: &ast::Args, span: Span) -> Option<Expr> {
        let argument = match args {
            ast::Args::Positional(values) if let [only] = &values[..] => only,
            ast::Args::Named(pairs) if let [(name, only)] = &pairs[..] => {
                (*name.name == *"value").then_some(only)?
            }
            _ => return None,
        };
        let (source, at) = (self.source(), Location::new(self.source(), span));
        let text = &source.text[argument.span.range()];
        let label = format!("[{}:{}:{}] {text} = ", source.name, at.line(), at.column());

        let (value, mut code) = (self.expr(argument), Vec::new());
        let ty = value.ty.stored();
        let kept = self.temporary(Expr { ty, ..value }, &mut code);
        let values = vec![Expr::text(label, span), self.read(kept, span)];
        code.push(implied_call(builtins::LABELLED_SHOW, values, span));
        Some(after(code, self.read(kept, span)))
    }
}
