//! Copies a function from one program to another, so that the second can inline it.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Access, Args, Callee, Expr, ExprKind, Function, FunctionId, FunctionKind, Home, MethodCall,
    Param, Place, Program, Variable, VariableId,
};

impl Program {
    /// Adds a copy of a function of `from`, with variables of its own.
    ///
    /// Returns `None`, having added nothing, if the function uses a variable other than its own and
    /// the globals, or has a kind of expression that small functions seldom need, such as a closure,
    /// a loop or a regex.
    pub fn add_copy(&mut self, from: &Self, id: FunctionId) -> Option<FunctionId> {
        let mut copier = Copier {
            from,
            original: id,
            copy: FunctionId(self.functions.len()),
            first_variable: self.variables.len(),
            variables: Vec::new(),
            new_ids: HashMap::default(),
        };
        self.functions.push(copier.function()?);
        self.variables.append(&mut copier.variables);
        Some(copier.copy)
    }
}

struct Copier<'a> {
    from: &'a Program,
    original: FunctionId,
    copy: FunctionId,
    /// The id that the first of `variables` will have.
    first_variable: usize,
    variables: Vec<Variable>,
    new_ids: HashMap<VariableId, VariableId>,
}

impl Copier<'_> {
    fn function(&mut self) -> Option<Function> {
        let function = &self.from[self.original];
        let param = |param: &Param| {
            let default =
                param.default.as_ref().map_or(Some(None), |it| self.expr(it).map(Some))?;
            Some(Param { variable: self.variable(param.variable)?, default })
        };
        Some(Function {
            name: function.name.clone(),
            declaration: function.declaration,
            kind: FunctionKind::Outermost,
            parent: None,
            source: Arc::clone(&function.source),
            signature: Rc::clone(&function.signature),
            params: function.params.iter().map(param).collect::<Option<_>>()?,
            body: self.expr(&function.body)?,
            outer_variables: Vec::new(),
        })
    }

    fn variable(&mut self, id: VariableId) -> Option<VariableId> {
        if !self.new_ids.contains_key(&id) {
            let variable = &self.from[id];
            let home = match variable.home {
                Home::Local(owner) if owner == self.original => Home::Local(self.copy),
                global @ Home::Global(_) => global,
                _ => return None,
            };
            self.new_ids.insert(id, VariableId(self.first_variable + self.variables.len()));
            self.variables.push(Variable { home, function: None, ..variable.clone() });
        }
        Some(self.new_ids[&id])
    }

    fn expr(&mut self, expr: &Expr) -> Option<Expr> {
        Some(Expr { kind: self.kind(&expr.kind)?, ty: expr.ty.clone(), ..*expr })
    }

    fn boxed(&mut self, expr: &Expr) -> Option<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn exprs(&mut self, exprs: &[Expr]) -> Option<Vec<Expr>> {
        exprs.iter().map(|it| self.expr(it)).collect()
    }

    fn pairs(&mut self, pairs: &[(Expr, Expr)]) -> Option<Vec<(Expr, Expr)>> {
        pairs.iter().map(|(a, b)| Some((self.expr(a)?, self.expr(b)?))).collect()
    }

    fn args(&mut self, args: &Args) -> Option<Args> {
        Some(Args { values: self.exprs(&args.values)?, names: args.names.clone() })
    }

    fn place(&mut self, place: &Place) -> Option<Place> {
        Some(match place {
            Place::Variable(id) => Place::Variable(self.variable(*id)?),
            Place::Field(target, position) => Place::Field(self.boxed(target)?, *position),
            Place::Member(it) => {
                let (target, key) = (self.expr(&it.target)?, self.expr(&it.key)?);
                Place::Member(Box::new(Access { target, key, ..**it }))
            }
        })
    }

    fn kind(&mut self, kind: &ExprKind) -> Option<ExprKind> {
        use ExprKind::*;

        Some(match kind {
            Literal(literal) => Literal(literal.clone()),
            Template(parts) => Template(self.exprs(parts)?),
            List(items) => List(self.exprs(items)?),
            Map(entries) => Map(self.pairs(entries)?),
            New(class, fields) => {
                let fields = fields.iter().map(|(at, value)| Some((*at, self.expr(value)?)));
                New(*class, fields.collect::<Option<_>>()?)
            }
            Read(place) => Read(self.place(place)?),
            ReadOrCreate(place, container) => ReadOrCreate(self.place(place)?, *container),
            Declare(id, value) => Declare(self.variable(*id)?, self.boxed(value)?),
            Assign(place, value) => Assign(self.place(place)?, self.boxed(value)?),
            Update(it) => {
                let (place, operand) = (self.place(&it.place)?, self.expr(&it.operand)?);
                let place_type = it.place_type.clone();
                Update(Box::new(super::Update { place, place_type, operand, ..**it }))
            }
            Unary(op, operand) => Unary(*op, self.boxed(operand)?),
            Binary(op, left, right) => Binary(*op, self.boxed(left)?, self.boxed(right)?),
            Wrapping(op, left, right) => Wrapping(*op, self.boxed(left)?, self.boxed(right)?),
            AddText(left, text) => AddText(self.boxed(left)?, text.clone()),
            Relation(op, left, right) => Relation(*op, self.boxed(left)?, self.boxed(right)?),
            Not(operand) => Not(self.boxed(operand)?),
            And(left, right) => And(self.boxed(left)?, self.boxed(right)?),
            Or(left, right) => Or(self.boxed(left)?, self.boxed(right)?),
            Default(left, right) => Default(self.boxed(left)?, self.boxed(right)?),
            NullSafe(operand) => NullSafe(self.boxed(operand)?),
            Convert(how, value) => Convert(*how, self.boxed(value)?),
            InstanceOf(value, ty) => InstanceOf(self.boxed(value)?, ty.clone()),
            Block(it) => Block(super::Block {
                implicit: it.implicit.iter().map(|&id| self.variable(id)).collect::<Option<_>>()?,
                statements: self.exprs(&it.statements)?,
            }),
            If(arms, otherwise) => If(self.pairs(arms)?, self.boxed(otherwise)?),
            Return(value) => Return(self.boxed(value)?),
            Embedded(body) => Embedded(self.boxed(body)?),
            Call(callee, args) => Call(self.boxed(callee)?, self.args(args)?),
            CallKnown {
                callee: callee @ (Callee::Virtual(_) | Callee::Method(..)),
                args,
                absent,
            } => CallKnown { callee: *callee, args: self.exprs(args)?, absent: *absent },
            CallBuiltin(id, args) => CallBuiltin(*id, self.args(args)?),
            CallMethod(it) => {
                let (receiver, args) = (self.expr(&it.receiver)?, self.args(&it.args)?);
                CallMethod(Box::new(MethodCall { receiver, name: it.name.clone(), args, ..**it }))
            }
            Die(message) => Die(self.boxed(message)?),
            _ => return None,
        })
    }
}
