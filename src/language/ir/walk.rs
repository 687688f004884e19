//! The children of each kind of expression, for code that looks through a whole tree.

use super::{Expr, ExprKind, Pattern, Place};

impl Expr {
    /// The expressions directly inside this one. A closure's body belongs to another function.
    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;

        match &self.kind {
            Invalid | Literal(_) | Closure(_) | Builtin(_) | Group(..) | Break(_) | Continue(_) => {
                vec![]
            }
            FromJson(only)
            | StaticMember(_, only)
            | BoundMethod(only, ..)
            | Declare(_, only)
            | Unary(_, only)
            | AddText(only, _)
            | Not(only)
            | NullSafe(only)
            | Convert(_, only)
            | InstanceOf(only, _)
            | Return(only)
            | Embedded(only)
            | Print { value: only, .. }
            | Die(only) => vec![only],
            Binary(_, left, right)
            | Relation(_, left, right)
            | And(left, right)
            | Or(left, right)
            | Default(left, right)
            | Eval { script: left, variables: right } => vec![left, right],
            Template(items) | List(items) | NewArray(items) | CallKnown { args: items, .. } => {
                items.iter().collect()
            }
            Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            New(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            Read(place) | ReadOrCreate(place, _) => place.children(),
            Assign(place, value) => [place.children(), vec![value]].concat(),
            Update(update) => [update.place.children(), vec![&update.operand]].concat(),
            RegexMatch(regex) => vec![&regex.subject, &regex.pattern],
            Substitute(regex, replacement) => vec![&regex.subject, &regex.pattern, replacement],
            Matches(subject, pattern) => [vec![&**subject], pattern.children()].concat(),
            Block(block) => block.statements.iter().collect(),
            If(arms, otherwise) => {
                arms.iter().flat_map(|(test, body)| [test, body]).chain([&**otherwise]).collect()
            }
            Loop(it) => [&it.condition, &it.body].into_iter().chain(&it.update).collect(),
            ForEach(it) => vec![&it.items, &it.body],
            Call(callee, args) => [&**callee].into_iter().chain(&args.values).collect(),
            CallBuiltin(_, args) => args.values.iter().collect(),
            CallMethod(call) => [&call.receiver].into_iter().chain(&call.args.values).collect(),
        }
    }

    /// This expression and all that are inside it, in no particular order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())))
    }

    /// Whether the tree has more than so many expressions. It looks at no more than that.
    pub fn is_larger_than(&self, limit: usize) -> bool {
        self.descendants().nth(limit).is_some()
    }

    /// Whether this expression or any inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.descendants().any(test)
    }
}

impl Place {
    fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Variable(_) => vec![],
            Self::Field(target, _) => vec![target],
            Self::Member(access) => vec![&access.target, &access.key],
        }
    }
}

impl Pattern {
    fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Type(..) | Self::Rest(_) => vec![],
            Self::Equal(only) | Self::Text(_, only) => vec![only],
            Self::List(items) => items.iter().flat_map(Self::children).collect(),
            Self::Map { entries, .. } => entries.iter().flat_map(|(_, it)| it.children()).collect(),
            Self::Instance(_, fields) => fields.iter().flat_map(|(_, it)| it.children()).collect(),
        }
    }
}
