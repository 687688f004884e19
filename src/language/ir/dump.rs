//! Formats the resolved tree as text, for `jactl -d`.
//!
//! An expression is `(head child…)`, on one line if it fits. A known type follows a colon.

use super::{
    Alternative, Args, BuiltinId, Callee, Expr, ExprKind, Function, FunctionId, Home, Literal,
    Pattern, Place, Program, UpdateForm, VariableId,
};
use crate::java::number::format_double;
use crate::language::types::{Conversion, Type};

const WIDTH: usize = 100;
/// Deeper expressions are indented no further, which keeps the text linear in the script's size.
const WIDEST_MARGIN: usize = 60;

/// Formats every function of the program. The caller supplies the names of the built-ins.
pub fn dump(program: &Program, builtin_name: fn(BuiltinId) -> &'static str) -> String {
    let mut printer = Printer { program, builtin_name, out: String::new() };
    for (index, function) in program.functions.iter().enumerate() {
        printer.function(FunctionId(index), function);
    }
    printer.out
}

struct Printer<'a> {
    program: &'a Program,
    builtin_name: fn(BuiltinId) -> &'static str,
    out: String,
}

impl Printer<'_> {
    fn function(&mut self, id: FunctionId, function: &Function) {
        let params = joined(&function.params, |param| self.declared(param.variable));
        let header = format!("{}({params})", self.function_name(id));
        self.out += &typed(header, &function.signature.returns);
        self.out.push('\n');
        for param in &function.params {
            if let Some(default) = &param.default {
                self.out += &format!("  {} defaults to\n", self.variable(param.variable));
                self.expr(default, 4);
                self.out.push('\n');
            }
        }
        self.expr(&function.body, 2);
        self.out.push('\n');
    }

    fn expr(&mut self, expr: &Expr, margin: usize) {
        let expr = expr.unwrapped();
        self.out += &" ".repeat(margin);
        if let Some(line) = self.on_one_line(expr, WIDTH - margin) {
            self.out += &line;
        } else if expr.children().is_empty() {
            self.out += &self.head(expr);
        } else {
            self.out += &format!("({}", self.head(expr));
            for child in expr.children() {
                self.out.push('\n');
                self.expr(child, WIDEST_MARGIN.min(margin + 2));
            }
            self.out.push(')');
        }
    }

    fn on_one_line(&self, expr: &Expr, room: usize) -> Option<String> {
        let expr = expr.unwrapped();
        let children = expr.children();
        let mut line = self.head(expr);
        if !children.is_empty() {
            for child in children {
                let left = room.checked_sub(line.len() + "( )".len())?;
                line = format!("{line} {}", self.on_one_line(child, left)?);
            }
            line = format!("({line})");
        }
        (line.len() <= room && !matches!(expr.kind, ExprKind::Block(_))).then_some(line)
    }

    fn head(&self, expr: &Expr) -> String {
        let head = format!("{} {}", keyword(&expr.kind), self.particulars(&expr.kind));
        let head = head.trim().to_owned();
        if expr.children().is_empty() || matches!(expr.kind, ExprKind::Declare(..)) {
            return head;
        }
        typed(head, &expr.ty)
    }

    /// The details of an expression other than its kind and its children.
    fn particulars(&self, kind: &ExprKind) -> String {
        use ExprKind::*;

        match kind {
            Literal(literal) => written(literal),
            Closure(function) => self.function_name(*function),
            Declare(variable, _) => self.declared(*variable),
            Builtin(id) => (self.builtin_name)(*id).into(),
            StaticMember(ty, _) | InstanceOf(_, ty) => ty.to_string(),
            BoundMethod(_, class, slot) => self.callee(&Callee::Method(*class, *slot)),
            Read(place) | ReadOrCreate(place, _) | Assign(place, _) => self.place(place),
            Update(update) => format!("{} {}", self.place(&update.place), update.op.symbol()),
            AddText(_, text) => quoted(text),
            Group(_, number) => format!("${number}"),
            Matches(_, pattern) => self.pattern(pattern),
            Switch(it) => {
                let alternative = |it: &Alternative| {
                    self.pattern(&it.pattern) + if it.guard.is_some() { " if ?" } else { "" }
                };
                let cases: Vec<_> =
                    it.cases.iter().map(|case| joined(&case.alternatives, alternative)).collect();
                format!("{} {{{}}}", self.variable(it.subject), cases.join("; "))
            }
            Loop(it) => format!("#{}", it.id.0),
            ForEach(it) => format!("#{} {}", it.id.0, self.declared(it.variable)),
            Break(id) | Continue(id) => format!("#{}", id.0),
            Call(_, args) => names(args),
            CallKnown { callee, .. } => self.callee(callee),
            CallBuiltin(id, args) => format!("{} {}", (self.builtin_name)(*id), names(args)),
            CallMethod(call) => {
                let dot = if call.null_safe { "?." } else { "." };
                format!("{dot}{} {}", call.name, names(&call.args))
            }
            _ => String::new(),
        }
    }

    fn place(&self, place: &Place) -> String {
        match place {
            Place::Variable(variable) => self.variable(*variable),
            Place::Field(_, position) => format!("field{position}"),
            Place::Member(access) if access.null_safe => "member?".into(),
            Place::Member(_) => "member".into(),
        }
    }

    fn callee(&self, callee: &Callee) -> String {
        match callee {
            Callee::Function(variable) => self.variable(*variable),
            Callee::Virtual(slot) => format!("method{slot}"),
            Callee::Method(class, slot) => format!("class{}.method{slot}", class.0),
        }
    }

    /// A `?` stands for the next child of the expression.
    fn pattern(&self, pattern: &Pattern) -> String {
        let name = |bound: &Option<VariableId>| bound.map_or("_".into(), |it| self.variable(it));
        let keyed = |key: &str, pattern: &Pattern| format!("{key}:{}", self.pattern(pattern));
        match pattern {
            Pattern::Type(ty, bound) => typed(name(bound), ty),
            Pattern::Equal(_) | Pattern::Text(..) => "?".into(),
            Pattern::WholeExcept(number, _) => number.to_string(),
            Pattern::List(items) => format!("[{}]", joined(items, |item| self.pattern(item))),
            Pattern::Rest(bound) => format!("*{}", name(bound)),
            Pattern::Map { entries, is_open } => {
                let rest = if *is_open { ", *" } else { "" };
                format!("[{}{rest}]", joined(entries, |(key, it)| keyed(key, it)))
            }
            Pattern::Instance(ty, fields) => {
                format!("{ty}({})", joined(fields, |(at, it)| keyed(&format!("field{at}"), it)))
            }
        }
    }

    fn function_name(&self, id: FunctionId) -> String {
        format!("{}#{}", self.program[id].name, id.0)
    }

    fn variable(&self, id: VariableId) -> String {
        let variable = &self.program[id];
        match variable.home {
            Home::Global(_) => format!("{}@global", variable.name),
            Home::Local(_) | Home::TopLevel | Home::Static(_) => {
                format!("{}@{}", variable.name, id.0)
            }
        }
    }

    fn declared(&self, id: VariableId) -> String {
        typed(self.variable(id), &self.program[id].ty)
    }
}

fn keyword(kind: &ExprKind) -> &'static str {
    use ExprKind::*;

    match kind {
        Invalid | Literal(_) | Closure(_) | Builtin(_) | Read(_) | Group(..) | CallMethod(_) => "",
        Template(_) => "template",
        List(_) => "list",
        Map(_) => "map",
        NewArray(_) | New(..) => "new",
        FromJson(_) => "from-json",
        StaticMember(..) => "static",
        BoundMethod(..) => "bind",
        ReadOrCreate(..) => "read-or-create",
        Declare(..) => "declare",
        Assign(..) => "set",
        Update(update) if update.form == UpdateForm::Postfix => "post-update",
        Update(_) => "update",
        Unary(op, _) => op.symbol(),
        Binary(op, ..) | Wrapping(op, ..) => op.symbol(),
        EagerChain(..) => "eager",
        Switch(_) => "switch",
        Relation(relation, ..) => relation.symbol(),
        AddText(..) => "append",
        Not(_) => "!",
        And(..) => "&&",
        Or(..) => "||",
        Default(..) => "?:",
        NullSafe(_) => "null-safe",
        Convert(Conversion::As, _) => "as",
        Convert(Conversion::Cast | Conversion::Implied, _) => "cast",
        InstanceOf(..) => "instanceof",
        RegexMatch(_) => "=~",
        Substitute(..) => "substitute",
        Matches(..) => "matches",
        Block(_) => "block",
        If(..) => "if",
        Loop(it) if it.starts_with_body => "do-loop",
        Loop(_) => "loop",
        ForEach(_) => "for",
        Break(_) => "break",
        Continue(_) => "continue",
        Return(_) => "return",
        Embedded(_) => "embedded",
        Call(..) | CallKnown { .. } | CallBuiltin(..) => "call",
        Print { newline: true, .. } => "println",
        Print { .. } => "print",
        Die(_) => "die",
        Eval { .. } => "eval",
    }
}

fn typed(text: String, ty: &Type) -> String {
    if ty.is_any() { text } else { format!("{text}:{ty}") }
}

fn written(literal: &Literal) -> String {
    match literal {
        Literal::Null => "null".into(),
        Literal::Boolean(truth) => truth.to_string(),
        Literal::Byte(number) => format!("{number}:byte"),
        Literal::Int(number) => number.to_string(),
        Literal::Long(number) => format!("{number}L"),
        Literal::Double(number) => format!("{}D", format_double(*number)),
        Literal::Decimal(number) => number.to_string(),
        Literal::String(text) => quoted(text),
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.escape_debug())
}

fn names(args: &Args) -> String {
    args.names.iter().map(|name| format!("{name}: ")).collect()
}

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}
