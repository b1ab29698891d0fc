"""An example's document may be compressed, as an input may."""

import bz2
import gzip

import pytest

import suchas

PAGE = b"<ul><li><b>Ridge 2</b> tent<li><b>Fell 3</b> tent</ul>"


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2)])
def test_it_is_read_in_the_format_of_its_other_suffix(tmp_path, suffix, module):
    (page := tmp_path / f"shop.html{suffix}").write_bytes(module.compress(PAGE))
    (tmp_path / "rows.csv").write_text(f"file,name\n{page.name},Ridge 2\n{page.name},Fell 3\n")
    extractor = suchas.learn(suchas.read_examples(tmp_path / "rows.csv"))
    assert (extractor.format, extractor.values(page)) == ("html", {"name": ["Ridge 2", "Fell 3"]})
    page.write_bytes(module.compress(PAGE)[:-9])
    with pytest.raises(suchas.SuchasError, match="damaged or cut short"):
        extractor.values(page)
