//! The shape of each kind of expression, other than calls and variables.

use std::mem;

use super::shape::{Contents, Shape};
use super::{Inference, Slot};
use crate::language::ir::{Alternative, Container, Expr, ExprKind, FunctionId, Literal, Pattern};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;

impl<'a> Inference<'a> {
    /// Walks a function, unless this walk has already done so, and records its result.
    pub(super) fn function(&mut self, id: FunctionId) {
        if mem::replace(&mut self.is_walked[id.0], true) {
            return;
        }
        let outer = mem::replace(&mut self.function, id);
        let outer_returned = mem::replace(&mut self.returned, Shape::null());
        let function = &self.program[id];
        for param in &function.params {
            if let Some(default) = &param.default {
                let default = self.expr(default);
                self.widen(param.variable, &default);
            }
        }
        let body = self.contained(&function.body);
        self.found.has_escaping_function |= body.is_function() && id != FunctionId::MAIN;
        self.results[id.0] = mem::replace(&mut self.returned, outer_returned).join(&body);
        self.function = outer;
    }

    /// The shape of an expression whose value may end up anywhere.
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Shape {
        let shape = self.contained(expr);
        self.found.has_escaping_function |= shape.is_function();
        shape
    }

    /// The shape of an expression whose value is only called, dropped or put in a variable, so
    /// that a function cannot escape through it.
    pub(super) fn contained(&mut self, expr: &'a Expr) -> Shape {
        let shape = self.infer(expr).proven_to_be(self.facts.type_of(expr));
        let is_tested = expr.as_variable().is_some_and(|variable| {
            expr.ty.is_any() && self.tested.contains(&Slot::of(self.program, variable))
        });
        shape.certain_only_if(!is_tested)
    }

    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Shape> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn infer(&mut self, expr: &'a Expr) -> Shape {
        match &expr.kind {
            ExprKind::Literal(Literal::Null) => Shape::null(),
            ExprKind::Literal(Literal::String(text)) => {
                self.found.literals.insert(text);
                Shape::from(&Type::String)
            }
            ExprKind::List(items) => Shape::tuple(self.exprs(items)),
            ExprKind::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| {
                    let (key_shape, value) = (self.expr(key), self.expr(value));
                    self.note_stored_key(key, &value);
                    (key.as_text().cloned(), key_shape, value)
                });
                Shape::map(entries)
            }
            ExprKind::Closure(function) => {
                self.function(*function);
                Shape::with_contents(&Type::Function, Contents::Function(*function))
            }
            ExprKind::Builtin(id) => Shape::with_contents(&Type::Function, Contents::Builtin(*id)),

            ExprKind::Read(place) => self.read(place),
            ExprKind::ReadOrCreate(place, container) => {
                let created = match container {
                    Container::List => Shape::list(Shape::default()),
                    Container::Map => Shape::map([]),
                    Container::Instance(_) => Shape::default(),
                };
                self.store(place, &created);
                self.visit_target(place).uncertain()
            }
            ExprKind::Declare(variable, value) => {
                // `switch (x)` tests a hidden copy of `x`.
                if self.tested.contains(&Slot::Local(*variable)) {
                    self.note_type_test(value);
                }
                let value = self.contained(value);
                self.declare(*variable, value.clone());
                value.aliased()
            }
            ExprKind::Assign(place, value) => {
                let value = self.expr(value);
                self.store(place, &value);
                self.visit_target(place);
                value.aliased()
            }
            ExprKind::Update(update) => {
                let (operand, old) = (self.expr(&update.operand), self.visit_target(&update.place));
                let new = binary(update.op, &old, &operand).uncertain();
                self.store(&update.place, &new);
                new
            }

            ExprKind::Unary(_, operand) => {
                let operand = self.expr(operand);
                if operand.ty().is_numeric() { operand } else { likely(&Type::Number) }
            }
            ExprKind::Binary(op, left, right) | ExprKind::Wrapping(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                binary(*op, &left, &right)
            }
            ExprKind::Default(left, right) => self.expr(left).join(&self.expr(right)),
            ExprKind::NullSafe(operand) => {
                let outer = mem::replace(&mut self.is_null_safe, true);
                let operand = self.expr(operand);
                self.is_null_safe = outer;
                operand
            }
            ExprKind::Convert(_, operand) => {
                let operand = self.expr(operand);
                self.found.has_computed_key |= expr.ty == Type::Map && *operand.ty() != Type::Map;
                match expr.ty {
                    Type::List if *operand.ty() != Type::List => {
                        Shape::list(operand.item().uncertain())
                    }
                    _ => operand,
                }
            }
            ExprKind::InstanceOf(operand, _) => {
                self.note_type_test(operand);
                self.expr(operand);
                Shape::unknown()
            }
            ExprKind::Matches(subject, pattern) => {
                self.note_type_test(subject);
                let subject = self.expr(subject);
                self.pattern(pattern, subject);
                Shape::unknown()
            }

            ExprKind::Block(block) => {
                let Some((last, others)) = block.statements.split_last() else {
                    return Shape::null();
                };
                others.iter().for_each(|statement| _ = self.contained(statement));
                self.contained(last)
            }
            ExprKind::If(arms, otherwise) => {
                let mut result = Shape::null();
                for (condition, body) in arms {
                    self.expr(condition);
                    result = result.join(&self.expr(body));
                }
                result.join(&self.expr(otherwise))
            }
            ExprKind::Switch(switch) => {
                self.tested.insert(Slot::Local(switch.subject));
                let subject = self.variable(switch.subject);
                let mut result = Shape::null();
                for case in &switch.cases {
                    for Alternative { pattern, guard } in &case.alternatives {
                        self.pattern(pattern, subject.clone());
                        self.exprs(guard);
                    }
                    result = result.join(&self.expr(&case.result));
                }
                result.join(&self.expr(&switch.otherwise))
            }
            ExprKind::ForEach(each) => {
                let item = self.expr(&each.items).item();
                self.declare(each.variable, item);
                self.contained(&each.body);
                Shape::unknown()
            }
            ExprKind::Return(value) => {
                self.returned = self.expr(value).join(&self.returned);
                Shape::null()
            }
            ExprKind::Embedded(body) => {
                let outer = mem::replace(&mut self.returned, Shape::null());
                let body = self.expr(body);
                mem::replace(&mut self.returned, outer).join(&body)
            }
            ExprKind::Break(_) | ExprKind::Continue(_) | ExprKind::Die(_) => {
                self.exprs(expr.children());
                Shape::null()
            }

            ExprKind::Call(callee, args) => self.call_value(callee, args),
            ExprKind::CallKnown { callee, args, .. } => self.call_known(callee, args),
            ExprKind::CallBuiltin(id, args) => self.call_function(*id, args),
            ExprKind::CallMethod(call) => self.call_method(call, expr),
            ExprKind::EagerChain(_, chain) => self.expr(chain),

            // The type of any other expression is either proven or unknown.
            other => {
                self.found.has_outside_values |= matches!(other, ExprKind::Eval { .. });
                self.found.has_escaping_function |= matches!(other, ExprKind::StaticMember(..));
                self.exprs(expr.children());
                Shape::unknown()
            }
        }
    }

    fn note_type_test(&mut self, subject: &Expr) {
        self.tested.extend(subject.as_variable().map(|it| Slot::of(self.program, it)));
    }

    /// Gives shapes to the variables that a pattern binds.
    fn pattern(&mut self, pattern: &'a Pattern, subject: Shape) {
        match pattern {
            Pattern::Type(_, variable) => {
                variable.inspect(|variable| self.declare(*variable, subject.uncertain()));
            }
            Pattern::Rest(variable) => {
                variable.inspect(|variable| self.declare(*variable, Shape::list(Shape::unknown())));
            }
            Pattern::Equal(code) | Pattern::Text(_, code) => _ = self.expr(code),
            Pattern::WholeExcept(..) => {}
            Pattern::List(items) => {
                let has_rest = items.iter().any(|it| matches!(it, Pattern::Rest(_)));
                for (index, item) in (0..).zip(items) {
                    self.pattern(item, subject.at((!has_rest).then_some(&Literal::Int(index))));
                }
            }
            Pattern::Map { entries, .. } => {
                for (key, value) in entries {
                    self.pattern(value, subject.at(Some(&Literal::String(key.clone()))));
                }
            }
            Pattern::Instance(_, fields) => {
                fields.iter().for_each(|(_, field)| self.pattern(field, Shape::unknown()));
            }
        }
    }
}

fn binary(op: BinaryOp, left: &Shape, right: &Shape) -> Shape {
    let appended = |item: Shape| Shape::list(left.item().join(&item).uncertain());
    let result = match (op, left.ty(), right.ty()) {
        (BinaryOp::Add, Type::List, Type::List) => appended(right.item()),
        (BinaryOp::Add | BinaryOp::ShiftLeft, Type::List, _) => appended(right.clone()),
        (BinaryOp::Add | BinaryOp::ShiftLeft, Type::Map, Type::Map) => left.join(right),
        (BinaryOp::Subtract, Type::Map, _) => left.clone(),
        (BinaryOp::Add | BinaryOp::Multiply, Type::String, _) => Shape::from(&Type::String),
        (_, one, other) if one.is_numeric() && other.is_numeric() => {
            let ty = if one.numeric().and(other.numeric()).is_some() {
                one.common(other)
            } else {
                Type::Number
            };
            Shape::from(&ty).certain_only_if(right.is_certain())
        }
        // `groups[key] <<= item` and `counts[key] += 1` start from a missing entry.
        (BinaryOp::ShiftLeft, ..) if left.is_empty() => appended(right.clone()),
        (BinaryOp::Add, ..) if left.is_empty() => right.clone(),
        (BinaryOp::Add | BinaryOp::Multiply | BinaryOp::ShiftLeft, Type::Any, _)
        | (BinaryOp::Subtract, Type::Any, Type::List | Type::Map) => Shape::unknown(),
        _ => likely(&Type::Number),
    };
    result.certain_only_if(left.is_certain())
}

fn likely(ty: &Type) -> Shape {
    Shape::from(ty).uncertain()
}
