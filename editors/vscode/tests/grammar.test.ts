// Runs the grammar in the tokenizer that VS Code itself uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR: string = join(__dirname, "../jactl.tmLanguage.json");
const REPOSITORY: string = join(__dirname, "../../..");

/** A piece of text, and its innermost scope. */
type Token = { text: string; scope: string };

let grammar: IGrammar;

before(async (): Promise<void> => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: async () => parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR),
  });
  const loaded = await registry.loadGrammar("source.jactl");
  assert(loaded);
  grammar = loaded;
});

/** The tokens of a script, which must leave no string, comment or brace open. */
function tokenize(script: string): Token[] {
  let state = INITIAL;
  const tokens = script.split("\n").flatMap((line): Token[] => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scope: scopes.at(-1) ?? "",
    }));
  });
  assert.equal(state.depth, 1, `something is left open in:\n${script}`);
  return tokens;
}

/** Asserts how the scope starts of the first token with each text. */
function assertScopes(script: string, expected: Record<string, string>): void {
  const tokens = tokenize(script);
  for (const [text, scope] of Object.entries(expected)) {
    const found = tokens.find((token) => token.text === text);
    assert(found?.scope.startsWith(scope), `${text} in ${JSON.stringify(tokens)}`);
  }
}

test("declarations, calls and literals", (): void => {
  assertScopes("def größe(Point p) { p.xs.map{ it * 1_0.5D + 0xffL + MAX } ?: null }", {
    def: "storage.type",
    größe: "entity.name.function",
    Point: "entity.name.type",
    xs: "variable.other.property",
    map: "entity.name.function",
    it: "variable.language",
    "1_0.5D": "constant.numeric",
    "0xffL": "constant.numeric",
    MAX: "variable.other.constant",
    "?:": "keyword.operator",
    null: "constant.language",
  });
});

test("every keyword of the lexer is coloured as one", (): void => {
  const lexer = readFileSync(join(REPOSITORY, "src/language/syntax/token.rs"), "utf8");
  const keywords: string[] = /KEYWORDS: .* = &\[([^\]]*)/.exec(lexer)?.[1]?.match(/\w+/g) ?? [];
  assert(keywords.includes("while"));
  for (const keyword of keywords) {
    const scope = tokenize(keyword)[0]?.scope ?? "";
    assert.match(scope, /^(keyword|storage|constant\.language|invalid)/, keyword);
  }
});

test("a keyword is a name after a dot and as a key", (): void => {
  const property = "variable.other.property";
  assertScopes("m.if + [class: 1]; c ? true : d", { if: property, class: property });
  assertScopes("c ? true : d", { true: "constant.language" });
});

test("a slash divides after an operand", (): void => {
  for (const script of ["a / b", "f(a)/b", "xs/b", "s / b", "a[0] /= b", "a++ / b"]) {
    assertScopes(script, { b: "variable.other" });
  }
});

test("a slash opens a regex anywhere else", (): void => {
  for (const start of ["", "a =~ ", "a\n  ", "return ", "a and ", "x -> ", "a ? b : "]) {
    assertScopes(`${start}/'b\\/$/r; c`, { "'b": "string.regexp", c: "variable.other" });
  }
});

test("a substitution has two halves, either of which may be empty", (): void => {
  assertScopes("s/a/b$1/g; c", { b: "string.regexp", $1: "variable.other", c: "variable.other" });
  for (const script of ["s/a//; c", "s//a/; c", "x =~ s/a\n/b\n/; c"]) {
    assertScopes(script, { c: "variable.other" });
  }
});

test("only double quotes interpolate", (): void => {
  assertScopes(`"$a \\n \${ b.map{ "$c" } } d" + '$e'`, {
    $a: "variable.other",
    "\\n": "constant.character.escape",
    map: "entity.name.function",
    $c: "variable.other",
    " d": "string.quoted.double",
    $e: "string.quoted.single",
  });
});

test("only triple quotes span lines", (): void => {
  assertScopes("'''a\nb''' + 'open\nc", { b: "string.quoted.triple", c: "variable.other" });
});

test("comments", (): void => {
  assertScopes("#!/usr/bin/env jactl\na // it's\nb /* c\nd */ e", {
    "#!/usr/bin/env jactl": "comment.line",
    "// it's": "comment.line",
    "d ": "comment.block",
    e: "variable.other",
  });
});

test("nothing is left open at the end of the example programs", (): void => {
  const folder = join(REPOSITORY, "scripts");
  const names = readdirSync(folder).filter((name) => name.endsWith(".jactl"));
  assert.notEqual(names.length, 0);
  for (const name of names) {
    tokenize(readFileSync(join(folder, name), "utf8"));
  }
});
