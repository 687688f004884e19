//! A script as a tool sees it: text that may be half typed, and its analysis.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Analyser, Analysis, Definition, DefinitionKind, Occurrence, Referent};
use crate::engine::{Engine, Mode};
use crate::eval::with_room_to_compile;
use crate::language::source::Source;
use crate::runtime::builtins;

/// One version of a script's text, of which questions can be asked. Positions are byte offsets.
///
/// ```
/// let (engine, text) = (jactl::Engine::new(), "def words = 'a b'\nwords.toUp");
/// let document = jactl::tools::Document::new(&engine, jactl::Mode::Command, "a.jactl", text);
/// assert!(document.completions(text.len()).items.iter().any(|it| it.name == "toUpperCase"));
/// ```
pub struct Document<'a> {
    pub(super) analyser: Analyser<'a>,
    pub(super) source: Arc<Source>,
    /// Where to look for classes that the script does not use yet.
    pub(super) searched_directories: Vec<PathBuf>,
    analysis: OnceCell<Analysis>,
}

/// What sort of thing a name stands for, by which an editor picks its icon or colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum NameKind {
    Variable,
    Parameter,
    Constant,
    Function,
    Class,
    Package,
    Field,
    Method,
    Keyword,
}

impl NameKind {
    pub(super) fn of(definition: &Definition) -> Self {
        match definition.kind {
            DefinitionKind::Variable => Self::Variable,
            DefinitionKind::Parameter(_) => Self::Parameter,
            DefinitionKind::Constant(_) => Self::Constant,
            DefinitionKind::Function(_) => Self::Function,
            DefinitionKind::Builtin(row) if row.on == builtins::Receiver::Global => Self::Function,
            DefinitionKind::Class => Self::Class,
            DefinitionKind::Field => Self::Field,
            DefinitionKind::Method(_) | DefinitionKind::Builtin(_) => Self::Method,
        }
    }
}

impl<'a> Document<'a> {
    /// The text as this engine would compile it, with its globals and its class files.
    pub fn new(engine: &'a Engine, mode: Mode, name: &str, text: &str) -> Self {
        Self::seen_by(engine.analyser(mode), name, text)
    }

    pub(crate) fn seen_by(analyser: Analyser<'a>, name: &str, text: &str) -> Self {
        let source = Source::new(name, text);
        Self { analyser, source, searched_directories: Vec::new(), analysis: OnceCell::new() }
    }

    /// The name and the text.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(super) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| self.analyse(&self.source, None))
    }

    pub(super) fn analyse(&self, source: &Arc<Source>, cursor: Option<usize>) -> Analysis {
        with_room_to_compile(|| self.analyser.analyse(source, cursor))
    }

    /// The names that are written in this text, and not in a class file that it loads.
    pub(super) fn own_occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.analysis().occurrences().take_while(|it| Arc::ptr_eq(&it.at.source, &self.source))
    }

    /// What a name stands for. If it is the `size` of `it.size`, and nothing is known of `it`, that
    /// is every member and built-in method of the name.
    pub(super) fn candidates(&self, occurrence: &Occurrence) -> Vec<Definition> {
        let (analysis, name) = (self.analysis(), &occurrence.name);
        match &occurrence.referent {
            Referent::Member(owner) if owner.ty.is_any() => {
                let classes = analysis.environment.classes();
                let members = classes.filter_map(|class| analysis.member(&class.ty(), name));
                let rows = builtins::methods_named(name).map(|row| Definition::builtin(name, row));
                members.chain(rows).collect()
            }
            _ => analysis.definition(occurrence).into_iter().collect(),
        }
    }
}
