//! Lexical scopes, and the declaration, reading and writing of variables.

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
    /// For each symbol, its position in the name index's list of locals. Empty unless a tool asked
    /// for an index.
    pub indexed: HashMap<Name, usize>,
    /// Variables with no declaration statement, such as those bound by patterns. They are reset on
    /// entry to the scope.
    pub implicit: Vec<VariableId>,
    /// The hidden variable that holds this scope's latest regex match, for `$1` and so on.
    pub regex_state: Option<VariableId>,
    /// The index in its block of the statement being resolved.
    pub statement: usize,
    /// The dependencies between this block's statements, for hoisting functions. `None` if the
    /// block declares no functions.
    pub mentions: Option<Vec<Mention>>,
}

/// A dependency between two statements of a block: statement `by` uses a variable or function that
/// statement `declared_by` declares.
pub struct Mention {
    pub by: usize,
    pub declared_by: usize,
    pub variable: VariableId,
    /// Whether this is a function used as a value (not called) from inside another function.
    pub is_captured_as_value: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Symbol {
    Variable(Binding),
    Constant(Literal),
    /// A variable passed to `eval`, such as the `x` of `eval('x + 1', [x: 2])`. The id is that of
    /// the hidden variable that holds the map.
    EvalVariable(VariableId),
    /// A variable whose initialiser is still being resolved, so that using it is an error.
    Unfinished,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub variable: VariableId,
    pub mutability: Mutability,
    /// The index in its block of the statement that declares the variable, if there is one.
    pub statement: Option<usize>,
    /// Whether the initialiser is a list, map or new array, and so is certainly not null.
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

    /// Runs `work` in a new scope. Returns the scope's implicit variables, and the result.
    pub fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Vec<VariableId>, T) {
        self.context.scopes.push(Scope::default());
        let result = work(self);
        (self.context.scopes.pop().unwrap_or_default().implicit, result)
    }

    /// Runs `work` in a new scope, and wraps the statements that it returns in a block.
    pub fn scoped(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Vec<Expr>) -> Expr {
        let (implicit, statements) = self.in_scope(work);
        Expr::block(implicit, statements, span)
    }

    fn is_top_level(&self) -> bool {
        self.context.class.is_none() && self.context.scopes.len() == 1
    }

    /// Whether this is the top level of a REPL entry, where a declaration creates a global and may
    /// replace an earlier one.
    pub fn is_at_prompt(&self) -> bool {
        self.role == Role::Prompt && self.is_top_level()
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, home: Home) -> VariableId {
        let (name, ty) = (name.into(), ty.stored());
        let variable = Variable {
            name,
            ty,
            home,
            is_reassigned: false,
            is_read: false,
            is_used_by_function: false,
            is_unused: false,
            function: None,
        };
        self.program.variables.push(variable);
        VariableId(self.program.variables.len() - 1)
    }

    /// Creates a compiler-generated local in the current function. `name` is only for debug output.
    pub fn hidden_variable(&mut self, name: &str, ty: Type) -> VariableId {
        self.add_variable(name, ty, Home::Local(self.context.body.function))
    }

    /// Stores `value` in a new temporary so that it is evaluated only once. Appends the declaration
    /// to `statements`, and returns the temporary.
    pub fn temporary(&mut self, value: Expr, statements: &mut Vec<Expr>) -> VariableId {
        let variable = self.hidden_variable("(kept)", value.ty.clone());
        statements.push(declaration(variable, value));
        variable
    }

    /// Reserves a name before its initialiser is resolved, so that `def x = x + 1` is an error.
    pub fn reserve(&mut self, name: &Ident) {
        if !self.is_at_prompt() {
            self.define(name, Symbol::Unfinished);
        }
    }

    pub fn define(&mut self, name: &Ident, symbol: Symbol) {
        if (self.is_at_prompt() || self.environment.is_debugged && self.is_top_level())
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
            // An implicit variable that was only read so far is not a redeclaration. The earlier
            // read is the mistake, and is reported as an unknown name.
            Some(Symbol::Variable(it)) => self.undeclared.is_only_read(it.variable),
            Some(Symbol::Constant(_) | Symbol::EvalVariable(_)) => false,
        };
        if !was_free && !self.is_at_prompt() {
            self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
        }
    }

    /// Allocates a variable for `name`, choosing its storage from the current scope and the
    /// script's role. The name is not visible until `define` is called.
    pub fn bind(&mut self, name: &Name, ty: Type, mutability: Mutability) -> Binding {
        let home = match self.role {
            _ if !self.is_top_level() => Home::Local(self.context.body.function),
            Role::Prompt => {
                Home::Global(self.environment.declare_global(name, ty.stored(), mutability))
            }
            Role::Eval { .. } => Home::Local(FunctionId::MAIN),
            // Under `-n` or `-p`, top-level variables are globals so that the `END` block can see
            // them.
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

    /// Declares a variable with no initialiser. It is reset to null or zero on entry to its scope,
    /// and assigned later.
    pub fn declare_implicit(&mut self, name: &Ident, ty: Type) -> VariableId {
        let variable = self.declare(name, ty, Mutability::Mutable);
        self.make_implicit(variable);
        variable
    }

    pub fn make_implicit(&mut self, variable: VariableId) {
        self.program[variable].is_reassigned = true;
        self.scope().implicit.push(variable);
    }

    /// Finds the innermost symbol called `name`, and returns it with the index of its scope.
    pub fn find_symbol(&self, name: &str) -> Option<(usize, &Symbol)> {
        let mut scopes = self.context.scopes.iter().enumerate().rev();
        scopes.find_map(|(position, scope)| Some((position, scope.symbols.get(name)?)))
    }

    /// Records a use of `variable` by the current function, adding it to the function's free
    /// variables if it belongs to an enclosing function.
    pub fn mention(&mut self, variable: VariableId) {
        let function = self.context.body.function;
        self.program[variable].is_used_by_function |= function != FunctionId::MAIN;
        let is_outer = match self.program[variable].home {
            Home::Local(owner) => owner != function,
            Home::TopLevel => function != FunctionId::MAIN,
            Home::Static(_) | Home::Global(_) => false,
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

    /// Marks a variable as reassigned, and returns it as the target of an assignment.
    pub fn written(&mut self, variable: VariableId) -> Place {
        self.mention(variable);
        self.program[variable].is_reassigned = true;
        Place::Variable(variable)
    }
}

/// A synthetic identifier `it`, located at `span`.
pub fn it_at(span: Span) -> Ident {
    Ident { name: "it".into(), span }
}
