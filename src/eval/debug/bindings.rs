//! Lets code typed into the debugger use the local variables of a stopped or failed call.
//!
//! The code is compiled as a REPL entry, which sees only globals. So each variable is copied into a
//! global of the same name and type, and copied back if the code assigns to it.

use super::scopes::{Address, LAST_MATCH, Variable};
use super::state::{Activation, Bindings, CopiedVariable, Inspection};
use crate::analysis::{Global, Mutability};
use crate::eval::machine::Interpreter;
use crate::language::syntax::ast::Name;
use crate::language::types::Type;
use crate::runtime::value::Value;

impl Interpreter {
    /// Starts an inspection of a call stack, given outermost call first, and selects the innermost
    /// call. `calls` must not be empty.
    pub(super) fn inspect(&mut self, calls: Vec<Activation>) {
        let innermost = calls.len() - 1;
        self.debug.inspection =
            Some(Inspection { calls, selected: 0, bindings: Bindings::default() });
        self.select_call(innermost);
    }

    /// Ends the inspection of a call stack, and restores the global names that its variables hid.
    /// Returns the calls, and the index of the one that was selected.
    pub(super) fn end_inspection(&mut self) -> (Vec<Activation>, usize) {
        let Some(inspection) = self.debug.inspection.take() else { return (Vec::new(), 0) };
        self.unbind(inspection.bindings);
        (inspection.calls, inspection.selected)
    }

    pub(super) fn select_call(&mut self, selected: usize) {
        let (calls, _) = self.end_inspection();
        let call = &calls[selected];
        let mut bindings = Bindings::default();
        // Hide each top-level variable whose declaration has not run yet, since it has no value.
        for (name, global) in &self.environment.globals.clone() {
            if matches!(*global, Global::Variable { index, .. } if self.globals[index].is_absent())
            {
                self.shadow(&mut bindings, name.clone(), None);
            }
        }
        let mut locals = self.locals(call.scopes.visible_at(call.stop_site));
        locals.retain(|it| call.read(it.address, &self.globals).is_some());
        self.bind(&mut bindings, &locals);
        bindings.copy_in(call, &mut self.globals);
        self.debug.inspection = Some(Inspection { calls, selected, bindings });
    }

    /// Removes the variables that are globals under their own names. Code typed into the debugger
    /// can use those directly, and needs temporary copies only of the rest.
    pub(super) fn locals<'v>(&self, mut variables: Vec<&'v Variable>) -> Vec<&'v Variable> {
        variables.retain(|it| match (it.address, self.environment.globals.get(&*it.name)) {
            (Address::Global(own), Some(&Global::Variable { index, .. })) => own != index,
            _ => true,
        });
        variables
    }

    pub(super) fn bind(&mut self, bindings: &mut Bindings, variables: &[&Variable]) {
        // In a method, a member of `this` hides a top-level variable of the same name.
        let this = variables.iter().find(|it| it.name.as_str() == "this");
        if let Some(class) = this.and_then(|this| this.ty.class()) {
            let class = self.environment.class(class.id).clone();
            class.member_names().for_each(|name| self.shadow(bindings, name.into(), None));
        }
        // The REPL keeps its last regex match, for `$1`, in a global. Bind a copy, so that a match
        // typed into the debugger does not overwrite it.
        if let Some(&Global::Variable { index, .. }) = self.environment.globals.get(LAST_MATCH) {
            self.bind_copy(bindings, LAST_MATCH, Type::Any, Address::Global(index));
        }
        variables
            .iter()
            .for_each(|it| self.bind_copy(bindings, &it.name, it.ty.clone(), it.address));
        self.make_room_for_globals();
    }

    fn bind_copy(&mut self, bindings: &mut Bindings, name: &str, ty: Type, from: Address) {
        let index = self.environment.add_nameless_global();
        let global = Global::Variable { index, ty, mutability: Mutability::Mutable };
        self.shadow(bindings, name.into(), Some(global));
        bindings.copies.push(CopiedVariable { from, global: index, original: Value::NULL });
    }

    fn shadow(&mut self, bindings: &mut Bindings, name: Name, meaning: Option<Global>) {
        let earlier = self.environment.globals.get(&name).cloned();
        self.set_meaning(name.clone(), meaning);
        bindings.shadowed.push((name, earlier));
    }

    pub(super) fn set_meaning(&mut self, name: Name, meaning: Option<Global>) {
        match meaning {
            Some(global) => self.environment.globals.insert_mut(name, global),
            None => _ = self.environment.globals.remove_mut(&name),
        }
    }

    fn unbind(&mut self, mut bindings: Bindings) {
        bindings.clear(&mut self.globals);
        for (name, earlier) in bindings.shadowed.into_iter().rev() {
            self.set_meaning(name, earlier);
        }
    }

    /// Runs `work`, which evaluates code typed into the debugger, and then writes its assignments
    /// back to the selected call's variables. If it fails, every variable gets its old value back.
    /// When no call stack is being inspected, this just runs `work`.
    pub fn in_selected_call<T, E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        if !self.debug.is_inspecting() {
            return work(self);
        }
        let (names, mut values) = (self.environment.globals.clone(), self.globals.clone());
        let result = work(self);
        if result.is_err() {
            self.environment.globals = names;
            self.globals[..values.len()].swap_with_slice(&mut values);
        }
        if let Some(Inspection { calls, selected, bindings }) = &mut self.debug.inspection {
            bindings.copy_back(&mut calls[*selected], &mut self.globals, result.is_err());
            bindings.copy_in(&calls[*selected], &mut self.globals);
        }
        result
    }
}

impl Bindings {
    pub(super) fn copy_in(&mut self, call: &Activation, globals: &mut [Value]) {
        for copy in &mut self.copies {
            copy.original = call.read(copy.from, globals).unwrap_or_default();
            // A regex match overwrites the saved-match object in place. Copy that object, so that a
            // match typed into the debugger does not change the script's `$1`.
            let state = copy.original.as_regex_state().map(|state| state.copy().into());
            globals[copy.global] = state.unwrap_or_else(|| copy.original.clone());
        }
    }

    /// Writes the temporary globals back to the call's variables that they were copied from. An
    /// unchanged one is skipped unless `is_forced`, since the debugger's code may have called a
    /// closure that assigned to the real variable.
    fn copy_back(&self, call: &mut Activation, globals: &mut [Value], is_forced: bool) {
        for CopiedVariable { from, global, original } in &self.copies {
            let value = globals[*global].clone();
            let is_unchanged = value.is_same_object(original)
                || value.to_literal().is_some_and(|it| Some(it) == original.to_literal());
            if value.as_regex_state().is_none() && (is_forced || !is_unchanged) {
                call.write(*from, globals, value);
            }
        }
    }

    /// Nulls the temporary globals that hold copies of a call's variables, which would otherwise
    /// keep the script's data alive.
    pub(super) fn clear(&mut self, globals: &mut [Value]) {
        for copy in &mut self.copies {
            copy.original = Value::NULL;
            globals[copy.global] = Value::NULL;
        }
    }
}
