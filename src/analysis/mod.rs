//! Semantic analysis: resolves names, checks types and desugars the AST into the resolved tree
//! (`language::ir`), reporting every error that can be found before the script runs.
//!
//! An error does not stop the analysis. The faulty expression is replaced by an untyped error node,
//! which causes no further errors, so one pass reports each mistake once.
//!
//! There are two entry points: [`resolve`] for a script that will run, and [`Analyser`] for
//! `--check`, the REPL and editors, which also need an index of the names.
//!
//! Both use `Resolver`, which walks the AST once. Each submodule adds the methods for its part of
//! the language. Start reading at `script`, where the walk begins. `lint` and `index` only observe
//! the walk, and do not affect the tree. `facts` and `shapes` are later passes over the finished
//! tree: `facts` proves types and effects, and `shapes` adds likely types for warnings and tools.
//! `passes` changes the finished tree so that it runs faster.

mod build;
mod classes;
mod environment;
mod expressions;
pub mod facts;
mod fold;
mod index;
mod lint;
mod names;
pub mod passes;
mod patterns;
mod problem;
mod script;
mod shapes;
mod statements;

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;

use self::build::error_node;
use self::classes::ClassDeclaration;
use self::classes::initialiser::Inference;
use self::environment::Namespace;
pub use self::environment::{Environment, Global, Mutability};
use self::expressions::regex::RepeatedMatch;
pub use self::fold::constant;
use self::index::Index;
pub use self::index::{Analysis, Definition, DefinitionKind, Occurrence, Referent};
use self::lint::warning::Warning;
use self::names::scope::Scope;
use self::names::undeclared::Undeclared;
use self::problem::Problem;
pub use self::script::Role;
use self::script::{SplitRecord, case_sensitive_keys};
pub use self::shapes::Shape;
use self::shapes::Shapes;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::ir::{Expr, FunctionId, LoopId, Program, VariableId};
use crate::language::source::{Location, Source, Span};
use crate::language::syntax::{self, Parsed, Patches, ast};
use crate::language::types::{ClassId, Type};
use crate::runtime::value::Value;

const MOST_HINTS: usize = 100;

/// A script that was resolved without errors, and is ready to be lowered and run.
pub struct Resolved {
    pub program: Program,
    /// The engine's environment, updated with this script's globals and classes.
    pub environment: Environment,
    pub warnings: Vec<Diagnostic>,
}

/// Parses and resolves a script in order to run it. If it has syntax errors, returns only those. If
/// it has other errors, returns all its errors and warnings.
pub fn resolve(
    source: &Arc<Source>,
    role: Role,
    environment: &Environment,
    values: &[Value],
) -> Result<Resolved, Vec<Diagnostic>> {
    let mut resolver =
        Resolver { role, environment: environment.clone(), values, ..Resolver::default() };
    let script = resolver.add_file(source);
    if !resolver.files[0].syntax_errors.is_empty() {
        return Err(resolver.files.swap_remove(0).syntax_errors);
    }
    let Resolver { program, mut environment, diagnostics, .. } = resolver.run(script);
    if has_error(&diagnostics) {
        return Err(diagnostics);
    }
    for key in case_sensitive_keys(program.expressions()) {
        environment.case_sensitive_keys.insert_mut(key.as_str().into(), ());
    }
    Ok(Resolved { program, environment, warnings: diagnostics })
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Analyses scripts for tools, in the same environment as an engine would compile them, without
/// modifying that engine.
#[derive(Clone)]
pub struct Analyser<'a> {
    pub role: Role<'a>,
    pub environment: Environment,
    /// The current values of the engine's globals, from which their types are inferred.
    pub values: &'a [Value],
    /// A mistake in the script's `// options:` line, which is reported before its other problems.
    pub options_error: Option<Diagnostic>,
}

impl Analyser<'_> {
    /// Resolves `source`, even if it has errors, and indexes its names. `cursor` is the byte offset
    /// at which completions are wanted, if any.
    pub fn analyse(&self, source: &Arc<Source>, cursor: Option<usize>) -> Analysis {
        let Self { role, environment, values, options_error } = self.clone();
        let index = Some(Index { cursor, ..Index::default() });
        let mut resolver = Resolver { role, environment, values, index, ..Resolver::default() };
        resolver.diagnostics.extend(options_error);
        let script = resolver.add_file(source);
        let Resolver { environment, diagnostics, index, .. } = resolver.run(script);
        Analysis { diagnostics, environment, index: index.unwrap_or_default() }
    }
}

#[derive(Default)]
struct Resolver<'a> {
    role: Role<'a>,
    /// A copy of the engine's environment, so that a failed compilation leaves the engine
    /// unchanged.
    environment: Environment,
    values: &'a [Value],
    program: Program,
    /// The errors and warnings found so far. `run` sorts them into source order at the end.
    diagnostics: Vec<Diagnostic>,
    index: Option<Index>,
    lint_state: lint::LintState,
    /// The script itself, followed by each class file that it caused to be loaded.
    files: Vec<File>,
    unfinished_classes: Vec<ClassDeclaration>,
    is_laying_out: bool,
    /// The direct subclasses of each class, among those declared in this compilation.
    subclasses: HashMap<ClassId, Vec<ClassId>>,
    /// The state of type inference for each `var` field, keyed by its class and field index.
    inferences: HashMap<(ClassId, usize), Inference>,
    undeclared: Undeclared,
    split_record: Option<SplitRecord>,
    loop_count: u32,
    context: Context,
}

struct File {
    source: Arc<Source>,
    namespace: Namespace,
    syntax_errors: Vec<Diagnostic>,
    /// The parser's error-recovery patches, used to suppress errors that follow from syntax errors.
    patches: Patches,
}

/// The lexical context of the code being resolved. Each class member starts with a fresh context.
#[derive(Default)]
struct Context {
    file: usize,
    class: Option<ClassId>,
    this: Option<VariableId>,
    /// The index of the field whose initialiser is being resolved, if any.
    initialising: Option<usize>,
    /// The number of field initialisers being resolved recursively, each to infer a type that the
    /// previous one needs.
    inference_depth: usize,
    scopes: Vec<Scope>,
    body: BodyContext,
}

/// The control-flow context of the innermost function or `${ … }`: its return type and open loops.
/// `return`, `break` and `continue` cannot jump out of it.
struct BodyContext {
    function: FunctionId,
    returns: Type,
    loops: Vec<(Option<ast::Name>, LoopId)>,
    repeated_match: RepeatedMatch,
}

impl BodyContext {
    fn new(function: FunctionId, returns: Type) -> Self {
        Self { function, returns, loops: Vec::new(), repeated_match: RepeatedMatch::Forbidden }
    }
}

impl Default for BodyContext {
    fn default() -> Self {
        Self::new(FunctionId::MAIN, Type::Any)
    }
}

impl Resolver<'_> {
    fn run(mut self, script: ast::Script) -> Self {
        self.script(script);

        self.infer_shapes();
        self.lint_null_minimums();
        self.lint_failing_constants();
        self.diagnostics.extend(mem::take(&mut self.lint_state).confirmed(&self.program));
        for File { source, syntax_errors, patches, .. } in &mut self.files {
            let is_echo = |at: &Location| {
                Arc::ptr_eq(&at.source, source) && patches.may_have_caused(at.span, &source.text)
            };
            self.diagnostics.retain(|it| !it.location.as_ref().is_some_and(is_echo));
            self.diagnostics.append(syntax_errors);
        }
        if self.environment.hides_warnings {
            self.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        }
        self.diagnostics.sort_by_cached_key(|diagnostic| {
            diagnostic.location.as_ref().map(|at| (at.source.name.clone(), at.span.start()))
        });
        self.diagnostics.dedup_by(|a, b| a.location == b.location && a.message == b.message);
        self
    }

    /// Infers the types of untyped code, if a warning or a tool can use them.
    fn infer_shapes(&mut self) {
        let is_silent = self.environment.hides_warnings || matches!(self.role, Role::Eval { .. });
        if is_silent && self.index.is_none() {
            return;
        }
        let shapes = Shapes::infer(&self.program, &self.environment, self.values);
        self.diagnostics.extend(self.lint_members(&shapes));
        if let Some(index) = &mut self.index {
            let files: Vec<_> = self.files.iter().map(|file| &file.source).collect();
            index.add_shapes(&shapes, &self.program, &files);
        }
    }

    /// Parses a source file, appends it to `files`, and returns its AST.
    fn add_file(&mut self, source: &Arc<Source>) -> ast::Script {
        let Parsed { script, tokens, errors, patches, .. } = syntax::parse(&source.text);
        self.lint_escapes(source, &tokens);
        let syntax_errors = errors.into_iter().map(|error| error.into_diagnostic(source)).collect();
        let (source, namespace) = (Arc::clone(source), Namespace::default());
        self.files.push(File { source, namespace, syntax_errors, patches });
        script
    }

    fn source(&self) -> &Arc<Source> {
        &self.files[self.context.file].source
    }

    fn report(&mut self, problem: Problem, span: Span) {
        let diagnostic = problem.into_diagnostic().at(self.source(), span);
        self.diagnostics.push(diagnostic);
    }

    fn warn(&mut self, warning: Warning, span: Span) {
        self.diagnostics.push(warning.into_diagnostic().at(self.source(), span));
    }

    /// Computes a hint with `find`, unless there are already many errors. A "did you mean" scans
    /// every name in scope, which would take quadratic time on a script with thousands of errors.
    fn hint(&self, find: impl FnOnce() -> Option<String>) -> Option<String> {
        (self.diagnostics.len() + self.undeclared.count() < MOST_HINTS).then(find)?
    }

    /// Runs `work` speculatively, discarding the diagnostics that it reports in the current file.
    /// Those in any class file that it loads are kept, because that file will not be resolved
    /// again.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.diagnostics.len();
        let result = work(self);
        let mut found = self.diagnostics.split_off(count);
        let is_elsewhere = |at: &Location| !Arc::ptr_eq(&at.source, self.source());
        found.retain(|it| it.location.as_ref().is_some_and(is_elsewhere));
        self.diagnostics.append(&mut found);
        result
    }

    /// If the most recent diagnostic is at `span`, returns its hints so that the caller can improve
    /// them.
    fn hints_at(&mut self, span: Span) -> Option<&mut Vec<String>> {
        let latest = self.diagnostics.last_mut()?;
        (latest.location.as_ref()?.span == span).then_some(&mut latest.hints)
    }

    /// Reports an error, and returns an error node to use in place of the faulty expression.
    fn fail(&mut self, problem: Problem, span: Span) -> Expr {
        self.report(problem, span);
        error_node(span)
    }

    fn in_context<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn in_body<T>(&mut self, body: BodyContext, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context.body, body);
        let result = work(self);
        self.context.body = outer;
        result
    }
}
