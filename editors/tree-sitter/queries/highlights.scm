; Helix and Neovim share this file. The capture names are Helix's, and Neovim falls back from
; `@keyword.control` to `@keyword`. Where two patterns match a node, the later pattern wins.

(identifier) @variable
((identifier) @type (#match? @type "^[A-Z]"))
((identifier) @constant (#match? @constant "^[A-Z][A-Z0-9_]+$"))
((identifier) @variable.builtin (#any-of? @variable.builtin "it" "this" "super"))

(field name: (identifier) @variable.other.member)
(method_call name: (identifier) @function.method)
(call name: (identifier) @function (#match? @function "^[^A-Z]"))
(function_declaration name: (identifier) @function)
(class_declaration name: (identifier) @type)

(keyword) @keyword.control
[(modifier) "class"] @keyword.storage
(builtin_type) @type.builtin
(constant) @constant.builtin
(number) @constant.numeric
(operator) @operator
(comment) @comment

(string) @string
(regex) @string.regexp
(escape) @constant.character.escape
(dollar_name) @variable.builtin

["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" "." "?."] @punctuation.delimiter
(interpolation ["${" "}"] @punctuation.special)
