//! Which function a call of a method runs, where that is sure before the script starts.

use foldhash::{HashMap, HashSet};

use crate::analysis::Environment;
use crate::language::ir::{Callee, Expr, FunctionId, Program};
use crate::language::types::ClassId;

/// A method, by the class that declares it and its position there.
type Declaration = (ClassId, usize);

#[derive(Default)]
pub struct KnownMethods {
    functions: HashMap<Declaration, FunctionId>,
    /// It is unknown while more classes may come.
    overridden: Option<HashSet<Declaration>>,
}

impl KnownMethods {
    pub fn of(program: &Program, environment: &Environment, has_the_last_classes: bool) -> Self {
        let (mut functions, mut overridden) = (HashMap::default(), HashSet::default());
        for body in &program.classes {
            let parent = body.class.name.parent.get().map(|it| environment.class(it.id));
            for &(position, function) in &body.methods {
                functions.insert((body.class.id(), position), function);
                let inherited = parent.and_then(|parent| parent.methods.get(position));
                overridden.extend(inherited.map(|method| (method.owner, position)));
            }
        }
        Self { functions, overridden: has_the_last_classes.then_some(overridden) }
    }

    pub fn function(
        &self,
        callee: &Callee,
        args: &[Expr],
        environment: &Environment,
    ) -> Option<FunctionId> {
        let declared =
            |class, position| (environment.class(class).methods[position].owner, position);
        let declaration = match *callee {
            Callee::Function(_) => return None,
            Callee::Method(class, position) => declared(class, position),
            Callee::Virtual(position) => {
                let found = declared(args.first()?.ty.class()?.id, position);
                (!self.overridden.as_ref()?.contains(&found)).then_some(found)?
            }
        };
        self.functions.get(&declaration).copied()
    }
}
