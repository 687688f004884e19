//! Helpers for the tests of the public API.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use jactl::{Engine, Error, Value};

pub type Outcome = Result<(), Error>;

pub fn eval(text: &str) -> Result<Value, Error> {
    Engine::new().eval(text)
}

/// A shared output buffer, which a test can read after giving a clone to an engine.
#[derive(Clone, Default)]
pub struct Captured(Rc<RefCell<Vec<u8>>>);

impl Captured {
    pub fn from_engine(engine: &mut Engine) -> Self {
        let captured = Self::default();
        engine.set_output(captured.clone());
        captured
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.0.borrow().clone()).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
