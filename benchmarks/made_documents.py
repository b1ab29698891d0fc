"""Made-up documents of any size, one of each kind that people bring, with their rows."""

import json
from collections.abc import Callable
from random import Random
from typing import NamedTuple

_TOWNS = ("Lyon", "Gdansk", "Porto", "Tromsø", "Leeds", "Graz", "Cork")
_STATES = ("loaded", "held", "delivered", "returned")


class Kind(NamedTuple):
    """A parcel's record as a template, and what stands before, between and after the records."""

    title: str
    format: str
    record: Callable[..., str]
    opening: str = ""
    between: str = "\n"
    end: str = "\n"

    def document(self, rows: list[dict[str, str]]) -> str:
        return self.opening + self.between.join(self.record(**row) for row in rows) + self.end


def parcels(count: int, seed: int = 0) -> list[dict[str, str]]:
    random = Random(seed)
    return [
        {
            "parcel": f"PK{random.randrange(10**6, 10**7)}",
            "town": _TOWNS[(seed + n) % len(_TOWNS)],
            "state": _STATES[n % len(_STATES)],
            "weight": f"{random.randrange(1, 300)}.{random.randrange(1, 10)}",
        }
        for n in range(count)
    ]


def _json(parcel: str, town: str, state: str, weight: str) -> str:
    rest = {"scans": [3, 14, 15], "carrier": {"name": "Northway", "insured": False}}
    return json.dumps({"ref": parcel, "to": {"town": town}, "state": state, "kg": float(weight)} | rest)


KINDS = {
    "log": Kind(
        "A log", "text", "2027-01-04T09:12:44Z depot[311] {parcel} -> {town} ({state}) {weight} kg".format
    ),
    "table": Kind(
        "A command's table",
        "text",
        "{parcel:<12}{town:<10}{state:<12}{weight:>6}  bay 4".format,
        "$ depot list\nPARCEL      TOWN      STATE           KG  PLACE\n",
    ),
    "blocks": Kind(
        "Blocks",
        "text",
        "Parcel: {parcel}\nCarrier: Northway\nTown: {town}\nState: {state}\nWeight: {weight} kg\n".format,
    ),
    "html": Kind(
        "A listing page",
        "html",
        '<li class="parcel"><h3><a href="/track">{parcel}</a></h3><p>To <b class="town">{town}</b>,'
        ' by road</p><span class="state">{state}</span> <span class="kg">{weight}</span></li>'.format,
        '<!doctype html><meta charset="utf-8"><title>Depot</title><h1>Parcels</h1><ul>',
        end="</ul>",
    ),
    "xml": Kind(
        "An XML feed",
        "xml",
        '<item ref="{parcel}"><to><town>{town}</town></to><state>{state}</state><kg>{weight}</kg>'
        "<carrier>Northway</carrier></item>".format,
        "<feed>",
        end="</feed>",
    ),
    "json": Kind("A JSON response", "json", _json, '{"total": 9, "parcels": [', ",", "]}"),
    "jsonl": Kind("JSON Lines", "json", _json),
}
