//! Where a name is declared, and where else it is used, in this file and in others.

use std::collections::BTreeMap;
use std::ops::Range;

use super::document::Document;
use crate::analysis::{Definition, DefinitionKind, Occurrence};
use crate::language::source::Location;

/// A file name and an offset. Unlike a [`Location`], it is equal across two analyses, each of which
/// has its own copy of the file.
pub(super) type Address = (String, usize);

pub(super) fn address(at: &Location) -> Address {
    (at.source.name.clone(), at.span.start())
}

/// One place where a name is written.
pub struct Reference {
    /// The file, and the position of the name in it.
    pub at: Location,
    /// Whether this is the declaration of the name, and not a use.
    pub is_declaration: bool,
}

impl Document<'_> {
    /// Where the name at a position is declared. For `it.total` there may be several answers.
    pub fn declarations(&self, offset: usize) -> Vec<Location> {
        let occurrence = self.analysis().occurrence_at(offset);
        let candidates = occurrence.into_iter().flat_map(|it| self.candidates(it));
        let by_address = candidates.filter_map(|it| it.at).map(|at| (address(&at), at));
        by_address.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The name at a position, if a script declares it.
    pub fn declared_name_at(&self, offset: usize) -> Option<Range<usize>> {
        self.declared_at(offset).map(|(occurrence, _)| occurrence.at.span.range())
    }

    pub(super) fn declared_at(&self, offset: usize) -> Option<(&Occurrence, Definition)> {
        let occurrence = self.analysis().occurrence_at(offset)?;
        Some((occurrence, self.analysis().definition(occurrence).filter(|it| it.origin.is_some())?))
    }

    /// The name at a position, if it is declared in a class file, where other scripts can use it.
    /// Pass the scripts whose text holds it to [`references`](Self::references) as `others`.
    pub fn shared_name_at(&self, offset: usize) -> Option<String> {
        let (_, Definition { name, kind, origin, .. }) = self.declared_at(offset)?;
        let is_local = matches!(kind, DefinitionKind::Variable | DefinitionKind::Function(_));
        (!is_local && self.analysis().is_class_file(&origin?.source)).then(|| name.to_string())
    }

    /// Every reference to the name at a position: in this document, in `others`, and in
    /// the class files that any of them loads. A method and its overrides count as one.
    pub fn references(&self, offset: usize, others: &[Document]) -> Vec<Reference> {
        let origin = self.declared_at(offset).and_then(|(_, it)| it.origin.as_ref().map(address));
        let mut found = BTreeMap::new();
        for analysis in others.iter().map(Document::analysis).chain([self.analysis()]) {
            for occurrence in analysis.occurrences() {
                if let Some(Definition { at, origin: Some(other), .. }) =
                    analysis.definition(occurrence)
                    && Some(address(&other)) == origin
                {
                    let is_declaration = at.as_ref() == Some(&occurrence.at);
                    let reference = Reference { at: occurrence.at.clone(), is_declaration };
                    found.insert(address(&occurrence.at), reference);
                }
            }
        }
        found.into_values().collect()
    }
}
