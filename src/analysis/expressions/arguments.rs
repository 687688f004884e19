//! Resolves call arguments, and checks them against the parameters as far as possible at compile
//! time.

use crate::analysis::{Problem, Referent, Resolver};
use crate::java::text::Str;
use crate::language::ir::{Args, Expr};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax};
use crate::language::types::{Conversion, Param, Params, Presence, Type};
use crate::runtime::builtins::Builtin;

/// How a call's arguments are matched to parameters.
#[derive(PartialEq)]
pub enum ArgumentMatching {
    /// Positionally, at compile time.
    InOrder,
    /// At run time, because they are named or may be a single list that is spread.
    Later,
}

impl Resolver<'_> {
    pub fn args(&mut self, args: &ast::Args) -> Args {
        self.note_named_args(args, || Referent::Argument(None));
        match args {
            ast::Args::Positional(values) => Args {
                values: values.iter().map(|value| self.positional_arg(value)).collect(),
                names: Vec::new(),
            },
            ast::Args::Named(pairs) => Args {
                values: pairs.iter().map(|(_, value)| self.expr(value)).collect(),
                names: pairs.iter().map(|(name, _)| (*name.name).into()).collect(),
            },
        }
    }

    fn positional_arg(&mut self, arg: &ast::Expr) -> Expr {
        let resolved = self.expr(arg);
        if let Syntax::Assign { target, .. } = &arg.kind
            && let Syntax::Name(name) = &target.kind
            && let Some(hints) = self.hints_at(target.span)
        {
            *hints = vec![format!("to name arguments, use a colon for each: `{name}: …`")];
        }
        resolved
    }

    pub fn check_builtin_call(&mut self, name: &str, builtin: &Builtin, args: &Args, span: Span) {
        self.check_portable(builtin, args.values.len(), span);
        if self.check_call(name, builtin.params, args, span).is_none()
            && let Some(reported) = self.diagnostics.last_mut()
        {
            reported.hints.push(builtin.usage_hint());
        }
    }

    /// Checks a call's arguments against `params`, and says how they will be matched. Returns
    /// `None` after reporting an error.
    pub fn check_call(
        &mut self,
        callee: &str,
        params: &[Param],
        args: &Args,
        span: Span,
    ) -> Option<ArgumentMatching> {
        let may_be_list = |arg: &Expr| matches!(arg.ty.stored(), Type::List | Type::Any);
        match args.values.as_slice() {
            [only]
                if args.names.is_empty()
                    && may_be_list(only)
                    && Params(params).spreads_a_list() =>
            {
                Some(ArgumentMatching::Later)
            }
            _ => {
                self.match_args(callee, params, args, span)?;
                Some(if args.names.is_empty() {
                    ArgumentMatching::InOrder
                } else {
                    ArgumentMatching::Later
                })
            }
        }
    }

    /// Matches arguments to parameters and checks their types. Returns the parameter index of each
    /// argument, or `None` after reporting an error.
    pub fn match_args(
        &mut self,
        callee: &str,
        params: &[Param],
        args: &Args,
        span: Span,
    ) -> Option<Vec<usize>> {
        let is_named = !args.names.is_empty();
        let positions = if is_named {
            Params(params).match_names(&args.names)
        } else {
            Params(params).check_count(args.values.len()).map(|()| (0..args.values.len()).collect())
        };
        let positions = positions
            .map_err(|error| self.report(Problem::Arguments { callee: callee.into(), error }, span))
            .ok()?;

        let pairs = args
            .values
            .iter()
            .zip(&positions)
            .filter_map(|(arg, &at)| Some((arg, params.get(at)?)));
        let mut checked =
            pairs.filter(|(_, param)| is_named || param.presence != Presence::Variadic);
        if let Some((arg, param)) =
            checked.find(|(arg, param)| !Conversion::Cast.is_possible(&arg.ty, &param.ty))
        {
            let (from, to) = (arg.ty.stored(), param.ty.clone());
            let (callee, param) = (callee.to_owned(), param.name.to_string());
            self.report(Problem::Argument { callee, param, from, to }, arg.span);
            return None;
        }
        Some(positions)
    }
}

/// Sorts named arguments by the positions of their parameters. Where the callee is known, Jactl
/// evaluates them in that order, and not as they are written.
pub fn in_parameter_order(args: Args, params: &[Param]) -> Args {
    if args.names.is_empty() {
        return args;
    }
    let mut named: Vec<(Str, Expr)> = args.names.into_iter().zip(args.values).collect();
    named.sort_by_cached_key(|(name, _)| params.iter().position(|param| *param.name == **name));
    let (names, values) = named.into_iter().unzip();
    Args { values, names }
}
