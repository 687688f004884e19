//! The table of a routine's variables: where each is stored, and where it holds a value.
//!
//! Slots are reused and are not cleared between uses, so a slot means nothing outside its
//! variable's scope. The routine's expressions are numbered in pre-order, and a scope is a range of
//! those numbers.

use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use foldhash::HashMap;

use crate::java::text::Str;
use crate::language::ir::{
    Alternative, Case, Expr, ExprKind, FunctionId, FunctionKind, Place, Program, VariableId,
};
use crate::language::source::{Source, Span};
use crate::language::types::Type;

/// The name under which the REPL keeps the last regex match, for `$1`.
pub const LAST_MATCH: &str = "$";

pub struct Scopes {
    pub function: Str,
    pub is_top_level: bool,
    pub source: Arc<Source>,
    /// The number of slots in the routine's frame. It is kept here because the `frame_size` of a
    /// debugged `Routine` is the sentinel `DEBUGGED_FRAME_SIZE`.
    pub frame_size: u32,
    /// The routine's variables, in the order in which their scopes start, so an outer variable
    /// comes before any inner one that shadows it.
    variables: Vec<Variable>,
    /// The span and pre-order number of each expression that can fail. It maps an error's span to a
    /// position that can be compared with the variables' scopes.
    sites: Vec<(Span, u32)>,
}

pub struct Variable {
    pub name: Str,
    pub ty: Type,
    pub address: Address,
    /// The span of each read of the variable in this routine. For the hidden variable that holds a
    /// regex match, each read also has its group number, such as 1 for `$1`.
    pub uses: Vec<(Span, Option<usize>)>,
    scope: Range<u32>,
    /// For the variable of a `for … in` loop, the span of the whole loop. An interrupt between
    /// iterations is reported at that span, and should still show the variable.
    loop_span: Option<Span>,
}

/// Where a variable, or the cell that holds it, is stored.
#[derive(Clone, Copy)]
pub enum Address {
    Slot(usize),
    Captured(usize),
    Global(usize),
}

/// The point in a routine's code at which a call is stopped, which decides the variables in scope.
#[derive(Clone, Copy)]
pub enum StopSite {
    /// At a statement, given by its span and its pre-order number among the routine's expressions.
    Statement(Span, u32),
    /// At the expression that failed.
    Failure(Span),
    /// At the loop or call that was running when the script was cancelled, as by Ctrl-C.
    Interrupt(Span),
}

impl StopSite {
    pub fn span(self) -> Span {
        let (Self::Statement(span, _) | Self::Failure(span) | Self::Interrupt(span)) = self;
        span
    }
}

/// The pre-order number of each expression of a routine, keyed by the expression's address.
pub type PreorderNumbers = HashMap<*const Expr, u32>;

impl Scopes {
    /// Builds the table of a function that has just been lowered. A variable for which
    /// `address_of` returns `None` is left out.
    pub fn of(
        program: &Program,
        id: FunctionId,
        frame_size: u32,
        address_of: impl Fn(VariableId) -> Option<Address>,
    ) -> (Self, PreorderNumbers) {
        let function = &program[id];
        let mut builder = Builder {
            program,
            next: 1,
            found: HashMap::default(),
            open: Vec::new(),
            sites: Vec::new(),
            numbers: PreorderNumbers::default(),
        };
        for param in &function.params {
            param.default.iter().for_each(|default| builder.visit(default));
            builder.open(param.variable);
        }
        builder.visit(&function.body);

        let mut found: Vec<_> = builder.found.into_iter().collect();
        found.sort_by_key(|(id, found)| (found.scope.start, id.0));
        let variable =
            |(id, VariableUsage { scope, uses, loop_span }): (VariableId, VariableUsage)| {
                let name = match program[id].name.as_str() {
                    "(match)" => LAST_MATCH.into(),
                    hidden if hidden.starts_with('(') => return None,
                    _ => program[id].name.clone(),
                };
                let ty = program[id].ty.clone();
                Some(Variable { name, ty, address: address_of(id)?, uses, scope, loop_span })
            };
        let scopes = Self {
            function: function.name.clone(),
            is_top_level: id == FunctionId::MAIN,
            source: Arc::clone(&function.source),
            frame_size,
            variables: found.into_iter().filter_map(variable).collect(),
            sites: builder.sites,
        };
        (scopes, builder.numbers)
    }

    /// The variables that are certainly in scope and initialised at a position, including shadowed
    /// ones.
    ///
    /// An error gives only a span, and several expressions may share that. A variable must then be
    /// in scope at all of them.
    pub fn variables_at(&self, stop_site: StopSite) -> impl DoubleEndedIterator<Item = &Variable> {
        let numbers: Vec<u32> = match stop_site {
            StopSite::Statement(_, number) => vec![number],
            StopSite::Failure(span) | StopSite::Interrupt(span) => {
                self.sites.iter().filter(|site| site.0 == span).map(|site| site.1).collect()
            }
        };
        self.variables.iter().filter(move |variable| match (stop_site, &numbers[..]) {
            (StopSite::Interrupt(span), _) if variable.loop_span == Some(span) => true,
            (_, []) => variable.scope == EVERYWHERE,
            (_, numbers) => numbers.iter().all(|number| variable.scope.contains(number)),
        })
    }

    /// The variables in scope at a position, without the shadowed ones, outermost first.
    pub fn visible_at(&self, stop_site: StopSite) -> Vec<&Variable> {
        let mut names = foldhash::HashSet::default();
        let innermost_first = self.variables_at(stop_site).rev();
        let mut visible: Vec<_> = innermost_first.filter(|it| names.insert(&*it.name)).collect();
        visible.reverse();
        visible
    }
}

/// A scope that covers the whole routine, for a captured or global variable declared outside it.
const EVERYWHERE: Range<u32> = 0..u32::MAX;

/// The scope and the uses of one variable, as `Builder` collects them.
struct VariableUsage {
    scope: Range<u32>,
    uses: Vec<(Span, Option<usize>)>,
    loop_span: Option<Span>,
}

/// Walks a routine in evaluation order, and opens and closes the scopes of its variables.
struct Builder<'a> {
    program: &'a Program,
    /// The pre-order number that the next expression visited will get.
    next: u32,
    found: HashMap<VariableId, VariableUsage>,
    /// The variables whose scopes have begun and not ended, from the outermost in.
    open: Vec<VariableId>,
    sites: Vec<(Span, u32)>,
    numbers: PreorderNumbers,
}

impl Builder<'_> {
    fn visit(&mut self, expr: &Expr) {
        self.number(expr);
        let visit_children = |this: &mut Self| expr.children().iter().for_each(|it| this.visit(it));
        match &expr.kind {
            ExprKind::Block(block) => self.scoped(|this| {
                block.implicit.iter().for_each(|&variable| this.open(variable));
                visit_children(this);
            }),
            ExprKind::Declare(variable, value) => {
                self.visit(value);
                self.open(*variable);
            }
            ExprKind::ForEach(it) => self.scoped(|this| {
                this.visit(&it.items);
                this.open(it.variable);
                this.entry(it.variable).loop_span = Some(expr.span);
                this.visit(&it.body);
            }),
            ExprKind::Matches(_, pattern) => {
                visit_children(self);
                pattern.variables().into_iter().for_each(|variable| self.open(variable));
            }
            // Variables bound by a pattern in an `if`'s condition are in scope only in that branch.
            ExprKind::If(arms, otherwise) => {
                for (condition, branch) in arms {
                    self.scoped(|this| {
                        [condition, branch].into_iter().for_each(|it| this.visit(it))
                    });
                }
                self.visit(otherwise);
            }
            ExprKind::Switch(switch) => {
                switch.cases.iter().for_each(|case| self.case(case));
                self.visit(&switch.otherwise);
            }
            ExprKind::Closure(id) if self.program[*id].kind == FunctionKind::Closure => {
                self.note_uses_in_closure(*id, &[])
            }
            ExprKind::Group(state, group) => self.note_use(*state, expr.span, Some(*group)),
            kind => {
                let place = match kind {
                    ExprKind::Update(update) => Some(&update.place),
                    _ => expr.place_read(),
                };
                match (place, kind) {
                    (Some(&Place::Variable(read)), _) => self.note_use(read, expr.span, None),
                    (_, &ExprKind::Assign(Place::Variable(written), _)) => _ = self.entry(written),
                    _ => {}
                }
                visit_children(self);
            }
        }
    }

    fn number(&mut self, expr: &Expr) {
        let cannot_fail = matches!(expr.kind, ExprKind::Block(_) | ExprKind::Literal(_));
        self.sites.extend((!cannot_fail).then_some((expr.span, self.next)));
        self.numbers.insert(ptr::from_ref(expr), self.next);
        self.next += 1;
    }

    /// Records a closure's reads of outer variables as uses in the enclosing routine, so that an
    /// error on the closure's line shows their values too. `around` has the closures between that
    /// routine and this closure.
    fn note_uses_in_closure(&mut self, closure: FunctionId, around: &[FunctionId]) {
        let (program, closures) = (self.program, [around, &[closure]].concat());
        for expr in program[closure].body.descendants() {
            if let ExprKind::Closure(inner) = expr.kind {
                self.note_uses_in_closure(inner, &closures);
            } else if let Some(variable) = expr.as_variable()
                && program[variable].home.owner().is_none_or(|owner| !closures.contains(&owner))
            {
                self.note_use(variable, expr.span, None);
            }
        }
    }

    fn case(&mut self, case: &Case) {
        self.scoped(|this| {
            case.variables.iter().for_each(|&variable| this.open(variable));
            for Alternative { pattern, guard } in &case.alternatives {
                pattern.children().into_iter().for_each(|child| this.visit(child));
                pattern.variables().into_iter().for_each(|variable| this.open(variable));
                guard.iter().for_each(|guard| this.visit(guard));
            }
            this.visit(&case.result);
        });
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer_count = self.open.len();
        work(self);
        for variable in self.open.split_off(outer_count) {
            let end = self.next;
            let scope = &mut self.entry(variable).scope;
            scope.end = scope.end.min(end);
        }
    }

    /// Starts a variable's scope at the next expression. A pattern's variable is opened twice, by
    /// its block and then by the pattern, and the later start replaces the earlier.
    fn open(&mut self, variable: VariableId) {
        self.entry(variable).scope = self.next..u32::MAX;
        self.open.push(variable);
    }

    fn note_use(&mut self, variable: VariableId, span: Span, group: Option<usize>) {
        self.entry(variable).uses.extend((span != Span::default()).then_some((span, group)));
    }

    fn entry(&mut self, variable: VariableId) -> &mut VariableUsage {
        let outer = || VariableUsage { scope: EVERYWHERE, uses: Vec::new(), loop_span: None };
        self.found.entry(variable).or_insert_with(outer)
    }
}
