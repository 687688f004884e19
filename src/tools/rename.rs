//! Renaming, which is refused unless every script keeps its meaning.
//!
//! There are no rules here about which names collide. Instead the renamed texts are analysed, and
//! every name must resolve to the same declaration as before.

use std::iter;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::document::Document;
use super::references::{Address, address};
use super::unsaved::Unsaved;
use crate::analysis::{Analysis, Definition, DefinitionKind, Occurrence, Referent};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::source::{Location, Source};
use crate::language::syntax::is_identifier;

/// The changes that rename something.
pub struct Renaming {
    /// The places to replace with the new name, sorted by file and then by position.
    pub places: Vec<Location>,
    /// The old and new paths of a file that is named after its class.
    pub moved_file: Option<(PathBuf, PathBuf)>,
}

impl Document<'_> {
    /// Renames what is at a position, wherever [`references`](Self::references) finds it.
    ///
    /// # Errors
    /// A message that says why the rename is not safe.
    pub fn rename(
        &self,
        offset: usize,
        new_name: &str,
        others: &[Document],
    ) -> Result<Renaming, String> {
        let (occurrence, definition) =
            self.declared_at(offset).ok_or("there is no name here that a script declares")?;
        if !is_identifier(new_name) {
            return Err(format!("`{new_name}` cannot be a name"));
        }
        // After `import shop.Order as Sale`, each of the two names is renamed by itself.
        let old_name = text_at(&occurrence.at);
        let mut places: Vec<_> =
            self.references(offset, others).into_iter().map(|it| it.at).collect();
        places.retain(|at| text_at(at) == old_name);
        let renaming =
            Renaming { places, moved_file: self.moved_file(&definition, old_name, new_name) };

        let new_texts = renaming.new_texts(new_name);
        for document in iter::once(self).chain(others) {
            check_certain(document.analysis(), &definition)?;
            let name = renaming.new_path(&document.source.name);
            let text = &new_texts.get(&name).unwrap_or(&document.source).text;
            let renamed =
                Document::seen_by(document.analyser.clone(), &name.to_string_lossy(), text);
            check_same(document.analysis(), renamed.with_unsaved(new_texts.clone()).analysis())
                .map_err(|why| format!("`{old_name}` cannot become `{new_name}`: {why}"))?;
        }
        Ok(renaming)
    }

    fn moved_file(&self, class: &Definition, old: &str, new: &str) -> Option<(PathBuf, PathBuf)> {
        let file =
            &class.at.as_ref().filter(|_| matches!(class.kind, DefinitionKind::Class))?.source;
        let path = Path::new(&file.name);
        (self.analysis().is_class_file(file) && path.file_stem()? == old)
            .then(|| (path.to_owned(), path.with_file_name(new).with_extension("jactl")))
    }
}

impl Renaming {
    fn new_path(&self, file: &str) -> PathBuf {
        let moved = self.moved_file.as_ref().filter(|(old, _)| old == Path::new(file));
        moved.map_or(file.into(), |(_, new)| new.clone())
    }

    fn new_texts(&self, new_name: &str) -> Unsaved {
        let new_text = |places: &[Location]| {
            let (old, mut text, mut copied) = (&places[0].source, String::new(), 0);
            for Location { span, .. } in places {
                text.extend([&old.text[copied..span.start()], new_name]);
                copied = span.end();
            }
            (self.new_path(&old.name), Source::new(&old.name, &(text + &old.text[copied..])))
        };
        self.places
            .chunk_by(|one, other| one.source.name == other.source.name)
            .map(new_text)
            .collect()
    }
}

fn text_at(at: &Location) -> &str {
    &at.source.text[at.span.range()]
}

/// Refuses to rename the field `total` if an `it.total` has an owner whose type is not certain.
fn check_certain(analysis: &Analysis, renamed: &Definition) -> Result<(), String> {
    use DefinitionKind::{Field, Method, Parameter};

    let may_be_it = |other: &&Occurrence| match (&other.referent, &renamed.kind) {
        (Referent::Member(owner), Field | Method(_)) => !owner.is_certain(),
        (Referent::Argument(callee), Parameter(_)) => callee.is_none(),
        _ => false,
    };
    match analysis.occurrences().filter(|other| other.name == renamed.name).find(may_be_it) {
        Some(Occurrence { at, name, .. }) => Err(format!(
            "cannot tell which `{name}` is meant at {}:{}; declare the type of its owner",
            at.source.name,
            at.line()
        )),
        None => Ok(()),
    }
}

/// Refuses a rename that adds an error, or makes any name resolve to another declaration.
fn check_same(before: &Analysis, after: &Analysis) -> Result<(), String> {
    let is_known = |error: &&Diagnostic| errors(before).any(|old| old.message == error.message);
    if errors(after).count() > errors(before).count()
        && let Some(error) = errors(after).find(|it| !is_known(it)).or(errors(after).last())
    {
        return Err(error.message.clone());
    }
    match meanings(before) == meanings(after) {
        true => Ok(()),
        false => Err("that name already means something else there".into()),
    }
}

fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    analysis.diagnostics.iter().filter(|it| it.severity == Severity::Error)
}

/// Numbers the names in a text, so that names with the same declaration get the same number.
/// Unlike offsets, these numbers can be compared before and after a rename.
fn meanings(analysis: &Analysis) -> Vec<Option<usize>> {
    let mut numbers: HashMap<Address, usize> = HashMap::default();
    let number = |(count, occurrence)| {
        let origin = analysis.definition(occurrence)?.origin?;
        Some(*numbers.entry(address(&origin)).or_insert(count))
    };
    analysis.occurrences().enumerate().map(number).collect()
}
