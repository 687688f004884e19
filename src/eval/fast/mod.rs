//! Fast paths: nodes that do what a plain one does, in less time, for some common case.
//!
//! Each file of `rules` is one fast path. It says when it is valid, holds its node, and states what
//! it gains. Its node handles the values that it expects, and hands any other, and every error, to
//! the plain definition. The other files here are parts that several of them use.

mod builtin_calls;
mod callbacks;
mod condition;
mod context;
mod door;
mod effects;
mod known_methods;
mod member_cache;
mod numbers;
mod places;
mod rules;
mod slots;
mod statements;
mod terms;

pub use self::context::FastPaths;
