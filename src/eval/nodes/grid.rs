//! Fast paths for `variable[row][column]`, which look into the row where it lies.

use super::assign::Assign;
use super::element::{Index, position, quick_get, quick_set, ready_position};
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::runtime::value::{Array, List, Value};

/// Evaluating the keys has no effect, so `plain`, the whole expression, may do it again.
pub struct Grid<Plain> {
    pub variable: Operand,
    pub row: Operand,
    pub column: Operand,
    pub plain: Plain,
}

/// Gives `$body` with `$row` bound to the row and `$column` to its key, if there is such a row.
/// A closure in its place would not be inlined.
macro_rules! in_row {
    ($grid:ident, $frame:ident, |$row:ident, $column:ident| $body:expr, else $otherwise:expr) => {{
        let index = $grid.row.inspect($frame, position)?.unwrap_or(usize::MAX);
        let $column = $grid.column.eval($frame)?;
        let rows = $grid.variable.peek($frame).ok();
        let result = if let Some(rows) = rows.and_then(Value::as_list).map(List::items)
            && let Some($row) = rows.get(index)
        {
            $body
        } else if let Some(rows) = rows.and_then(Value::as_array).and_then(Array::objects)
            && let Some($row) = rows.get(index)
        {
            $body
        } else {
            $otherwise
        };
        $column.discard();
        result
    }};
}

impl Node for Grid<Operand> {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let found = in_row!(self, frame, |row, column| quick_get(row, &column), else None);
        found.map_or_else(|| self.plain.eval(frame), Ok)
    }
}

impl Node for Grid<Assign<Index>> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.plain.value.eval(frame)?;
        let unstored =
            in_row!(self, frame, |row, column| quick_set(row, &column, value), else Some(value));
        unstored.map_or(Ok(()), |value| self.plain.store(frame, value))
    }
}

/// A grid that is declared `int[][]`, with keys that need no call.
pub struct IntGrid<R, C> {
    pub variable: Operand,
    pub row: R,
    pub column: C,
    pub plain: Box<dyn Node>,
}

impl<R: Node, C: Node> Node for IntGrid<R, C> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.int(frame).map(Value::from)
    }

    #[inline(always)]
    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        self.ready_int(frame).map_or_else(|| self.plain.int(frame), Ok)
    }

    #[inline(always)]
    fn ready_int(&self, frame: &Frame) -> Option<i32> {
        let rows = self.variable.peek(frame).ok()?.as_array()?.objects()?;
        let row = rows.get(ready_position(&self.row, frame)?)?.as_array()?;
        row.get_int(ready_position(&self.column, frame)?)
    }
}
