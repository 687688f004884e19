//! The evaluator: lowers a resolved program to a tree of nodes, and runs a script by walking that
//! tree.
//!
//! Start with `machine`, which has the core types. `lower` and `nodes` are the general evaluator,
//! which defines what the language does, with one kind of node for each kind of expression. They do
//! not depend on `fast`, which substitutes faster nodes for common cases.

mod arguments;
mod call;
mod class;
mod compile;
mod debug;
mod eval_cache;
mod fast;
mod frame;
mod function;
mod interpreter;
mod lower;
mod machine;
mod members;
mod memoize;
mod nested;
mod nodes;
mod operand;
mod options;
mod runtime;
mod stack;
mod trace;

pub use self::debug::control::Debugger;
pub use self::debug::state::{Activation, Resume, Stop};
pub use self::function::host_function;
pub use self::machine::{Frame, Interpreter, Routine};
pub use self::options::{FastPath, Options};
pub use self::stack::with_room_to_compile;
pub use self::trace::{Line, LineId, Trace};
pub use crate::analysis::passes::globals::LaterScripts;
