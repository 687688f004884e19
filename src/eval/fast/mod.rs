//! Fast paths: nodes that do what a plain node does, in less time, for the common cases.
//!
//! A fast node checks its operands at run time. It handles the values that it expects, and leaves
//! any other value, and every error, to the plain definition. What it cannot check at run time it
//! asks of [`Facts`](crate::analysis::facts::Facts), never of how the script is spelt.
//!
//! Start with `registry`, which says which rule lowers each kind of expression.
//!
//! | Part | What it holds |
//! |---|---|
//! | `passes/` | Rewrites of the whole program, before lowering |
//! | `rules/` | One file or folder for each fast path: when it is valid, its nodes and its gain |
//! | `terms/` | Operands that a node reads without a virtual call, such as `i`, `p.x` and `xs[i + 1]` |
//! | The other files | Parts that several rules share |

mod arguments;
mod builtin_calls;
mod caches;
mod condition;
mod context;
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
