//! The shapes that calls give, and the shapes that they pass to parameters.

use super::shape::{Contents, Shape};
use super::{Inference, MemberUse, UseKind};
use crate::language::ir::{
    Args, BuiltinId, Callee, Expr, ExprKind, FunctionId, Literal, Member, MethodCall,
};
use crate::language::types::{ClassId, Type};
use crate::runtime::builtins::{self, Builtin, Flow, Receiver};

impl<'a> Inference<'a> {
    pub(super) fn call_value(&mut self, callee: &'a Expr, args: &'a Args) -> Shape {
        let (callee, values) = (self.contained(callee), self.exprs(&args.values));
        self.apply(&callee, if args.names.is_empty() { &values } else { &[] })
    }

    pub(super) fn call_known(&mut self, callee: &Callee, args: &'a [Expr]) -> Shape {
        let function = match *callee {
            Callee::Function(variable) => self.program[variable].function,
            Callee::Method(class, position) => self.method_code(class, position),
            Callee::Virtual(position) => (args.first().and_then(|this| this.ty.class()))
                .and_then(|class| self.method_code(class.id, position)),
        };
        let args = self.exprs(args);
        let Some(function) = function else { return Shape::unknown() };
        // An override may give something else.
        self.call(function, &args).certain_only_if(!matches!(callee, Callee::Virtual(_)))
    }

    /// The function that implements a method, if it is part of this program.
    fn method_code(&self, class: ClassId, position: usize) -> Option<FunctionId> {
        let owner = self.environment.class(class).methods[position].owner;
        let body = self.classes.get(&owner)?;
        body.methods.iter().find(|(own, _)| *own == position).map(|(_, function)| *function)
    }

    /// Calls a function value.
    fn apply(&mut self, callee: &Shape, args: &[Shape]) -> Shape {
        let result = match callee.contents() {
            Some(&Contents::Function(function)) => self.call(function, args),
            Some(&Contents::Builtin(id)) => Shape::from(&builtins::get(id).returns),
            _ => Shape::unknown(),
        };
        result.certain_only_if(callee.is_certain())
    }

    /// Calls a function that may have other callers too.
    fn call(&mut self, function: FunctionId, args: &[Shape]) -> Shape {
        let params = &self.program[function].params;
        for (param, arg) in params.iter().zip(spread(args, params.len())) {
            self.widen(param.variable, &arg);
        }
        self.results[function.0].clone().aliased()
    }

    pub(super) fn call_function(&mut self, id: BuiltinId, args: &'a Args) -> Shape {
        self.call_builtin(builtins::get(id), &Shape::null(), args)
    }

    pub(super) fn call_method(&mut self, call: &'a MethodCall, expr: &Expr) -> Shape {
        let MethodCall { receiver, name, args, .. } = call;
        let owner = self.expr(receiver);
        self.found.members.push(MemberUse {
            function: self.function,
            owner: receiver,
            owner_shape: owner.clone(),
            name,
            span: expr.span,
            kind: if self.is_null_safe { UseKind::Other } else { UseKind::Call },
        });

        if let Some(class) = self.environment.class_of(owner.ty())
            && let Some(&Member::Method(position)) = class.member(name)
        {
            let values = [vec![owner.clone()], self.exprs(&args.values)].concat();
            let method = &class.methods[position];
            let code = self.method_code(class.id(), position).filter(|_| args.names.is_empty());
            let result = code.map_or_else(Shape::unknown, |function| {
                self.call(function, &values[usize::from(method.is_static)..])
            });
            return result.proven_to_be(&method.signature.returns).uncertain();
        }
        let row = likely_builtin(owner.ty(), name);
        // A method of a class may keep its arguments. So may a function in a map, but then that
        // function has already escaped.
        self.found.has_escaping_function |= self.method_names.contains(name.as_str())
            && owner.ty().is_any()
            && args.values.iter().any(|it| it.ty == Type::Function);
        let Some(row) = row else {
            let values: Vec<Shape> =
                match builtins::methods_named(name).any(|it| it.may_keep_closure) {
                    true => self.exprs(&args.values),
                    false => args.values.iter().map(|it| self.contained(it)).collect(),
                };
            return self.apply(&owner.at(Some(&Literal::String(name.clone()))), &values);
        };
        // A subclass can override a built-in, and a function in a map can hide one.
        let is_certain = owner.is_certain()
            && row.on.accepts_type(owner.ty())
            && owner.ty().class().is_none()
            && !(*owner.ty() == Type::Map && row.is_added());
        let result = self.call_builtin(row, &owner.certain_only_if(is_certain), args);
        if matches!(row.flow, Some(Flow::AddsItem | Flow::AddsEntry)) {
            self.add_contents(receiver, &result);
        }
        result.certain_only_if(is_certain)
    }

    fn call_builtin(&mut self, row: &Builtin, owner: &Shape, args: &'a Args) -> Shape {
        let flow = row.flow.filter(|_| args.names.is_empty());
        let item = owner.item().certain_only_if(flow.is_some());
        let [key, value] = owner.key_and_value();

        // Walks the arguments in order. For a callback, `last` is the shape of its result.
        let (mut previous, mut last) = (None, None::<Shape>);
        for (position, arg) in args.values.iter().enumerate() {
            let param = row.params.get(position).filter(|_| args.names.is_empty());
            // `reduce` can be called without its first argument, so a closure may come early.
            let is_callback = param.is_some_and(|it| it.ty == Type::Function)
                || flow == Some(Flow::Reduces) && position + 1 == args.values.len();
            let shape = if is_callback {
                let passed = match flow {
                    _ if row.on == Receiver::Global => vec![],
                    Some(Flow::MapsWithIndex) => vec![item.clone(), Shape::from(&Type::Long)],
                    Some(Flow::Reduces) => {
                        vec![last.clone().unwrap_or(item.clone()).uncertain(), item.clone()]
                    }
                    Some(Flow::Sorts) => vec![item.clone(), item.clone()],
                    Some(Flow::MapsValues) => vec![value.clone()],
                    _ => vec![item.clone()],
                };
                self.callback(arg, &passed, row)
            } else {
                self.expr(arg)
            };
            previous = last.replace(shape);
        }

        let declared = if row.returns == Type::Number { owner.ty() } else { &row.returns };
        self.found.has_computed_key |= row.returns == Type::Map && flow != Some(Flow::Counts);
        let mapped = last.unwrap_or_else(|| item.clone());
        let map = |key: Shape, value: Shape| Shape::map([(None, key, value)]);
        let result = match flow {
            None | Some(Flow::Visits) => Shape::unknown(),
            Some(Flow::Texts) => Shape::list(Shape::from(&Type::String)),
            Some(Flow::Numbers) => Shape::list(Shape::from(&Type::Number)),
            Some(Flow::Selects | Flow::Sorts) => Shape::list(item),
            Some(Flow::Picks) => item.uncertain(),
            Some(Flow::Maps | Flow::MapsWithIndex) if !args.values.is_empty() => {
                Shape::list(mapped)
            }
            Some(Flow::Maps) => Shape::list(item),
            Some(Flow::MapsWithIndex) => Shape::unknown(),
            Some(Flow::FlatMaps) => Shape::list(mapped.item().uncertain()),
            Some(Flow::Sums) => mapped.uncertain(),
            Some(Flow::Reduces) => mapped.join(&previous.unwrap_or_default()).uncertain(),
            Some(Flow::Chunks) => Shape::list(Shape::list(item)),
            Some(Flow::Pairs) if previous.is_some() => Shape::list(Shape::from(&Type::List)),
            Some(Flow::Pairs) => Shape::list(Shape::tuple(vec![item, mapped.item()])),
            Some(Flow::Groups) => map(mapped, Shape::list(item)),
            Some(Flow::Counts) => map(mapped, Shape::from(&Type::Int)),
            Some(Flow::MakesEntries) => {
                let [key, value] = [0, 1].map(|index| mapped.at(Some(&Literal::Int(index))));
                map(key, value)
            }
            Some(Flow::Keys) => Shape::list(key),
            Some(Flow::Values) => Shape::list(value),
            Some(Flow::PicksValue) => value,
            Some(Flow::MapsValues) => map(key, mapped),
            Some(Flow::Copies) => owner.clone().aliased(),
            Some(Flow::AddsItem) => Shape::list(item.join(&mapped)).aliased(),
            Some(Flow::AddsEntry) => owner.join(&map(previous.unwrap_or_default(), mapped)),
        };
        result.proven_to_be(declared)
    }

    /// Walks a function that a built-in calls with these arguments, and gives its result.
    fn callback(&mut self, callback: &'a Expr, args: &[Shape], row: &Builtin) -> Shape {
        self.found.has_escaping_function |= row.may_keep_closure && row.flow.is_none();
        let ExprKind::Closure(function) = callback.kind else {
            let callee = self.contained(callback);
            return self.apply(&callee, args);
        };
        // The built-in is the only caller of a closure that is written in its arguments.
        let params = &self.program[function].params;
        for (param, arg) in params.iter().zip(spread(args, params.len())) {
            self.declare(param.variable, arg);
        }
        self.function(function);
        self.results[function.0].clone()
    }
}

/// The built-in that a call most likely runs. If the receiver is unknown, `it.split(',')` still
/// must be the method of a String, and `it.map{ … }` that of any collection.
fn likely_builtin(receiver: &Type, name: &str) -> Option<&'static Builtin> {
    if let Some(row) = builtins::method(receiver, name) {
        return Some(row);
    }
    let mut rows = builtins::methods_named(name);
    let first = rows.next()?;
    let agrees = |other: &Builtin| {
        other.flow == first.flow
            && (other.returns == first.returns
                || other.returns.is_numeric() && first.returns.is_numeric())
    };
    rows.all(agrees).then_some(first)
}

/// Matches arguments to a number of parameters as a call does: a single list is spread over several
/// parameters, and a built-in passes several values to a single parameter as one list.
fn spread(args: &[Shape], params: usize) -> Vec<Shape> {
    match (args, params) {
        ([list], 2..) if matches!(list.ty(), Type::List | Type::Any) => {
            (0..).take(params).map(|index| list.at(Some(&Literal::Int(index)))).collect()
        }
        ([_, _, ..], 1) => vec![Shape::tuple(args.to_vec())],
        _ => args.iter().map(|arg| arg.clone().certain_only_if(args.len() == params)).collect(),
    }
}
