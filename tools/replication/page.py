"""A page whose prose is kept and whose tables are rewritten."""

from tangora.errors import TangoraError

_END = "<!-- end -->"


def with_table(page: str, name: str, markdown: str) -> str:
    """`page`, with `markdown` in place of all between ``<!-- table: NAME -->`` and the next end."""
    opening = f"<!-- table: {name} -->"
    before, _, rest = page.partition(opening)
    old, end, after = rest.partition(_END)
    if not end or "<!--" in old:
        raise TangoraError(f"the page needs {opening} and then {_END}")
    return f"{before}{opening}\n\n{markdown}\n\n{_END}{after}"
