//! From the syntax tree to the resolved tree: names get their meanings and expressions their
//! types, and whatever can be seen to be wrong is reported before anything runs.
//!
//! A problem does not stop the walk. The faulty expression becomes an untyped stand-in, about
//! which nothing further is said, so that one pass reports each mistake once.

mod access;
mod assign;
mod call;
mod class;
mod constants;
mod coverage;
mod environment;
mod expr;
mod fold;
mod function;
mod hoist;
mod initialiser;
mod layout;
mod lint;
mod loops;
mod method;
mod name;
mod namespace;
mod operator;
mod pattern;
mod problem;
mod regex;
mod scope;
mod script;
mod stmt;

use std::sync::Arc;

use foldhash::HashMap;

use self::class::ClassDeclaration;
use self::environment::Namespace;
pub use self::environment::{Environment, Global, Mutability};
pub use self::fold::constant;
use self::initialiser::Inference;
use self::problem::Problem;
use self::regex::GlobalMatch;
use self::scope::Scope;
pub use self::script::Role;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::ir::{Expr, ExprKind, FunctionId, LoopId, Program, VariableId};
use crate::language::source::{Source, Span};
use crate::language::syntax::{self, ast};
use crate::language::types::{ClassId, Type};

/// A script that is fit to run.
pub struct Resolved {
    pub program: Program,
    /// What the engine will know once it has taken the program in.
    pub environment: Environment,
    pub warnings: Vec<Diagnostic>,
}

/// Parses and resolves a script. On failure it gives every error and warning, in source order.
pub fn resolve(
    source: &Arc<Source>,
    role: Role,
    environment: &Environment,
) -> Result<Resolved, Vec<Diagnostic>> {
    let script =
        syntax::parse(&source.text).map_err(|error| vec![error.into_diagnostic(source)])?;
    let mut resolver = Resolver {
        role,
        environment: environment.clone(),
        program: Program::default(),
        diagnostics: Vec::new(),
        suspicions: lint::Suspicions::default(),
        files: Vec::new(),
        unfinished_classes: Vec::new(),
        is_laying_out: false,
        inferences: HashMap::default(),
        counters: Vec::new(),
        loop_count: 0,
        context: Context::default(),
    };
    resolver.script(source, script);

    let Resolver { program, environment, mut diagnostics, suspicions, .. } = resolver;
    diagnostics.extend(suspicions.confirmed(&program));
    diagnostics.sort_by_key(|diagnostic| {
        diagnostic.location.as_ref().map(|at| (at.source.name.clone(), at.span.start()))
    });
    diagnostics.dedup_by(|a, b| a.location == b.location && a.message == b.message);
    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Err(diagnostics);
    }
    Ok(Resolved { program, environment, warnings: diagnostics })
}

struct Resolver<'a> {
    role: Role<'a>,
    /// A copy, so that a script which fails to compile leaves no trace in the engine.
    environment: Environment,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    suspicions: lint::Suspicions,
    /// The script, and then each file that a class was loaded from.
    files: Vec<File>,
    unfinished_classes: Vec<ClassDeclaration>,
    is_laying_out: bool,
    /// The `var` fields, by the class that declares them and their position.
    inferences: HashMap<(ClassId, usize), Inference>,
    /// First values for the variables that a filter assigns without declaring them.
    counters: Vec<Expr>,
    loop_count: u32,
    context: Context,
}

struct File {
    source: Arc<Source>,
    namespace: Namespace,
}

/// Where the code being resolved stands. Each member of a class starts with a fresh one.
#[derive(Default)]
struct Context {
    file: usize,
    class: Option<ClassId>,
    this: Option<VariableId>,
    /// The position of the field whose default this is.
    initialising: Option<usize>,
    /// How many defaults are being resolved, each for the sake of the one before.
    inference_depth: usize,
    scopes: Vec<Scope>,
    body: Body,
}

/// The innermost function, or `${ … }`, which `return`, `break` and `continue` cannot leave.
struct Body {
    function: FunctionId,
    returns: Type,
    loops: Vec<(Option<ast::Name>, LoopId)>,
    global_match: GlobalMatch,
}

impl Body {
    fn new(function: FunctionId, returns: Type) -> Self {
        Self { function, returns, loops: Vec::new(), global_match: GlobalMatch::Forbidden }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(FunctionId::MAIN, Type::Any)
    }
}

impl Resolver<'_> {
    fn source(&self) -> &Arc<Source> {
        &self.files[self.context.file].source
    }

    fn report(&mut self, problem: Problem, span: Span) {
        let diagnostic = problem.into_diagnostic().at(self.source(), span);
        self.diagnostics.push(diagnostic);
    }

    /// The hints of the latest problem, if it is at `span`, for a caller that knows more about it.
    fn hints_at(&mut self, span: Span) -> Option<&mut Vec<String>> {
        let latest = self.diagnostics.last_mut()?;
        (latest.location.as_ref()?.span == span).then_some(&mut latest.hints)
    }

    /// Reports a problem, and gives the stand-in for the expression that has it.
    fn fail(&mut self, problem: Problem, span: Span) -> Expr {
        self.report(problem, span);
        Self::stand_in(span)
    }

    fn stand_in(span: Span) -> Expr {
        Expr::new(ExprKind::Invalid, Type::Any, span)
    }

    fn is_stand_in(expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Invalid)
    }

    fn in_context<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn in_body<T>(&mut self, body: Body, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.body, body);
        let result = work(self);
        self.context.body = outer;
        result
    }
}
