//! Resolves regex matches, substitutions, and capture variables such as `$1`.

use crate::analysis::build::{after, error_node};
use crate::analysis::names::undeclared::InitialValue;
use crate::analysis::statements::ValueUse;
use crate::analysis::{Problem, Resolver, fold};
use crate::java::regex::{Flags, Provenance};
use crate::language::ir::{Expr, ExprKind, Regex, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, TemplatePart};
use crate::language::types::Type;

/// Whether a match with the `g` flag is allowed here. It may appear only in a loop's condition, and
/// only once.
#[derive(Clone, Copy, PartialEq)]
pub enum RepeatedMatch {
    Allowed,
    Forbidden,
}

impl Resolver<'_> {
    /// Resolves `subject =~ pattern`, as a match or a substitution. With no subject, `it` is used.
    pub fn regex_on(&mut self, subject: Option<&ast::Expr>, pattern: &ast::Expr) -> Expr {
        let span = pattern.span;
        if subject.is_none() && self.find_meaning(&"it".into(), span, false).is_none() {
            return self.fail(Problem::NoIt, span);
        }
        if let Syntax::Substitution { regex, replacement } = &pattern.kind
            && !regex.flags.contains('r')
        {
            return self.substitution_in_place(subject, regex, replacement, span);
        }
        let subject = match subject {
            Some(subject) => self.expr(subject),
            None => self.name(&"it".into(), span),
        };
        match &pattern.kind {
            Syntax::Substitution { regex, replacement } => {
                self.substitution(subject, regex, replacement, span)
            }
            Syntax::Regex(regex) => self.regex_match(subject, regex, span),
            _ => {
                let pattern = self.expr_as(pattern, &Type::String);
                Expr::new(
                    ExprKind::RegexMatch(self.regex(subject, pattern, "")),
                    Type::Boolean,
                    span,
                )
            }
        }
    }

    pub fn regex_match(&mut self, subject: Expr, regex: &ast::Regex, span: Span) -> Expr {
        if regex.flags.contains('g') {
            if self.context.body.repeated_match == RepeatedMatch::Forbidden {
                self.report(Problem::MisplacedRepeatedMatch, span);
            }
            self.context.body.repeated_match = RepeatedMatch::Forbidden;
        }
        let pattern = self.template(&regex.pattern, span);
        Expr::new(
            ExprKind::RegexMatch(self.regex(subject, pattern, &regex.flags)),
            Type::Boolean,
            span,
        )
    }

    fn regex(&mut self, subject: Expr, pattern: Expr, letters: &str) -> Box<Regex> {
        let state = self.regex_state();
        self.lint_match_pattern(&pattern);
        self.lint_state.note_match(state, letters.contains('n'));
        Box::new(Regex {
            subject: self.cast(subject, &Type::String),
            pattern,
            flags: Flags::from_letters(letters),
            is_global: letters.contains('g'),
            numeric_groups: letters.contains('n'),
            state,
        })
    }

    /// The hidden variable that holds the current scope's latest match, created on first use. It
    /// shadows those of outer scopes.
    fn regex_state(&mut self) -> VariableId {
        self.scope().regex_state.unwrap_or_else(|| {
            let state = self.hidden_variable("(match)", Type::Any);
            self.make_implicit(state);
            *self.scope().regex_state.insert(state)
        })
    }

    pub fn capture(&mut self, group: usize, span: Span) -> Expr {
        let Some(state) = self.context.scopes.iter().rev().find_map(|scope| scope.regex_state)
        else {
            return self.fail(Problem::NoMatchYet(group), span);
        };
        self.read(state, span);
        Expr::new(ExprKind::Group(state, group), Type::Any, span)
    }

    fn substitution(
        &mut self,
        subject: Expr,
        regex: &ast::Regex,
        replacement: &[TemplatePart],
        span: Span,
    ) -> Expr {
        let pattern = self.template(&regex.pattern, span);
        let regex = self.regex(subject, pattern, &regex.flags);
        self.lint_replacement(replacement, span);
        let parts = replacement.iter().map(|part| self.replacement_part(part, span)).collect();
        Expr::new(ExprKind::Substitute(regex, parts), Type::String, span)
    }

    fn replacement_part(&mut self, part: &TemplatePart, span: Span) -> (Expr, Provenance) {
        match part {
            TemplatePart::Text(_) => (self.template_part(part, span), Provenance::Written),
            // Keep `$1` as text for the regex engine to expand, so that a `$` in the captured text
            // is not expanded again.
            TemplatePart::Variable(ast::Expr { kind: Syntax::Capture(group), .. }) => {
                (Expr::text(format!("${group}"), span), Provenance::Written)
            }
            _ => (
                fold::template(vec![self.template_part(part, span)], span),
                Provenance::Interpolated,
            ),
        }
    }

    fn substitution_in_place(
        &mut self,
        subject: Option<&ast::Expr>,
        regex: &ast::Regex,
        replacement: &[TemplatePart],
        span: Span,
    ) -> Expr {
        let start = InitialValue::EmptyText;
        let target = match subject {
            Some(subject) => self.target(subject, start),
            None => self.named_target(&"it".into(), start, span),
        };
        let Some(target) = target else { return error_node(span) };
        self.keeping_record_current(target, span, |this, (place, ty)| {
            let mut code: Vec<Expr> = Vec::new();
            let [read, written] = this.read_and_write_places(place, span, &mut code);
            let subject =
                Expr::new(ExprKind::Read(read), ty.clone(), subject.map_or(span, |it| it.span));
            let result = this.substitution(subject, regex, replacement, span);
            after(code, this.store((written, ty), result, span, ValueUse::Value))
        })
    }
}
