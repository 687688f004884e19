//! `print`, `println`, `die` and `eval`.

use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::source::Span;
use crate::runtime::value::display::to_text;
use crate::runtime::value::{Error, Value};

pub struct Print {
    pub value: Operand,
    pub newline: bool,
    pub span: Span,
}

impl Node for Print {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        frame.attempt(self.span, |frame| {
            let text = to_text(frame, &value)?;
            frame.interpreter.print(&text, self.newline).map(|()| true.into())
        })
    }
}

pub struct Die {
    pub message: Operand,
    pub span: Span,
}

impl Node for Die {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let message = self.message.eval(frame)?;
        frame.attempt(self.span, |frame| match message.is_null() {
            true => Err(Error::new("the script died")),
            false => Err(Error::new(to_text(frame, &message)?.as_str())),
        })
    }
}

pub struct Eval {
    pub script: Operand,
    pub variables: Operand,
    pub span: Span,
}

impl Node for Eval {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (script, variables) = (self.script.eval(frame)?, self.variables.eval(frame)?);
        frame.attempt(self.span, |frame| match script.as_string() {
            Some(text) => frame.eval_text(text, &variables.as_map().cloned().unwrap_or_default()),
            None => Err(Error::about(&[&script], "`eval` needs a String, not null".into())),
        })
    }
}
