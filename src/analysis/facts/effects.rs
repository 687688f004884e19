//! What evaluating an expression may do besides producing a value or failing.

use std::ops::BitOrAssign;

use super::Facts;
use crate::language::ir::{
    Expr, ExprKind, Home, MethodCall, Place, Program, UpdateForm, VariableId,
};
use crate::language::syntax::operator::BinaryOp;
use crate::language::types::Type;
use crate::runtime::builtins;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// Whether the expression may modify a list, map, array or instance, or do input or output.
    pub changes_data: bool,
    /// Whether the expression may call any of the script's functions. This implies `changes_data`.
    pub runs_code: bool,
    /// Whether the expression contains a `return`.
    pub returns: bool,
    /// A Bloom filter of the variables that the expression assigns, other than through calls. A
    /// false positive only prevents an optimisation.
    assigned: u64,
}

impl Effects {
    pub(super) const UNKNOWN: Self =
        Self { changes_data: true, runs_code: true, returns: true, assigned: u64::MAX };

    /// Whether the expression changes nothing, so that it may be evaluated early, or twice.
    pub fn are_none(self) -> bool {
        !self.changes_data && self.assigned == 0
    }

    pub(super) fn assigns(self, program: &Program, variable: VariableId) -> bool {
        self.assigned & bit(program, variable) != 0
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        self.changes_data |= other.changes_data;
        self.runs_code |= other.runs_code;
        self.returns |= other.returns;
        self.assigned |= other.assigned;
    }
}

/// The variable's bit in the Bloom filter `Effects::assigned`. Each mention of a global has its own
/// `VariableId`, so a global is hashed by its index instead. That counts down from the highest bit,
/// so that in a short program no global collides with a local.
fn bit(program: &Program, variable: VariableId) -> u64 {
    let number = if let Home::Global(index) = program[variable].home { !index } else { variable.0 };
    1 << (number % 64)
}

/// The side effects of one operation, other than assigning to a variable, in increasing order:
/// none, modifying data, or running arbitrary script code.
#[derive(PartialEq, PartialOrd)]
enum Reach {
    Nothing,
    Data,
    Code,
}

impl Facts<'_> {
    /// The effects of an expression, excluding its operands', and any variable that it assigns.
    pub(super) fn own_effects(&self, expr: &Expr) -> (Effects, Option<VariableId>) {
        let assigned = match &expr.kind {
            ExprKind::Assign(Place::Variable(variable), _)
            | ExprKind::ReadOrCreate(Place::Variable(variable), _) => Some(*variable),
            ExprKind::Update(update) if let Place::Variable(it) = update.place => Some(it),
            ExprKind::RegexMatch(regex) | ExprKind::Substitute(regex, _) => Some(regex.state),
            _ => None,
        };
        let (assigned, reach) = (assigned.filter(|&it| self.may_change(it)), self.reach(expr));
        let effects = Effects {
            changes_data: reach >= Reach::Data,
            runs_code: reach == Reach::Code,
            returns: matches!(expr.kind, ExprKind::Return(_)),
            assigned: assigned.map_or(0, |variable| bit(self.program, variable)),
        };
        (effects, assigned)
    }

    /// Classifies the side effects of `expr`'s own operation, without those of its operands. There
    /// is no `_` arm, so that whoever adds a kind of expression must state its effects.
    fn reach(&self, expr: &Expr) -> Reach {
        use ExprKind::*;

        // Converting a value to text may call the `toString()` of an instance inside it.
        let has_plain_text = |it: &Expr| {
            let ty = self.type_of(it);
            ty.is_numeric() || matches!(ty, Type::Boolean | Type::String) || it.is_null()
        };
        let code_unless = |is_harmless| if is_harmless { Reach::Nothing } else { Reach::Code };
        match &expr.kind {
            Invalid
            | Literal(_)
            | Read(_)
            | Group(..)
            | List(_)
            | Map(_)
            | NewArray(_)
            | Closure(_)
            | Builtin(_)
            | StaticMember(..)
            | BoundMethod(..)
            | Unary(..)
            | Relation(..)
            | InstanceOf(..)
            | Not(_)
            | And(..)
            | Or(..)
            | Default(..)
            | NullSafe(_)
            | Block(_)
            | If(..)
            | Loop(_)
            | Break(_)
            | Continue(_)
            | Return(_)
            | Embedded(_)
            | EagerChain(..)
            | Assign(Place::Variable(_), _) => Reach::Nothing,
            // These set only the variables that they introduce.
            Declare(..) | ForEach(_) | Matches(..) | Switch(_) => Reach::Nothing,
            Binary(op, left, right) | Wrapping(op, left, right) => {
                let never_joins_text = matches!(self.type_of(left), Type::List | Type::Map)
                    || self.type_of(left).is_numeric();
                code_unless(*op != BinaryOp::Add || never_joins_text || has_plain_text(right))
            }
            Template(parts) => code_unless(parts.iter().all(has_plain_text)),
            AddText(only, _) | Die(only) => code_unless(has_plain_text(only)),
            // Converting a map to an instance runs the initialisers of its fields.
            Convert(..) => code_unless(expr.ty.is_primitive()),
            CallMethod(call) => code_unless(self.is_pure_builtin(call)),
            Update(update) if update.place_type.is_primitive() => match update.place {
                Place::Variable(_) => Reach::Nothing,
                _ => Reach::Data,
            },
            // `+=` changes a list or a map in place, but `++` accepts only numbers.
            Update(update) => match (&update.place, update.form) {
                (Place::Variable(_), UpdateForm::Prefix | UpdateForm::Postfix) => Reach::Nothing,
                _ => Reach::Code,
            },
            ReadOrCreate(Place::Variable(variable), _) if !self.may_change(*variable) => {
                Reach::Nothing
            }
            Assign(Place::Field(..), _) | RegexMatch(_) | Substitute(..) => Reach::Data,
            Assign(Place::Member(_), _)
            | ReadOrCreate(..)
            | New(..)
            | FromJson(_)
            | Call(..)
            | CallKnown { .. }
            | CallBuiltin(..)
            | Print { .. }
            | Eval { .. } => Reach::Code,
        }
    }

    /// Whether the call certainly runs a built-in that has no side effects. The receiver's type
    /// must be proven, since an instance or a map may have its own function of the same name.
    fn is_pure_builtin(&self, call: &MethodCall) -> bool {
        let receiver = self.type_of(&call.receiver);
        (receiver.is_numeric() || matches!(receiver, Type::String | Type::List | Type::Array(_)))
            && builtins::method(receiver, &call.name).is_some_and(|builtin| builtin.is_pure)
            && call.args.values.iter().all(|arg| self.type_of(arg).is_primitive())
    }
}
