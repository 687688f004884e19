//! [`Document`]: the text of a script, which may be incomplete, and its lazily computed analysis.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Analyser, Analysis, Definition, DefinitionKind, Occurrence, Referent};
use crate::engine::{Engine, Mode};
use crate::eval::with_room_to_compile;
use crate::language::source::Source;
use crate::language::types::Type;
use crate::runtime::builtins::{self, Receiver};

/// One version of a script's text. Its methods answer an editor's queries, and take and give
/// positions as byte offsets.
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
    /// The offset of the character that was typed last. The analysis records the names in scope
    /// there, since a request for completions is likely to follow.
    pub(crate) last_typed: Option<usize>,
    analysis: OnceCell<Analysis>,
}

/// The kind of thing that a name stands for. An editor picks an icon or a colour by it.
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
            DefinitionKind::Builtin(row) if row.on == Receiver::Global => Self::Function,
            DefinitionKind::Class => Self::Class,
            DefinitionKind::Field => Self::Field,
            DefinitionKind::Method(_) | DefinitionKind::Builtin(_) => Self::Method,
        }
    }
}

impl<'a> Document<'a> {
    /// A document that is analysed as this engine would compile it, with the engine's globals and
    /// class files.
    pub fn new(engine: &'a Engine, mode: Mode, name: &str, text: &str) -> Self {
        Self::seen_by(engine.analyser(mode), name, text)
    }

    pub(crate) fn seen_by(analyser: Analyser<'a>, name: &str, text: &str) -> Self {
        let source = Source::new(name, text);
        let (searched_directories, last_typed, analysis) = Default::default();
        Self { analyser, source, searched_directories, last_typed, analysis }
    }

    /// The document's name and text.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(super) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| self.analyse(&self.source, self.last_typed))
    }

    /// The analysis, if an earlier query has already computed it.
    pub(super) fn cached_analysis(&self) -> Option<&Analysis> {
        self.analysis.get()
    }

    pub(super) fn analyse(&self, source: &Arc<Source>, cursor: Option<usize>) -> Analysis {
        with_room_to_compile(|| self.analyser.analyse(source, cursor))
    }

    /// The names that are written in this text, and not in a class file that it loads.
    pub(super) fn own_occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.analysis().occurrences().take_while(|it| Arc::ptr_eq(&it.at.source, &self.source))
    }

    /// The definitions that a name may refer to. There are several for the `size` of `it.size` when
    /// the type of `it` is unknown.
    pub(super) fn candidates(&self, occurrence: &Occurrence) -> Vec<Definition> {
        match self.analysis().definition(occurrence) {
            Some(definition) => vec![definition],
            None => self.possible_members(occurrence).into_iter().map(|(_, it)| it).collect(),
        }
    }

    /// For a member whose owner's type is not certain, every class member and built-in method of
    /// that name, each with the name of the type that has it.
    pub(super) fn possible_members(&self, occurrence: &Occurrence) -> Vec<(String, Definition)> {
        let (analysis, name) = (self.analysis(), &occurrence.name);
        let Referent::Member(owner) = &occurrence.referent else { return Vec::new() };
        if owner.is_certain() || *owner.ty() == Type::Map {
            return Vec::new();
        }
        let classes = analysis.environment.classes().map(|class| class.ty());
        let members = classes.filter_map(|ty| Some((ty.to_string(), analysis.member(&ty, name)?)));
        let rows = builtins::methods_named(name)
            .map(|row| (receiver_name(row.on), Definition::builtin(name, row)));
        members.chain(rows).collect()
    }
}

/// The name of the type, or of the family of types, that a built-in method belongs to.
fn receiver_name(receiver: Receiver) -> String {
    match receiver {
        Receiver::Temporal(kind) => kind.name().to_owned(),
        other => format!("{other:?}"),
    }
}
