//! The forms that the more specialised fast paths apply to, with random operands.

use super::expressions::Kind;
use super::program::Generator;

impl Generator {
    /// A whole number.
    pub fn shaped_number(&mut self, depth: u32) -> String {
        let [a, b, c] = [(); 3].map(|()| self.number(Kind::Whole, depth));
        let subject = self.pick(&[
            format!("['add', {a}, {b}]"),
            format!("['neg', [{a}]]"),
            format!("{a} % 4"),
            "list".into(),
            "ints".into(),
            "text".into(),
            "looseLink".into(),
        ]);
        self.pick(&[
            format!("[{a}, {b}, {c}].min()"),
            format!("[{a}, {b}].max()"),
            format!("mean({a}, {b})"),
            format!("sign({a})"),
            format!("[{a}, {b}].map(sign).sum()"),
            format!("[{a}, {b}].reduce({c}, mean)"),
            format!("weigh({a})"),
            format!("weigh(a: {a}, c: {b})"),
            format!("weigh(b: {a}, a: {b})"),
            format!("looseLink.plus({a})"),
            format!("[twin, cell][{a} % 2].scaled(n: {b})"),
            format!("new Link(tag: {a}, size: 3).tag"),
            format!("(list.last() + [{a}].first())"),
            format!("spread({a}, {b})"),
            format!("link.grow((int){a})"),
            format!("link.next.marked({a})"),
            format!("((int)'abc'[{a} % 3])"),
            format!("grid[{a} % 3][{b} % 3]"),
            format!("squares[{a} % 3][{b} % 3]"),
            format!("([(0): [1], (1): [2L], (2): [3]][(int)({a} % 3)] ?: [4])[0]"),
            format!("[x: {a}, y: {b}].y"),
            format!("new Link((int){a}).size"),
            format!("({a} + random(1) + text.size() + pile.size())"),
            format!("{{ x, y -> x - y }}({a}, {b})"),
            format!(
                "(switch ([{subject}][0]) {{ 0, 2L -> 1; int -> it; ['add', 0, y] -> y; \
                 ['add', x, y] if x > y -> x; ['neg', [x]] -> -x; [x, _, _] if (list[0] = 2) < 0 -> 0; \
                 [2, *rest] -> rest.size(); '' -> 5; Link(size: held) -> held; default -> 7 }})"
            ),
        ])
    }

    pub fn shaped_condition(&mut self, depth: u32) -> String {
        let a = self.number(Kind::Whole, depth);
        self.pick(&[
            format!("({a} in [1, 2, 7L])"),
            format!("(list[{a} % 5] == null)"),
            format!("(\"${{{a}}}\" =~ /[13]$/r)"),
            format!("((\"${{{a}}}\" =~ s/1/2/gr) == '2')"),
            "(link.next != null)".into(),
            "(record.missing == null)".into(),
        ])
    }

    /// A statement that changes a string, list or array, which another variable may also hold.
    pub fn growth(&mut self) -> String {
        let (a, owner) = (self.number(Kind::Whole, 1), self.pick(&["bag", "notes"]));
        self.pick(&[
            format!("{owner}.text = {owner}.text + {a} + ','"),
            format!("{owner}.text += {a}"),
            format!("{owner}.items = {owner}.items + [{a}] + [{owner}.items.size()]"),
            format!("{owner}.items = {owner}.items.skip(1); {owner}.items.add({a})"),
            format!("{owner}.index = {owner}.index + [({a}): 1] - [2]"),
            format!("{owner}.index[[{a} % 2]] += 1"),
            format!("kept = [{owner}.items, {owner}.text, {owner}.index]"),
            format!("text += {a}"),
            format!("text = text + {a}"),
            format!("text = text + {a} + ','"),
            format!("text = \"$text${{{a}}}\""),
            format!("pile = pile + [{a}]"),
            format!("pile = pile << {a}"),
            format!("pile <<= {a}"),
            "kept = [text, pile]; println kept".into(),
            "println kept".into(),
            "println 3.reduce(pile){ all, n -> all << n }.size()".into(),
            "println 3.reduce(text){ all, n -> all + n }.size()".into(),
            "for (int i = 0; i < 3; i++) { ints[i] = 7; longs[i] = 8L; squares[1][i] = i }".into(),
        ])
    }
}
