"""Small memory files, and the ways in which people save them."""

SAVED_AS = {
    "bom": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "stars": lambda text: ("\n" + text).replace("\n- ", "\n* ")[1:].encode(),
    "deeper-headings": lambda text: text.replace("\n## ", "\n### ").encode(),
    "higher-headings": lambda text: text.replace("\n## ", "\n# ").encode(),
    "upper-headings": lambda text: "\n".join(
        line.upper() if line.startswith("#") else line for line in text.split("\n")
    ).encode(),
    "trailing-blanks": lambda text: text.replace("\n", "  \n").encode(),
    "no-last-newline": lambda text: text.rstrip("\n").encode(),
}


def footer(fact_id, tier="active", created="2024-01-01", more=""):
    derived = f"last_used: {created} | uses: 1 | tier: {tier}"
    return f"<!-- id: {fact_id} | created: {created} | {derived}{more and ' | ' + more} -->"


def fact(fact_id, says="Something holds.", **fields):
    return f"- {says}\n  {footer(fact_id, **fields)}\n"


def log(*ids, body="Work — done."):
    references = f"- Referenced: {', '.join(ids)}" if ids else "(none)"
    return f"# Session\n\n**Agent:** Codex\n\n{body}\n\n## Memory References\n{references}\n"


STUB = (
    "# Session\n\n**Agent:** (auto-stub — enrich)\n**Lightweight:** auto-captured\n\n"
    "## Memory References\n(none — auto-stub; add some)\n"
)


def stem(number):
    """One session a day, from 2024-02-01."""
    return f"2024-{2 + number // 28:02}-{1 + number % 28:02}-120000"
