//! From the syntax tree to the resolved tree: names get their meanings and expressions their
//! types, and whatever can be seen to be wrong is reported before anything runs.
//!
//! A problem does not stop the walk. The faulty expression becomes an untyped stand-in, about
//! which nothing further is said, so that one pass reports each mistake once.
//!
//! One walk serves both ways in: [`resolve`] for a script that is to run, and [`Analyser`] for
//! `--check`, the prompt and editors, which also want to know what each name stands for.
//!
//! The walk is the methods of `Resolver`, which each folder adds to for its own part of the
//! language. It starts in `script`. `lint` and `index` only watch it, and change nothing.

mod build;
mod classes;
mod environment;
mod expressions;
mod fold;
mod index;
mod lint;
mod names;
mod patterns;
mod problem;
mod script;
mod statements;

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;

use self::build::stand_in;
use self::classes::ClassDeclaration;
use self::classes::initialiser::Inference;
use self::environment::Namespace;
pub use self::environment::{Environment, Global, Mutability};
use self::expressions::regex::RepeatedMatch;
pub use self::fold::constant;
use self::index::Index;
pub use self::index::{Analysis, Definition, DefinitionKind, Guess, Occurrence, Referent};
use self::lint::warning::Warning;
use self::names::scope::Scope;
use self::names::undeclared::Undeclared;
use self::problem::Problem;
pub use self::script::Role;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::ir::{Expr, FunctionId, LoopId, Program, VariableId};
use crate::language::source::{Location, Source, Span};
use crate::language::syntax::{self, Parsed, Patches, ast};
use crate::language::types::{ClassId, Type};
use crate::runtime::value::Value;

const MOST_HINTS: usize = 100;

/// A script that is fit to run.
pub struct Resolved {
    pub program: Program,
    /// What the engine will know once it has taken the program in.
    pub environment: Environment,
    pub warnings: Vec<Diagnostic>,
}

/// Parses and resolves a script, to run it. On failure it gives its syntax errors if it has any,
/// and otherwise every error and warning.
pub fn resolve(
    source: &Arc<Source>,
    role: Role,
    environment: &Environment,
) -> Result<Resolved, Vec<Diagnostic>> {
    let mut resolver = Resolver { role, environment: environment.clone(), ..Resolver::default() };
    let script = resolver.add_file(source);
    if !resolver.files[0].syntax_errors.is_empty() {
        return Err(resolver.files.swap_remove(0).syntax_errors);
    }
    let Resolver { program, environment, diagnostics, .. } = resolver.run(script);
    if has_error(&diagnostics) {
        return Err(diagnostics);
    }
    Ok(Resolved { program, environment, warnings: diagnostics })
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Analyses scripts as an engine would compile them, and changes nothing in that engine.
#[derive(Clone)]
pub struct Analyser<'a> {
    pub role: Role<'a>,
    pub environment: Environment,
    /// What the engine's globals hold now, from which their types are guessed.
    pub values: &'a [Value],
    /// A mistake in the script's `// options:` line, which is reported before its other problems.
    pub options_error: Option<Diagnostic>,
}

impl Analyser<'_> {
    /// Resolves any text, and indexes its names. `cursor` is in a name that is to be completed.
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
    /// A copy, so that a script which fails to compile leaves no trace in the engine.
    environment: Environment,
    values: &'a [Value],
    program: Program,
    /// In source order, once the walk is over.
    diagnostics: Vec<Diagnostic>,
    index: Option<Index>,
    suspicions: lint::Suspicions,
    /// The script, and then each file that a class was loaded from.
    files: Vec<File>,
    unfinished_classes: Vec<ClassDeclaration>,
    is_laying_out: bool,
    /// For any class, those that these files declare as extending it.
    subclasses: HashMap<ClassId, Vec<ClassId>>,
    /// The `var` fields, by the class that declares them and their position.
    inferences: HashMap<(ClassId, usize), Inference>,
    undeclared: Undeclared,
    loop_count: u32,
    context: Context,
}

struct File {
    source: Arc<Source>,
    namespace: Namespace,
    syntax_errors: Vec<Diagnostic>,
    /// How the parser read past those errors.
    patches: Patches,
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
    repeated_match: RepeatedMatch,
}

impl Body {
    fn new(function: FunctionId, returns: Type) -> Self {
        Self { function, returns, loops: Vec::new(), repeated_match: RepeatedMatch::Forbidden }
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(FunctionId::MAIN, Type::Any)
    }
}

impl Resolver<'_> {
    fn run(mut self, script: ast::Script) -> Self {
        self.script(script);

        self.lint_null_minimums();
        self.diagnostics.extend(mem::take(&mut self.suspicions).confirmed(&self.program));
        for File { source, syntax_errors, patches, .. } in &mut self.files {
            let is_echo = |at: &Location| {
                Arc::ptr_eq(&at.source, source) && patches.excuse(at.span, &source.text)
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

    /// Parses a file, which becomes the last of `files`.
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

    /// A "did you mean" looks at every name, which a script with thousands of mistakes would
    /// have it do thousands of times. So only the first problems get one.
    fn hint(&self, find: impl FnOnce() -> Option<String>) -> Option<String> {
        (self.diagnostics.len() + self.undeclared.count() < MOST_HINTS).then(find)?
    }

    /// Does some work, and forgets the problems that it finds in this file. Those in a file that
    /// it loads are kept, since no file is resolved twice.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.diagnostics.len();
        let result = work(self);
        let mut found = self.diagnostics.split_off(count);
        let is_elsewhere = |at: &Location| !Arc::ptr_eq(&at.source, self.source());
        found.retain(|it| it.location.as_ref().is_some_and(is_elsewhere));
        self.diagnostics.append(&mut found);
        result
    }

    /// The hints of the latest problem, if it is at `span`, for a caller that knows more about it.
    fn hints_at(&mut self, span: Span) -> Option<&mut Vec<String>> {
        let latest = self.diagnostics.last_mut()?;
        (latest.location.as_ref()?.span == span).then_some(&mut latest.hints)
    }

    /// Reports a problem, and gives the stand-in for the expression that has it.
    fn fail(&mut self, problem: Problem, span: Span) -> Expr {
        self.report(problem, span);
        stand_in(span)
    }

    fn in_context<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn in_body<T>(&mut self, body: Body, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context.body, body);
        let result = work(self);
        self.context.body = outer;
        result
    }
}
