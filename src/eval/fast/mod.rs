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
//! | `passes/` | Rewrites of the whole program, before lowering |
//! | `rules/` | One file or folder for each fast path: when it is valid, its nodes and its gain |
//! | `terms/` | Operands that are read without a virtual call, such as `i`, `p.x` and `xs[i + 1]` |
//! | The other files | Parts that several rules share |

mod arguments;
mod builtin_calls;
mod caches;
mod condition;
mod context;
mod inline_limits;
mod items;
mod numbers;
mod passes;
mod prelude;
mod registry;
mod rules;
mod statements;
mod terms;
mod type_check;
mod unary;

pub use self::context::FastPaths;
