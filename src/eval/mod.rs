//! The evaluator. `lower` turns the resolved tree, once, into a tree of small `nodes`, and
//! running a script is walking that tree.

mod arguments;
mod call;
mod class;
mod frame;
mod interpreter;
mod lower;
mod members;
mod memo;
mod nested;
mod node;
mod nodes;
mod routine;
mod runtime;
mod stack;

pub use self::frame::Frame;
pub use self::interpreter::{Interpreter, World};
pub use self::routine::{Routine, host_function};
pub use self::stack::with_room_to_compile;
