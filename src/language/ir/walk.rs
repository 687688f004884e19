//! Traversal of the resolved tree: the children of each kind of expression.

use super::{
    Case, Definition, Expr, ExprKind, Function, FunctionId, Home, Pattern, Place, Program,
    VariableId,
};

impl Program {
    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(FunctionId)
    }

    pub fn variable_ids(&self) -> impl Iterator<Item = VariableId> + use<> {
        (0..self.variables.len()).map(VariableId)
    }

    /// The function and its enclosing functions, from the inside out.
    pub fn enclosing(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(function), |&function| self[function].parent)
    }

    /// Every expression of every function, in no particular order.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.functions.iter().flat_map(Function::code).flat_map(Expr::descendants)
    }

    /// The program's methods, and the functions that its top level stores in globals.
    pub fn definitions(&self) -> Vec<(Definition, FunctionId)> {
        let methods = self.classes.iter().flat_map(|body| {
            body.methods.iter().map(|&(at, code)| (Definition::Method(body.class.id(), at), code))
        });
        let global = |expr: &Expr| match &expr.kind {
            ExprKind::Declare(name, value) | ExprKind::Assign(Place::Variable(name), value)
                if let Home::Global(index) = self[*name].home
                    && let ExprKind::Closure(code) = value.kind =>
            {
                Some((Definition::Global(index), code))
            }
            _ => None,
        };
        methods.chain(self[FunctionId::MAIN].body.descendants().filter_map(global)).collect()
    }
}

impl Function {
    /// The defaults of its parameters, and its body.
    pub fn code(&self) -> impl Iterator<Item = &Expr> {
        self.params.iter().filter_map(|param| param.default.as_ref()).chain([&self.body])
    }
}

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
            | EagerChain(_, only)
            | Print { value: only, .. }
            | Die(only) => vec![only],
            Binary(_, left, right)
            | Wrapping(_, left, right)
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
            Substitute(regex, replacement) => {
                let parts = replacement.iter().map(|(part, _)| part);
                [&regex.subject, &regex.pattern].into_iter().chain(parts).collect()
            }
            Matches(subject, pattern) => [vec![&**subject], pattern.children()].concat(),
            Block(block) => block.statements.iter().collect(),
            If(arms, otherwise) => {
                arms.iter().flat_map(|(test, body)| [test, body]).chain([&**otherwise]).collect()
            }
            Switch(it) => it.cases.iter().flat_map(Case::children).chain([&it.otherwise]).collect(),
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

    /// Whether the tree has more than the given number of expressions. Counting stops at that
    /// limit.
    pub fn is_larger_than(&self, limit: usize) -> bool {
        self.descendants().nth(limit).is_some()
    }

    /// Whether this expression or any inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.descendants().any(test)
    }
}

impl Case {
    fn children(&self) -> impl Iterator<Item = &Expr> {
        let tests = self
            .alternatives
            .iter()
            .flat_map(|it| it.pattern.children().into_iter().chain(&it.guard));
        tests.chain([&self.result])
    }
}

impl Place {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Variable(_) => vec![],
            Self::Field(target, _) => vec![target],
            Self::Member(access) => vec![&access.target, &access.key],
        }
    }
}

impl Pattern {
    /// The variables that the pattern binds.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Self::Type(_, variable) | Self::Rest(variable) => variable.iter().copied().collect(),
            Self::Equal(_) | Self::WholeExcept(..) => vec![],
            Self::Text(variable, _) => vec![*variable],
            Self::List(items) => items.iter().flat_map(Self::variables).collect(),
            Self::Map { entries, .. } => {
                entries.iter().flat_map(|(_, it)| it.variables()).collect()
            }
            Self::Instance(_, fields) => fields.iter().flat_map(|(_, it)| it.variables()).collect(),
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Type(..) | Self::WholeExcept(..) | Self::Rest(_) => vec![],
            Self::Equal(only) | Self::Text(_, only) => vec![only],
            Self::List(items) => items.iter().flat_map(Self::children).collect(),
            Self::Map { entries, .. } => entries.iter().flat_map(|(_, it)| it.children()).collect(),
            Self::Instance(_, fields) => fields.iter().flat_map(|(_, it)| it.children()).collect(),
        }
    }
}
