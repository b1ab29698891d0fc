from hypothesis import given
from hypothesis import strategies as st

from suchas.text.index import TextIndex
from tests.examples.samples import SEEDED


@SEEDED
@given(text=st.text("a1²_. ", max_size=30), value=st.text("a1²_. ", min_size=1, max_size=3))
def test_the_index_finds_what_a_search_does(text, value):
    lookup = TextIndex(text)
    searched, *_, indexed = (list(lookup.whole(value)) for _ in range(250))
    assert indexed == searched


def test_many_values_do_not_each_take_a_pass():
    class Watched(str):
        passes = 0

        def find(self, *arguments):
            self.passes += 1
            return super().find(*arguments)

    values = [f"INV-{number}" for number in range(2000)]
    text = Watched(" ".join(values))
    lookup = TextIndex(text)
    assert all(text.startswith(value, next(lookup.whole(value))) for value in reversed(values))
    assert text.passes < len(values) / 4
