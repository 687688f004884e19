//! Extends a string, a list or a map in place when the result is about to replace it. A loop of
//! `s = s + x`, `s = "$s,$x"`, `row.tags = row.tags + [x]` or `m = m - [key]` then takes linear
//! time, as does `reduce(''){ s, x -> s + x }`.
//!
//! Valid if, once every operand has been evaluated, only the assigned place still refers to the old
//! value, which is called the head. Until then the head must not change, so in `s = s + a + b` the
//! `a` is buffered in a temporary slot and appended together with `b`.
//!
//! Gain: over 99% on `shapes/appends`.

use super::arithmetic;
use crate::analysis::facts::{Destination, head_of};
use crate::eval::fast::binary::SlowPath;
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{ANY, Selector, Variable};
use crate::language::syntax::operator::BinaryOp::{Add, ShiftLeft, Subtract};
use crate::runtime::value::display::{self, to_text};
use crate::runtime::value::limits::check_size;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let holder = match lowerer.facts.destination(expr)? {
        Destination::Variable(variable) => {
            Holder::Variable(Variable::new(lowerer.storage(variable)))
        }
        // The parameter's value is still needed after the return if a closure shares the parameter,
        // or if this is an inlined call, in which its slot may be a variable of the caller.
        Destination::Parameter(variable) => {
            let lives_on = lowerer.facts.captures.sharing(variable).is_some()
                || lowerer.substitutes.inlining.may_share_slots();
            Holder::Variable(Some(Variable::new(lowerer.storage(variable))).filter(|_| !lives_on)?)
        }
        Destination::Member(place) => {
            let selector = Selector::for_write(lowerer, place, &Type::Any);
            Holder::Member(Box::new((lowerer.place(place, expr.span), selector)))
        }
    };
    if let ExprKind::Template(parts) = &expr.kind {
        let (head, tails) = (lowerer.expr(&parts[0]), lowerer.exprs(&parts[1..]));
        return Some(Operand::of(AppendTemplate { holder, head, tails, span: expr.span }));
    }
    Some(lowerer.scoped(|lowerer| {
        let chain = Chain { slot: lowerer.take_slot(), defers_lists: defers_lists(lowerer, expr) };
        chain.link(lowerer, expr, Some(holder))
    }))
}

/// If `expr` is a `+`, `-` or `<<`, and so may be one step of a chain such as `s + a + b`, returns
/// its operator and its left operand.
fn as_link(expr: &Expr) -> Option<(BinaryOp, &Expr)> {
    match &expr.kind {
        ExprKind::Binary(op @ (Add | Subtract | ShiftLeft), left, _) => Some((*op, left)),
        ExprKind::AddText(left, _) => Some((Add, left)),
        _ => None,
    }
}

/// Whether, in `list + a + b`, appending `a` can be put off until `b` has been evaluated. That
/// needs proof that the later operands cannot modify `list`, because the general evaluator would
/// have copied `list` before running them.
fn defers_lists(lowerer: &Lowerer, expr: &Expr) -> bool {
    let storage_of = |place: Option<&Place>| match place? {
        Place::Variable(variable) => lowerer.layout.variables.get(variable).copied(),
        _ => None,
    };
    // If an uncaptured local holds the only reference to the list, which is checked at run time,
    // then an operand can modify the list only by mentioning that local.
    let local = storage_of(head_of(expr)).filter(|it| matches!(it, Storage::Slot(_)));
    let reaches_local =
        |it: &Expr| storage_of(it.place()) == local || matches!(it.kind, ExprKind::Closure(_));
    let may_reach_head = |operand: &Expr| local.is_none() || operand.contains(&reaches_local);
    let links = std::iter::successors(Some(expr), |link| Some(as_link(link)?.1));
    let mut later =
        links.filter(|link| as_link(link).is_some_and(|(_, left)| as_link(left).is_some()));
    later.all(|link| match &link.kind {
        ExprKind::Binary(_, _, operand) => {
            !lowerer.facts.effects(operand).changes_data || !may_reach_head(operand)
        }
        _ => true,
    })
}

#[derive(Clone, Copy)]
struct Chain {
    /// The temporary slot that buffers the operands not yet appended, such as the `a` of
    /// `s + a + b`. It holds them joined into one string or one list, or null if there are none.
    slot: usize,
    defers_lists: bool,
}

impl Chain {
    /// Lowers one operator of a chain such as `s + a + b`. It becomes an ordinary arithmetic node
    /// with appending as its fallback, so that `n = n + 1` is no slower. `holder`, the place being
    /// assigned, is given only for the last operator.
    fn link(self, lowerer: &mut Lowerer, expr: &Expr, holder: Option<Holder>) -> Operand {
        let Some((op, left)) = as_link(expr) else { return lowerer.expr(expr) };
        let text;
        let (right, is_text) = match &expr.kind {
            ExprKind::Binary(_, _, right) => (&**right, false),
            ExprKind::AddText(_, literal) => {
                text = Expr::literal(Literal::String(literal.clone()), expr.span);
                (&text, true)
            }
            _ => unreachable!("`as_link` accepts no other kind"),
        };
        let link = Link { chain: self, op, is_text, is_first: as_link(left).is_none(), holder };
        let (operands, span) = ([self.link(lowerer, left, None), lowerer.expr(right)], expr.span);
        let slow = SlowPath::new(operands, move |frame, left, right| {
            frame.attempt(span, |frame| link.apply(frame, left, right))
        });
        arithmetic::node(lowerer, op, [left, right], slow)
    }
}

struct Link {
    chain: Chain,
    op: BinaryOp,
    /// Whether this step is `+ 'literal text'`, which also converts a left operand such as a number
    /// to text.
    is_text: bool,
    is_first: bool,
    holder: Option<Holder>,
}

impl Link {
    /// Applies one operator of a chain such as `s + a + b` to `head`, the value so far. Where it
    /// can, an earlier operator only buffers its operand in the chain's slot and returns `head`
    /// unchanged. The last operator then appends everything in place.
    fn apply(&self, frame: &mut Frame, mut head: Value, operand: Value) -> Result<Value> {
        let (op, slot) = (self.op, self.chain.slot);
        // If `head` is a number, the previous operator may have taken its arithmetic fast path and
        // not set the slot, whose contents are then stale.
        let has_slot = !self.is_first && !head.is_scalar();
        let mut waiting = if has_slot { frame.slots[slot].take() } else { Value::NULL };
        if op == Add && head.as_plain_string().is_some() {
            let tail = to_text(frame, &operand)?;
            if let Some(holder) = &self.holder {
                let tails = [waiting.as_string().map_or("", |it| it), &tail];
                return holder.extend_text(frame, head, tails);
            }
            match waiting.as_string().map(|it| it.len()) {
                Some(size) => {
                    check_size::<u8>(size + tail.len()).map(|()| waiting.append_text(&tail))?
                }
                None => waiting = tail.into(),
            }
        } else if op != Subtract && head.as_list().is_some() && self.may_wait(&head, &waiting) {
            if waiting.is_null() {
                waiting = List::default().into();
            }
            binary::apply_in_place(frame, op, &waiting, &operand)?;
            if let Some(holder) = &self.holder {
                return holder.extend(frame, Add, head, &waiting);
            }
        } else {
            if !waiting.is_null() {
                head = binary::apply(frame, Add, &head, &waiting.take())?;
            }
            head = match (&self.holder, operand.as_string()) {
                (_, Some(text)) if self.is_text && head.as_list().is_none() => {
                    binary::add_text(frame, &head, text)?
                }
                (Some(holder), _) => return holder.extend(frame, op, head, &operand),
                (None, _) => arithmetic::apply(frame, op, head, &operand)?,
            };
        }
        frame.slots[slot].overwrite(waiting);
        Ok(head)
    }

    /// Whether to buffer this operand instead of adding it to `list` now. That is so if earlier
    /// ones are buffered, or if more operators follow and the list may turn out to be extendable in
    /// place: its only two references are its variable and this evaluation.
    fn may_wait(&self, list: &Value, waiting: &Value) -> bool {
        !waiting.is_null()
            || (self.holder.is_none() && self.chain.defers_lists && list.reference_count() == 2)
    }
}

/// An interpolated string that starts with the variable it is assigned to, as in `s = "$s,$x"`. The
/// remaining parts are appended to `head` in place.
struct AppendTemplate {
    holder: Holder,
    head: Operand,
    tails: Box<[Operand]>,
    span: Span,
}

impl Node for AppendTemplate {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let mut head = self.head.eval(frame)?;
        if head.as_plain_string().is_none() {
            head = frame.attempt(self.span, |frame| to_text(frame, &head))?.as_str().into();
        }
        let mut text = mem::take(&mut frame.interpreter.scratch);
        for tail in &self.tails {
            let tail = tail.eval(frame)?;
            frame.attempt(self.span, |frame| display::append(frame, &mut text, &tail))?;
        }
        let result =
            frame.attempt(self.span, |frame| self.holder.extend_text(frame, head, [&text, ""]));
        frame.interpreter.recycle(text);
        result
    }
}

/// The variable, field or element that holds the value being extended, and is about to be
/// overwritten or go out of scope: the `s` of `s = s + x`.
enum Holder {
    Variable(Variable),
    Member(Box<(place::Place, Selector)>),
}

impl Holder {
    /// Appends `tails` to the string `head`. This place is cleared first, so that `head` can be the
    /// only reference and grow without a copy. The size check comes before that, so that an error
    /// leaves the place intact.
    fn extend_text(&self, frame: &mut Frame, mut head: Value, tails: [&str; 2]) -> Result<Value> {
        let size = head.as_string().map_or(0, |text| text.len());
        check_size::<u8>(size + tails[0].len() + tails[1].len())?;
        self.if_holding(frame, &head, inlined!(|held| held.clear()));
        tails.iter().filter(|tail| !tail.is_empty()).for_each(|tail| head.append_text(tail));
        Ok(head)
    }

    fn extend(&self, frame: &mut Frame, op: BinaryOp, head: Value, tail: &Value) -> Result<Value> {
        let is_changeable = head.as_list().map_or(head.as_map().is_some(), |it| !it.is_read_only());
        if is_changeable && head.reference_count() == 2 && self.if_holding(frame, &head, |_| ()) {
            return binary::apply_in_place(frame, op, &head, tail);
        }
        arithmetic::apply(frame, op, head, tail)
    }

    /// If the place still holds `head`, applies `change` to the place and returns true.
    #[inline(always)]
    fn if_holding(&self, frame: &mut Frame, head: &Value, change: impl Fn(&mut Value)) -> bool {
        let change = |held: &mut Value| held.is_identical(head).then(|| change(held));
        let changed = match self {
            Self::Variable(variable) => variable.settled(frame).change(frame, change),
            Self::Member(member) => change_member(frame, member, head, &change),
        };
        changed.inspect(|()| FastPath::Appends.note_hit()).is_some()
    }
}

/// Applies `change` to a field or an element, unless `head` is also its key. An error in finding
/// the place is ignored here: the assignment that follows evaluates the same place, and reports it.
#[inline(never)]
fn change_member(
    frame: &mut Frame,
    (place, selector): &(place::Place, Selector),
    head: &Value,
    change: &dyn Fn(&mut Value) -> Option<()>,
) -> Option<()> {
    let at = place.locate(frame).map_err(|unwind| frame.catch(unwind)).ok()?;
    (!at.key.is_identical(head))
        .then(|| selector.change::<ANY, _>(frame, &at.target, Some(&at.key), change))?
}
