//! The resolved tree: a script in which every name is bound and every expression has a type.
//!
//! It is smaller than the language. Constructs such as `?=` and multiple assignment are desugared,
//! and every implicit conversion is explicit.

mod class;
mod copy;
mod dump;
mod expr;
mod inherited;
mod walk;

use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use self::class::{Class, ClassBody, ConstantDefault, Field, Member, Method};
pub use self::dump::dump;
pub use self::expr::*;
pub use self::inherited::{SharedMap, SharedVec};
use crate::java::text::Str;
use crate::language::source::{Source, Span};
use crate::language::types::{ClassId, Signature, Type};

/// A script, with the classes that it declares or caused to be loaded.
#[derive(Debug, Default)]
pub struct Program {
    /// The script's own statements are the first function.
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub classes: Vec<ClassBody>,
    /// The functions that were copied from earlier REPL entries, only to be inlined.
    pub copies: Vec<(Definition, FunctionId)>,
    /// The sorted indexes of the globals that an optimisation keeps in the frame of the top level
    /// while it runs. No function uses them.
    pub borrowed_globals: Vec<usize>,
}

/// A place where later scripts can find a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// The global with this index.
    Global(usize),
    /// A method, by the class that declares it and its position there.
    Method(ClassId, usize),
}

/// Identifies a function's declaration among those of all programs. The default identifies none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeclarationId(u64);

impl DeclarationId {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);

impl FunctionId {
    pub const MAIN: Self = Self(0);
}

#[derive(Debug)]
pub struct Function {
    /// Its name in error messages.
    pub name: Str,
    pub declaration: DeclarationId,
    pub kind: FunctionKind,
    /// The enclosing function.
    pub parent: Option<FunctionId>,
    pub source: Arc<Source>,
    pub signature: Rc<Signature>,
    /// In a method, `this` comes before the declared parameters.
    pub params: Vec<Param>,
    pub body: Expr,
    /// The variables of enclosing functions that its own body mentions.
    pub outer_variables: Vec<VariableId>,
}

#[derive(Debug, PartialEq)]
pub enum FunctionKind {
    /// A script, a method or a field's initialiser, which has no enclosing function.
    Outermost,
    Named,
    Closure,
}

#[derive(Debug)]
pub struct Param {
    pub variable: VariableId,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Str,
    pub ty: Type,
    pub home: Home,
    /// Whether it is assigned anywhere other than in its declaration.
    pub is_reassigned: bool,
    pub is_read: bool,
    /// Whether any code other than the script's top level mentions it.
    pub is_used_by_function: bool,
    /// Set by an optimisation if nothing needs its value, so that nothing has to be stored in it.
    pub is_unused: bool,
    /// The function that this variable always holds.
    pub function: Option<FunctionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// A local variable of this function.
    Local(FunctionId),
    /// At the top level of a script, so each run creates it only once.
    TopLevel,
    /// In the engine's table, but private to this program. Only an optimisation puts it there.
    Static(usize),
    /// In the engine's table, where other scripts and the host can reach it.
    Global(usize),
}

impl Home {
    pub fn global_index(self) -> Option<usize> {
        if let Self::Global(index) = self { Some(index) } else { None }
    }

    /// The function that declares the variable, unless it is a global.
    pub fn owner(self) -> Option<FunctionId> {
        match self {
            Self::Local(function) => Some(function),
            Self::TopLevel | Self::Static(_) => Some(FunctionId::MAIN),
            Self::Global(_) => None,
        }
    }
}

impl Program {
    /// The slot of a global in the frame of the top level, if that has borrowed it.
    pub fn borrowed_slot(&self, variable: VariableId) -> Option<usize> {
        self.borrowed_globals.binary_search(&self[variable].home.global_index()?).ok()
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}

impl IndexMut<FunctionId> for Program {
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.functions[id.0]
    }
}

impl Index<VariableId> for Program {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }
}

impl IndexMut<VariableId> for Program {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0]
    }
}

/// The index of a row in the table of built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinId(pub usize);

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// The location that an error in this expression reports.
    pub span: Span,
    /// The span of the whole statement, if this expression is a statement or a desugared part of
    /// one.
    pub statement: Option<Span>,
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span, statement: None }
    }

    pub fn literal(literal: Literal, span: Span) -> Self {
        let ty = literal.ty();
        Self::new(ExprKind::Literal(literal), ty, span)
    }

    pub fn null(span: Span) -> Self {
        Self::literal(Literal::Null, span)
    }

    pub fn text(text: impl Into<Str>, span: Span) -> Self {
        Self::literal(Literal::String(text.into()), span)
    }

    /// A block, which evaluates to its last statement.
    pub fn block(implicit: Vec<VariableId>, statements: Vec<Self>, span: Span) -> Self {
        let ty = statements.last().map_or(Type::Any, |last| last.ty.stored());
        Self::new(ExprKind::Block(Block { implicit, statements }), ty, span)
    }

    /// Strips any enclosing blocks that contain only this expression.
    pub fn unwrapped(&self) -> &Self {
        match &self.kind {
            ExprKind::Block(Block { implicit, statements })
                if implicit.is_empty() && statements.len() == 1 =>
            {
                statements[0].unwrapped()
            }
            _ => self,
        }
    }

    pub fn as_literal(&self) -> Option<&Literal> {
        match &self.kind {
            ExprKind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// The text of a string literal. The name after a dot is also such a literal.
    pub fn as_text(&self) -> Option<&Str> {
        match self.as_literal()? {
            Literal::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        match self.kind {
            ExprKind::Read(Place::Variable(variable)) => Some(variable),
            _ => None,
        }
    }

    /// The place that this expression reads, including a read that may first create a container.
    pub fn place_read(&self) -> Option<&Place> {
        match &self.kind {
            ExprKind::Read(place) | ExprKind::ReadOrCreate(place, _) => Some(place),
            _ => None,
        }
    }

    /// The place that this expression reads, assigns or updates.
    pub fn place(&self) -> Option<&Place> {
        match &self.kind {
            ExprKind::Assign(place, _) => Some(place),
            ExprKind::Update(update) => Some(&update.place),
            _ => self.place_read(),
        }
    }

    /// Whether it can evaluate to a lazy chain, as `list.map{ … }` does.
    pub fn may_be_lazy(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Block(_)
                | ExprKind::CallMethod(_)
                | ExprKind::CallBuiltin(..)
                | ExprKind::EagerChain(..)
        )
    }

    pub fn is_null(&self) -> bool {
        self.as_literal() == Some(&Literal::Null)
    }
}
