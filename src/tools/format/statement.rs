//! Formats statements: blocks, declarations, `if`, loops and `switch`.

use super::expression::Overflow;
use super::printer::{Gap, Printer};
use crate::language::source::Span;
use crate::language::syntax::ast::*;
use crate::language::syntax::token::Kind;

/// An item of a script or a braced body that normally gets its own line.
#[derive(Clone, Copy)]
enum Line<'t> {
    /// A `package` or `import` line. The span ends where the line's last token does.
    Heading(Span),
    Statement(&'t Stmt),
    Case(&'t Case),
    Default(&'t Expr),
}

impl Printer<'_> {
    pub fn script(&mut self, script: &Script) {
        let package = script.package.iter().filter_map(|path| Some(path.last()?.span));
        let headings = package.chain(script.imports.iter().map(|import| import.span));
        self.lines(Gap::Newline, headings.map(Line::Heading).chain(lines_of(&script.body)));
    }

    // Blocks

    pub fn block(&mut self, block: &Block) {
        self.closure(None, block);
    }

    pub fn closure(&mut self, params: Option<&[Param]>, body: &Block) {
        self.braces(false, params, lines_of(body));
    }

    /// Prints a body in braces, with closure parameters if given. It stays on one line only if it
    /// was on one line in the source, still fits, and `must_break` is false.
    fn braces<'t>(
        &mut self,
        must_break: bool,
        params: Option<&[Param]>,
        lines: impl Iterator<Item = Line<'t>>,
    ) {
        self.gap(Gap::None);
        let is_broken = must_break || self.next().is_some_and(|opener| opener.spans_lines);
        let gap = if is_broken { Gap::Newline } else { Gap::SpaceIfFits };
        self.group(|this| {
            this.word();
            this.skip_semicolons();
            let is_empty = this.is_at_end();
            this.indent(|this| {
                if let Some(params) = params {
                    this.gap(Gap::Space);
                    this.comma_separated(Gap::AsWritten, params, Self::parameter);
                    this.gap(Gap::Space);
                    this.word();
                }
                this.lines(gap, lines);
                this.comments();
            });
            this.gap(if is_empty { Gap::None } else { gap });
            this.word();
        });
    }

    fn lines<'t>(&mut self, gap: Gap, lines: impl Iterator<Item = Line<'t>>) {
        self.skip_semicolons();
        for line in lines {
            self.gap(gap);
            match line {
                Line::Heading(end) => self.words_through(end),
                Line::Statement(statement) => self.statement(statement),
                Line::Case(case) => self.case(case),
                Line::Default(result) => {
                    self.word();
                    self.right_side(result);
                }
            }
            if !self.skip_semicolons() {
                continue;
            }
            if self.needs_semicolon_after(line) {
                self.semicolon();
            } else if gap == Gap::SpaceIfFits && !self.is_at_end() {
                self.semicolon_if_fits();
            }
        }
    }

    /// Whether the source's `;` after `line` must be kept, because a newline alone would parse
    /// differently.
    fn needs_semicolon_after(&self, line: Line) -> bool {
        let (last, next) = self.neighbours();
        match line {
            _ if self.last_kind() == Some(Kind::EmptyStatement) => true,
            _ if self.is_at_end() => false,
            // Without the `;`, the block in `f(x); { … }` would become a trailing closure.
            _ if next == "{" => true,
            // If the `switch` is inside parentheses, newlines do not separate its cases.
            Line::Case(_) | Line::Default(_) => true,
            // Without the `;`, `Box; b = 1` would become the declaration `Box b = 1`.
            Line::Statement(Stmt { kind: StmtKind::Expr(expr), .. }) => {
                matches!(expr.kind, ExprKind::Name(_) | ExprKind::Access { .. })
                    && last.starts_with(char::is_uppercase)
            }
            _ => false,
        }
    }

    /// Prints comma-separated items that have no enclosing brackets, with `gap` after each comma.
    fn comma_separated<T>(&mut self, gap: Gap, items: &[T], print: impl Fn(&mut Self, &T)) {
        let mut is_indented = false;
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.word();
                is_indented |= self.is_at_line_start();
            }
            self.indent_if(is_indented, |this| {
                this.gap(if index > 0 { gap } else { Gap::None });
                print(this, item);
            });
        }
    }

    // Statements

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Block(_) if self.is_at(Kind::EmptyStatement) => self.word(),
            StmtKind::Block(block) => self.block(block),
            StmtKind::Begin(block) | StmtKind::End(block) => {
                self.keyword();
                self.block(block);
            }
            StmtKind::Variables(Variables { names, .. }) => {
                self.comma_separated(Gap::Fill, names, |this, (name, value)| {
                    this.declared(name, value.as_ref());
                });
            }
            StmtKind::Destructure(Destructure { names, value }) => {
                self.keyword();
                self.bracketed(Overflow::Stay, names, |this, (_, name)| this.declared(name, None));
                value.iter().for_each(|value| self.right_side(value));
            }
            StmtKind::Function(function) => {
                self.words_through(function.name.span);
                let is_broken = self.next().is_some_and(|opener| opener.spans_lines);
                self.bracketed(Overflow::OnePerLine, &function.params, Self::parameter);
                self.gap(Gap::Space);
                self.braces(is_broken, None, lines_of(&function.body));
            }
            StmtKind::Class(class) => {
                let last_name = class.parent.iter().flatten().last().unwrap_or(&class.name);
                self.words_through(last_name.span);
                self.gap(Gap::Space);
                self.braces(false, None, class.members.iter().map(Line::Statement));
            }
            StmtKind::If { arms, otherwise } => {
                self.group(|this| this.if_else(arms, otherwise.as_deref(), statement.span));
            }
            StmtKind::Loop(loop_statement) => self.loop_statement(loop_statement),
        }
    }

    /// Prints a declared name, with its modifiers and type and any initial value.
    fn declared(&mut self, name: &Ident, value: Option<&Expr>) {
        self.words_through(name.span);
        value.iter().for_each(|value| self.right_side(value));
    }

    fn parameter(&mut self, param: &Param) {
        self.declared(&param.name, param.default.as_ref());
    }

    /// Prints an `if` statement. If any branch's block spans several lines, all the blocks do.
    fn if_else(&mut self, arms: &[(Expr, Stmt)], otherwise: Option<&Stmt>, whole: Span) {
        let conditional = arms.iter().map(|(condition, body)| (Some(condition), body));
        let branches = conditional.chain(otherwise.map(|body| (None, body)));
        let is_broken = branches
            .clone()
            .any(|(_, body)| is_block(body) && self.original.is_multiline(body.span));
        let is_one_line = !self.original.is_multiline(whole);
        let mut before_else = None;
        for (condition, body) in branches {
            if let Some(gap) = before_else {
                self.gap(gap);
                self.word();
            }
            if let Some(condition) = condition {
                if before_else.is_some() {
                    self.gap(Gap::Space);
                }
                self.header(Some(condition));
            }
            before_else = Some(match is_block(body) {
                _ if is_one_line => Gap::SpaceIfFits,
                true if is_broken => Gap::Space,
                false if self.is_at_line_start() => Gap::Newline,
                _ => Gap::AsWritten,
            });
            self.body(body, is_broken);
        }
    }

    /// Prints a keyword such as `if` or `while`, and its parenthesised condition.
    fn header(&mut self, condition: Option<&Expr>) {
        self.keyword();
        let has_rows = self.next().is_some_and(|opener| opener.has_rows);
        self.bracketed(Overflow::Stay, condition, |this, condition| {
            // Indent a wrapped condition by an extra level, to set it apart from the body below.
            let has_operators = matches!(condition.kind, ExprKind::Chain { .. });
            this.indent_if(has_operators && !has_rows, |this| this.expr(condition));
        });
    }

    fn body(&mut self, body: &Stmt, must_break: bool) {
        match &body.kind {
            _ if self.is_at(Kind::EmptyStatement) => self.word(),
            StmtKind::Block(block) => {
                self.gap(Gap::Space);
                self.braces(must_break, None, lines_of(block));
            }
            _ if self.is_at_line_start() || self.original.is_multiline(body.span) => {
                self.indent_if(self.is_at_line_start(), |this| {
                    this.gap(Gap::AsWritten);
                    this.statement(body);
                });
            }
            _ => self.on_next_line_if_long(true, |this| this.statement(body)),
        }
    }

    fn loop_statement(&mut self, Loop { label, header, body }: &Loop) {
        if label.is_some() {
            self.word();
            self.word();
            self.gap(Gap::AsWritten);
        }
        match header {
            LoopHeader::While(condition) => self.header(condition.as_ref()),
            LoopHeader::Until(condition) => {
                self.word();
                self.body(body, false);
                self.gap(Gap::Space);
                return self.header(condition.as_ref());
            }
            LoopHeader::For { init, condition, updates } => {
                self.keyword();
                self.word();
                self.indent(|this| this.indent(|this| this.clauses(init, condition, updates)));
                self.word();
            }
            LoopHeader::ForIn { pattern, items, .. } => {
                self.keyword();
                self.word();
                self.pattern(pattern);
                self.right_side(items);
                self.word();
            }
        }
        self.body(body, false);
    }

    /// Prints the three clauses of a header such as `for (int i = 0; i < n; i++)`.
    fn clauses(&mut self, init: &[Stmt], condition: &Option<Expr>, updates: &[Stmt]) {
        self.comma_separated(Gap::AsWritten, init, Self::statement);
        self.word();
        if let Some(condition) = condition {
            self.gap(Gap::Fill);
            self.expr(condition);
        }
        self.word();
        if !updates.is_empty() {
            self.gap(Gap::Fill);
            self.comma_separated(Gap::AsWritten, updates, Self::statement);
        }
    }

    // Switches

    pub fn switch(&mut self, Switch { subject, cases, default }: &Switch) {
        match subject {
            Some(subject) => self.header(Some(subject)),
            None => self.word(),
        }
        self.gap(Gap::Space);
        let mut lines: Vec<Line> = cases.iter().map(Line::Case).collect();
        if let Some((word, result)) = default {
            let place = cases.partition_point(|case| case.result.span.start() < word.start());
            lines.insert(place, Line::Default(result));
        }
        self.braces(false, None, lines.into_iter());
    }

    fn case(&mut self, Case { alternatives, result }: &Case) {
        self.comma_separated(Gap::Fill, alternatives, |this, (pattern, guard)| {
            this.pattern(pattern);
            guard.iter().for_each(|guard| this.right_side(guard));
        });
        self.right_side(result);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.indent(|this| this.words_through(pattern.span));
    }
}

fn lines_of(block: &Block) -> impl Iterator<Item = Line<'_>> {
    block.statements.iter().map(Line::Statement)
}

fn is_block(body: &Stmt) -> bool {
    matches!(body.kind, StmtKind::Block(_))
}
