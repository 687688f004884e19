//! A parsed format string, and a cache of them, so that a loop parses its format only once.

use std::cell::RefCell;
use std::rc::Rc;

use compact_str::CompactString;

use super::FormatError;
use super::specifier::Specifier;

/// How many templates are cached. A loop seldom alternates between more formats than this.
const CACHED_TEMPLATES: usize = 8;
/// A longer format is not cached, so that the cache stays small.
const LONGEST_CACHED: usize = 1 << 10;

thread_local! {
    /// From the oldest to the newest.
    static CACHE: RefCell<Vec<Rc<Template>>> = const { RefCell::new(Vec::new()) };
}

pub struct Template {
    format: CompactString,
    /// Each specifier, with the literal text before it.
    pub parts: Vec<(CompactString, Specifier)>,
    /// The literal text after the last specifier.
    pub ending: CompactString,
}

impl Template {
    pub fn of(format: &str) -> Result<Rc<Self>, FormatError> {
        CACHE.with_borrow_mut(|cache| {
            if let Some(cached) = cache.iter().rfind(|it| it.format == format) {
                return Ok(Rc::clone(cached));
            }
            let template = Rc::new(Self::parse(format)?);
            if format.len() <= LONGEST_CACHED {
                cache.drain(..cache.len().saturating_sub(CACHED_TEMPLATES - 1));
                cache.push(Rc::clone(&template));
            }
            Ok(template)
        })
    }

    fn parse(format: &str) -> Result<Self, FormatError> {
        let (mut parts, mut rest) = (Vec::new(), format);
        while let Some(start) = rest.find('%') {
            let specifier = Specifier::parse(&rest[start..])?;
            let end = start + specifier.source.len();
            parts.push((rest[..start].into(), specifier));
            rest = &rest[end..];
        }
        Ok(Self { format: format.into(), parts, ending: rest.into() })
    }
}
