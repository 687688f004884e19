//! Counted loops. `for (…; i < limit; i += step)`, and a `while` loop that ends in such an update,
//! compute their last counter value at the start. They then evaluate neither the condition nor the
//! update.
//!
//! Valid if the body assigns to neither the counter nor the step, and if the counter, step and
//! limit are ints or longs at run time. A limit that the body may change, such as `list.size()`, is
//! read again after each iteration.

use super::body::{Loop, Parts};
use crate::eval::fast::items::Count;
use crate::eval::fast::numbers::Operator;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::intrinsics;
use crate::eval::fast::statements::parts_of;
use crate::eval::fast::terms::{Direct, Member, Path, Variable};

pub fn node(lowerer: &mut Lowerer, it: &ir::Loop, span: Span) -> Option<Operand> {
    let (body, update) = split(it)?;
    let (counter, op, step) = as_step(update)?;
    let ExprKind::Relation(relation, left, right) = &it.condition.kind else { return None };
    let (limit, sign) = match (left.as_variable(), right.as_variable()) {
        (Some(variable), _) if variable == counter => (right, 1),
        (_, Some(variable)) if variable == counter => (left, -1),
        _ => return None,
    };
    let (direction, is_inclusive) = match relation {
        Relation::Less => (sign, false),
        Relation::LessOrEqual => (sign, true),
        Relation::Greater => (-sign, false),
        Relation::GreaterOrEqual => (-sign, true),
        _ => return None,
    };
    let changes = |variable| {
        variable == counter || body.1.iter().any(|it| lowerer.facts.may_assign(it, variable))
    };
    if body.1.iter().any(|it| lowerer.facts.may_assign(it, counter))
        || step.as_variable().is_some_and(changes)
    {
        return None;
    }
    let changes_data = body.1.iter().any(|it| lowerer.facts.effects(it).changes_data);
    let limit_may_change = limit.contains(&|part| match part.as_variable() {
        Some(variable) => changes(variable),
        None => changes_data && matches!(part.kind, ExprKind::Read(_) | ExprKind::CallMethod(_)),
    });
    Some(Operand::of(CountingLoop {
        counter: Variable::new(lowerer.storage(counter)),
        step: Direct::of(lowerer, step)?,
        step_sign: if op == BinaryOp::Add { 1 } else { -1 },
        limit: Limit::of(lowerer, limit)?,
        limit_may_change,
        direction,
        is_inclusive,
        general: Loop::of(lowerer, it, body, Some(update), span),
    }))
}

/// Splits a loop into its body and its update, such as `i++`. In a `while` loop the last statement
/// serves as the update, provided that no `continue` can skip it.
fn split(it: &ir::Loop) -> Option<(Parts<'_>, &Expr)> {
    let (implicit, statements) = parts_of(&it.body);
    if let Some(update) = &it.update {
        return Some(((implicit, statements), update));
    }
    let (last, leading) = statements.split_last()?;
    let is_continue = |expr: &Expr| matches!(expr.kind, ExprKind::Continue(id) if id == it.id);
    // The step must be a literal, since a variable might be declared inside the body.
    let is_update = as_step(last)?.2.as_literal().is_some()
        && !it.starts_with_body
        && !it.body.contains(&is_continue);
    is_update.then_some(((implicit, leading), last))
}

/// Matches a counter update (`i += step`, `i--` or `i = i + step`), and returns the counter, the
/// operator (`+` or `-`) and the step.
fn as_step(update: &Expr) -> Option<(VariableId, BinaryOp, &Expr)> {
    let (place, op, step) = match &update.unwrapped().kind {
        ExprKind::Update(it) => (&it.place, it.op, &it.operand),
        ExprKind::Assign(place @ Place::Variable(variable), value)
            if let ExprKind::Binary(op, left, step) = &value.kind
                && left.as_variable() == Some(*variable) =>
        {
            (place, *op, &**step)
        }
        _ => return None,
    };
    let &Place::Variable(counter) = place else { return None };
    matches!(op, BinaryOp::Add | BinaryOp::Subtract).then_some((counter, op, step))
}

/// The bound of a counted loop, such as the `xs.size() - 1` of `i < xs.size() - 1`. It has no side
/// effects, so it can be read any number of times.
enum Limit {
    Direct(Direct),
    Member(Member<Direct>),
    Size(Box<Self>),
    Arithmetic(BinaryOp, Box<[Self; 2]>),
}

impl Limit {
    fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::Binary(op, left, right) => Some(Self::Arithmetic(
                *op,
                Box::new([Self::of(lowerer, left)?, Self::of(lowerer, right)?]),
            )),
            ExprKind::CallMethod(call) if intrinsics::is_size(call) => {
                Some(Self::Size(Box::new(Self::of(lowerer, &call.receiver)?)))
            }
            _ => Direct::of(lowerer, expr)
                .map(Self::Direct)
                .or_else(|| Member::of(lowerer, expr).map(Self::Member)),
        }
    }

    /// Reads the loop's bound, or returns `None` if it is not an int or a long. The commonest
    /// forms, `n` and `xs.size()`, are handled inline.
    #[inline(always)]
    fn whole_number(&self, frame: &Frame) -> Option<i64> {
        match self {
            Self::Direct(limit) => limit.whole_number(frame),
            Self::Size(owner) if let Self::Direct(owner) = &**owner => {
                intrinsics::size(owner.get(frame)?)?.as_int_or_long()
            }
            _ => self.value(frame)?.as_int_or_long(),
        }
    }

    #[inline(never)]
    fn value(&self, frame: &Frame) -> Option<Value> {
        match self {
            Self::Direct(limit) => limit.get(frame).cloned(),
            Self::Member(limit) => limit.look(frame, |it| Some(it.clone())),
            Self::Size(owner) => intrinsics::size(&owner.value(frame)?),
            Self::Arithmetic(op, operands) => {
                op.apply(&operands[0].value(frame)?, &operands[1].value(frame)?)
            }
        }
    }
}

struct CountingLoop {
    counter: Variable,
    step: Direct,
    step_sign: i64,
    limit: Limit,
    limit_may_change: bool,
    /// 1 if the counter must stay below the limit, and -1 if above.
    direction: i64,
    is_inclusive: bool,
    general: Loop,
}

impl CountingLoop {
    /// Computes the remaining counter values from the current counter, step and limit, and returns
    /// them with that limit. Returns `None` if the general loop must run instead.
    #[inline(always)]
    fn plan(&self, frame: &Frame) -> Option<(Count, i64)> {
        let (first, step) = (self.counter.read(frame), self.step.get(frame)?);
        // Accept a long step only for a long counter, since adding it would turn an int into a
        // long.
        let step = step.as_int().map(i64::from).or(first.as_long().and(step.as_long()))?;
        let step = step.checked_mul(self.step_sign).filter(|it| it.signum() == self.direction)?;
        let limit = self.limit.whole_number(frame)?;
        let end = limit.checked_add(if self.is_inclusive { self.direction } else { 0 })?;
        Some((Count::new(&first, end, step)?, limit))
    }
}

impl Node for CountingLoop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        while let Some((count, limit)) = self.plan(frame) {
            FastPath::Loops.note_hit();
            let has_ended = match self.general.body.as_one_node() {
                _ if count.is_long => self.count::<true, true>(frame, count, limit, None)?,
                _ if self.limit_may_change => {
                    self.count::<false, true>(frame, count, limit, None)?
                }
                Some(only) => self.count::<false, false>(frame, count, limit, Some(only))?,
                None => self.count::<false, false>(frame, count, limit, None)?,
            };
            if has_ended {
                return Ok(());
            }
        }
        self.general.exec(frame)
    }
}

impl CountingLoop {
    /// Runs the body, which is `only` if that is given, for each counter value in `count`. Returns
    /// true if the loop has ended, or false if the body changed the limit, so that the remaining
    /// iterations must be planned again. Each caller gets a copy that is compiled for its case.
    #[inline(always)]
    fn count<const IS_LONG: bool, const MAY_REPLAN: bool>(
        &self,
        frame: &mut Frame,
        Count { mut next, step, end, .. }: Count,
        limit: i64,
        only: Option<&dyn Node>,
    ) -> Flow<bool> {
        let body = &self.general.body;
        while next != end
            && match only {
                Some(only) => body.turn_of(only, frame)?,
                None => body.turn(frame)?,
            }
        {
            next += step;
            self.counter.write(frame, if IS_LONG { next.into() } else { (next as i32).into() });
            if MAY_REPLAN && self.limit_may_change && self.limit.whole_number(frame) != Some(limit)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
