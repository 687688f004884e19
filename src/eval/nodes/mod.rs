//! The nodes that are walked, by topic. Lowering chooses among them.

pub mod assign;
pub mod build;
pub mod call;
pub mod command;
pub mod compare;
pub mod control;
pub mod element;
pub mod grid;
pub mod increment;
pub mod intrinsic;
pub mod logic;
pub mod member;
pub mod operator;
pub mod pattern;
pub mod recursion;
pub mod regex;

/// Implements `eval` for a node whose own work is done by `test`.
macro_rules! eval_by_test {
    () => {
        fn eval(&self, frame: &mut Frame) -> Flow<Value> {
            self.test(frame).map(Value::from)
        }
    };
}

/// Implements `eval` for a node that has no value, and whose work is done by `exec`.
macro_rules! eval_by_exec {
    () => {
        fn eval(&self, frame: &mut Frame) -> Flow<Value> {
            self.exec(frame).map(|()| Value::NULL)
        }
    };
}

use {eval_by_exec, eval_by_test};
