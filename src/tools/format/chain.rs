//! Formats method chains: a receiver followed by fields, indexes and calls, such as
//! `words.map{ it[0] }.join()`.

use std::iter;

use super::expression::Overflow;
use super::printer::{Gap, Printer};
use crate::language::syntax::ast::{AccessStyle, Args, Expr, ExprKind};

/// When a chain is split over lines, a receiver of up to this many bytes keeps its first method on
/// the same line, as in `10.map{ … }`.
const SHORT_RECEIVER: usize = 3;

impl Printer<'_> {
    /// Prints a method chain. If any method call starts a new line, they all do.
    pub fn chain(&mut self, whole: &Expr) {
        let mut steps: Vec<&Expr> = iter::successors(Some(whole), |it| receiver_of(it)).collect();
        steps.reverse();
        let methods: Vec<&Expr> = steps.iter().copied().filter(|it| is_method_call(it)).collect();
        let is_broken = steps.iter().any(|step| self.is_broken_at_dot(step));
        let is_worth_breaking = methods.len() + usize::from(methods.iter().any(has_closure)) > 2;
        let before_method = if is_broken {
            Gap::Newline
        } else if is_worth_breaking && !self.original.is_multiline(whole.span) {
            Gap::NoneIfFits
        } else {
            Gap::None
        };
        let gap_before = |(index, step): (usize, &&Expr)| match steps.get(index + 1) {
            _ if self.is_broken_at_dot(step) => Gap::Newline,
            Some(call) if is_method_call(call) => {
                let is_after_short = index == 1 && steps[0].span.range().len() <= SHORT_RECEIVER;
                let stays = is_after_short && !self.original.is_multiline(call.span);
                if stays { Gap::None } else { before_method }
            }
            _ => Gap::None,
        };
        let steps: Vec<(Gap, &Expr)> =
            steps.iter().enumerate().map(|step| (gap_before(step), *step.1)).collect();
        let first_break = steps.iter().position(|&(gap, _)| gap != Gap::None);
        let (head, tail) = steps.split_at(first_break.unwrap_or(steps.len()));
        self.group(|this| {
            this.steps(head);
            this.indent(|this| this.steps(tail));
        });
    }

    fn steps(&mut self, steps: &[(Gap, &Expr)]) {
        let mut steps = steps.iter();
        while let Some(&(gap, step)) = steps.next() {
            self.gap(gap);
            match &step.kind {
                ExprKind::Call { args, .. } => self.arguments(args),
                ExprKind::Access { key, style: AccessStyle::Dot, .. } => {
                    self.word();
                    self.expr(key);
                }
                // `grid[y, x]` is two nested accesses in the AST, but has a single pair of
                // brackets.
                ExprKind::Access { key, .. } => {
                    let more = steps.by_ref().filter_map(|(_, step)| key_of(step));
                    self.bracketed(Overflow::Stay, iter::once(&**key).chain(more), Self::expr);
                }
                _ => self.expr(step),
            }
        }
    }

    fn is_broken_at_dot(&self, step: &Expr) -> bool {
        matches!(&step.kind, ExprKind::Access { key, style: AccessStyle::Dot, .. }
            if self.original.is_broken_before(key.span))
    }
}

fn receiver_of(step: &Expr) -> Option<&Expr> {
    match &step.kind {
        ExprKind::Access { target: receiver, .. } | ExprKind::Call { callee: receiver, .. } => {
            Some(receiver)
        }
        _ => None,
    }
}

fn key_of(step: &Expr) -> Option<&Expr> {
    if let ExprKind::Access { key, .. } = &step.kind { Some(key) } else { None }
}

fn is_method_call(step: &Expr) -> bool {
    matches!(&step.kind, ExprKind::Call { callee, .. }
        if matches!(callee.kind, ExprKind::Access { style: AccessStyle::Dot, .. }))
}

fn has_closure(call: &&Expr) -> bool {
    matches!(&call.kind, ExprKind::Call { args: Args::Positional(values), .. }
        if values.iter().any(|value| matches!(value.kind, ExprKind::Closure { .. })))
}
