//! Runs a list of statements in one loop, which handles assignments to locals, `if`s, `break`,
//! `continue` and `return` itself instead of calling a node for each.

use super::condition::Condition;
use super::prelude::*;
use crate::analysis::facts::{BodyParts, parts_of};
use crate::eval::nodes::assign::Declare;

/// The most conditions that an `if … else if …` chain may have to be run inside a statement list.
/// Each arm nests in the one before, so a longer chain gets its own node, which loops over them.
const MOST_ARMS: usize = 4;

/// A list of statements, and what happens if control reaches its end.
///
/// An `Exit` describes how control leaves the whole list: for a loop body, a `break` or `continue`;
/// for a block, the operand that gives its value. `run` returns the exit that was reached, which is
/// far cheaper than unwinding.
pub struct Statements<Exit> {
    list: Box<[Statement<Exit>]>,
    pub exit: Option<Exit>,
}

#[repr(u8)]
enum Statement<Exit> {
    Run(Box<dyn Node>),
    Store(LocalStore),
    If(Box<Branch<Exit>>),
}

/// `x = …` or `def x = …`, for a local.
struct LocalStore {
    slot: usize,
    value: Box<dyn Node>,
    /// Whether closures may share the variable, in which case the slot may hold a shared cell and
    /// the store must go into that cell.
    is_shared: bool,
}

struct Branch<Exit> {
    condition: Condition,
    then: Statements<Exit>,
    otherwise: Option<Statements<Exit>>,
}

/// The callbacks that turn a statement into an `Exit`, which is a way of leaving a statement list:
/// a `break`, `continue` or `return`, or the final expression that gives a block its value.
pub struct Exits<'a, Exit> {
    /// Lowers a statement to an exit if it is a `break`, `continue` or `return` that leaves the
    /// list. Returns `None` for any other statement.
    pub jump: Lower<'a, Option<Exit>>,
    /// Lowers the last statement to the exit that gives the list's value. `None` if the value is
    /// unused.
    pub result: Option<Lower<'a, Exit>>,
}

type Lower<'a, T> = &'a dyn Fn(&mut Lowerer, &Expr) -> T;

impl<Exit> Statements<Exit> {
    pub fn of(
        lowerer: &mut Lowerer,
        (implicit, statements): BodyParts,
        exits: &Exits<Exit>,
    ) -> Self {
        lowerer.scoped(|lowerer| {
            let bound = statements.first().map_or(Vec::new(), bound_before_use);
            let blanks = blanks(lowerer, implicit, &bound);
            let (mut list, mut exit): (Vec<_>, _) = (blanks.map(Statement::Run).collect(), None);
            if let Some((last, leading)) = statements.split_last() {
                let no_result = &Exits { result: None, ..*exits };
                list.extend(leading.iter().filter_map(|it| Statement::of(lowerer, it, no_result)));
                exit = match exits.result {
                    Some(result) if !is_short_if(last) => Some(result(lowerer, last)),
                    _ => (exits.jump)(lowerer, last),
                };
                list.extend(exit.is_none().then(|| Statement::of(lowerer, last, exits)).flatten());
            }
            Self { list: list.into(), exit }
        })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Converts the statements, but not `exit`, to nodes, if running them as a list would gain
    /// nothing: they are all nodes already, or just one store. Returns any other list unchanged, as
    /// `Err`.
    pub fn into_nodes(self) -> Result<Vec<Box<dyn Node>>, Self> {
        let are_nodes = self.list.iter().all(|it| matches!(it, Statement::Run(_)));
        if !are_nodes && !matches!(*self.list, [Statement::Store(_)]) {
            return Err(self);
        }
        let into_node = |statement| match statement {
            Statement::Run(node) => Some(node),
            Statement::Store(store) => Some(Box::new(store) as _),
            Statement::If(_) => None,
        };
        Ok(self.list.into_iter().filter_map(into_node).collect())
    }

    /// Runs the statements until a branch of an `if` among them reaches an exit, and returns that
    /// exit. Returns `None` if control reaches the end, even if the list has an `exit` of its own.
    #[inline(always)]
    pub fn run(&self, frame: &mut Frame) -> Flow<Option<&Exit>> {
        self.run_with(frame, inlined!(|branch, frame| branch.run(frame)))
    }

    #[inline(always)]
    fn run_with<'s>(
        &'s self,
        frame: &mut Frame,
        run_if: impl Fn(&'s Branch<Exit>, &mut Frame) -> Flow<Option<&'s Exit>>,
    ) -> Flow<Option<&'s Exit>> {
        for statement in &self.list {
            match statement {
                Statement::Run(node) => node.exec(frame)?,
                Statement::Store(store) => store.exec(frame)?,
                Statement::If(choice) => {
                    if let Some(exit) = run_if(choice, frame)? {
                        return Ok(Some(exit));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Allocates slots for variables that have no declaration, and returns the nodes that initialise
/// them to zero, false or null. An unshared variable needs no such node if it is unused, or if it
/// is in `bound`, the variables that a pattern sets before anything can read them.
pub fn blanks(
    lowerer: &mut Lowerer,
    variables: &[VariableId],
    bound: &[VariableId],
) -> std::vec::IntoIter<Box<dyn Node>> {
    let mut nodes = Vec::new();
    for &variable in variables {
        let is_unread = bound.contains(&variable) || lowerer.program[variable].is_unused;
        if is_unread && lowerer.facts.captures.sharing(variable).is_none() {
            lowerer.allocate(variable);
        } else {
            nodes.push(lowerer.blank(variable));
        }
    }
    nodes.into_iter()
}

/// The variables that `statement` binds, if it is an `if` whose only condition is a pattern match.
/// The resolver generates such an `if` for the body of `for ([key, value] in map)`.
fn bound_before_use(statement: &Expr) -> Vec<VariableId> {
    match &statement.kind {
        ExprKind::If(arms, _)
            if let [(Expr { kind: ExprKind::Matches(_, pattern), .. }, _)] = &arms[..] =>
        {
            pattern.variables()
        }
        _ => Vec::new(),
    }
}

fn is_short_if(statement: &Expr) -> bool {
    matches!(&statement.kind, ExprKind::If(arms, _) if (1..=MOST_ARMS).contains(&arms.len()))
}

impl<Exit> Statement<Exit> {
    /// Returns `None` for a statement that does nothing at run time.
    fn of(lowerer: &mut Lowerer, statement: &Expr, exits: &Exits<Exit>) -> Option<Self> {
        let traced = |lowerer: &mut Lowerer, value| lowerer.traced(statement, |it| it.expr(value));
        match &statement.kind {
            ExprKind::If(arms, otherwise) if is_short_if(statement) => {
                Some(Self::choice(lowerer, statement, arms, otherwise, exits))
            }
            // `test and action` and `test or action`, as statements, are `if`s with no `else`.
            ExprKind::And(test, action) | ExprKind::Or(test, action) => {
                let wanted = matches!(statement.kind, ExprKind::And(..));
                let condition =
                    Condition::in_statement(lowerer, [statement, test], wanted, (None, None));
                let then = Statements::of(lowerer, parts_of(action), exits);
                Some(Self::If(Box::new(Branch { condition, then, otherwise: None })))
            }
            ExprKind::Declare(name, value)
                if !lowerer.substitutes.static_functions.contains_key(name) =>
            {
                if let Some(storage) = alias(lowerer, *name, value) {
                    lowerer.layout.variables.insert(*name, storage);
                    return None;
                }
                let value = traced(lowerer, value);
                Some(match lowerer.allocate(*name) {
                    Storage::Slot(slot) | Storage::LazyCell(slot) => {
                        Self::Store(LocalStore { slot, value: value.boxed(), is_shared: false })
                    }
                    variable => Self::Run(Box::new(Declare { variable, value })),
                })
            }
            ExprKind::Assign(Place::Variable(name), value)
                if let storage @ (Storage::Slot(slot)
                | Storage::LazyCell(slot)
                | Storage::SlotCell(slot)) = lowerer.storage(*name) =>
            {
                let is_shared = storage != Storage::Slot(slot);
                Some(Self::Store(LocalStore {
                    slot,
                    value: traced(lowerer, value).boxed(),
                    is_shared,
                }))
            }
            _ => match lowerer.expr(statement) {
                Operand::Node(node) => Some(Self::Run(node)),
                _ => None,
            },
        }
    }

    fn choice(
        lowerer: &mut Lowerer,
        statement: &Expr,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        exits: &Exits<Exit>,
    ) -> Self {
        let condition =
            Condition::in_statement(lowerer, [statement, &arms[0].0], true, (None, None));
        let then = Statements::of(lowerer, parts_of(&arms[0].1), exits);
        let otherwise = match &arms[1..] {
            [] => Statements::of(lowerer, parts_of(otherwise), exits),
            others => {
                let list = [Self::choice(lowerer, statement, others, otherwise, exits)].into();
                Statements { list, exit: None }
            }
        };
        let otherwise = Some(otherwise).filter(|it| !it.list.is_empty() || it.exit.is_some());
        Self::If(Box::new(Branch { condition, then, otherwise }))
    }
}

/// Copy propagation: after `def x = y`, where neither ever changes, `x` can use the slot of `y`.
fn alias(lowerer: &Lowerer, name: VariableId, value: &Expr) -> Option<Storage> {
    let original = lowerer.facts.without_redundant_cast(value).as_variable()?;
    let are_constant = !lowerer.facts.may_change(name) && !lowerer.facts.may_change(original);
    let is_local = matches!(lowerer.program[name].home, Home::Local(_) | Home::TopLevel);
    Some(lowerer.storage(original))
        .filter(|it| are_constant && is_local && matches!(it, Storage::Slot(_)))
}

impl<Exit> Branch<Exit> {
    /// Runs the `if`, and returns the exit (a jump or a result) that its branch reached, if any.
    /// This is inlined into the statement loop, so only a nested `if` costs a Rust call, to
    /// `run_nested`.
    #[inline(always)]
    fn run(&self, frame: &mut Frame) -> Flow<Option<&Exit>> {
        let branch = match &self.otherwise {
            _ if self.condition.test(frame)? => &self.then,
            Some(otherwise) => otherwise,
            None => return Ok(None),
        };
        Ok(branch.run_with(frame, Self::run_nested)?.or(branch.exit.as_ref()))
    }

    #[inline(never)]
    fn run_nested(&self, frame: &mut Frame) -> Flow<Option<&Exit>> {
        self.run(frame)
    }
}

impl Node for LocalStore {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(always)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        let old: &mut Value = &mut frame.slots[self.slot];
        if old.is_scalar() {
            old.overwrite(value);
        } else if self.is_shared
            && let Some(cell) = old.as_cell()
        {
            cell.set(value);
        } else {
            old.overwrite(value);
        }
        Ok(())
    }
}

/// A construct whose value is that of one of its operands, such as a block (its last expression),
/// an `if` or a `switch`. `choose` runs everything that comes before that operand, and returns the
/// operand unevaluated.
pub trait Choose: 'static {
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand>;
}

/// Adapts a [`Choose`] (a block, an `if` chain or a `switch`) into a `Node`. Each of `eval`, `exec`
/// and `test` asks it which operand gives the result, and tail-calls the same method on that.
pub struct Chosen<C>(pub C);

impl<C: Choose> Node for Chosen<C> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.choose(frame)?.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.0.choose(frame)?.exec(frame)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.0.choose(frame)?.test(frame)
    }
}
