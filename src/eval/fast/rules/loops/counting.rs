//! Counted loops. `for (…; i < limit; i += step)`, and a `while` loop that ends in such an update,
//! keep their counter in a register. They evaluate neither the condition nor the update as a node.
//!
//! Valid if the body assigns to neither the counter nor the step, and if the counter, step and
//! limit are ints or longs at run time. A limit that the body may change, such as `list.size()`, is
//! read again after each iteration.

use super::body::Loop;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::intrinsics;
use crate::eval::fast::terms::*;

pub fn node(lowerer: &mut Lowerer, it: &ir::Loop, span: Span) -> Option<Operand> {
    let counting = lowerer.facts.counting(it)?;
    Some(Operand::of(CountingLoop {
        counter: Variable::new(lowerer.storage(counting.counter)),
        step: Direct::of(lowerer, counting.step)?,
        step_sign: counting.step_sign,
        limit: Limit::of(lowerer, counting.limit)?,
        limit_may_change: counting.limit_may_change,
        passing: Interval::of(counting.relation, 0)?,
        general: Loop::of(lowerer, it, counting.body, Some(counting.update), span),
    }))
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
                elements::size(owner.get(frame)?)?.as_int_or_long()
            }
            _ => self.value(frame)?.as_int_or_long(),
        }
    }

    #[inline(never)]
    fn value(&self, frame: &Frame) -> Option<Value> {
        match self {
            Self::Direct(limit) => limit.get(frame).cloned(),
            Self::Member(limit) => limit.look(frame, |it| Some(it.clone())),
            Self::Size(owner) => elements::size(&owner.value(frame)?),
            Self::Arithmetic(op, operands) => {
                primitive::apply(*op, &operands[0].value(frame)?, &operands[1].value(frame)?)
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
    /// The values of `counter - limit` for which the loop goes on.
    passing: Interval,
    general: Loop,
}

impl Node for CountingLoop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let counter = frame.read(self.counter.storage);
        let step = self.step.get(frame).and_then(|step| {
            // Adding a long step would turn an int counter into a long, and 2³¹ is not an int.
            let step = step.as_int().map(i64::from).or(counter.as_long().and(step.as_long()))?;
            step.checked_mul(self.step_sign).filter(|&it| it != 1 << 31)
        });
        let (Some(first), Some(step)) = (counter.as_int_or_long(), step) else {
            return self.general.exec(frame);
        };
        FastPath::Loops.note_hit();
        let is_long = counter.as_long().is_some();
        forget_numbers([counter]);
        match self.general.body.as_one_node() {
            _ if is_long => self.count::<true, true, false>(frame, first, step),
            _ if self.limit_may_change => self.count::<false, true, false>(frame, first, step),
            Some(_) => self.count::<false, false, true>(frame, first, step),
            None => self.count::<false, false, false>(frame, first, step),
        }
    }
}

impl CountingLoop {
    /// Runs the loop from the counter value `next`. It hands over to the general loop if the limit
    /// is not a whole number or the counter overflows. The const parameters say whether the counter
    /// is a long, whether the limit may need reading again, and whether the body is one node.
    #[inline(never)]
    fn count<const IS_LONG: bool, const MAY_REREAD: bool, const IS_ONE_NODE: bool>(
        &self,
        frame: &mut Frame,
        mut next: i64,
        step: i64,
    ) -> Flow<()> {
        let body = &self.general.body;
        let only =
            if IS_ONE_NODE { Some(body.as_one_node().expect("the caller checked")) } else { None };
        let Some(mut limit) = self.limit.whole_number(frame) else {
            return self.general.exec(frame);
        };
        if !MAY_REREAD {
            // No int reaches a limit of this size, so the subtraction below cannot overflow.
            limit = limit.clamp(-1 << 32, 1 << 32);
        }
        let passing = self.passing;
        while let Some(difference) =
            if MAY_REREAD { next.checked_sub(limit) } else { Some(next - limit) }
        {
            if !passing.contains(difference) || !body.turn(frame, only)? {
                return Ok(());
            }
            let sum = match IS_LONG {
                true => next.checked_add(step),
                false => (next as i32).checked_add(step as i32).map(i64::from),
            };
            let Some(sum) = sum else {
                self.general.update.exec(frame)?;
                break;
            };
            next = sum;
            self.counter
                .set_number(frame, if IS_LONG { next.into() } else { (next as i32).into() });
            if MAY_REREAD && self.limit_may_change {
                let Some(current) = self.limit.whole_number(frame) else { break };
                limit = current;
            }
        }
        self.general.exec(frame)
    }
}
