//! The parts of Java's library that Jactl's behaviour rests on. They know nothing of Jactl.

pub mod text;

pub mod time;

pub mod number;

pub mod regex;

pub mod sprintf;
