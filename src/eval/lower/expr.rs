//! The dispatch on kinds of expression, and those that need no choosing.

use std::cell::RefCell;
use std::rc::Rc;

use super::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::node::Operand;
use crate::eval::nodes::control::Jump;
use crate::eval::nodes::{build, command, logic, member, operator, pattern, regex};
use crate::eval::routine::Callable;
use crate::language::ir::{self, Expr, ExprKind, FunctionId, Literal, Pattern, VariableId};
use crate::language::source::Span;
use crate::runtime::builtins;
use crate::runtime::value::Value;

impl Lowerer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Operand {
        let (ty, span) = (&expr.ty, expr.span);
        match &expr.kind {
            ExprKind::Invalid => unreachable!("a program with mistakes is not lowered"),
            ExprKind::Literal(literal) => Operand::constant(literal),
            ExprKind::Template(parts) => {
                Operand::of(build::Template { parts: self.exprs(parts), span })
            }
            ExprKind::List(items) => Operand::of(build::NewList(self.exprs(items))),
            ExprKind::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| (self.expr(key), self.expr(value)));
                Operand::of(build::NewMap { entries: entries.collect(), span })
            }
            ExprKind::NewArray(sizes) => {
                Operand::of(build::NewArray { ty: ty.clone(), sizes: self.exprs(sizes), span })
            }
            ExprKind::New(class, given) => {
                let given = given.iter().map(|(index, value)| (*index, self.expr(value))).collect();
                Operand::of(build::NewInstance { class: *class, given, span })
            }
            ExprKind::FromJson(text) => {
                Operand::of(build::FromJson { ty: ty.clone(), text: self.expr(text) })
            }
            ExprKind::Closure(function) => self.closure(*function),
            ExprKind::Builtin(id) => {
                Operand::constant(Callable::Builtin(builtins::get(*id)).into_function([]))
            }
            ExprKind::StaticMember(class, name) => Operand::of(member::StaticMember {
                class: class.clone(),
                name: self.expr(name),
                span,
            }),
            ExprKind::BoundMethod(receiver, class, slot) => Operand::of(member::BoundMethod {
                receiver: self.expr(receiver),
                class: *class,
                slot: *slot,
            }),

            ExprKind::Read(place) => self.read(place, span),
            ExprKind::ReadOrCreate(place, container) => {
                self.read_or_create(place, *container, span)
            }
            ExprKind::Declare(variable, value) => self.declare(*variable, value),
            ExprKind::Assign(place, value) => self.assign(place, value, span),
            ExprKind::Update(update) => self.update(update, span),

            ExprKind::Unary(op, operand) => {
                Operand::of(operator::Unary { op: *op, operand: self.expr(operand), span })
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, span),
            ExprKind::AddText(left, text) => {
                Operand::of(operator::AddText { left: self.expr(left), text: text.clone(), span })
            }
            ExprKind::Relation(relation, left, right) => {
                self.relation(*relation, left, right, span)
            }
            ExprKind::Not(_) => Operand::of(logic::Truth(self.condition(expr))),
            ExprKind::And(..) | ExprKind::Or(..) => self.logical(expr),
            ExprKind::Default(value, fallback) => Operand::of(logic::OrElse {
                value: self.expr(value),
                fallback: self.expr(fallback),
            }),
            ExprKind::NullSafe(operand) => Operand::of(logic::NullSafe(self.expr(operand))),
            ExprKind::Convert(how, value) => self.convert(*how, value, ty, span),
            ExprKind::InstanceOf(value, ty) => {
                Operand::of(operator::InstanceOf { value: self.expr(value), ty: ty.clone() })
            }

            ExprKind::RegexMatch(it) => {
                Operand::of(regex::Match(self.regex(it, it.is_global, span)))
            }
            ExprKind::Substitute(it, replacement) => {
                let regex = self.regex(it, !is_plain_text(replacement), span);
                Operand::of(regex::Substitute { regex, replacement: self.expr(replacement) })
            }
            ExprKind::Group(state, index) => {
                Operand::of(regex::Group { state: self.storage(*state).into(), index: *index })
            }
            ExprKind::Matches(subject, it) => Operand::of(pattern::Matches {
                subject: self.expr(subject),
                pattern: self.pattern(it),
            }),

            ExprKind::Block(block) => self.block(block),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise, Self::expr),
            ExprKind::Loop(it) => self.conditional_loop(it, span),
            ExprKind::ForEach(it) => self.for_each(it, span),
            ExprKind::Break(id) => Operand::of(Jump::Break(*id)),
            ExprKind::Continue(id) => Operand::of(Jump::Continue(*id)),
            ExprKind::Return(value) => Operand::of(Jump::Return(self.expr(value))),
            ExprKind::Embedded(body) => self.embedded(body),

            ExprKind::Call(callee, args) => self.call_value(callee, args, span),
            ExprKind::CallKnown { callee, args, absent } => {
                self.call_known(callee, args, *absent, span)
            }
            ExprKind::CallBuiltin(id, args) => self.call_builtin(*id, args, span),
            ExprKind::CallMethod(call) => self.call_method(call, span),

            ExprKind::Print { value, newline } => {
                Operand::of(command::Print { value: self.expr(value), newline: *newline, span })
            }
            ExprKind::Die(message) => {
                Operand::of(command::Die { message: self.expr(message), span })
            }
            ExprKind::Eval { script, variables } => Operand::of(command::Eval {
                script: self.expr(script),
                variables: self.expr(variables),
                span,
            }),
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Box<[Operand]> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn closure(&mut self, function: FunctionId) -> Operand {
        if self.plan.runs_in_frame(function) {
            let first_slot = self.frame.top;
            let routine = self.with_own_slots(|this| this.routine_here(function));
            return Operand::constant(Callable::InFrame(routine, first_slot).into_function([]));
        }
        // A cell is captured as itself, not for its contents.
        let capture = |&variable: &VariableId| match self.storage(variable) {
            Storage::SlotCell(slot) => Operand::Slot(slot),
            Storage::CapturedCell(index) => Storage::Captured(index).into(),
            storage => storage.into(),
        };
        let captures = self.plan.captures(function).iter().map(capture).collect();
        Operand::of(build::NewClosure {
            code: Rc::new(Callable::Script(Rc::new(self.routine(function)))),
            captures,
        })
    }

    /// Rule: a match whose groups and position nothing looks at is not remembered.
    fn regex(&mut self, it: &ir::Regex, needs_state: bool, span: Span) -> regex::Regex {
        let is_remembered = needs_state || self.program[it.state].is_read || !self.has_fast_paths;
        regex::Regex {
            subject: self.expr(&it.subject),
            pattern: self.expr(&it.pattern),
            flags: it.flags,
            is_global: it.is_global,
            numeric_groups: it.numeric_groups,
            state: is_remembered.then(|| self.storage(it.state)),
            last: RefCell::default(),
            span,
        }
    }

    fn pattern(&mut self, it: &Pattern) -> pattern::Pattern {
        use pattern::Pattern as Lowered;

        match it {
            Pattern::Type(ty, variable) => {
                Lowered::Type(ty.clone(), variable.map(|it| self.storage(it)))
            }
            Pattern::Equal(value) => Lowered::Equal(self.expr(value)),
            Pattern::Text(variable, test) => {
                Lowered::Text(self.storage(*variable), self.expr(test))
            }
            Pattern::List(items) => self.list_pattern(items),
            Pattern::Rest(_) => self.list_pattern(std::slice::from_ref(it)),
            Pattern::Map { entries, is_open } => {
                let entries =
                    entries.iter().map(|(key, it)| (Value::from(key.clone()), self.pattern(it)));
                Lowered::Map { entries: entries.collect(), is_open: *is_open }
            }
            Pattern::Instance(ty, fields) => Lowered::Instance(
                ty.clone(),
                fields.iter().map(|(index, it)| (*index, self.pattern(it))).collect(),
            ),
        }
    }

    fn list_pattern(&mut self, items: &[Pattern]) -> pattern::Pattern {
        let position = items.iter().position(|item| matches!(item, Pattern::Rest(_)));
        let (head, rest, tail) = match items.split_at(position.unwrap_or(items.len())) {
            (head, [Pattern::Rest(variable), tail @ ..]) => {
                (head, Some(variable.map(|it| self.storage(it))), tail)
            }
            (head, tail) => (head, None, tail),
        };
        let [head, tail] =
            [head, tail].map(|items| items.iter().map(|item| self.pattern(item)).collect());
        pattern::Pattern::List { head, rest, tail }
    }
}

/// Whether a replacement is literal text that refers to no group.
fn is_plain_text(replacement: &Expr) -> bool {
    matches!(replacement.as_literal(), Some(Literal::String(text)) if !text.contains(['$', '\\']))
}
