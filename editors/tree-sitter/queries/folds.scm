[(parentheses) (brackets) (braces) (string) (comment)] @fold
