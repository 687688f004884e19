//! Evaluates class constants. A constant may depend on those of any other class, even a subclass,
//! so each class's constants are evaluated on demand.

use super::{ClassDeclaration, Phase};
use crate::analysis::{Problem, Resolver};
use crate::language::ir::Member;
use crate::language::types::ClassId;

impl Resolver<'_> {
    pub fn evaluate_constants(&mut self, id: ClassId) {
        self.lay_out(id);
        let Some(class) = self.begin_phase(id, Phase::Constants) else { return };
        let outer_and_parent = [self.environment.classes[id.0].outer, self.parent_of(id)];
        outer_and_parent.into_iter().flatten().for_each(|other| self.evaluate_constants(other));
        self.in_context(class.context(), |this| {
            this.inherit_constants(&class);
            for field in class.fields() {
                let Some(value) = field.constant() else { continue };
                let ty = field.ty.map(|ty| this.ty(ty));
                let literal = this.constant(ty.as_ref(), value);
                this.name_member(id, field.name, Member::Constant(literal));
            }
        });
    }

    /// Copies inherited constants down every class hierarchy again, once all are evaluated. A
    /// subclass that its parent's constants refer to was evaluated early, and missed the later
    /// ones.
    pub fn inherit_all_constants(&mut self, classes: &[ClassDeclaration]) {
        let mut parents_first: Vec<&ClassDeclaration> = classes.iter().collect();
        parents_first.sort_by_cached_key(|it| self.environment.class(it.id).depth);
        for class in parents_first {
            self.in_context(class.context(), |this| this.inherit_constants(class));
        }
    }

    fn inherit_constants(&mut self, class: &ClassDeclaration) {
        let Some(parent) = self.parent_of(class.id) else { return };
        let mut constants = self.environment.class(parent).constants.clone();
        for own in class.own_members() {
            match self.environment.class(class.id).member(&own.name) {
                Some(constant @ Member::Constant(_)) => {
                    constants.insert_mut(own.name.clone(), constant.clone());
                }
                Some(_) if constants.contains_key(&own.name) => {
                    self.report(Problem::MemberClash(own.name.clone()), own.span);
                }
                _ => {}
            }
        }
        self.layout_mut(class.id).constants = constants;
    }
}
