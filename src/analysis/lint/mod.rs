//! Warnings about code that is legal but almost certainly a mistake.
//!
//! The resolver calls the `lint_…` methods as it walks the script, so warnings cost no second
//! analysis. They only add diagnostics, and never change the resolved tree. Start at `warning`,
//! which lists the warnings and their messages. This file checks calls, operators and statements,
//! and each other file checks one topic.

mod assignments;
mod constants;
mod counts;
mod members;
mod text;
pub mod warning;

use foldhash::HashMap;

use self::warning::Warning;
use super::Resolver;
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{
    AccessStyle, Args, Expr, ExprKind, Function, Literal, Place, Program, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, InfixOp, PatternKind, StmtKind};
use crate::language::syntax::operator::{BinaryOp, Relation};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Pitfall, Quick, has_pitfall};

/// What kind of value an expression produces, in only as much detail as the warnings need.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    /// An item of `fields`: text that also counts as the number that it spells.
    Field,
    /// A List, an array or an iterator. Unlike a Map or an instance, it has no members of its own.
    Items,
    /// A Map.
    Entries,
    /// A capture such as `$1` of a regex with the flag `n`, which is a number if it looks like one,
    /// and otherwise text.
    NumericCapture,
}

/// What the warnings know about untyped variables. After `def n = $1`, `n` is certain to hold text
/// only if nothing reassigns it, so a warning about `n` is deferred until the whole script has been
/// resolved.
#[derive(Default)]
pub struct LintState {
    /// The variable `it` of a script that runs for each record, if its records are text.
    pub line: Option<VariableId>,
    /// The variable `fields` of such a script, if its records are split into fields.
    pub fields: Option<VariableId>,
    /// The kind of each variable's initial value. For the hidden variable that stores a regex
    /// match, it is the kind of the captures.
    contents: HashMap<VariableId, Content>,
    /// Warnings that hold only if their variable turns out never to be reassigned.
    deferred: Vec<(VariableId, Diagnostic)>,
    /// Whether `<` or `>` has an untyped variable as an operand. If not, there is no need to search
    /// the program for a minimum that starts as null.
    orders_untyped_variable: bool,
}

impl LintState {
    pub fn note_first_value(&mut self, variable: VariableId, value: &Expr) {
        self.contents.extend(self.content(value).map(|content| (variable, content)));
    }

    pub fn note_match(&mut self, state: VariableId, is_numeric: bool) {
        let captures = self.contents.entry(state).or_insert(Content::Text);
        if is_numeric {
            *captures = Content::NumericCapture;
        }
    }

    fn content(&self, expr: &Expr) -> Option<Content> {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Group(state, _), _) => self.contents.get(state).copied(),
            (_, Type::String) => Some(Content::Text),
            (_, Type::List | Type::Iterator | Type::Array(_)) => Some(Content::Items),
            (_, Type::Map) => Some(Content::Entries),
            _ => None,
        }
    }

    /// The deferred warnings that hold, now that every assignment is known.
    pub fn confirmed(self, program: &Program) -> impl Iterator<Item = Diagnostic> {
        let sure =
            self.deferred.into_iter().filter(|(variable, _)| !program[*variable].is_reassigned);
        sure.map(|(_, warning)| warning)
    }
}

/// A warning and its span, preceded by the variable, if any, that must never be reassigned for the
/// warning to hold.
type Finding = (Option<VariableId>, Warning, Span);

const SEQUENCE: &[Content] = &[Content::Text, Content::Field, Content::Items];

impl Resolver<'_> {
    /// Checks a method call for the pitfalls that the built-ins of that name declare.
    pub fn lint_method(
        &mut self,
        receiver: &Expr,
        name: &str,
        syntax: &ast::Args,
        args: &Args,
        span: Span,
    ) {
        let closure = args.values.first().and_then(|arg| match arg.kind {
            ExprKind::Closure(function) => Some(&self.program[function]),
            _ => None,
        });
        let has_key_function = closure.is_some_and(is_key_function);
        // `each` discards its closure's result, so the closure's last statement is checked as
        // unused.
        let is_loop = builtins::methods_named(name).any(|it| it.quick == Some(Quick::Each));
        if let Some(closure) = closure.filter(|_| is_loop && receiver.ty.class().is_none()) {
            self.dropped_results(&closure.body).into_iter().for_each(|it| self.warn_or_defer(it));
        }
        for pitfall in builtins::methods_named(name).flat_map(|builtin| builtin.pitfalls) {
            match pitfall {
                Pitfall::RegexAsTest if let Some(regex) = flagless_regex_result(syntax) => {
                    self.warn(Warning::RegexAsResult, regex)
                }
                Pitfall::KeyAsComparator if has_key_function => self.warn(Warning::SortByKey, span),
                Pitfall::DistantRepeats if has_distant_repeat(receiver) => {
                    self.warn(Warning::UniqueNeighbours, span)
                }
                Pitfall::RegexAsSeparator
                    if let [regex, ..] = &args.values[..]
                        && !self.may_have_own_method(receiver, name) =>
                {
                    self.lint_separator(regex)
                }
                _ => {}
            }
        }
    }

    /// Whether the receiver may be a map or an instance whose own member hides the built-in method.
    fn may_have_own_method(&self, receiver: &Expr, name: &str) -> bool {
        let first_value = || self.lint_state.contents.get(&receiver.as_variable()?).copied();
        match self.lint_state.content(receiver).or_else(first_value) {
            Some(content) => content == Content::Entries,
            None => self.environment.is_declared_in_a_class(name),
        }
    }

    /// Checks a statement whose value is unused, for an operation such as `list.sort()` that has no
    /// other effect.
    pub fn lint_dropped(&mut self, statement: &Expr) {
        self.dropped_results(statement).into_iter().for_each(|it| self.warn_or_defer(it));
    }

    fn dropped_results(&self, statement: &Expr) -> Vec<Finding> {
        let span = statement.span;
        match &statement.kind {
            ExprKind::Binary(BinaryOp::ShiftLeft, ..) => vec![(None, Warning::DroppedShift, span)],
            ExprKind::CallMethod(call) if has_pitfall(&call.name, Pitfall::DroppedResult) => {
                let warning = Warning::DroppedResult(call.name.to_string());
                Vec::from_iter(self.finding(&call.receiver, SEQUENCE, warning, span))
            }
            ExprKind::Block(block) => {
                block.statements.last().map_or(vec![], |it| self.dropped_results(it))
            }
            ExprKind::And(_, last) | ExprKind::Or(_, last) => self.dropped_results(last),
            ExprKind::Switch(switch) => {
                switch.results().flat_map(|it| self.dropped_results(it)).collect()
            }
            ExprKind::If(arms, otherwise) => {
                let results = arms.iter().map(|(_, result)| result).chain([&**otherwise]);
                results.flat_map(|it| self.dropped_results(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Checks an operator for text compared with a number, and for `size` without its call.
    pub fn lint_operands(&mut self, op: InfixOp, left: &Expr, right: &Expr, span: Span) {
        use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        for (operand, other) in [(left, right), (right, left)] {
            if matches!(op, InfixOp::Relation(Equal | NotEqual)) && other.ty.is_numeric() {
                self.warn_if(operand, &[Content::Text], Warning::TextEqualsNumber, span);
            }
            let needs_number = match op {
                InfixOp::Relation(Equal | NotEqual) => other.ty.is_numeric(),
                // If the operand's type is known, the type checker already reports the misuse as an
                // error.
                _ if !operand.ty.is_any() => false,
                InfixOp::Relation(Less | LessOrEqual | Greater | GreaterOrEqual) => {
                    self.lint_state.orders_untyped_variable |= operand.as_variable().is_some();
                    true
                }
                InfixOp::Binary(_) => other.ty.is_numeric(),
                _ => false,
            };
            if needs_number
                && let ExprKind::Read(Place::Member(access)) = &operand.kind
                && access.key.as_text().is_some_and(|name| has_pitfall(name, Pitfall::NotCalled))
            {
                self.warn_if(&access.target, SEQUENCE, Warning::SizeNotCalled, operand.span);
            }
        }
    }

    /// Warns of a number as a case when the subject is text, as in `switch ($1) { 2 -> … }` or
    /// `switch ([$1, $2]) { [2, y] -> … }`.
    pub fn lint_case(&mut self, subject: &Expr, pattern: &ast::Pattern) {
        match (&subject.kind, &pattern.kind) {
            (ExprKind::List(items), PatternKind::List(patterns)) => {
                let before_rest =
                    patterns.iter().take_while(|it| !matches!(it.kind, PatternKind::Rest(_)));
                items.iter().zip(before_rest).for_each(|(item, it)| self.lint_case(item, it));
            }
            // If the subject's type is known, the type checker already reports such a case as an
            // error.
            (_, PatternKind::Value(value))
                if let Syntax::Literal(ast::Literal::Int(number)) = value.kind
                    && subject.ty.is_any() =>
            {
                self.warn_if(subject, &[Content::Text], Warning::IntCase(number), pattern.span);
            }
            _ => {}
        }
    }

    /// Warns if the value of `expr` is certain to be of one of these kinds.
    fn warn_if(&mut self, expr: &Expr, contents: &[Content], warning: Warning, span: Span) {
        self.finding(expr, contents, warning, span)
            .into_iter()
            .for_each(|it| self.warn_or_defer(it));
    }

    fn finding(
        &self,
        expr: &Expr,
        wanted: &[Content],
        warning: Warning,
        span: Span,
    ) -> Option<Finding> {
        let (content, depends_on) = match (self.lint_state.content(expr), expr.as_variable()) {
            (Some(content), _) => (content, None),
            _ if let Some(content) = self.part_of_input(expr) => (content, None),
            (_, variable) => (*self.lint_state.contents.get(&variable?)?, variable),
        };
        wanted.contains(&content).then_some((depends_on, warning, span))
    }

    /// The content of a filter's `it` or `fields[2]`, if nothing has been assigned to it so far. A
    /// later assignment does not matter, since the next line of input undoes it.
    fn part_of_input(&self, expr: &Expr) -> Option<Content> {
        let (variable, input, content) = match &expr.kind {
            ExprKind::Read(Place::Member(item)) if item.style == AccessStyle::Square => {
                (item.target.as_variable(), self.lint_state.fields, Content::Field)
            }
            _ => (expr.as_variable(), self.lint_state.line, Content::Text),
        };
        variable.filter(|&it| input == Some(it) && !self.program[it].is_reassigned).map(|_| content)
    }

    fn warn_or_defer(&mut self, (depends_on, warning, span): Finding) {
        let Some(variable) = depends_on else { return self.warn(warning, span) };
        let warning = warning.into_diagnostic().at(self.source(), span);
        self.lint_state.deferred.push((variable, warning));
    }
}

/// If the first argument is a closure that ends in a regex without flags, as in `filter{ /a/ }`,
/// returns the regex's span.
fn flagless_regex_result(args: &ast::Args) -> Option<Span> {
    let ast::Args::Positional(args) = args else { return None };
    let Syntax::Closure { body, .. } = &args.first()?.kind else { return None };
    let StmtKind::Expr(result) = &body.statements.last()?.kind else { return None };
    matches!(&result.kind, Syntax::Regex(regex) if regex.flags.is_empty()).then_some(result.span)
}

/// Whether a closure looks like a sort key instead of a comparator. A comparator with one parameter
/// receives a pair, and must use it at least twice to compare the two items.
fn is_key_function(function: &Function) -> bool {
    let [only] = function.params.as_slice() else { return false };
    let (mut pending, mut uses) = (vec![&function.body], 0);
    while let Some(expr) = pending.pop() {
        uses += match &expr.kind {
            // Destructuring or copying the pair counts as a second use, since a comparator might do
            // that.
            ExprKind::Declare(_, value) if value.as_variable() == Some(only.variable) => 1,
            _ => usize::from(expr.as_variable() == Some(only.variable)),
        };
        pending.extend(expr.children());
    }
    uses == 1
}

/// Whether a list literal has equal items that are not adjacent, which `unique` would keep.
fn has_distant_repeat(list: &Expr) -> bool {
    let ExprKind::List(items) = &list.kind else { return false };
    let mut literals: Vec<&Literal> = items.iter().take(100).map_while(Expr::as_literal).collect();
    literals.dedup();
    (0..literals.len()).any(|index| literals[..index].contains(&literals[index]))
}
