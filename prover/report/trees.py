"""Answers to `why` and `impact`, drawn as trees."""

from collections import deque
from collections.abc import Callable, Iterator

from prover.report.terminal import Paint, plain
from prover.workspace.argument import Argument, holes, status
from prover.workspace.records import GraphNode

MAX_DEPTH = 20  # a longer chain goes on as a tree of its own, not off the side of the screen


def why(argument: Argument, root: GraphNode, paint: Paint) -> Iterator[str]:
    def remarks(statement: GraphNode) -> Iterator[str]:
        yield from (f"{label}: {plain(text)}" for label, text in statement.details if label in ("source", "text"))
        yield from (f"{paint.status('missing')}: {half}" for half in holes(statement))
        yield from (f"{paint.status(found.severity)}: {plain(found.message)}" for found in statement.problems)
        if statement.result and statement.result.trusts:
            yield f"trusts: {', '.join(statement.result.trusts)}"

    return _tree(argument, root, argument.premises, remarks, paint)


def impact(argument: Argument, root: GraphNode, paint: Paint) -> Iterator[str]:
    yield from _tree(argument, root, argument.consequences, lambda _: iter(()), paint)
    count = len(argument.falls_with(root))
    yield f"{count or 'No'} accepted {'conclusion falls' if count < 2 else 'conclusions fall'} if it is withdrawn."


def heading(argument: Argument, statement: GraphNode, paint: Paint) -> str:
    name = f"{paint(plain(statement.name), 'bold')} " if statement.name else ""
    place = paint(plain(argument.where(statement.place)), "blue")
    content = statement.text.partition(f" {statement.name}")[2].partition(":")[2].strip() if statement.name else ""
    said = "a depth separation" if statement.kind == "claim" else content or statement.text
    return f"{name}[{paint.status(status(statement))}] {plain(said)}  {place}"


def _tree(
    argument: Argument,
    root: GraphNode,
    children: Callable[[GraphNode], list[GraphNode]],
    remarks: Callable[[GraphNode], Iterator[str]],
    paint: Paint,
) -> Iterator[str]:
    seen = {root.place}
    roots = deque([root])

    def branch(statement: GraphNode, lead: str, indent: str, depth: int) -> Iterator[str]:
        line, below = lead + heading(argument, statement, paint), children(statement)
        if depth and statement.place in seen:
            yield line + (" (shown elsewhere)" if below else "")
            return
        seen.add(statement.place)
        if depth == MAX_DEPTH and below:
            roots.append(statement)
            yield f"{line} (continued below)"
            return
        yield line
        yield from (f"{indent}{'│' if below else ' '}   {remark}" for remark in remarks(statement))
        for child in below:
            fork, stem = ("└── ", "    ") if child is below[-1] else ("├── ", "│   ")
            yield from branch(child, indent + fork, indent + stem, depth + 1)

    while roots:
        yield from branch(roots.popleft(), "", "", 0)
