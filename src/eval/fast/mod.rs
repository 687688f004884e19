//! Fast paths: optimised nodes that replace the general ones of `eval::nodes` in common cases.
//!
//! A fast node checks its operands at run time. It handles the values that it expects, and leaves
//! any other value, and every error, to the general evaluator (the slow path), which it often keeps
//! in a field named `plain`. For what it cannot check at run time it relies on
//! [`Facts`](crate::analysis::facts::Facts), instead of matching one way of writing the code.
//!
//! Start with `registry`, which says which rule lowers each kind of expression.
//!
//! | Part | What it holds |
//! |---|---|
//! | `rules/` | One file or folder for each fast path: when it is valid, its nodes and its gain |
//! | `terms/` | Operands that are read without a virtual call, such as `i`, `p.x` and `xs[i + 1]` |
//! | `steps`, `statements` | Statements that are linked to their successors, and their lowering |
//! | The other files | Parts that several rules share |
//!
//! Only nodes and their lowering are here. Rewrites of the resolved tree are in `analysis::passes`,
//! and shortcuts that need only values are in `runtime`.

mod arguments;
mod binary;
mod builtin_calls;
mod condition;
mod context;
mod inline_limits;
mod items;
mod numbers;
mod prelude;
mod registry;
mod rules;
mod statements;
mod steps;
mod terms;
mod unary;
mod usage;

pub use self::context::FastPaths;
