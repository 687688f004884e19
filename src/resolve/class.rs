//! Classes, in three steps, so that each can mention any other: all are given identities, then
//! layouts, and only then is their code resolved.

use std::mem;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::environment::ClassInfo;
use super::namespace::qualified;
use super::{Body, Context, Problem, Resolver};
use crate::builtins;
use crate::ir::{
    self, Class, ClassBody, Expr, ExprKind, Field, FunctionId, FunctionKind, Member, Method,
};
use crate::syntax::ast::{self, Ident};
use crate::types::{ClassId, ClassName, Param, Signature, Type};

/// Every class has a static method of this name, unless it declares its own.
const FROM_JSON: &str = "fromJson";

/// A class that has an identity, and awaits the other two steps.
#[derive(Clone)]
pub(super) struct ClassDeclaration {
    id: ClassId,
    file: usize,
    syntax: Rc<ast::Class>,
    has_layout: bool,
}

impl ClassDeclaration {
    fn context(&self) -> Context {
        Context { file: self.file, class: Some(self.id), ..Context::default() }
    }
}

/// One field, out of a declaration that may have several.
struct FieldSyntax<'a> {
    modifiers: ast::Modifiers,
    ty: Option<&'a ast::TypeExpr>,
    name: &'a Ident,
    default: Option<&'a ast::Expr>,
    /// Which item of the default is this field's, in `def (a, b) = pair`.
    position: Option<usize>,
}

fn field_syntax(class: &ast::Class) -> impl Iterator<Item = FieldSyntax<'_>> {
    class.fields.iter().flat_map(|fields| -> Vec<FieldSyntax> {
        match fields {
            ast::Fields::Variables(ast::Variables { modifiers, ty, names }) => names
                .iter()
                .map(|(name, default)| FieldSyntax {
                    modifiers: *modifiers,
                    ty: ty.as_ref(),
                    name,
                    default: default.as_ref(),
                    position: None,
                })
                .collect(),
            ast::Fields::Destructure(ast::Destructure { names, value }) => (0..)
                .zip(names)
                .map(|(position, (ty, name))| FieldSyntax {
                    modifiers: ast::Modifiers::default(),
                    ty: ty.as_ref(),
                    name,
                    default: value.as_ref(),
                    position: Some(position),
                })
                .collect(),
        }
    })
}

impl Resolver<'_> {
    /// Gives identities to a class and those inside it, and takes their syntax for later.
    pub(super) fn declare_class(
        &mut self,
        class: &mut ast::Class,
        outer: Option<ClassId>,
    ) -> ClassId {
        let id = ClassId(self.environment.classes.len());
        let prefixes = match outer.map(|id| &self.environment.class(id).name) {
            Some(outer) => [outer.name.clone(), outer.full_name.clone()],
            None => [self.namespace().package.clone(), self.script_as_class()],
        };
        let [name, full_name] = prefixes.map(|prefix| qualified(&prefix, &class.name.name));
        let name = ClassName { id, name, full_name, parent: OnceLock::new() };
        let layout = Rc::new(Class::new(Arc::new(name)));
        self.environment.classes.push(ClassInfo { layout, outer, inner: HashMap::default() });

        let syntax = Rc::new(ast::Class {
            name: class.name.clone(),
            parent: class.parent.take(),
            fields: mem::take(&mut class.fields),
            methods: mem::take(&mut class.methods),
            classes: Vec::new(),
        });
        let file = self.context.file;
        self.unfinished_classes.push(ClassDeclaration { id, file, syntax, has_layout: false });
        for inner in &mut class.classes {
            let inner_id = self.declare_class(inner, Some(id));
            if self.environment.classes[id.0]
                .inner
                .insert(inner.name.name.clone(), inner_id)
                .is_some()
            {
                self.report(Problem::AlreadyDeclared(inner.name.name.clone()), inner.name.span);
            }
        }
        id
    }

    /// The package, and after it the name of the file if that is a script's.
    fn script_as_class(&self) -> String {
        let (package, file) = (&self.namespace().package, Path::new(&self.source().name));
        match file.extension().and(file.file_stem()).filter(|_| self.context.file == 0) {
            Some(stem) => qualified(package, &stem.to_string_lossy()),
            None => package.clone(),
        }
    }

    pub(super) fn finish_classes(&mut self) {
        if mem::replace(&mut self.is_laying_out, true) {
            return;
        }
        // A layout may load more classes, which join the list.
        let mut next = 0;
        while let Some(id) = self.unfinished_classes.get(next).map(|class| class.id) {
            self.lay_out(id);
            next += 1;
        }
        self.is_laying_out = false;

        // Defaults come first, since they give `var` fields the types that methods rely on.
        let classes = mem::take(&mut self.unfinished_classes);
        let initialisers: Vec<_> = classes.iter().map(|class| self.initialisers(class)).collect();
        for (class, initialisers) in classes.iter().zip(initialisers) {
            let methods = self.methods(class);
            let class = Rc::clone(self.environment.class(class.id));
            self.program.classes.push(ClassBody { class, methods, initialisers });
        }
    }

    /// Does nothing for a class that has its layout, or is in the midst of getting it.
    pub(super) fn lay_out(&mut self, id: ClassId) {
        let mut waiting = self.unfinished_classes.iter_mut().filter(|class| !class.has_layout);
        let Some(class) = waiting.find(|class| class.id == id) else { return };
        class.has_layout = true;
        let class = class.clone();
        if let Some(outer) = self.environment.classes[id.0].outer {
            self.lay_out(outer);
        }
        if let Some(path) = &class.syntax.parent {
            let outer = Context { class: self.environment.classes[id.0].outer, ..class.context() };
            self.in_context(outer, |this| this.inherit(id, path, &class.syntax.name));
        }
        self.in_context(class.context(), |this| {
            field_syntax(&class.syntax).for_each(|field| this.add_field(id, &field));
            class.syntax.methods.iter().for_each(|method| this.add_method(id, method));
            this.add_from_json(&class);
        });
    }

    fn layout_mut(&mut self, id: ClassId) -> &mut Class {
        Rc::make_mut(&mut self.environment.classes[id.0].layout)
    }

    fn inherit(&mut self, id: ClassId, path: &[Ident], at: &Ident) {
        let Some(ty) = self.class_at(path) else { return };
        let Some(parent) = ty.class() else {
            return self.report(Problem::BuiltInClass(ty), at.span);
        };
        let name = Arc::clone(&self.environment.class(id).name);
        if parent.descends_from(&name) {
            return self.report(Problem::CyclicInheritance(Type::Instance(name)), at.span);
        }
        name.parent.get_or_init(|| Arc::clone(parent));
        self.lay_out(parent.id);
        *self.layout_mut(id) = Class { name, ..Class::clone(self.environment.class(parent.id)) };
    }

    fn add_field(&mut self, id: ClassId, syntax: &FieldSyntax) {
        let (name, ty) = (syntax.name, syntax.ty.map(|ty| self.ty(ty)));
        let member = match syntax.default {
            Some(value) if syntax.modifiers.is_const => {
                Member::Constant(self.constant(ty.as_ref(), value))
            }
            _ => {
                let fields = &mut self.layout_mut(id).fields;
                fields.push(Field {
                    name: (*name.name).into(),
                    ty: ty.unwrap_or(Type::Any),
                    is_final: syntax.modifiers.is_final,
                    has_default: syntax.default.is_some(),
                });
                Member::Field(fields.len() - 1)
            }
        };
        let is_constant = |member: &Member| matches!(member, Member::Constant(_));
        let may_hide =
            is_constant(&member) && self.inherited(id, &name.name).is_some_and(is_constant);
        let replaced = self.layout_mut(id).members.insert(name.name.clone(), member);
        let is_built_in = builtins::method(&self.environment.class(id).ty(), &name.name).is_some();
        if is_built_in || (replaced.is_some() && !may_hide) {
            self.report(Problem::MemberClash(name.name.clone()), name.span);
        }
    }

    fn inherited(&self, id: ClassId, name: &str) -> Option<&Member> {
        self.environment.class(self.environment.class(id).name.parent.get()?.id).member(name)
    }

    fn add_method(&mut self, id: ClassId, syntax: &ast::Function) {
        let name = &syntax.name;
        let method = Method {
            name: (*name.name).into(),
            signature: self.signature(&syntax.params, Some(&syntax.returns)),
            is_static: syntax.modifiers.is_static,
            is_final: syntax.modifiers.is_final,
            owner: id,
        };
        let class = self.environment.class(id);
        let problem = match class.member(&name.name) {
            _ if &*name.name == "toString" && !syntax.params.is_empty() => {
                Some(Problem::ToStringWithParameters)
            }
            None => None,
            Some(Member::Method(slot)) if class.methods[*slot].owner != id => {
                override_fault(&class.methods[*slot], &method)
                    .map(|why| Problem::BadOverride(name.name.clone(), why))
            }
            Some(_) => Some(Problem::MemberClash(name.name.clone())),
        };
        if let Some(problem) = problem {
            self.report(problem, name.span);
        }
        self.layout_mut(id).set_method(method);
    }

    fn add_from_json(&mut self, class: &ClassDeclaration) {
        let layout = self.layout_mut(class.id);
        let is_free = match layout.member(FROM_JSON) {
            Some(Member::Method(slot)) => layout.methods[*slot].is_static,
            other => other.is_none(),
        };
        if is_free && !declares_from_json(class) {
            let params = vec![Param::required("json", Type::String)];
            let signature = Rc::new(Signature { params, returns: layout.ty() });
            let (name, owner) = (FROM_JSON.into(), class.id);
            layout.set_method(Method { name, signature, is_static: true, is_final: false, owner });
        }
    }

    fn initialisers(&mut self, class: &ClassDeclaration) -> Vec<(usize, FunctionId)> {
        let mut initialisers = Vec::new();
        for field in field_syntax(&class.syntax) {
            let member = self.environment.class(class.id).member(&field.name.name);
            if let (Some(&Member::Field(index)), Some(default)) = (member, field.default) {
                let context = Context { initialising: Some(index), ..class.context() };
                let function = self
                    .in_context(context, |this| this.initialiser(class.id, index, &field, default));
                initialisers.push((index, function));
            }
        }
        initialisers
    }

    fn initialiser(
        &mut self,
        id: ClassId,
        index: usize,
        field: &FieldSyntax,
        value: &ast::Expr,
    ) -> FunctionId {
        let class = Rc::clone(self.environment.class(id));
        let ty = class.fields[index].ty.clone();
        let signature = Rc::new(Signature { params: Vec::new(), returns: ty.clone() });
        let function =
            self.add_function(&format!("new {}", class.ty()), FunctionKind::Outermost, signature);
        let body = self.in_body(Body::new(function, ty.clone()), |this| {
            this.declare_this(&class);
            this.scoped(value.span, |this| {
                let (mut code, mut value) = (Vec::new(), this.expr(value));
                if let Some(position) = field.position {
                    value = this.unpack(value, position + 1, &mut code).swap_remove(position);
                }
                code.push(this.cast(value, &ty));
                code
            })
        });
        if field.ty.is_none() {
            let heirs = self.environment.classes.iter_mut().map(|class| &mut class.layout);
            for heir in heirs.filter(|heir| heir.name.descends_from(&class.name)) {
                if let Some(field) = Rc::make_mut(heir).fields.get_mut(index) {
                    field.ty = body.ty.clone();
                }
            }
        }
        self.program.functions[function.0].body = body;
        function
    }

    /// Makes `this` the first parameter of the current function.
    pub(super) fn declare_this(&mut self, class: &Class) {
        let variable = self.hidden_variable("this", class.ty());
        let function = &mut self.program.functions[self.context.body.function.0];
        function.params.push(ir::Param { variable, default: None });
        self.context.this = Some(variable);
    }

    fn methods(&mut self, class: &ClassDeclaration) -> Vec<(usize, FunctionId)> {
        let layout = Rc::clone(self.environment.class(class.id));
        let own = layout.methods.iter().enumerate().filter(|(_, method)| method.owner == class.id);
        own.map(|(slot, method)| {
            let syntax = class.syntax.methods.iter().find(|it| *it.name.name == *method.name);
            (
                slot,
                self.in_context(class.context(), |this| {
                    this.method(&layout, method, syntax, class)
                }),
            )
        })
        .collect()
    }

    fn method(
        &mut self,
        layout: &Class,
        method: &Method,
        syntax: Option<&ast::Function>,
        class: &ClassDeclaration,
    ) -> FunctionId {
        let name = format!("{}.{}", layout.ty(), method.name);
        let function =
            self.add_function(&name, FunctionKind::Outermost, Rc::clone(&method.signature));
        self.in_body(Body::new(function, layout.ty()), |this| match syntax {
            Some(syntax) => {
                if !method.is_static {
                    this.declare_this(layout);
                }
                this.function_body(function, Some(&syntax.params), &syntax.body);
            }
            None => {
                let span = class.syntax.name.span;
                let variable = this.hidden_variable("json", Type::String);
                let text = Box::new(this.read(variable, span));
                let function = &mut this.program.functions[function.0];
                function.params.push(ir::Param { variable, default: None });
                function.body = Expr::new(ExprKind::FromJson(text), layout.ty(), span);
            }
        });
        function
    }
}

fn declares_from_json(class: &ClassDeclaration) -> bool {
    class.syntax.methods.iter().any(|method| &*method.name.name == FROM_JSON)
}

/// Why `new` cannot take the place of `old`. A static method only hides another, so it may differ.
fn override_fault(old: &Method, new: &Method) -> Option<&'static str> {
    let (old_params, new_params) = (&old.signature.params, &new.signature.params);
    let pairs = || old_params.iter().zip(new_params);
    Some(match () {
        () if old.is_static && new.is_static => return None,
        () if old.is_static != new.is_static => "only one of the two is static",
        () if old.is_final => "it is final",
        () if !new.signature.returns.is_subtype_of(&old.signature.returns) => {
            "the result has another type"
        }
        () if old_params.len() != new_params.len() => "the number of parameters differs",
        () if pairs().any(|(old, new)| old.ty != new.ty) => "a parameter has another type",
        () if pairs().any(|(old, new)| old.name != new.name) => "a parameter has another name",
        () => return None,
    })
}
