//! Turns the resolved tree into nodes.
//!
//! Only lowering chooses fast paths. Each is a named rule that says when it is valid, and one
//! switch, `has_fast_paths`, turns them all off.

mod call;
mod control;
mod effects;
mod element;
mod expr;
mod inline;
mod operator;
mod place;
mod recursion;
mod storage;
mod update;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use self::storage::Plan;
use super::class::ClassCode;
use super::frame::Storage;
use super::interpreter::{Interpreter, World};
use super::node::{Node, Operand};
use super::nodes::assign::{Declare, DefaultArgument, Definition};
use super::nodes::control::Block;
use super::nodes::recursion::Memoised;
use super::routine::{Callable, Routine, Shape, StaticFunction};
use crate::analysis::{Environment, Role};
use crate::language::ir::{self, ClassBody, FunctionId, Home, Literal, Program, VariableId};
use crate::runtime::value::Value;

/// Adds a program's functions and classes to the interpreter, and gives its main routine.
pub(super) fn load(
    interpreter: &mut Interpreter,
    program: &Program,
    role: Role,
    world: World,
) -> Rc<Routine> {
    let plan = Plan::new(interpreter, program, role, world);
    interpreter.environment.global_count += plan.globals.len();
    let mut lowerer = Lowerer {
        program,
        plan: &plan,
        environment: &interpreter.environment,
        has_fast_paths: interpreter.has_fast_paths,
        frame: FrameLayout::default(),
    };
    for &function in &plan.static_functions {
        let routine = Rc::new(lowerer.routine(function));
        let value = Callable::Script(Rc::clone(&routine)).into_function([]);
        interpreter.functions.push(StaticFunction { routine, value });
    }

    // A class starts from its parent's code, so parents go first.
    let mut bodies: Vec<&ClassBody> = program.classes.iter().collect();
    bodies.sort_by_key(|body| body.class.name.lineage().count());
    let mut classes: HashMap<usize, Rc<ClassCode>> = HashMap::default();
    for body in bodies {
        let parent = body
            .class
            .name
            .parent
            .get()
            .and_then(|it| interpreter.classes.get(it.id.0).or(classes.get(&it.id.0)));
        let code = lowerer.class(body, parent.map(|parent| &**parent));
        classes.insert(body.class.id().0, Rc::new(code));
    }
    interpreter.classes.extend((interpreter.classes.len()..).map_while(|id| classes.remove(&id)));
    Rc::new(lowerer.routine(FunctionId::MAIN))
}

struct Lowerer<'a> {
    program: &'a Program,
    plan: &'a Plan,
    environment: &'a Environment,
    has_fast_paths: bool,
    frame: FrameLayout,
}

/// The slots of the function being lowered. They are given out as a stack: a block's variables and
/// a call's arguments take the next free ones, and give them back when they are done.
#[derive(Default)]
struct FrameLayout {
    variables: HashMap<VariableId, Storage>,
    top: usize,
    size: usize,
    /// The function that owns the frame, unless a copy of some function is being lowered.
    copyable: Option<FunctionId>,
}

impl Lowerer<'_> {
    /// Tries a fast path, unless they are turned off.
    fn fast<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.has_fast_paths { rule(self) } else { None }
    }

    fn take_slot(&mut self) -> usize {
        self.frame.top += 1;
        self.frame.size = self.frame.size.max(self.frame.top);
        self.frame.top - 1
    }

    /// Does some work, and frees the slots that it took.
    fn with_own_slots<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.frame.top;
        let result = work(self);
        self.frame.top = top;
        result
    }

    fn global(&self, variable: VariableId) -> Option<Storage> {
        match self.program[variable].home {
            Home::Global(index) => Some(Storage::Global(index)),
            Home::Local(_) | Home::TopLevel => {
                self.plan.globals.get(&variable).copied().map(Storage::Global)
            }
        }
    }

    /// Gives a new variable its place.
    fn allocate(&mut self, variable: VariableId) -> Definition {
        Definition(self.global(variable).unwrap_or_else(|| {
            let slot = self.take_slot();
            self.place_in(variable, slot)
        }))
    }

    fn place_in(&mut self, variable: VariableId, slot: usize) -> Storage {
        let storage = if self.plan.is_shared(variable) {
            Storage::SlotCell(slot)
        } else {
            Storage::Slot(slot)
        };
        self.frame.variables.insert(variable, storage);
        storage
    }

    fn storage(&self, variable: VariableId) -> Storage {
        self.global(variable).unwrap_or_else(|| self.frame.variables[&variable])
    }

    /// Lowers a function that has a frame of its own.
    fn routine(&mut self, id: FunctionId) -> Routine {
        let frame = FrameLayout { copyable: Some(id), ..FrameLayout::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        for (index, &variable) in self.plan.captures(id).iter().enumerate() {
            let is_shared = self.plan.is_shared_for(variable, id, self.program);
            let storage =
                if is_shared { Storage::CapturedCell(index) } else { Storage::Captured(index) };
            self.frame.variables.insert(variable, storage);
        }
        let mut routine = self.routine_here(id);
        if let Some(varying) = self.fast(|this| this.memo_key(id)) {
            routine.body = Box::new(Memoised::new(routine.body, varying));
        }
        self.frame = outer;
        routine
    }

    /// Lowers a function whose parameters are the next free slots of the current frame.
    fn routine_here(&mut self, id: FunctionId) -> Routine {
        let slots = self.program[id].params.iter().map(|_| self.take_slot()).collect();
        self.routine_on(id, slots)
    }

    /// Lowers a function whose parameters are these slots of the current frame.
    fn routine_on(&mut self, id: FunctionId, slots: Vec<usize>) -> Routine {
        let function = &self.program[id];
        let own_name = self.plan.own_name(id);
        if let Some(variable) = own_name {
            let slot = self.take_slot();
            self.frame.variables.insert(variable, Storage::Slot(slot));
        }
        let params = function.params.iter().zip(slots);
        let prologue: Vec<_> =
            params.flat_map(|(param, slot)| self.prologue(param, slot)).collect();
        let body = self.result(&function.body);
        Routine {
            name: function.name.clone(),
            source: Arc::clone(&function.source),
            signature: Rc::clone(&function.signature),
            body: sequence(prologue, body).boxed(),
            frame_size: self.frame.size as u32,
            needs_itself: own_name.is_some(),
            shape: Shape::of(&function.signature),
        }
    }

    /// What a parameter needs before the body runs: its default, and a cell if it is shared.
    fn prologue(&mut self, param: &ir::Param, slot: usize) -> Vec<Box<dyn Node>> {
        let mut steps: Vec<Box<dyn Node>> = Vec::new();
        if let Some(default) = &param.default {
            steps.push(Box::new(DefaultArgument { slot, value: self.expr(default) }));
        }
        if let storage @ Storage::SlotCell(_) = self.place_in(param.variable, slot) {
            steps.push(Box::new(Declare {
                variable: Definition(storage),
                value: Operand::Slot(slot),
            }));
        }
        steps
    }

    fn class(&mut self, body: &ClassBody, parent: Option<&ClassCode>) -> ClassCode {
        let layout = Rc::clone(self.environment.class(body.class.id()));
        let (mut methods, mut blank, mut initialisers) = match parent {
            Some(parent) => {
                (parent.methods.clone(), parent.blank.to_vec(), parent.initialisers.clone())
            }
            None => Default::default(),
        };
        for &(slot, function) in &body.methods {
            let routine = Rc::new(self.routine(function));
            match methods.get_mut(slot) {
                Some(overridden) => *overridden = routine,
                None => methods.push(routine),
            }
        }
        blank.extend(
            layout.fields[blank.len()..].iter().map(|it| Value::from(&Literal::blank(&it.ty))),
        );
        for &(index, function) in &body.initialisers {
            initialisers.push((index, Rc::new(self.routine(function))));
        }
        ClassCode { layout, methods, blank: blank.into(), initialisers }
    }
}

fn sequence(statements: Vec<Box<dyn Node>>, last: Operand) -> Operand {
    if statements.is_empty() {
        last
    } else {
        Operand::of(Block { statements: statements.into(), last })
    }
}
