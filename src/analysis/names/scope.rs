//! Scopes, and the declaring of variables in them.

use foldhash::HashMap;

use crate::analysis::build::declaration;
use crate::analysis::{Global, Mutability, Problem, Resolver, Role};
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, Literal, Place, Variable, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{Ident, Name};
use crate::language::types::Type;

#[derive(Default)]
pub struct Scope {
    pub symbols: HashMap<Name, Symbol>,
    /// The position of each of those among the index's locals, if there is an index.
    pub indexed: HashMap<Name, usize>,
    /// Variables that no statement declares, such as those that patterns bind.
    pub implicit: Vec<VariableId>,
    /// Remembers the latest regex match in this scope.
    pub regex_state: Option<VariableId>,
    /// The position of the statement being resolved.
    pub statement: usize,
    /// Which statement mentions which, if the scope has functions that may need moving up.
    pub mentions: Option<Vec<Mention>>,
}

/// A statement's use of something that a statement of the same block declares.
pub struct Mention {
    pub by: usize,
    pub declared_by: usize,
    pub variable: VariableId,
    /// A function is named here, inside another function, and not to be called.
    pub is_captured_as_value: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Symbol {
    Variable(Binding),
    Constant(Literal),
    /// The `x` of `eval('x + 1', [x: 2])`. This variable holds the map.
    EvalVariable(VariableId),
    /// A variable whose first value is being resolved.
    Unfinished,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub variable: VariableId,
    pub mutability: Mutability,
    /// The position of the statement that declares it, if one does.
    pub statement: Option<usize>,
    /// Whether its first value is certainly not null.
    pub starts_filled: bool,
    /// The closure that is its first value.
    pub closure: Option<FunctionId>,
}

impl Binding {
    pub fn new(variable: VariableId, mutability: Mutability) -> Self {
        Self { variable, mutability, statement: None, starts_filled: false, closure: None }
    }
}

impl Resolver<'_> {
    pub fn scope(&mut self) -> &mut Scope {
        if self.context.scopes.is_empty() {
            self.context.scopes.push(Scope::default());
        }
        let innermost = self.context.scopes.len() - 1;
        &mut self.context.scopes[innermost]
    }

    /// Does some work in a new scope, and gives the scope's implicit variables with the result.
    pub fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Vec<VariableId>, T) {
        self.context.scopes.push(Scope::default());
        let result = work(self);
        (self.context.scopes.pop().unwrap_or_default().implicit, result)
    }

    /// A block of the statements that `work` gives, with a scope of its own.
    pub fn scoped(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Vec<Expr>) -> Expr {
        let (implicit, statements) = self.in_scope(work);
        Expr::block(implicit, statements, span)
    }

    fn is_top_level(&self) -> bool {
        self.context.class.is_none() && self.context.scopes.len() == 1
    }

    /// Whether a declaration here outlives the script, and may replace an earlier one.
    pub fn is_at_prompt(&self) -> bool {
        self.role == Role::Prompt && self.is_top_level()
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, home: Home) -> VariableId {
        let (name, ty) = (name.into(), ty.stored());
        let variable =
            Variable { name, ty, home, is_reassigned: false, is_read: false, function: None };
        self.program.variables.push(variable);
        VariableId(self.program.variables.len() - 1)
    }

    /// A variable of the current function that no name leads to.
    pub fn hidden_variable(&mut self, name: &str, ty: Type) -> VariableId {
        self.add_variable(name, ty, Home::Local(self.context.body.function))
    }

    /// Evaluates `value` once, into a hidden variable that `statements` then declares.
    pub fn keep(&mut self, value: Expr, statements: &mut Vec<Expr>) -> VariableId {
        let variable = self.hidden_variable("(kept)", value.ty.clone());
        statements.push(declaration(variable, value));
        variable
    }

    /// Claims a name, so that a mention of it in its own first value can be refused.
    pub fn reserve(&mut self, name: &Ident) {
        if !self.is_at_prompt() {
            self.define(name, Symbol::Unfinished);
        }
    }

    pub fn define(&mut self, name: &Ident, symbol: Symbol) {
        if self.is_at_prompt()
            && let Symbol::Constant(literal) = &symbol
        {
            self.environment
                .globals
                .insert_mut(name.name.clone(), Global::Constant(literal.clone()));
        }
        let replaced = self.scope().symbols.insert(name.name.clone(), symbol.clone());
        self.note_declaration(self.context.scopes.len() - 1, name, &symbol);
        let was_free = match replaced {
            None | Some(Symbol::Unfinished) => true,
            // That use above the declaration is the mistake, and is reported as an unknown name.
            Some(Symbol::Variable(it)) => self.undeclared.is_only_read(it.variable),
            Some(Symbol::Constant(_) | Symbol::EvalVariable(_)) => false,
        };
        if !was_free && !self.is_at_prompt() {
            self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
        }
    }

    /// A variable for a name in the innermost scope. It is not yet defined there.
    pub fn bind(&mut self, name: &Name, ty: Type, mutability: Mutability) -> Binding {
        let home = match self.role {
            _ if !self.is_top_level() => Home::Local(self.context.body.function),
            Role::Prompt => {
                Home::Global(self.environment.declare_global(name, ty.stored(), mutability))
            }
            Role::Eval { .. } => Home::Local(FunctionId::MAIN),
            // What a filter declares for each line is still there for its `END`.
            Role::Filter { .. } => Home::Global(self.environment.add_nameless_global()),
            Role::Script => Home::TopLevel,
        };
        Binding::new(self.add_variable(name, ty, home), mutability)
    }

    pub fn declare(&mut self, name: &Ident, ty: Type, mutability: Mutability) -> VariableId {
        let binding = self.bind(&name.name, ty, mutability);
        self.define(name, Symbol::Variable(binding));
        binding.variable
    }

    /// Declares a variable that starts blank when its scope is entered, and is assigned later.
    pub fn declare_implicit(&mut self, name: &Ident, ty: Type) -> VariableId {
        let variable = self.declare(name, ty, Mutability::Mutable);
        self.make_implicit(variable);
        variable
    }

    pub fn make_implicit(&mut self, variable: VariableId) {
        self.program[variable].is_reassigned = true;
        self.scope().implicit.push(variable);
    }

    /// The innermost symbol of this name, and the position of its scope.
    pub fn find_symbol(&self, name: &str) -> Option<(usize, &Symbol)> {
        let mut scopes = self.context.scopes.iter().enumerate().rev();
        scopes.find_map(|(position, scope)| Some((position, scope.symbols.get(name)?)))
    }

    /// Records that the current function mentions a variable, which it may have to capture.
    pub fn mention(&mut self, variable: VariableId) {
        let function = self.context.body.function;
        let is_outer = match self.program[variable].home {
            Home::Local(owner) => owner != function,
            Home::TopLevel => function != FunctionId::MAIN,
            Home::Global(_) => false,
        };
        let outer_variables = &mut self.program[function].outer_variables;
        if is_outer && !outer_variables.contains(&variable) {
            outer_variables.push(variable);
        }
    }

    pub fn read(&mut self, variable: VariableId, span: Span) -> Expr {
        self.mention(variable);
        self.program[variable].is_read = true;
        Expr::new(
            ExprKind::Read(Place::Variable(variable)),
            self.program[variable].ty.clone(),
            span,
        )
    }

    /// The variable as the target of an assignment.
    pub fn written(&mut self, variable: VariableId) -> Place {
        self.mention(variable);
        self.program[variable].is_reassigned = true;
        Place::Variable(variable)
    }
}

/// The name `it`, as if written at this place.
pub fn it_at(span: Span) -> Ident {
    Ident { name: "it".into(), span }
}
