//! Lets a REPL entry inline the small functions and methods of earlier entries.
//!
//! Only a program's own functions can be inlined. So the environment keeps a copy of each small one,
//! and an entry that may call it gets a copy of that. A function may have been redefined by the time
//! of the call, which the guard of the inlined call detects.

use std::rc::Rc;

use foldhash::HashSet;

use super::LARGEST_INLINED;
use crate::analysis::Environment;
use crate::language::ir::{
    Callee, Class, Definition, Expr, ExprKind, FunctionId, Home, Member, Program,
};
use crate::language::types::ClassId;

/// How many levels of calls are followed from the entry's own code. Deeper inlining gains little, and
/// would make each entry of a long session slow to compile.
const DEEPEST_CALL: usize = 3;
/// How many of the latest classes are searched for a method, so that an entry takes no longer to
/// compile in a long session.
const CLASSES_SEARCHED: usize = 64;

pub fn run(program: &mut Program, environment: &mut Environment) {
    let own = program.definitions();
    copy_earlier(program, environment, own.iter().map(|it| it.0).collect());
    for (definition, id) in own {
        let mut kept = Program::default();
        if !program[id].body.is_larger_than(LARGEST_INLINED)
            && let Some(copy) = kept.add_copy(program, id)
        {
            environment.small_functions.insert_mut(definition, (Rc::new(kept), copy));
        } else {
            environment.small_functions.remove_mut(&definition);
        }
    }
}

/// Copies the functions that the program may call, and those that they may call in turn, except
/// for the definitions that are `present` already.
fn copy_earlier(
    program: &mut Program,
    environment: &Environment,
    mut present: HashSet<Definition>,
) {
    let mut callers: Vec<FunctionId> = program.function_ids().collect();
    for _ in 0..DEEPEST_CALL {
        let code = callers.drain(..).flat_map(|id| program[id].body.descendants());
        let called: Vec<_> = code.flat_map(|it| callees(program, environment, it)).collect();
        for definition in called.into_iter().filter(|&it| present.insert(it)) {
            if let Some((kept, id)) = environment.small_functions.get(&definition)
                && let Some(copy) = program.add_copy(kept, *id)
            {
                program.copies.push((definition, copy));
                callers.push(copy);
            }
        }
    }
}

/// The globals or the methods that `expr` may call.
fn callees(program: &Program, environment: &Environment, expr: &Expr) -> Vec<Definition> {
    let name_at = |class, position| &environment.class(class).methods[position].name;
    let name = match expr.kind {
        ExprKind::Call(ref callee, _)
            if let Some(Home::Global(index)) = callee.as_variable().map(|it| program[it].home) =>
        {
            return vec![Definition::Global(index)];
        }
        ExprKind::CallKnown { callee: Callee::Method(class, position), .. } => {
            name_at(class, position)
        }
        ExprKind::CallKnown { callee: Callee::Virtual(position), ref args, .. }
            if let Some(class) = args.first().and_then(|this| this.ty.class()) =>
        {
            name_at(class.id, position)
        }
        ExprKind::CallMethod(ref call) if environment.is_declared_in_a_class(&call.name) => {
            &call.name
        }
        _ => return Vec::new(),
    };
    let method = |class: &Class| match *class.member(name)? {
        Member::Method(position) => Some(class.definition_of(position)),
        _ => None,
    };
    let latest = (0..environment.class_count()).rev().take(CLASSES_SEARCHED);
    latest.filter_map(|id| method(environment.class(ClassId(id)))).collect()
}
