// A tree-sitter grammar for colours, indentation and folds. It is not a parser of Jactl.
//
// A script is read as a flat run of tokens, in which only brackets and strings nest. There is no
// operator precedence and there are no statements, so half-typed code keeps its colours. The one
// piece of context is whether an operand has just ended: there `/` divides, and elsewhere it opens
// a regex.

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

/**
 * One token for many words, which keeps the generated tables small.
 * @param {string} list
 */
const words = (list) => token(choice(...list.split(" ")));

/**
 * A token inside a string. It outranks comments, so that `'//'` and `s/a//` hold none.
 * @param {RegExp | string} pattern
 */
const inString = (pattern) => token.immediate(prec(1, pattern));

/**
 * @param {GrammarSymbols<string>} $
 * @param {string} quote
 * @param {RegExp} text
 * @param {RuleOrLiteral[]} more What the string may hold besides text and escapes.
 */
const quoted = ($, quote, text, ...more) =>
  seq(quote, repeat(choice(inString(text), $.escape, ...more)), inString(quote));

/** @param {GrammarSymbols<string>} $ */
const regexText = ($) => repeat(choice(inString(/[^/\\$]+|\$/), $.escape, $._substituted));

const NAME = /[A-Za-z_\u00a1-\uffff][A-Za-z0-9_\u00a1-\uffff]*/;
const DOLLAR_NAME = new RegExp(`\\$([0-9]+|${NAME.source})`);

export default grammar({
  name: "jactl",
  word: ($) => $.identifier,
  extras: ($) => [/\s/, $.comment],

  rules: {
    script: ($) => repeat($._item),

    _item: ($) =>
      choice(
        prec.right(seq($._operand, repeat($._suffix), optional($._after_operand))),
        prec.right(seq($.continuation, optional($._after_operand))),
        $.class_declaration,
        $.function_declaration,
        $.condition,
        $.keyword,
        $.modifier,
        $.operator,
        ",",
        ";",
      ),

    // A newline ends an operand, so that the next line may start with a regex.
    _after_operand: ($) => choice(alias(choice("/", "/="), $.operator), "\n"),

    // A line that carries on a chain of calls, such as `.map{ it + 1 }`.
    continuation: ($) => prec.right(seq(choice($.field, $.method_call), repeat($._suffix))),

    class_declaration: ($) => seq("class", field("name", $.identifier)),
    function_declaration: ($) =>
      seq(choice($.builtin_type, $.identifier), field("name", $.identifier), $.parentheses),
    variable_declaration: ($) =>
      prec(-1, seq(choice($.builtin_type, $.identifier), field("name", $.identifier))),

    // Not an operand, so `if (ready) /go/r` holds a regex.
    condition: ($) =>
      prec.right(seq(alias(words("for if switch until while"), $.keyword), optional($.parentheses))),

    _operand: ($) =>
      choice(
        prec(-2, choice($.identifier, $.builtin_type)),
        $.variable_declaration,
        $.call,
        $.constant,
        $.number,
        $.string,
        $.regex,
        alias(DOLLAR_NAME, $.dollar_name),
        $.interpolation,
        $.parentheses,
        $.brackets,
        $.braces,
      ),

    _suffix: ($) =>
      prec(1, choice($.field, $.method_call, $.parentheses, $.brackets, $.braces, $._step)),
    _step: ($) => alias(choice("++", "--"), $.operator),

    call: ($) => seq(field("name", $.identifier), choice($.parentheses, $.braces)),
    method_call: ($) =>
      prec(1, seq($._dot, field("name", $.identifier), choice($.parentheses, $.braces))),
    field: ($) =>
      seq(
        $._dot,
        choice(
          field("name", $.identifier),
          $.number,
          $.string,
          $.regex,
          $.parentheses,
          alias("*", $.operator),
        ),
      ),
    _dot: (_) => choice(".", "?."),

    parentheses: ($) => seq("(", repeat($._item), ")"),
    brackets: ($) => seq("[", repeat($._item), "]"),
    braces: ($) => seq("{", repeat($._item), "}"),

    string: ($) =>
      choice(
        quoted($, "'", /[^'\\\n]+/),
        quoted($, "'''", /[^'\\]+|'/),
        quoted($, '"', /[^"\\$\n]+|\$/, $._substituted),
        quoted($, '"""', /[^"\\$]+|["$]/, $._substituted),
      ),
    regex: ($) =>
      seq(
        choice("/", seq("s/", regexText($), inString("/"))),
        regexText($),
        inString(/\/[a-z]*/),
      ),
    escape: (_) => inString(/\\(.|\r?\n)/),
    _substituted: ($) =>
      choice(
        alias(inString(DOLLAR_NAME), $.dollar_name),
        alias($._interpolation_in_string, $.interpolation),
      ),
    interpolation: ($) => seq("${", repeat($._item), "}"),
    _interpolation_in_string: ($) => seq(alias(inString("${"), "${"), repeat($._item), "}"),

    keyword: (_) =>
      words(
        "BEGIN END and as break continue default die do else eval extends import in instanceof " +
          "new not or package print println return unless",
      ),
    modifier: (_) => words("const final static"),
    builtin_type: (_) => words("Decimal List Map Object String boolean byte def double int long var"),
    constant: (_) => words("false null true"),
    identifier: (_) => NAME,
    number: (_) => /0[xXbB][0-9a-fA-F_]+L?|[0-9][0-9_]*(L|(\.[0-9][0-9_]*)?D?)/,
    operator: (_) => /[-+*%=<>!&|^~?:]+/,
    comment: (_) => token(choice(/(\/\/|#!)[^\r\n]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
