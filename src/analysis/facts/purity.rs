//! Finds the pure functions, in time linear in the size of the call graph.

use crate::language::ir::{Callee, Expr, ExprKind, FunctionId, Home, Program};

pub struct CallGraph(Vec<Vertex>);

#[derive(Clone, Default)]
struct Vertex {
    callees: Vec<FunctionId>,
    is_impure: bool,
    is_in_cycle: bool,
}

impl CallGraph {
    pub fn new(function_count: usize) -> Self {
        Self(vec![Vertex::default(); function_count])
    }

    pub fn is_pure(&self, function: FunctionId) -> bool {
        !self.0[function.0].is_impure
    }

    pub fn is_in_cycle(&self, function: FunctionId) -> bool {
        self.0[function.0].is_in_cycle
    }

    /// Adds one expression in `caller` to the call graph: an edge if it calls a known function, and
    /// otherwise a mark of impurity if `has_effects`. That flag excludes the effects of its
    /// operands.
    pub fn note(&mut self, program: &Program, caller: FunctionId, expr: &Expr, has_effects: bool) {
        let vertex = &mut self.0[caller.0];
        match &expr.kind {
            ExprKind::CallKnown { callee: Callee::Function(name), .. }
                if let Some(callee) = program[*name].function
                    && !matches!(program[*name].home, Home::Global(_)) =>
            {
                vertex.callees.push(callee);
            }
            // Creating a closure counts as impure, since each call would give a distinct object.
            ExprKind::Closure(_) => vertex.is_impure = true,
            _ => vertex.is_impure |= has_effects,
        }
    }

    /// Spreads impurity from callees to their callers, and marks the cycles.
    pub fn settle(&mut self) {
        let mut search = Search { depths: vec![UNVISITED; self.0.len()], stack: Vec::new() };
        (0..self.0.len()).for_each(|function| _ = search.visit(&mut self.0, function));
    }
}

const UNVISITED: usize = usize::MAX - 1;
const SETTLED: usize = usize::MAX;

/// Tarjan's search for strongly connected components. It completes a component only after all the
/// components that it calls, so their purity is final by then.
struct Search {
    /// The position of each function on `stack`, or `UNVISITED` or `SETTLED`.
    depths: Vec<usize>,
    stack: Vec<usize>,
}

impl Search {
    /// Searches from `function`, and returns Tarjan's low-link: the lowest position on `stack` that
    /// is reachable from it, or `SETTLED` if its component is complete.
    fn visit(&mut self, graph: &mut [Vertex], function: usize) -> usize {
        if self.depths[function] != UNVISITED {
            return self.depths[function];
        }
        let depth = self.stack.len();
        self.depths[function] = depth;
        self.stack.push(function);
        let mut lowest = depth;
        for FunctionId(callee) in std::mem::take(&mut graph[function].callees) {
            lowest = lowest.min(self.visit(graph, callee));
            graph[function].is_impure |= graph[callee].is_impure;
        }
        if lowest < depth {
            return lowest;
        }
        let component = self.stack.split_off(depth);
        for &member in &component {
            self.depths[member] = SETTLED;
            graph[member].is_impure = graph[function].is_impure;
            graph[member].is_in_cycle = component.len() > 1;
        }
        SETTLED
    }
}
