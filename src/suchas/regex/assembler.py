"""A pattern tree as a program for the matcher."""

from array import array
from functools import cache

import numpy as np
from numpy.typing import NDArray

from suchas.regex import ast, opcodes
from suchas.regex.ast import Capture, Chars, Choice, Concat, Edge, Greed, Look, Node, Repeat
from suchas.regex.charset import CharSet, charset_of
from suchas.regex.properties import properties_of

_RUN_OPCODES = {Greed.GREEDY: opcodes.GREEDY, Greed.LAZY: opcodes.LAZY, Greed.POSSESSIVE: opcodes.POSSESSIVE}
_EDGE_KINDS = {
    ast.WORD_EDGE: opcodes.WORD_EDGE,
    ast.LINE_START: opcodes.LINE_START,
    ast.LINE_END: opcodes.LINE_END,
    ast.TEXT_START: opcodes.TEXT_START,
    ast.TEXT_END: opcodes.TEXT_END,
}
_LINE_BREAK = Chars(("\n",))


def _row(opcode: int, a: int = 0, b: int = 0, c: int = 0) -> bytes:
    return array("i", (opcode, a, b, c)).tobytes()


_ACCEPT = _row(opcodes.ACCEPT)


def _rows(code: bytes) -> int:
    return len(code) // len(_ACCEPT)


class Assembler:
    """Programs for one alphabet. Jumps are relative, so a node's code can be repeated as it is.

    A repeat that backtracks must not have an item that can be empty.
    """

    def __init__(self, alphabet: str) -> None:
        self.alphabet = alphabet
        self.sets = np.zeros((64, len(alphabet) + 1), np.uint8)
        self._set_numbers: dict[Chars, int] = {}
        self.flags = cache(self._flags)

    def program(self, node: Node) -> NDArray[np.int32]:
        """Read `sets` after this, because it may have grown."""
        return np.frombuffer(bytearray(self.code(node) + _ACCEPT), np.int32).reshape(-1, 4)

    def set_number(self, chars: Chars) -> int:
        if chars not in self._set_numbers:
            number = self._set_numbers[chars] = len(self._set_numbers)
            if number == len(self.sets):
                self.sets = np.concatenate([self.sets, np.zeros_like(self.sets)])
            self.sets[number] = self.flags(charset_of(chars))
        return self._set_numbers[chars]

    def _flags(self, charset: CharSet) -> NDArray[np.uint8]:
        """For each symbol, whether the set holds it."""
        return np.array([False, *map(charset.__contains__, self.alphabet)], np.uint8)

    def code(self, node: Node) -> bytes:
        match node:
            case Concat(items):
                return b"".join(map(self.code, items))
            case Chars():
                return _row(opcodes.ONE, self.set_number(node))
            case Repeat(Chars() as chars, low, high, greed):
                most = opcodes.UNBOUNDED if high is None else high
                return _row(_RUN_OPCODES[greed], self.set_number(chars), low, most)
            case Repeat(item, low, high, greed):
                repeat = _possessive_repeat if greed is Greed.POSSESSIVE else _backtracking_repeat
                return repeat(self.code(item), low, high, greed)
            case Choice(options):
                return _choice(list(map(self.code, options)))
            case Look(item, behind, negated):
                back = _row(opcodes.BACK, properties_of(item).shortest) if behind else b""
                body = back + self.code(item)
                on_failure, closing = (_rows(body) + 2, opcodes.REFUTE) if negated else (0, opcodes.REWIND)
                return _row(opcodes.OPEN, on_failure) + body + _row(closing)
            case Edge():
                members = ast.WORD if node == ast.WORD_EDGE else _LINE_BREAK
                return _row(opcodes.EDGE, _EDGE_KINDS[node], self.set_number(members))
            case Capture(item, name):
                group = int(name) if name.isdigit() else 0
                return _row(opcodes.MARK_START, group) + self.code(item) + _row(opcodes.MARK_END, group)
        raise TypeError(node)


def _choice(options: list[bytes]) -> bytes:
    code = options[-1]
    for option in reversed(options[:-1]):
        code = _row(opcodes.FORK, _rows(option) + 2) + option + _row(opcodes.JUMP, _rows(code) + 1) + code
    return code


def _backtracking_repeat(body: bytes, low: int, high: int | None, greed: Greed) -> bytes:
    def optional(code: bytes) -> bytes:
        if greed is Greed.LAZY:
            return _row(opcodes.FORK, 2) + _row(opcodes.JUMP, _rows(code) + 1) + code
        return _row(opcodes.FORK, _rows(code) + 1) + code

    if high is None:
        return body * low + optional(body + _row(opcodes.JUMP, -_rows(optional(body))))
    rest = b""
    for _ in range(high - low):
        rest = optional(body + rest)
    return body * low + rest


def _possessive_repeat(body: bytes, low: int, high: int | None, greed: Greed) -> bytes:
    """As in `re`, each round is atomic by itself."""
    required = (_row(opcodes.OPEN) + body + _row(opcodes.COMMIT)) * low
    if high is None:
        return required + _row(opcodes.OPEN, _rows(body) + 2) + body + _row(opcodes.REPEAT, -_rows(body) - 1)
    rest = b""
    for _ in range(high - low):
        rest = _row(opcodes.OPEN, _rows(body + rest) + 2) + body + _row(opcodes.COMMIT) + rest
    return required + rest
