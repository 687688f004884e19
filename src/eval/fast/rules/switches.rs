//! A `switch` looks at its subject once, and tries only the cases that might match it.
//!
//! The subject's kind, its length, and its value or that of its first item are packed into one
//! word. Each pattern says which bits of that word it needs, so to pass over a case takes a mask
//! and a comparison. A case's variables are made only when it is tried.
//!
//! Valid if nothing assigns to `it`. A guard may change a list, so the word is then made again.
//!
//! Gain: 64% on `patterns`.

use foldhash::HashSet;

use crate::eval::fast::condition::Condition;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::may_change;
use crate::eval::fast::statements::{Block, Branch, Choose, Chosen};
use crate::eval::fast::terms::{self, Local};
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, Home, Literal, Pattern, VariableId};
use crate::language::types::Type;
use crate::runtime::value::{Value, View};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Block(block) = &expr.kind else { return None };
    let [declaration, choice] = &block.statements[..] else { return None };
    let (&ExprKind::Declare(it, ref subject), ExprKind::If(arms, otherwise)) =
        (&declaration.kind, &choice.kind)
    else {
        return None;
    };
    let cases: Vec<_> =
        arms.iter().map(|(test, _)| alternatives(test, it)).collect::<Option<_>>()?;
    if may_change(lowerer, it) || matches!(lowerer.program[it].home, Home::Global(_)) {
        return None;
    }
    let own: Vec<_> = cases.iter().map(|case| always_bound(lowerer, case)).collect();
    let all_own: HashSet<_> = own.iter().flatten().collect();
    let common: Vec<_> =
        block.implicit.iter().filter(|it| !all_own.contains(it)).copied().collect();

    Some(lowerer.scoped(|lowerer| {
        // `it` needs no slot of its own if the subject is a local that keeps its value.
        let is_steady = subject.as_variable().is_some_and(|it| !may_change(lowerer, it));
        let steady = terms::local(lowerer, subject).filter(|_| is_steady);
        let declarations = match steady {
            Some(Local(slot)) => (lowerer.place_in(it, slot), &[][..]).1,
            None => std::slice::from_ref(declaration),
        };
        let setup = Branch::in_scope(lowerer, &common, declarations, &|_, _| None);
        let Storage::Slot(slot) = lowerer.storage(it) else {
            unreachable!("a local that never changes is in a slot")
        };
        let mut switch = Switch {
            slot,
            looks_at_text: false,
            trials: Vec::new(),
            results: Vec::new(),
            otherwise: lowerer.expr(otherwise),
        };
        for ((case, own), (_, result)) in cases.iter().zip(own).zip(arms) {
            lowerer.scoped(|lowerer| {
                own.into_iter().for_each(|variable| _ = lowerer.allocate(variable));
                case.iter().for_each(|alternative| switch.add(lowerer, alternative));
                switch.results.push(lowerer.expr(result));
            });
        }
        Block::of(setup, Operand::of(Chosen(switch)))
    }))
}

/// One of the patterns of a case, as in `0, [] if quiet -> …`.
struct Alternative<'a> {
    pattern: &'a Pattern,
    /// The match of the pattern, with any guard.
    test: &'a Expr,
    has_guard: bool,
}

/// Takes apart what the analysis made of a case.
fn alternatives(test: &Expr, it: VariableId) -> Option<Vec<Alternative<'_>>> {
    let one = |test| {
        let test: &Expr = test;
        let (matches, has_guard) = match &test.kind {
            ExprKind::And(matches, _) => (&**matches, true),
            _ => (test, false),
        };
        let ExprKind::Matches(subject, pattern) = &matches.kind else { return None };
        (subject.as_variable() == Some(it)).then_some(Alternative { pattern, test, has_guard })
    };
    match &test.kind {
        ExprKind::If(leading, last)
            if leading
                .iter()
                .all(|(_, then)| then.as_literal() == Some(&Literal::Boolean(true))) =>
        {
            leading.iter().map(|(test, _)| test).chain([&**last]).map(one).collect()
        }
        _ => Some(vec![one(test)?]),
    }
}

/// The variables that need no blank value first, since the case's only pattern binds them.
fn always_bound(lowerer: &Lowerer, case: &[Alternative]) -> Vec<VariableId> {
    let [only] = case else { return Vec::new() };
    let mut variables = only.pattern.variables();
    variables.retain(|&it| !lowerer.captures.is_shared(it));
    variables
}

struct Switch {
    /// Where the subject is.
    slot: usize,
    /// Whether any pattern has a string. If not, a string's hash is never worked out.
    looks_at_text: bool,
    trials: Vec<Trial>,
    results: Vec<Operand>,
    otherwise: Operand,
}

struct Trial {
    needs: Needs,
    test: Condition,
    /// Whether the bits alone decide, so that the test need not run.
    is_decided: bool,
    /// Whether the test may run the script's code, which could change the subject.
    may_run_code: bool,
    result: usize,
}

impl Switch {
    fn add(
        &mut self,
        lowerer: &mut Lowerer,
        &Alternative { pattern, test, has_guard }: &Alternative,
    ) {
        let needs = Needs::of(pattern);
        self.looks_at_text |= needs.has_text;
        let may_run_code =
            has_guard || pattern.children().iter().any(|it| it.as_literal().is_none());
        let (test, is_decided) = (Condition::of(lowerer, test), needs.decides && !has_guard);
        self.trials.push(Trial {
            needs,
            test,
            is_decided,
            may_run_code,
            result: self.results.len(),
        });
    }

    #[inline(always)]
    fn summarise(&self, frame: &Frame) -> u64 {
        summary(&frame.slots[self.slot], self.looks_at_text)
    }

    #[cold]
    fn summarise_again(&self, frame: &Frame) -> u64 {
        self.summarise(frame)
    }
}

impl Choose for Switch {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        let mut summary = self.summarise(frame);
        for trial in &self.trials {
            let is_data = summary & DATA != 0;
            if summary & trial.needs.mask != trial.needs.bits && !is_data {
                continue;
            }
            if (trial.is_decided && !is_data) || trial.test.test(frame)? {
                return Ok(&self.results[trial.result]);
            }
            if trial.may_run_code {
                summary = self.summarise_again(frame);
            }
        }
        Ok(&self.otherwise)
    }
}

/// The parts of a summary, from the lowest bit. A list's head is its first item, and any other
/// value is its own head.
const IS_LIST: u64 = 1;
const LENGTH: u64 = 0xFFFF << 8;
const HEAD_VALUE: u64 = 0xFFFF_FFFF << 32;

const INT: u64 = 1 << 24;
const LONG: u64 = 2 << 24;
const STRING: u64 = 4 << 24;
/// An int, a long or a Decimal whose value is exactly the head's 32 bits.
const SMALL_WHOLE: u64 = 8 << 24;
/// A cell or a data long, for which every case is tried in full.
const DATA: u64 = 16 << 24;

#[inline(always)]
fn summary(subject: &Value, looks_at_text: bool) -> u64 {
    if let Some(list) = subject.as_list() {
        let items = list.items();
        of_list(items.len()) | items.first().map_or(0, |head| of_head(head, looks_at_text))
    } else if let Some(array) = subject.as_array() {
        of_list(array.len()) | array.get(0).map_or(0, |head| of_head(&head, looks_at_text))
    } else {
        of_head(subject, looks_at_text)
    }
}

#[inline]
fn of_list(len: usize) -> u64 {
    IS_LIST | (len as u64) << 8 & LENGTH
}

#[inline(always)]
fn of_head(head: &Value, looks_at_text: bool) -> u64 {
    if let Some(number) = head.as_int() {
        INT | of_small_whole(number)
    } else if let Some(text) = head.as_plain_string() {
        STRING | if looks_at_text { text.fingerprint().spread() & HEAD_VALUE } else { 0 }
    } else {
        of_other_head(head)
    }
}

#[inline(always)]
fn of_small_whole(number: i32) -> u64 {
    SMALL_WHOLE | (number as u64) << 32
}

fn of_other_head(head: &Value) -> u64 {
    if head.is_data() {
        return DATA;
    }
    let whole = head.as_exact_long().filter(|_| head.as_byte().is_none());
    let small = whole.and_then(|number| i32::try_from(number).ok());
    head.as_long().map_or(0, |_| LONG) | small.map_or(0, of_small_whole)
}

/// The bits of a summary without which a pattern cannot match.
#[derive(Default)]
struct Needs {
    mask: u64,
    bits: u64,
    has_text: bool,
    /// Whether they are also enough.
    decides: bool,
}

impl Needs {
    fn of(pattern: &Pattern) -> Self {
        let Pattern::List(items) = pattern else {
            let head = Self::of_head(pattern);
            return Self { mask: head.mask | if head.mask == 0 { 0 } else { IS_LIST }, ..head };
        };
        let head = items.first().map(Self::of_head).unwrap_or_default();
        let is_open = items.iter().any(|item| matches!(item, Pattern::Rest(_)));
        let mask = head.mask | IS_LIST | if is_open { 0 } else { LENGTH };
        Self { mask, bits: (head.bits | of_list(items.len())) & mask, decides: false, ..head }
    }

    fn of_head(pattern: &Pattern) -> Self {
        let kind = |bits, decides| Self { mask: bits, bits, has_text: false, decides };
        match pattern {
            Pattern::Type(Type::Int, variable) => kind(INT, variable.is_none()),
            Pattern::Type(Type::Long, variable) => kind(LONG, variable.is_none()),
            Pattern::Type(Type::String, variable) => kind(STRING, variable.is_none()),
            Pattern::Equal(value) if let Some(value) = value.as_literal().map(Value::from) => {
                let bits = of_head(&value, true) & !(INT | LONG);
                let mask = bits & (STRING | SMALL_WHOLE) | HEAD_VALUE;
                match value.view() {
                    View::Int(_) | View::Long(_) if bits != 0 => {
                        Self { mask, bits, has_text: false, decides: true }
                    }
                    View::String(_) => Self { mask, bits, has_text: true, decides: false },
                    _ => Self::default(),
                }
            }
            _ => Self::default(),
        }
    }
}
