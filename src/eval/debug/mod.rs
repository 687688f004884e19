//! The debugger's core, and the values that an error shows. The REPL and `--dap` both drive it.
//!
//! Everything rests on one table for each routine (`scopes`), which says where each variable is
//! stored and where in the code it holds a value. A copy of a frame plus that table is an
//! `Activation` (`state`), from which variables are read by name. One is created in two cases:
//!
//! - **An error unwinds** (`failure`). Each routine that it leaves copies its frame into the error.
//!   This works on fully optimised code, and gives both the values in the message and the calls
//!   that the debugger opens after an error.
//! - **A debugged script calls or stops** (`running`). Such a script is compiled with a stop point
//!   around each statement (`prepare`, `lower/debug.rs`). A caller moves its slots into an
//!   activation for the length of each call, since the callee cannot reach them on the value stack.
//!
//! `control` is what a front end uses while a script is stopped: the call stack, evaluation in a
//! call, and breakpoints. Start reading at `state`.

mod bindings;
pub mod control;
mod failure;
pub mod prepare;
pub mod running;
pub mod scopes;
pub mod state;
