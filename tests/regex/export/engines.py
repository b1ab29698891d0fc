"""The real engines. Each takes (regex, texts) cases and gives each case's values, text by text.

The programs in runners/ read a line a case: the regex and its texts, in Base64, parted by spaces. They answer
with a line a case: for each text its values, in Base64, each followed by a comma; spaces part the texts.
"""

import ctypes
import ctypes.util
import re
import shutil
import subprocess
import tempfile
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

RUNNERS = Path(__file__).parent / "runners"


def python(cases, module=re):
    def value_of(match):
        return next((group for group in match.groups() if group is not None), match[0])

    compiled = ((module.compile(regex), texts) for regex, texts in cases)
    return [[list(map(value_of, regex.finditer(text))) for text in texts] for regex, texts in compiled]


def re2(cases):
    return python(cases, pytest.importorskip("re2"))


def rust(cases):
    polars = pytest.importorskip("polars")

    def values(regex, texts):
        marked = polars.Series(texts).str.replace_all(regex, "\x01${1}${2}${3}${4}\x02${0}\x03")
        found = (re.findall("\x01(.*?)\x02(.*?)\x03", text, re.DOTALL) for text in marked)
        skips = regex.endswith("()")
        return [[group if skips else group or whole for group, whole in matches] for matches in found]

    return [values(regex, texts) for regex, texts in cases]


def pcre(cases):
    library = ctypes.CDLL(ctypes.util.find_library("pcre2-8") or pytest.skip("libpcre2-8 is not installed"))
    library.pcre2_compile_8.restype = library.pcre2_match_data_create_8.restype = ctypes.c_void_p
    library.pcre2_get_ovector_pointer_8.restype = ctypes.POINTER(ctypes.c_size_t)
    size = ctypes.c_size_t
    match = ctypes.c_void_p(library.pcre2_match_data_create_8(8, None))
    offsets = library.pcre2_get_ovector_pointer_8(match)

    def values(code, text):
        position = 0
        while (
            groups := library.pcre2_match_8(code, text, size(len(text)), size(position), 0, match, None)
        ) > 0:
            group = next((group for group in range(1, groups) if offsets[2 * group] <= len(text)), 0)
            yield text[offsets[2 * group] : offsets[2 * group + 1]].decode()
            assert offsets[1] > position
            position = offsets[1]
        assert groups == -1, "anything but 'no match' is an error"

    def answer(regex, texts):
        error, offset = ctypes.byref(ctypes.c_int()), ctypes.byref(size())
        code = library.pcre2_compile_8(regex, size(len(regex)), 0, error, offset, None)
        assert code, regex
        return [list(values(ctypes.c_void_p(code), text.encode())) for text in texts]

    return [answer(regex.encode(), texts) for regex, texts in cases]


def java(cases):
    return _ask([_program("java"), "-XX:TieredStopAtLevel=1", RUNNERS / "Extract.java"], cases)


def javascript(cases):
    return _ask([_program("node"), RUNNERS / "extract.js"], cases)


def dotnet(cases):
    with tempfile.TemporaryDirectory() as folder:
        runner = Path(folder, "extract.exe")
        subprocess.run([_program("mcs"), f"-out:{runner}", RUNNERS / "Extract.cs"], check=True)
        return _ask([_program("mono"), runner], cases)


ENGINES = {engine.__name__: engine for engine in (python, pcre, java, javascript, dotnet, re2, rust)}


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def _ask(command, cases):
    lines = (b" ".join(b64encode(word.encode()) for word in (regex, *texts)) for regex, texts in cases)
    done = subprocess.run(command, input=b"\n".join(lines), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return [
        [[b64decode(value).decode() for value in text.split(",")[:-1]] for text in line.split(" ")]
        for line in done.stdout.decode().splitlines()
    ]
