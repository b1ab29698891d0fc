"""Model-written tasks on invoices, mail and reports: a document of several lines has one row of fields.

A few documents of each task depart from the rest, as real ones do, and some of those lack a value.
`python -m benchmarks.tasks.forms` scores them as the `lines` suite is scored.
"""

from collections.abc import Callable, Iterator
from random import Random

from benchmarks.suites import Sample, Task, report

_WORDS = "amber brook cedar dune elm fjord grove heath islet juniper knoll larch marsh north".split()  # noqa: SIM905
_MONTHS = "January March April June August October".split()  # noqa: SIM905
_DOCUMENTS = 27

Maker = Callable[[Random], str]


def _amount(random: Random) -> str:
    return f"{random.lognormvariate(4.5, 1.3):,.2f}"


def _reading(random: Random) -> str:
    return str(round(random.uniform(1, 150), random.choice([None, 1])))


def _date(random: Random) -> str:
    return f"{random.randint(1, 28)} {random.choice(_MONTHS)} 2026"


def _day(random: Random) -> str:
    return f"2026-{random.randint(1, 12):02}-{random.randint(1, 28):02}"


def _code(random: Random) -> str:
    return f"{random.choice(['AB', 'KT', 'RX'])}-{random.randint(100, 99999)}"


def _count(random: Random) -> str:
    return str(random.randint(1, 400))


def _name(random: Random) -> str:
    return " ".join(random.sample(_WORDS, random.choice([1, 2, 2, 2, 3]))).title()


# A field's label, another word for it, its values, and what stands around one.
_FIELDS: list[tuple[str, str, Maker, str]] = [
    ("Invoice no", "Invoice number", _code, "{}"),
    ("Reference", "Our ref", _code, "{}"),
    ("Ticket", "Case", _count, "#{}"),
    ("Issued", "Date", _date, "{}"),
    ("Due", "Payable by", _date, "{}"),
    ("Collected", "Sampled", _day, "{}"),
    ("Subtotal", "Net", _amount, "${}"),
    ("Tax", "VAT", _amount, "${}"),
    ("Amount paid", "Received", _amount, "{} EUR"),
    ("Glucose", "Blood sugar", _reading, "{} mg/dL"),
    ("Weight", "Mass", _reading, "{} kg"),
    ("Items", "Quantity", _count, "{}"),
    ("Customer", "Client", _name, "{}"),
    ("Site", "Location", _name, "{}"),
]
_LINES = "{}: {}", "{} {}", "{:<16}{}", "{} = {}", "  {:.<18} {}"
_PROSE = (
    "Thank you for your order.",
    "Questions? Call 555 0100 before 17:00.",
    "Page 1 of 1",
    "Tax and shipping are listed by site.",
    "Late payments are due 2.5% more.",
    "",
)


def _line(random: Random, field: tuple[str, str, Maker, str], layout: str, is_odd: bool) -> tuple[str, str]:
    """With its value, which may be empty."""
    label, other, make, frame = field
    value = make(random)
    shown, is_number = frame.format(value), make in (_amount, _reading)
    usual = layout.format(label, shown), value
    odd = [
        (layout.format(random.choice([label.upper(), label.lower()]), shown), value),
        (random.choice(_LINES).format(label, shown), value),
        (layout.format(other, shown), value),
        (f"{layout.format(label, '').rstrip()}\n    {shown}", value),
        (layout.format(label, f"{shown} (revised)"), value) if make is not _name else usual,
        (layout.format(label, frame.format(f"<{value}")), f"<{value}") if make is _reading else usual,
        (layout.format(label, f"approx. {shown}"), value) if is_number else usual,
        (layout.format(label, random.choice(["pending", "n/a", "-"]) if make is not _name else ""), ""),
        (f"{usual[0]}\nAs sent before:\n{layout.format(label, frame.format(make(random)))}", value),
        *[("", "")] * 3,
    ]
    return random.choice(odd) if is_odd else usual


def tasks(count: int = 120) -> Iterator[Task]:
    for seed in range(count):
        random = Random(seed)
        fields, layout = random.sample(_FIELDS, random.randint(4, 8)), random.choice(_LINES)
        wanted = [label for label, *_ in random.sample(fields, random.randint(1, 4))]
        oddness, prose = random.choice([0, 0.01, 0.03, 0.08]), random.sample(_PROSE, 3)
        samples = []
        for _ in range(_DOCUMENTS):
            made = {field[0]: _line(random, field, layout, random.random() < oddness) for field in fields}
            lines = [_name(random), prose[0], *(line for line, _ in made.values() if line), *prose[1:]]
            record = {label: made[label][1] or None for label in wanted}
            samples.append(Sample("\n".join(lines), [record] if any(record.values()) else []))
        yield Task("forms", f"forms_{seed}", wanted, samples[:3], samples[3:])


if __name__ == "__main__":
    report(tasks())
