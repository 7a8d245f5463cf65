"""Texts that would make a careless parser slow. Each is a start, a piece to repeat and an end."""

SHAPES = {
    "commands": ("", "git status; ", ""),
    "changes": ("", "git commit -m x && ", "ls"),
    "arguments": ("git add ", "file ", ""),
    "options": ("git branch ", "--sort=x -v ", ""),
    "global options": ("git ", "-C a -c b=c ", "status"),
    "one word": ("git log ", "'a'\"b\"\\c", ""),
    "pipeline": ("git log", " | cat", ""),
    "subshells": ("", "(a=1; git status); ", ""),
    "substitutions": ("git log ", "$(echo a)`echo b`", ""),
    "open quotes": ("git log ", '"$(', ""),
    "open brackets": ("git log; ", "((", ""),
    "sums or subshells": ("git log; ", "((a #(\n) )\n", ""),
    "braces": ("git log ", "{a,b}", ""),
    "open braces": ("git log ", "${a:-", ""),
    "heredocs": ("git log; ", "cat <<A\nx\nA\n", ""),
    "waiting heredocs": ("git log ", "<<A $(a) ", "\n"),
    "long heredoc": ("git commit -F - <<A\n", "line $x \\\n", "A\n"),
    "doubling": ("a=git; ", "a=$a$a; ", "$a"),
    "appending": ("a=git; ", "a+=x; ", "$a"),
    "appending to a file": ("git log; ", "echo a >>f; ", "sh f"),
    "loops": ("git log; ", "for a in 1 2 3; do for b in 1 2 3; do :; done; done; ", ""),
    "functions": ("git log; f() { g; g; g; g; }; g() { h; h; h; h; }; h() { :; }; ", "f; ", ""),
    "branches": ("git log; ", "x && a=$RANDOM-1; git log $a $(git log $a); ", ""),
    "folders": ("git log; ", "cd a; pushd b; ", ""),
    "wrappers": ("", "sudo ", "git status"),
    "prefixes": ("", "! time ", "git status"),
    "printf": ("git log; printf '", "%s a ", "' b | sh"),
    "xargs": ("git log; echo ", "a ", "| xargs -I{} echo {} {} {}"),
    "removals": ("git log; cp ", ".a/b ", "c"),
    "restores": ("git checkout -- ", "a.txt ", ""),
    "members": ("git log; $a", ".b()", ""),
    "indexes": ("git log; $a", "['b'][(1)]", ""),
    "labels": ("git log; switch (1) { ", "a { 1 } ", "}"),
    "assignments": ("git log; ", "a=1 ", "git log"),
}


def text(name, size):
    start, piece, end = SHAPES[name]
    return start + piece * (size // len(piece)) + end
