//! Random programs that always compile and terminate, and print their variables as they run.

use fastrand::Rng;

use super::expressions::Kind;

const PRELUDE: &str = "\
class Cell {
  int count = 1; long total = 2; double ratio = 0.5D; def loose = 3
  def bump(n) { count += n; loose = count; count }
  long scaled(long n) { total * n }
}
class Twin extends Cell {
  def bump(n) { total -= n; super.bump(n) + 1 }
}
int fuel = 200, one = 1
Cell cell = new Cell()
def twin = new Twin(), list = [1, 2L, 3], table = [a: 1, b: 2], text = ''
int[] ints = [4, 5, 6]
long[] longs = new long[3]
byte[] bytes = new byte[3]
double[] doubles = new double[3]
def looseInts = ints
def grid = [[1, 2, 3], [4, 5L, 6], [7, 8, 9]], pile = [], kept = [], record = [id: 1, next: [id: 2]]
int[][] squares = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
class Link {
  int size; Link next = null; def tag = 'new'
  int grow(int n) { size += n; weight() }
  int weight() { size * 2 + (next == null ? 0 : next.weight()) }
  def marked(n) { tag = n; plus(n) }
  def plus(n) { n + size }
}
Link link = new Link(size: 1, next: new Link(2))
def looseLink = link
def mean(a, b) { return a if b == 0; (a + b) / 2 }
def spread(a, b) { mean(a, b) - mean(b, a * 2) }
int sign(long n) { n < 0 ? -1 : n > 0 ? 1 : 0 }
def weigh(a, b = 2, long c = 3) { (a ^ b) & c }
class Keeper { def held = null; def each(action) { held = action; action(1) } }
class Bag { def items = []; String text = ''; Map index = [:] }
def keeper = new Keeper(), bag = new Bag(), notes = [items: [], text: '', index: [:]]
";

const NESTING: u32 = 3;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// False for a loop counter, since assigning to it could make the loop endless.
    pub is_assignable: bool,
}

/// What the code at some point may refer to and do.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Functions and closures from two whole numbers to one.
    pub functions: Vec<String>,
    /// The labels of the enclosing loops, within the same function.
    loops: Vec<String>,
    can_return: bool,
}

pub struct Generator {
    pub random: Rng,
    pub scope: Scope,
    names_made: u32,
}

pub fn generate(seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), scope: Scope::default(), names_made: 0 };
    let mut program = PRELUDE.to_owned();
    for (ty, kind) in Kind::DECLARATIONS {
        program += &format!("{}\n", generator.declaration(ty, kind));
    }
    for _ in 0..15 {
        program += &format!("{}\n{}\n", generator.statement(NESTING), generator.report());
    }
    program += &generator.branching_recursion();
    program += "println([cell, twin, list, table, text, ints, longs, bytes, doubles])\n";
    program + "println([grid, pile, kept, record, squares, link, bag, notes])\n"
}

impl Generator {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn new_name(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made)
    }

    pub fn new_variable(&mut self, kind: Kind, is_assignable: bool) -> String {
        let name = self.new_name("v");
        self.scope.variables.push(Variable { name: name.clone(), kind, is_assignable });
        name
    }

    /// Runs `make` in a new scope.
    pub fn scoped(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let code = make(self);
        self.scope = outer;
        code
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 8 } else { 16 }) {
            0..3 => {
                let kind = self.pick(&[Kind::Whole, Kind::Whole, Kind::Real]);
                self.assignment(kind, 2)
            }
            3 => {
                let (ty, kind) = self.pick(&Kind::DECLARATIONS);
                self.declaration(ty, kind)
            }
            4 => self.report(),
            5 => self.growth(),
            6 => self.jump(),
            7 => format!("println({})", self.condition(2)),
            8 | 9 => {
                let (test, then) = (self.condition(2), self.block(depth));
                format!("if ({test}) {{\n{then}}} else {{\n{}}}", self.block(depth))
            }
            10 | 11 => self.scoped(|this| this.repetition(depth)),
            12 => self.function(depth),
            13 | 14 => self.growth(),
            _ => self.scoped(|this| {
                // A `Keeper` holds on to its closure, which may then outlive the variables it uses.
                let items = this.chain(1);
                let items = this.pick(&[&*items, "keeper", "[keeper, list][fuel % 2]"]);
                let (ty, item) = (this.pick(&["", "long "]), this.new_variable(Kind::Whole, true));
                let body = this.function_body(depth);
                format!("keeper.held(2) if keeper.held\n{items}.each{{ {ty}{item} ->\n{body}}}")
            }),
        }
    }

    fn block(&mut self, depth: u32) -> String {
        self.scoped(|this| {
            (0..this.random.u32(1..4)).map(|_| this.statement(depth - 1) + "\n").collect()
        })
    }

    fn declaration(&mut self, ty: &str, kind: Kind) -> String {
        let value = self.number(kind, 1);
        format!("{ty} {} = {value}", self.new_variable(kind, true))
    }

    /// Prints the type of each variable too, which is what a fast path is most likely to lose.
    fn report(&self) -> String {
        let names: Vec<&str> = self.scope.variables.iter().map(|it| it.name.as_str()).collect();
        format!("println([{}].map{{ it.className() + ' ' + it }})", names.join(", "))
    }

    fn jump(&mut self) -> String {
        let mut jumps = Vec::new();
        for label in &self.scope.loops {
            let unlabelled = ["break".to_owned(), "continue".to_owned()];
            jumps.extend(unlabelled.into_iter().flat_map(|it| [format!("{it} {label}"), it]));
        }
        if self.scope.can_return {
            jumps.push(format!("return ({})", self.number(Kind::Whole, 1)));
        }
        match self.random.choice(jumps) {
            Some(jump) => format!("{jump} if {}", self.condition(1)),
            None => self.report(),
        }
    }

    fn repetition(&mut self, depth: u32) -> String {
        let (ty, turns) = (self.pick(&["int", "long", "def"]), self.random.u32(..4));
        let items = self.chain(1);
        let (label, n) = (self.new_name("loop"), self.new_variable(Kind::Whole, false));
        self.scope.loops.push(label.clone());
        let body = self.block(depth);
        let bounds = self.pick(&["0, 3", "3, 0, -2", "2, 2", "0L, 2", "2147483640, 2147483647, 5"]);
        let limit = self.pick(&["list.size() - 1", "pile.size() % 3", "fuel % 4", "2.5D"]);
        match self.random.u32(..8) {
            0 => format!("{label}: for ({ty} {n} = 0; {n} < {turns}; {n}++) {{\n{body}}}"),
            1 => format!("{label}: for ({ty} {n} = {turns}; {n} >= 0; {n} -= 2) {{\n{body}}}"),
            2 => format!("{ty} {n} = 0\n{label}: while ({n}++ < {turns}) {{\n{body}}}"),
            3 => format!("{ty} {n} = 0\n{label}: do {{\n{body}}} until (++{n} > {turns})"),
            4 => format!("{label}: for ({n} in range({bounds})) {{\n{body}}}"),
            5 => format!("{label}: for ({ty} {n} = 0; {n} <= {limit}; {n} = {n} + 1) {{\n{body}}}"),
            6 => format!("{label}: for ({ty} {n} = 3; {limit} < {n}; {n}--) {{\n{body}}}"),
            _ => format!("{label}: for ({n} in {items}) {{\n{body}}}"),
        }
    }

    /// A function, which may call itself, or a closure in a variable.
    fn function(&mut self, depth: u32) -> String {
        let (name, is_closure) = (self.new_name("f"), self.random.bool());
        let [result, first, second] = [(); 3].map(|()| self.pick(&["def", "int", "long"]));
        let code = self.scoped(|this| {
            let [a, b] = [(); 2].map(|()| this.new_variable(Kind::Whole, true));
            let params = format!("{first} {a}, {second} {b} = 1");
            if is_closure {
                return format!("def {name} = {{ {params} ->\n{}}}", this.function_body(depth));
            }
            this.scope.functions.push(name.clone());
            format!("{result} {name}({params}) {{\n{}}}", this.function_body(depth))
        });
        self.scope.functions.push(name);
        code
    }

    /// A recursion that repeats its calls often enough to be memoised, if it is pure. The program
    /// calls it before and after an assignment.
    fn branching_recursion(&mut self) -> String {
        let function = self.scoped(|this| {
            // Other functions may print, which would flood the output.
            this.scope.functions.clear();
            let seed = this.new_variable(Kind::Whole, true);
            let leaf = this.number(Kind::Whole, 1);
            format!("long tree(int n, long {seed}) {{ n < 2 ? {leaf} : tree(n - 1, {seed}) + tree(n - 2, ({seed} + 1) % 3) }}")
        });
        format!(
            "{function}\nprintln tree(21, 1)\n{}\nprintln tree(21, 1)\n",
            self.assignment(Kind::Whole, 1)
        )
    }

    /// Every call uses up fuel, so that no recursion is endless.
    fn function_body(&mut self, depth: u32) -> String {
        self.scope.loops.clear();
        self.scope.can_return = true;
        let (body, result) = (self.block(depth), self.number(Kind::Whole, 2));
        format!("return 0 if --fuel < 0\n{body}({result})\n")
    }
}
