"""The rows of the matcher's programs: `(opcode, a, b, c)`. Making a program needs no Numba."""

(
    ONE,  # one character of set a
    GREEDY,  # b to c characters of set a, giving back one at a time
    LAZY,  # the same, taking one more at a time
    POSSESSIVE,  # the same, giving none back
    FORK,  # go on, and on failure resume a rows ahead
    JUMP,  # go a rows ahead
    OPEN,  # start an atomic part; if it fails, resume a rows ahead, or fail too if a is 0
    COMMIT,  # end an atomic part
    REPEAT,  # end an atomic part, and go a rows ahead (back) if it consumed anything
    REWIND,  # end a lookaround: return to where it opened
    REFUTE,  # end a negative lookaround: it matched, so fail
    BACK,  # step a characters back, within the document
    EDGE,  # a is the kind; b is the set of word characters, or of line breaks
    MARK_START,  # the value starts here, or group a, whose marks are a rows above the last
    MARK_END,  # the value ends here
    ACCEPT,
) = range(16)
WORD_EDGE, LINE_START, LINE_END, TEXT_START, TEXT_END = range(5)
UNBOUNDED = 2**30
# As c of a run that is not lazy, where the text is one document and the set holds all of it.
ALL_THE_REST = -1
