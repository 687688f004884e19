//! A string, list or map that is about to be let go is extended where it lies, and not copied. So
//! a loop of `s = s + x`, `s = "$s,$x"` or `l = l + [x]` takes linear time, as does
//! `reduce(''){ s, x -> s + x }`.
//!
//! Valid if the variable is assigned the result, or is a parameter of the closure whose result it
//! is; and if, once all the operands have been evaluated, nothing but that variable holds the value.
//!
//! Gain: over 99% on `appends`.

use std::{mem, ptr};

use foldhash::HashMap;

use super::arithmetic;
use crate::eval::fast::context::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, FunctionKind, Place, Program, VariableId};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::ops::binary;
use crate::runtime::value::display::{self, to_text};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, Value};

pub fn prepare(program: &Program) -> HashMap<*const Expr, VariableId> {
    let mut found = HashMap::default();
    let mut note = |expr: &Expr, dies: &dyn Fn(VariableId) -> bool| {
        for result in results(expr) {
            let variable = Chain::of(result).and_then(|chain| chain.head.unwrapped().as_variable());
            found.extend(variable.filter(|&it| dies(it)).map(|it| (ptr::from_ref(result), it)));
        }
    };
    for expr in program.expressions() {
        if let ExprKind::Assign(Place::Variable(assigned), value) = &expr.kind {
            note(value, &|variable| variable == *assigned);
        }
    }
    for closure in program.functions.iter().filter(|it| it.kind == FunctionKind::Closure) {
        note(&closure.body, &|variable| closure.params.iter().any(|it| it.variable == variable));
    }
    found
}

/// The expressions that may give this one its value, with nothing evaluated after them.
fn results(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::If(arms, otherwise) => {
            arms.iter().map(|(_, then)| then).chain([&**otherwise]).flat_map(results).collect()
        }
        ExprKind::Block(block) => block.statements.last().map_or(Vec::new(), results),
        _ => vec![expr],
    }
}

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let variable = *lowerer.substitutes.last_uses.get(&ptr::from_ref(expr))?;
    let (storage, chain) = (lowerer.storage(variable), Chain::of(expr)?);
    let mut all_params = lowerer.program.functions.iter().flat_map(|it| &it.params);
    // A parameter in a cell lives on in the closures that share it.
    if lowerer.captures.is_shared(variable) && all_params.any(|it| it.variable == variable) {
        return None;
    }
    match (&chain.tails[..], &expr.kind) {
        ([_], &ExprKind::Binary(op, ref left, ref right)) => {
            let extend =
                move |frame: &mut Frame, left, right| extend(frame, storage, op, left, right);
            Some(arithmetic::node(lowerer, op, [left, right], expr.span, Box::new(extend)))
        }
        (tails, _) if tails.iter().any(Tail::is_text) => {
            let tails = tails.iter().map(|tail| tail.lower(lowerer)).collect();
            let is_template = matches!(expr.kind, ExprKind::Template(_));
            Some(Operand::of(AppendText { variable: storage, is_template, tails, span: expr.span }))
        }
        _ => None,
    }
}

/// `head + a + b`, `head << a`, or `"$head$a$b"`.
struct Chain<'a> {
    head: &'a Expr,
    tails: Vec<Tail<&'a Expr>>,
}

enum Tail<T> {
    /// An operand of `+` or `<<`, and where that operator is.
    Added(T, Span),
    /// The literal of `head + 'text'`.
    Text(Str, Span),
    Interpolated(T),
}

impl<'a> Chain<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        if let ExprKind::Template(parts) = &expr.kind {
            let (head, tails) = parts.split_first()?;
            let head = if let ExprKind::Embedded(head) = &head.kind { head } else { head };
            return Some(Self { head, tails: tails.iter().map(Tail::Interpolated).collect() });
        }
        if let ExprKind::Binary(BinaryOp::ShiftLeft, head, item) = &expr.kind {
            return Some(Self { head, tails: vec![Tail::Added(item, expr.span)] });
        }
        let (mut head, mut tails) = (expr, Vec::new());
        loop {
            let (left, tail) = match &head.kind {
                ExprKind::Binary(BinaryOp::Add, left, right) => {
                    (left, Tail::Added(&**right, head.span))
                }
                ExprKind::AddText(left, text) => (left, Tail::Text(text.clone(), head.span)),
                _ => break,
            };
            tails.push(tail);
            head = left;
        }
        tails.reverse();
        (!tails.is_empty() && !head.ty.is_numeric()).then_some(Self { head, tails })
    }
}

impl Tail<&Expr> {
    fn is_text(&self) -> bool {
        !matches!(self, Self::Added(operand, _) if operand.ty != Type::String)
    }

    fn lower(&self, lowerer: &mut Lowerer) -> Tail<Operand> {
        match self {
            Self::Added(operand, span) => Tail::Added(lowerer.expr(operand), *span),
            Self::Text(text, span) => Tail::Text(text.clone(), *span),
            Self::Interpolated(part) => Tail::Interpolated(lowerer.expr(part)),
        }
    }
}

/// `head op operand`, where `head` came from the variable.
fn extend(
    frame: &mut Frame,
    variable: Storage,
    op: BinaryOp,
    head: Value,
    operand: Value,
) -> Result<Value> {
    if op == BinaryOp::Add && head.as_plain_string().is_some() {
        let tail = to_text(frame, &operand)?;
        return append(frame, variable, head, &tail);
    }
    let is_fixed = head.as_list().is_some_and(|list| list.is_read_only());
    match head.holders() == 2 && frame.read(variable).is_same_object(&head) && !is_fixed {
        true => binary::apply_in_place(frame, op, &head, &operand),
        false => binary::apply(frame, op, &head, &operand),
    }
}

/// The variable lets go of its string only when nothing more can fail.
fn append(frame: &mut Frame, variable: Storage, head: Value, tail: &str) -> Result<Value> {
    let mut text = to_text(frame, &head)?;
    check_size::<u8>(text.len() + tail.len())?;
    drop(head);
    frame.write(variable, Value::NULL);
    text.append(tail);
    Ok(text.into())
}

/// Makes the text of all the tails first, and then appends it in one go.
struct AppendText {
    variable: Storage,
    is_template: bool,
    tails: Box<[Tail<Operand>]>,
    span: Span,
}

impl Node for AppendText {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let mut head = frame.read(self.variable);
        if self.is_template {
            head = frame.attempt(self.span, |frame| to_text(frame, &head))?.into();
        } else if head.as_plain_string().is_none() {
            return self.tails.iter().try_fold(head, |sum, tail| tail.add_to(frame, &sum));
        }
        let mut text = mem::take(&mut frame.interpreter.scratch);
        for tail in &self.tails {
            let (value, span) = match tail {
                Tail::Added(operand, span) => (operand.eval(frame)?, *span),
                Tail::Text(text, span) => (text.clone().into(), *span),
                Tail::Interpolated(part) => (part.eval(frame)?, self.span),
            };
            frame.attempt(span, |frame| display::append(frame, &mut text, &value))?;
        }
        let result = frame.attempt(self.span, |frame| append(frame, self.variable, head, &text));
        frame.interpreter.recycle(text);
        result
    }
}

impl Tail<Operand> {
    /// By the plain definition, for a head that has turned out to be no string.
    fn add_to(&self, frame: &mut Frame, sum: &Value) -> Flow<Value> {
        match self {
            Self::Added(operand, span) => {
                let operand = operand.eval(frame)?;
                frame.attempt(*span, |frame| binary::apply(frame, BinaryOp::Add, sum, &operand))
            }
            Self::Text(text, span) => {
                frame.attempt(*span, |frame| binary::add_text(frame, sum, text))
            }
            Self::Interpolated(_) => unreachable!("the head of a template is made a string"),
        }
    }
}
