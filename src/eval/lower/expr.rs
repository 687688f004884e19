//! Builds the general, unoptimised node for each kind of expression.

use std::cell::RefCell;
use std::rc::Rc;

use super::lowerer::{Lowerer, Substitutes};
use crate::eval::function::{ScriptFunction, function_value};
use crate::eval::machine::Node;
use crate::eval::nodes::call::{CallSite, Message};
use crate::eval::nodes::place::{self, Route};
use crate::eval::nodes::wrapping::{Wrapping, WrappingOperand};
use crate::eval::nodes::{assign, build, call, command, control, logic, operator, pattern, regex};
use crate::eval::operand::Operand;
use crate::java::regex::Provenance;
use crate::java::text::Str;
use crate::language::ir::{self, Block, Callee, Expr, ExprKind, Literal, Pattern, Place};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::builtins;
use crate::runtime::ops::compare;
use crate::runtime::value::Value;

impl<S: Substitutes> Lowerer<'_, S> {
    pub fn expr(&mut self, expr: &Expr) -> Operand {
        self.with_stop_point(expr, |this| {
            this.traced(expr, |this| S::expr(this, expr).unwrap_or_else(|| this.plain(expr)))
        })
    }

    pub fn exprs(&mut self, exprs: &[Expr]) -> Box<[Operand]> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn plain(&mut self, expr: &Expr) -> Operand {
        let (ty, span) = (expr.ty.clone(), expr.span);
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
                Operand::of(build::NewArray { ty, sizes: self.exprs(sizes), span })
            }
            ExprKind::New(class, given) => {
                let given = given.iter().map(|(index, value)| (*index, self.expr(value))).collect();
                Operand::of(build::NewInstance { class: *class, given, span })
            }
            ExprKind::FromJson(text) => Operand::of(build::FromJson { ty, text: self.expr(text) }),
            ExprKind::Closure(function) => {
                let code = ScriptFunction::code(Rc::new(self.routine(*function)));
                self.closure(*function, code)
            }
            ExprKind::Builtin(id) => {
                Operand::constant(function_value(builtins::get(*id), Box::default()))
            }
            ExprKind::StaticMember(class, name) => {
                let (class, name) = (class.clone(), self.expr(name));
                Operand::of(place::StaticMember { class, name, span })
            }
            &ExprKind::BoundMethod(ref receiver, class, position) => {
                Operand::of(place::SuperMethod { receiver: self.expr(receiver), class, position })
            }

            ExprKind::Read(Place::Variable(variable)) => self.storage(*variable).into(),
            ExprKind::Read(it) => Operand::of(self.place(it, span)),
            &ExprKind::ReadOrCreate(ref it, container) => {
                Operand::of(assign::ReadOrCreate { place: self.place(it, span), container })
            }
            ExprKind::Declare(variable, value) => {
                let value = self.expr(value);
                Operand::of(assign::Declare { variable: self.allocate(*variable), value })
            }
            ExprKind::Assign(it, value) => Operand::of(self.assign(it, value, span)),
            ExprKind::Update(it) => Operand::of(self.update(it, span)),

            &ExprKind::Unary(op, ref operand) => {
                Operand::of(operator::Unary { op, operand: self.expr(operand), span })
            }
            &ExprKind::Binary(op, ref left, ref right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                Operand::of(operator::Binary { op, left, right, span })
            }
            &ExprKind::Wrapping(op, ref left, ref right) => {
                Operand::of(self.wrapping(op, [left, right], span))
            }
            ExprKind::AddText(left, text) => {
                Operand::of(operator::AddText { left: self.expr(left), text: text.clone(), span })
            }
            &ExprKind::Relation(relation, ref left, ref right) => {
                let meaning = compare::meaning(&left.ty, &right.ty);
                let (left, right) = (self.expr(left), self.expr(right));
                Operand::of(operator::Comparison { relation, meaning, left, right, span })
            }
            ExprKind::Not(operand) => Operand::of(logic::Not(self.expr(operand))),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                let decisive = matches!(expr.kind, ExprKind::Or(..));
                Operand::of(logic::ShortCircuit { left, right, decisive })
            }
            ExprKind::Default(value, fallback) => {
                let (value, fallback) = (self.expr(value), self.expr(fallback));
                Operand::of(logic::OrElse { value, fallback })
            }
            ExprKind::NullSafe(operand) => Operand::of(logic::NullSafe(self.expr(operand))),
            &ExprKind::Convert(how, ref value) => {
                Operand::of(operator::Convert { how, value: self.expr(value), to: ty, span })
            }
            ExprKind::InstanceOf(value, ty) => {
                Operand::of(operator::InstanceOf { value: self.expr(value), ty: ty.clone() })
            }

            ExprKind::RegexMatch(it) => Operand::of(regex::Match(self.regex(it, span))),
            ExprKind::Substitute(it, replacement) => {
                let regex = self.regex(it, span);
                Operand::of(regex::Substitute { regex, replacement: self.replacement(replacement) })
            }
            ExprKind::Group(state, index) => {
                Operand::of(regex::Group { state: self.storage(*state).into(), index: *index })
            }
            ExprKind::Matches(subject, it) => {
                let (subject, pattern) = (self.expr(subject), self.pattern(it));
                Operand::of(pattern::Matches { subject, pattern })
            }

            ExprKind::Block(block) => self.scoped(|this| this.block(block)),
            ExprKind::If(arms, otherwise) => {
                let arms = arms.iter().map(|(test, then)| (self.expr(test), self.expr(then)));
                Operand::of(control::If { arms: arms.collect(), otherwise: self.expr(otherwise) })
            }
            ExprKind::Switch(it) => Operand::of(pattern::Switch {
                subject: self.storage(it.subject),
                cases: it.cases.iter().map(|case| self.scoped(|this| this.case(case))).collect(),
                otherwise: self.expr(&it.otherwise),
            }),
            ExprKind::Loop(it) => Operand::of(control::Loop {
                condition: self.expr(&it.condition),
                starts_with_body: it.starts_with_body,
                body: control::LoopBody { id: it.id, code: self.expr(&it.body), span },
                update: it.update.as_ref().map_or(Operand::NULL, |update| self.expr(update)),
            }),
            ExprKind::ForEach(it) => self.scoped(|this| {
                let (items, variable) = (this.expr(&it.items), this.allocate(it.variable));
                let body = control::LoopBody { id: it.id, code: this.expr(&it.body), span };
                Operand::of(control::ForEach { variable, items, body })
            }),
            ExprKind::Break(id) => Operand::of(control::Jump::Break(*id)),
            ExprKind::Continue(id) => Operand::of(control::Jump::Continue(*id)),
            ExprKind::Return(value) => Operand::of(control::Jump::Return(self.expr(value))),
            ExprKind::Embedded(body) if self.facts.effects(body).returns => {
                Operand::of(control::CatchReturn(self.expr(body)))
            }
            ExprKind::Embedded(body) => self.expr(body),

            ExprKind::Call(callee, args) => {
                let (callee, site) =
                    (self.expr(callee), self.site(&args.values, &args.names, span));
                Operand::of(call::CallValue { callee, site })
            }
            ExprKind::CallKnown { callee, args, absent } => {
                self.call_known(callee, args, *absent, span)
            }
            ExprKind::CallBuiltin(id, args) => {
                let site = self.site(&args.values, &args.names, span);
                Operand::of(call::CallBuiltin { builtin: builtins::get(*id), site })
            }
            ExprKind::CallMethod(it) => {
                let receiver = self.expr(&it.receiver);
                let message = Message::new(it, self.site(&it.args.values, &it.args.names, span));
                Operand::of(call::CallMethod { receiver, message })
            }
            ExprKind::EagerChain(source, chain) => {
                let (source, chain) = (self.storage(*source).into(), self.expr(chain));
                Operand::of(call::EagerChain { source, chain })
            }

            &ExprKind::Print { ref value, newline } => {
                Operand::of(command::Print { value: self.expr(value), newline, span })
            }
            ExprKind::Die(message) => {
                Operand::of(command::Die { message: self.expr(message), span })
            }
            ExprKind::Eval { script, variables } => {
                let (script, variables) = (self.expr(script), self.expr(variables));
                Operand::of(command::Eval { script, variables, span })
            }
        }
    }

    pub fn place(&mut self, it: &Place, span: Span) -> place::Place {
        let (target, key, route) = match it {
            Place::Variable(variable) => {
                (Operand::NULL, Operand::NULL, Route::Variable(self.storage(*variable)))
            }
            &Place::Field(ref owner, index) => {
                let class = owner.ty.class().expect("a field is known only if its class is");
                let name = self.environment.class(class.id).fields[index].name.clone();
                (self.expr(owner), Operand::NULL, Route::Field { index, name })
            }
            Place::Member(it) => {
                let route = Route::Member { style: it.style, null_safe: it.null_safe };
                (self.expr(&it.target), self.expr(&it.key), route)
            }
        };
        place::Place { target, key, route, span }
    }

    pub fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> assign::Assign {
        assign::Assign { value: self.expr(value), place: self.place(place, span) }
    }

    pub fn update(&mut self, it: &ir::Update, span: Span) -> assign::Update {
        let (place, operand) = (self.place(&it.place, span), self.expr(&it.operand));
        assign::Update {
            place,
            place_type: it.place_type.clone(),
            op: it.op,
            operand,
            form: it.form,
            is_in_filter: it.is_in_filter,
        }
    }

    fn wrapping(&mut self, op: BinaryOp, operands: [&Expr; 2], span: Span) -> Wrapping {
        let [left, right] = operands.map(|operand| match &operand.kind {
            ExprKind::Wrapping(op, left, right) => {
                WrappingOperand::Nested(Box::new(self.wrapping(*op, [left, right], operand.span)))
            }
            _ => WrappingOperand::Leaf(self.expr(operand)),
        });
        Wrapping { op, left, right, span }
    }

    fn block(&mut self, block: &Block) -> Operand {
        let mut statements: Vec<_> = block.implicit.iter().map(|&it| self.blank(it)).collect();
        let Some((last, leading)) = block.statements.split_last() else { return Operand::NULL };
        for statement in leading {
            // A constant or a variable by itself does nothing.
            if let Operand::Node(node) = self.expr(statement) {
                statements.push(node);
            }
        }
        control::Block::of(statements, self.expr(last))
    }

    /// Allocates a variable that has no declaration, such as a pattern's variable, and returns the
    /// node that initialises it to zero, false or null according to its type.
    pub fn blank(&mut self, variable: ir::VariableId) -> Box<dyn Node> {
        let value = Operand::constant(&Literal::blank(&self.program[variable].ty));
        Box::new(assign::Declare { variable: self.allocate(variable), value })
    }

    pub fn site(&mut self, values: &[Expr], names: &[Str], span: Span) -> CallSite {
        CallSite { values: self.exprs(values), names: names.into(), span }
    }

    fn call_known(&mut self, callee: &Callee, args: &[Expr], absent: usize, span: Span) -> Operand {
        let given = self.exprs(args).into_iter();
        let values = given.chain((0..absent).map(|_| Operand::constant(Value::ABSENT))).collect();
        let site = CallSite { values, names: Box::default(), span };
        match *callee {
            Callee::Function(variable) => {
                Operand::of(call::CallValue { callee: self.storage(variable).into(), site })
            }
            Callee::Virtual(position) => {
                Operand::of(call::CallKnown { class: None, position, site })
            }
            Callee::Method(class, position) => {
                Operand::of(call::CallKnown { class: Some(class), position, site })
            }
        }
    }

    pub fn replacement(&mut self, parts: &[(Expr, Provenance)]) -> Box<[(Operand, Provenance)]> {
        parts.iter().map(|(part, provenance)| (self.expr(part), *provenance)).collect()
    }

    pub fn regex(&mut self, it: &ir::Regex, span: Span) -> regex::Regex {
        regex::Regex {
            subject: self.expr(&it.subject),
            pattern: self.expr(&it.pattern),
            flags: it.flags,
            is_global: it.is_global,
            numeric_groups: it.numeric_groups,
            state: (!self.program[it.state].is_unused).then(|| self.storage(it.state)),
            last: RefCell::default(),
            span,
        }
    }

    fn case(&mut self, case: &ir::Case) -> pattern::Case {
        let blanks = case.variables.iter().map(|&variable| self.blank(variable)).collect();
        let alternative = |it: &ir::Alternative| {
            (
                self.pattern(&it.pattern),
                it.guard.as_ref().map_or(Operand::constant(true), |guard| self.expr(guard)),
            )
        };
        let alternatives = case.alternatives.iter().map(alternative).collect();
        pattern::Case { blanks, alternatives, result: self.expr(&case.result) }
    }

    pub fn pattern(&mut self, it: &Pattern) -> pattern::Pattern {
        use pattern::Pattern as Lowered;

        match it {
            Pattern::Type(ty, variable) => {
                Lowered::Type(ty.clone(), variable.map(|it| self.storage(it)))
            }
            Pattern::Equal(value) => Lowered::Equal(self.expr(value)),
            Pattern::WholeExcept(number, rivals) => {
                Lowered::WholeExcept(*number, rivals[..].into())
            }
            Pattern::Text(variable, test) => {
                Lowered::Text(self.storage(*variable), self.expr(test))
            }
            Pattern::List(items) => self.list_pattern(items),
            Pattern::Rest(_) => self.list_pattern(std::slice::from_ref(it)),
            Pattern::Map { entries, is_open } => {
                let entries =
                    entries.iter().map(|(key, it)| (key.clone().into(), self.pattern(it)));
                Lowered::Map { entries: entries.collect(), is_open: *is_open }
            }
            Pattern::Instance(ty, fields) => {
                let fields = fields.iter().map(|(index, it)| (*index, self.pattern(it)));
                Lowered::Instance(ty.clone(), fields.collect())
            }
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
