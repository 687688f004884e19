; For Helix. Neovim has no built-in reader of such a query, so `neovim/jactl.lua` indents by itself.

[(parentheses) (brackets) (braces) (interpolation)] @indent
[")" "]" "}"] @outdent

((continuation) @indent (#set! "scope" "all"))
