//! Lowers classes: their methods and the defaults of their fields.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::lowerer::{Lowerer, Substitutes};
use crate::eval::machine::ClassCode;
use crate::language::ir::ClassBody;

impl<S: Substitutes> Lowerer<'_, S> {
    /// Appends the program's classes to those of earlier scripts. A class's id is its index.
    pub fn add_classes(&mut self, classes: &mut Vec<Rc<ClassCode>>) {
        // A class starts with a copy of its parent's method table, so lower parents first.
        let mut bodies: Vec<&ClassBody> = self.program.classes.iter().collect();
        bodies.sort_by_cached_key(|body| body.class.depth);
        let mut added: HashMap<usize, Rc<ClassCode>> = HashMap::default();
        for body in bodies {
            let parent = body.class.name.parent.get();
            let parent = parent.and_then(|it| classes.get(it.id.0).or(added.get(&it.id.0)));
            let code = self.class(body, parent.map(|parent| &**parent));
            added.insert(body.class.id().0, Rc::new(code));
        }
        classes.extend((classes.len()..).map_while(|id| added.remove(&id)));
    }

    fn class(&mut self, body: &ClassBody, parent: Option<&ClassCode>) -> ClassCode {
        let layout = Rc::clone(self.environment.class(body.class.id()));
        let (mut methods, mut initialisers) =
            parent.map(|it| (it.methods.clone(), it.initialisers.clone())).unwrap_or_default();
        for &(position, function) in &body.methods {
            methods.set(position, Rc::new(self.routine(function)));
        }
        for &(index, function) in &body.initialisers {
            initialisers.push((index, Rc::new(self.routine(function))));
        }
        ClassCode { layout, methods, blank: OnceCell::new(), initialisers }
    }
}
