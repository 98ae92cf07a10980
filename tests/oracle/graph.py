"""Dominators and natural loops, worked out apart from LLVM."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

Block = TypeVar("Block", bound=Hashable)


class Graph(Generic[Block]):
    """The blocks that can be reached from the first."""

    def __init__(self, successors: Mapping[Block, Sequence[Block]]) -> None:
        self.blocks = [next(iter(successors))]
        # One for each edge, so a block may stand twice.
        self.predecessors: dict[Block, list[Block]] = {self.blocks[0]: []}
        for block in self.blocks:
            for target in successors[block]:
                if target not in self.predecessors:
                    self.blocks.append(target)
                self.predecessors.setdefault(target, []).append(block)
        self.dominators = self._find_dominators()
        # The blocks of each loop by its header, outer loops first.
        self.loops = {it: body for it in self.blocks if (body := self._body(it))}

    def around(self, block: Block) -> list[Block]:
        """The headers of the loops that hold the block, outermost first."""
        return [header for header, body in self.loops.items() if block in body]

    def _find_dominators(self) -> dict[Block, set[Block]]:
        first, *rest = self.blocks
        found, changed = {first: {first}} | {it: set(self.blocks) for it in rest}, True
        while changed:
            changed = False
            for block in rest:
                common = set.intersection(*(found[it] for it in self.predecessors[block])) | {block}
                changed |= common != found[block]
                found[block] = common
        return found

    def _body(self, header: Block) -> set[Block]:
        waiting = [it for it in self.predecessors[header] if header in self.dominators[it]]
        body = {header} if waiting else set()
        while waiting:
            if (block := waiting.pop()) not in body:
                body.add(block)
                waiting += self.predecessors[block]
        return body
