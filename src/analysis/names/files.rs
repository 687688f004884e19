//! Declares the classes and imports of a source file, and loads classes from their own files.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::analysis::{Context, Problem, Resolver};
use crate::language::diagnostic::io_error_text;
use crate::language::source::{Source, Span};
use crate::language::syntax::ast::{self, Name, StmtKind, dotted, path_span};
use crate::language::types::Type;
use crate::runtime::host::ClassPath;

impl Resolver<'_> {
    /// Resolves the classes and imports of the current file, taking the class members out of
    /// `script`.
    pub fn open_file(&mut self, script: &mut ast::Script) {
        // Files may import each other, so defer finishing any class until all have been declared.
        let was_deferred = std::mem::replace(&mut self.is_laying_out, true);
        let mut declared: HashSet<Name> = HashSet::default();
        for statement in &mut script.body.statements {
            if let StmtKind::Class(class) = &mut statement.kind {
                let (name, id) = (class.name.clone(), self.declare_class(class, None));
                let ty = self.environment.class(id).ty();
                if self.context.file > 0 || self.is_editing_file_of(&ty) {
                    self.environment.loaded.insert_mut(ty.to_string(), id);
                }
                if !declared.insert(name.name.clone()) {
                    self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
                }
                self.namespace_mut().classes.insert_mut(name.name, ty);
            }
        }
        script.imports.iter().for_each(|import| self.import(import));
        self.is_laying_out = was_deferred;
        self.finish_classes();
        if !was_deferred {
            self.check_static_imports(&script.imports);
        }
    }

    /// Whether a tool is analysing the same file that other files would load `class` from. Their
    /// references must then resolve to this class, and not load a duplicate.
    fn is_editing_file_of(&self, class: &Type) -> bool {
        let class_path = &self.environment.class_path;
        let leads_here = |path: &ClassPath| {
            let file = path.find_class(&class.to_string());
            file.is_some_and(|(file, _)| file == Path::new(&self.source().name))
        };
        self.index.is_some() && (leads_here(class_path) || leads_here(&class_path.beside_script()))
    }

    pub fn load(
        &mut self,
        (path, text): (PathBuf, io::Result<String>),
        package: &str,
        name: &str,
        span: Span,
    ) {
        let source = match text {
            Ok(text) => Source::new(&path.to_string_lossy(), &text),
            Err(error) => {
                let (path, reason) = (path.display().to_string(), io_error_text(&error));
                return self.report(Problem::UnreadableFile { path, reason }, span);
            }
        };
        let (mut script, file) = (self.add_file(&source), self.files.len() - 1);
        package.clone_into(&mut self.files[file].namespace.package);
        let context = Context { file, ..Context::default() };
        self.in_context(context, |this| {
            this.check_class_file(&script, package, name);
            this.open_file(&mut script);
        });
    }

    fn check_class_file(&mut self, script: &ast::Script, package: &str, name: &str) {
        if let Some(declared) = script.package.as_ref().filter(|path| dotted(path) != package) {
            self.report(Problem::WrongPackage(package.to_owned()), path_span(declared));
        }
        let is_the_class = |statement: &&ast::Stmt| match &statement.kind {
            StmtKind::Class(class) => *class.name.name == *name,
            _ => false,
        };
        let statements = &script.body.statements;
        let stray = statements.iter().find(|it| !is_the_class(it)).map(|statement| statement.span);
        if let Some(span) = stray.or(statements.is_empty().then(Span::default)) {
            self.report(Problem::WrongFileContents(name.to_owned()), span);
        }
    }
}
