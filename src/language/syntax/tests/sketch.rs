//! Prints an AST as an S-expression, so that a test can give the expected tree on one line.
//!
//! Blocks are written `{a; b}` and lists `[a, b]`. Absent optional parts are omitted.

use crate::language::syntax::ast::*;

pub fn of(script: &Script) -> String {
    let package = script.package.iter().map(|package| format!("(package {})", dotted(package)));
    let imports = script.imports.iter().map(Sketch::sketch);
    let statements = script.body.statements.iter().map(Sketch::sketch);
    package.chain(imports).chain(statements).collect::<Vec<_>>().join("; ")
}

trait Sketch {
    fn sketch(&self) -> String;
}

/// Prints each part, and joins the non-empty ones with spaces.
macro_rules! words {
    ($($part:expr),+) => {{
        let mut parts = vec![$($part.sketch()),+];
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }};
}

macro_rules! node {
    ($($part:expr),+) => { format!("({})", words!($($part),+)) };
}

macro_rules! sketches {
    ($($ty:ty => |$node:ident| $sketch:expr;)+) => {$(
        impl Sketch for $ty {
            fn sketch(&self) -> String {
                let $node = self;
                $sketch
            }
        }
    )+};
}

fn joined(items: &[impl Sketch], separator: &str) -> String {
    items.iter().map(Sketch::sketch).collect::<Vec<_>>().join(separator)
}

fn when(flag: bool, word: &str) -> &str {
    if flag { word } else { "" }
}

sketches! {
    &str => |text| text.to_string();
    String => |text| text.clone();
    Ident => |ident| ident.name.to_string();
    Block => |block| format!("{{{}}}", joined(&block.statements, "; "));
    Import => |import| node!(
        "import", when(import.is_static, "static"), dotted(&import.path),
        when(import.is_wildcard, "*"), import.alias
    );
    Modifiers => |it| {
        words!(when(it.is_static, "static"), when(it.is_final, "final"), when(it.is_const, "const"))
    };
    Variables => |it| node!("let", it.modifiers, it.ty, it.names);
    Destructure => |it| node!("unpack", it.names, it.value);
    Function => |it| node!("fn", it.modifiers, it.returns, it.name, it.params, it.body);
    Param => |it| words!(it.ty, it.name, it.default);
    Class => |it| node!("class", it.name, it.parent.as_deref().map(dotted), it.members);
    TypeExpr => |ty| match &ty.base {
        BaseType::Keyword(keyword) => format!("{keyword:?}"),
        BaseType::Class(class) => dotted(class),
    } + &"[]".repeat(ty.dimensions);
    Literal => |literal| match literal {
        Literal::Null => "null".to_owned(),
        Literal::Boolean(value) => value.to_string(),
        Literal::Int(value) => value.to_string(),
        Literal::Long(value) => format!("{value}L"),
        Literal::Double(value) => format!("{value}D"),
        Literal::Decimal(digits) => digits.to_string(),
        Literal::String(text) => format!("'{text}'"),
    };
    TemplatePart => |part| match part {
        TemplatePart::Text(text) => format!("'{text}'"),
        TemplatePart::Variable(variable) => variable.sketch(),
        TemplatePart::Block(block) => block.sketch(),
    };
    Args => |args| match args {
        Args::Positional(values) => values.sketch(),
        Args::Named(values) => words!("named", values),
    };
    Link => |link| match link.op {
        InfixOp::Binary(op) => words!(op.symbol(), link.operand),
        InfixOp::Relation(relation) => words!(relation.symbol(), link.operand),
        op => words!(format!("{op:?}"), link.operand),
    };
    Case => |case| words!(joined(&case.alternatives, " | "), "->", case.result);
}

impl Sketch for Stmt {
    fn sketch(&self) -> String {
        match &self.kind {
            StmtKind::Expr(expr) => expr.sketch(),
            StmtKind::Block(block) => block.sketch(),
            StmtKind::Variables(variables) => variables.sketch(),
            StmtKind::Destructure(destructure) => destructure.sketch(),
            StmtKind::Function(function) => function.sketch(),
            StmtKind::Class(class) => class.sketch(),
            StmtKind::If { arms, otherwise } => node!("if", arms, otherwise),
            StmtKind::Loop(it) => node!(it.label, it.header, it.body),
            StmtKind::Begin(block) => node!("BEGIN", block),
            StmtKind::End(block) => node!("END", block),
        }
    }
}

impl Sketch for LoopHeader {
    fn sketch(&self) -> String {
        match self {
            Self::While(condition) => words!("while", condition),
            Self::Until(condition) => words!("until", condition),
            Self::For { init, condition, updates } => words!("for", init, condition, updates),
            Self::ForIn { pattern, must_match: true, items } => words!("for", pattern, ":", items),
            Self::ForIn { pattern, items, .. } => words!("for", pattern, "in", items),
        }
    }
}

impl Sketch for Expr {
    fn sketch(&self) -> String {
        use ExprKind::*;
        match &self.kind {
            Error => "?!".to_owned(),
            Literal(literal) => literal.sketch(),
            Template(parts) => node!("template", parts),
            Regex(regex) => node!("regex", regex.pattern, regex.flags),
            Substitution { regex, replacement } => {
                node!("s", regex.pattern, replacement, regex.flags)
            }
            Name(name) => name.to_string(),
            Capture(group) => format!("${group}"),
            List(items) => items.sketch(),
            Map(entries) => node!("map", entries),
            Parenthesized(items) => node!(joined(items, ", ")),
            Closure { params, body } => node!("closure", params, body),
            Do(block) => node!("do", block),
            Switch(it) => {
                node!("switch", it.subject, it.cases, it.default.as_ref().map(|it| &it.1))
            }
            Eval { script, variables } => node!("eval", script, variables),
            New { class, args } => node!("new", dotted(class), args),
            NewArray { ty, sizes } => node!("new", ty, sizes),
            Access { target, key, style, null_safe } => {
                let symbol = if *style == AccessStyle::Dot { "." } else { "[]" };
                node!(format!("{}{symbol}", when(*null_safe, "?")), target, key)
            }
            Call { callee, args } => node!("call", callee, args),
            Unary(op, operand) => node!(op.symbol(), operand),
            Not(operand) => node!("!", operand),
            IsNotNull(operand) => node!("??", operand),
            Step { op, is_prefix: true, target } => node!(op.symbol().repeat(2), target),
            Step { op, target, .. } => node!(target, op.symbol().repeat(2)),
            Cast(ty, value) => node!("cast", ty, value),
            As(value, ty) => node!(value, "as", ty),
            InstanceOf { value, ty, negated } => node!(value, "is", when(*negated, "not"), ty),
            Chain { first, rest } => node!(first, joined(rest, " ")),
            Match { subject, pattern, negated } => {
                node!(subject, when(*negated, "!"), "=~", pattern)
            }
            Conditional { condition, then, otherwise } => node!("?", condition, then, otherwise),
            Guarded { body, condition, is_unless: true } => node!(body, "unless", condition),
            Guarded { body, condition, .. } => node!(body, "if", condition),
            Assign { target, op: AssignOp::Plain, value, .. } => node!(target, "=", value),
            Assign { target, op, value, .. } => node!(target, format!("{op:?}"), value),
            Print { value, newline } => node!(format!("print{}", when(*newline, "ln")), value),
            Die(value) => node!("die", value),
            Return(value) => node!("return", value),
            Break(label) => node!("break", label),
            Continue(label) => node!("continue", label),
        }
    }
}

impl Sketch for Pattern {
    fn sketch(&self) -> String {
        use PatternKind::*;
        match &self.kind {
            Any => "_".to_owned(),
            Rest(name) => format!("*{}", name.sketch()),
            Value(value) => value.sketch(),
            Type(ty) => node!("type", ty),
            Binding { ty, name } => node!("bind", ty, name),
            List(items) => items.sketch(),
            Map { entries, is_open } => node!("map", entries, when(*is_open, "*")),
            Constructor { class, fields: FieldPatterns::Positional(it) } => {
                node!(dotted(class), it)
            }
            Constructor { class, fields: FieldPatterns::Named(it) } => node!(dotted(class), it),
        }
    }
}

impl<T: Sketch> Sketch for Vec<T> {
    fn sketch(&self) -> String {
        format!("[{}]", joined(self, ", "))
    }
}

impl<T: Sketch> Sketch for Option<T> {
    fn sketch(&self) -> String {
        self.as_ref().map(T::sketch).unwrap_or_default()
    }
}

impl Sketch for &Expr {
    fn sketch(&self) -> String {
        Expr::sketch(self)
    }
}

impl<A: Sketch, B: Sketch> Sketch for (A, B) {
    fn sketch(&self) -> String {
        words!(self.0, self.1)
    }
}

impl<T: Sketch> Sketch for Box<T> {
    fn sketch(&self) -> String {
        T::sketch(self)
    }
}
