//! Updates of a field, an element or an entry, such as `p.x += dx` and `counts[word]++`.

use super::in_place::{self, new_number, update_number};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::*;
use crate::eval::nodes::assign::Update;
use crate::language::ir::UpdateForm;

/// The largest right operand, in expressions, of an update such as `p.x += dx` that is evaluated
/// speculatively. Each fallback evaluates it again.
const LARGEST_REPEATED: usize = 16;

pub fn node(lowerer: &Lowerer, target: &Expr, update: &ir::Update, plain: Update) -> Operand {
    let selector = || Selector::for_write(lowerer, &update.place, &update.place_type);
    let (operand, shape, form) = (&update.operand, selector().shape, update.form);
    let is_repeatable =
        lowerer.facts.effects(operand).are_none() && !operand.is_larger_than(LARGEST_REPEATED);
    let general = InOrder { selector: selector(), is_repeatable, plain };
    // `Lookup` is for numbers, and `<<=` nearly always appends to a list.
    if !is_repeatable || shape == EVALUATED || update.op == BinaryOp::ShiftLeft {
        return Operand::of(general);
    }
    let step = IntConstant::of(lowerer, operand).map(|it| it.0);
    with_operator!(apply, update.op, [Add, Subtract], |apply| {
        let general = with_container!(
            lowerer,
            target,
            |owner| match shape {
                NAMED => Operand::of(Lookup::<_, _, NAMED> { owner, apply, general }),
                _ => Operand::of(Lookup::<_, _, ANY> { owner, apply, general }),
            },
            Operand::of(general)
        );
        with_term!(
            lowerer,
            target,
            [Direct, Member<Direct>],
            |owner| match (shape, step) {
                (INDEXED, Some(it)) => by_step::<INDEXED>(owner, selector(), apply, form, it, general),
                (NAMED, Some(it)) => by_step::<NAMED>(owner, selector(), apply, form, it, general),
                _ => general,
            },
            general
        )
    })
}

/// Inline code for an update by an int constant, such as `this.size++` or `counts[i] -= 2`.
fn by_step<const SHAPE: Shape>(
    owner: impl Term,
    selector: Selector,
    apply: impl Apply,
    form: UpdateForm,
    step: i32,
    general: Operand,
) -> Operand {
    let update = inlined!(move |frame: &mut Frame| {
        let step = ManuallyDrop::new(step.into());
        let change = inlined!(|place: &mut _| update_number(apply, form, place, &step));
        owner.look(frame, inlined!(|it| selector.change::<SHAPE, _>(frame, it, None, change)))
    });
    attempt(update, general)
}

/// An update of a number whose container and key can be borrowed without evaluating any node.
struct Lookup<P, F, const SHAPE: Shape> {
    owner: P,
    apply: F,
    general: InOrder,
}

impl<P: Term, F: Apply, const SHAPE: Shape> Run for Lookup<P, F, SHAPE> {
    const IS_STATEMENT: bool = true;

    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let Self { owner, apply, general: InOrder { selector, plain, .. } } = self;
        if let Some(operand) = plain.operand.try_eval(frame)
            && let change = inlined!(|it: &mut _| update_number(*apply, plain.form, it, &operand))
            && let find = inlined!(|it: &_| selector.change::<SHAPE, _>(frame, it, None, change))
            && let Some(result) = owner.look(frame, find)
        {
            forget_numbers([operand]);
            return Ok(result);
        }
        self.general.eval(frame).map(U::from_value)
    }
}

/// An update that evaluates its container and key. It is also the fallback of `Lookup`.
struct InOrder {
    selector: Selector,
    /// Whether the right operand is small and has no side effects, so that it can be evaluated
    /// early, and again if the fast path fails.
    is_repeatable: bool,
    plain: Update,
}

impl Node for InOrder {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Self { selector, plain, is_repeatable } = self;
        let (at, span) = (plain.place.locate(frame)?, plain.place.span);
        // A field or an array element may have a declared type, but a map's entry has none.
        let is_untyped = at.target.as_map().is_some();
        if *is_repeatable
            && let Some(operand) = plain.operand.try_eval(frame)
            && let begin = inlined!(|it: &mut Value| {
                // Changing the container or the key would change where the result is stored.
                let is_apart = !it.is_same_object(&at.target) && !at.key.may_hold(it);
                is_apart.then(|| in_place::begin(plain, is_untyped, it, &operand))?
            })
            && let Some(begun) = selector.change::<ANY, _>(frame, &at.target, Some(&at.key), begin)
        {
            return in_place::finish(frame, plain, begun, operand);
        }
        let old = selector.get(frame, &at.target, Some(&at.key));
        let mut old =
            frame.attempt(span, |frame| old.map_or_else(|| plain.place.get(frame, &at), Ok))?;
        let operand = plain.operand.eval(frame)?;
        if old.is_null() {
            old = binary::start(plain.op, &operand, plain.is_in_filter);
        }
        frame.attempt(span, |frame| {
            let Some((new, result)) = new_number(plain, &old, &operand) else {
                return plain.finish(frame, at, old, operand);
            };
            let unstored = selector.put(frame, &at.target, Some(&at.key), new);
            unstored.map_or(Ok(()), |it| plain.place.set(frame, &at, it)).map(|()| result)
        })
    }
}
