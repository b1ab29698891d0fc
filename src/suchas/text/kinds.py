"""Well-known kinds of value, such as dates and amounts, as regexes.

A kind has several forms, from narrow to wide, and the examples decide among them. No form has a capture group
or a word edge of its own. Names of months and days, and currencies, come from the Unicode CLDR.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    form: str
    regex: str


# Not the hyphen of `$5-$10`.
_MINUS = r"(?:\B-)?"
_NUMBER = r"\d+(?:[.,]\d+)*"
_OCTETS = r"\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = r"(?i:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|[\da-f:]*::[\da-f:]*)"
_HOST = r"[\w-]+(?:\.[\w-]+)+"
_URL_REST = r"""[^\s"<>]*[\w/=#-]"""
_CLOCK = r"\d\d?:\d\d(?::\d\d)?"
_PRECISE_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
_HALF_DAY = r" ?[AaPp](?:[Mm]\b|\.[Mm]\.)"
_ZONE = r"(?:Z| ?[+-]\d\d:?\d\d)?"
_YEAR = r"\d{2,4}"
_DIGITS_DATE = rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR})"
_DAY_MONTH = r"\d\d?<ordinal>[ /-]?<of><month>"
_MONTH_DAY = r"<month>\.? \d\d?<ordinal>"
_AND_YEAR = r"[ ,./-]+<of>\d{2,4}"
_ERA = "(?:明治|大正|昭和|平成|令和)"
_CAPITALISED = r"[A-ZÀ-ÞĀ-ЯЁ][\w'’-]*"
_PARTICLES = "(?:(?:van|von|de[lnr]?|d[aiu]|dos|l[ae]|bin|al|of) )*"

_NAME_OR_INITIALS = rf"(?:(?:[A-Z]\.-?)+|{_CAPITALISED})"
_AMERICAN_PHONE = r"(?:\+?1[ .-]?)?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}"

_EXTENSIONS = (
    "pdf|docx?|xlsx?|pptx?|csv|txt|rtf|json|xml|html|log|zip|gz|png|jpe?g|gif|svg|tiff?|mp[34]|mov|wav"
)

_STREETS = "St(?:reet)?|R(?:oa)?d|Ave(?:nue)?|Lane|Ln|Dr(?:ive)?|Blvd|Way|Place|Court|Close|Square"
UNITS = {
    "data size": r"(?:[kKMGTP]i?[Bb]|B|bytes?)",
    "mass": r"(?i:[mk]?g|mcg|lbs?|oz)",
    "volume": r"(?i:[mcd]?l|gal|fl oz)",
    "dose": r"(?:[mµk]?g|mcg|m[lL]|IU|units?)",
    "length": r"(?:[mck]?m|ft|in|mi|yd)",
    "duration": r"(?:[mµun]?s|m|h|d|(?:sec|min|hr)s?)",
    "period": r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year)s?",
    "temperature": r"° ?[CF]",
}

# For each kind: words of a field's name that suggest it, and its forms.
_KINDS: dict[str, tuple[str, dict[str, str]]] = {
    "number": (
        "amount price total cost value sum balance temp temperature weight rate score lat lon betrag preis "
        "latitude longitude salary rent fee size area distance duration latency mileage tax net",
        {
            "signed integer": r"-?\d+",
            "signed decimal": r"-?\d+(?:\.\d+)?",
            "grouped": _NUMBER,
            "signed": rf"-?{_NUMBER}",
            "plus or minus": rf"[-+−]?{_NUMBER}",
            "cents": r"-?\d+(?:[.,']\d{3})*[.,]\d\d",
            "spaced": _MINUS + r"\d+(?:[ .,'’]\d{3})*(?:[.,]\d+)?",
            "scientific": r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?",
            "fraction": r"\d+(?:(?: \d+)?/\d+|[.,]\d+)?",
            "with a letter": r"\d+[A-Za-z]?",
            "with a multiplier": rf"{_NUMBER}[kKMB]?",
        },
    ),
    "amount": (
        "amount price total cost salary fee sum balance money paid betrag preis prix precio",
        {
            "sign first": rf"{_MINUS}<currency> ?{_NUMBER}",
            "negative": rf"-?<currency> ?-?{_NUMBER}",
            "millions": rf"{_MINUS}<currency> ?{_NUMBER}(?:[kKmMB]|bn| [mb]illion)?",
            "sign last": r"-?\d+(?:[ .,]\d{3})*(?:[.,]\d+)? ?<currency>",
            "code first": rf"[A-Z]{{3}} ?-?{_NUMBER}",
            "code last": rf"-?{_NUMBER} ?[A-Z]{{3}}",
            "any": rf"(?:(?:<currency>|<code>) ?{_NUMBER}|{_NUMBER} ?(?:<currency>|<code>))",
        },
    ),
    "currency": ("currency ccy", {"sign": "[A-Z]{0,2}<currency>"}),
    "percentage": (
        "percent percentage pct rate discount change",
        {"plain": _MINUS + r"\d+(?:[.,]\d+)? ?%", "signed": r"[-+]?\d+(?:[.,]\d+)? ?%"},
    ),
    "quantity": (
        "size weight dose dosage duration length distance volume quantity temperature",
        {name: rf"{'-?' * (name == 'temperature')}{_NUMBER} ?{unit}" for name, unit in UNITS.items()}
        | {"compound duration": r"\d+(?:\.\d+)?(?:ms|[dhms])(?: ?\d+(?:\.\d+)?(?:ms|[hms]))*"},
    ),
    "range": ("range pages", {"numbers": r"\d+(?:[.,]\d+)? ?[-–] ?\d+(?:[.,]\d+)?"}),
    "dimensions": (
        "size dimensions resolution",
        {"any": rf"{_NUMBER}(?: ?[x×] ?{_NUMBER})+(?: ?(?:[mc]?m|in|ft|px))?"},
    ),
    "coordinates": ("position coordinates location gps", {"decimal": r"-?\d+\.\d+, ?-?\d+\.\d+"}),
    "ordinal": ("rank place floor", {"English": r"\d+(?:st|nd|rd|th)"}),
    "year": ("year yr jahr año", {"recent": r"(?:19|20)\d\d", "any": r"[12]\d{3}"}),
    "date": (
        "date day due dob born birthday deadline expiry datum fecha data when",
        {
            "ISO": r"\d{4}-\d\d-\d\d",
            "slashes": rf"\d\d?/\d\d?/{_YEAR}",
            "dots": rf"\d\d?\.\d\d?\.{_YEAR}",
            "year last": rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}",
            "digits": _DIGITS_DATE,
            "day, month, year": _DAY_MONTH + _AND_YEAR,
            "day, month": rf"{_DAY_MONTH}(?:[.,]? <of>\d{{4}})?",
            "month, day, year": rf"{_MONTH_DAY},? \d{{4}}",
            "month, day": rf"{_MONTH_DAY}(?:,? \d{{4}})?",
            "month, year": r"<month>\.? <of>\d{4}",
            "year, month": r"\d{4},? <month>(?:\.? \d\d?)?",
            "weekday first": rf"<weekday>\.?,? (?:{_DAY_MONTH}|{_MONTH_DAY})(?:[.,]? <of>\d{{4}})?",
            "any": rf"(?:{_DIGITS_DATE}|(?:{_DAY_MONTH}|{_MONTH_DAY}){_AND_YEAR})",
            "East Asian": r"\d+[年년] ?\d\d?[月월] ?\d\d?[日일]",
            "East Asian, in part": rf"{_ERA}?(?:\d+(?:[かカヶ]?月|[年日週]|世紀))+[代度間末]?",
            "year, or more": r"(?:(?:\d\d? )?<month>[.,]? (?:\d\d?,? )?)?(?:1[7-9]|20)\d\d",
        },
    ),
    "month": ("month", {"in full": "<months>", "name": "<month>"}),
    "weekday": ("day weekday", {"in full": "<weekdays>", "name": "<weekday>"}),
    "time": (
        "time start end at clock hour uhrzeit heure hora duration",
        {
            "minutes": r"\d\d?:\d\d",
            "clock": _CLOCK,
            "seconds": r"\d\d?:\d\d:\d\d(?:[.,]\d+)?",
            "half day": rf"\d\d?(?:[:.]\d\d){{0,2}}{_HALF_DAY}",
            "any": rf"{_PRECISE_CLOCK}(?:{_HALF_DAY})?",
            "zone": r"(?:[A-Z]{1,3}[SD]T|UTC|GMT|[CEW]ET)",
        },
    ),
    "timestamp": (
        "timestamp time ts datetime date when",
        {
            "ISO": rf"\d{{4}}-\d\d-\d\d[T ]{_PRECISE_CLOCK}(?: [AP]M)?{_ZONE}",
            "ISO, local": rf"\d{{4}}-\d\d-\d\d[T ]{_PRECISE_CLOCK}(?: [AP]M)?",
            "digits": rf"\d+(?:[-/.]\d+){{0,2}}[T ,-]+\d\d?:\d\d?(?::\d\d?(?:[.,:]\d+)?)?(?:{_HALF_DAY})?"
            + _ZONE,
            "compact": r"\d{6,8}[T _-]?\d{6}",
            "any": rf"(?:<weekday>,? +)?(?:\d+(?:[-/.]\d+){{0,2}}|<month> +\d\d?|\d\d?[ /-]<month>[ /-]\d+)"
            rf"[T ,:-]+\d\d?:\d\d?(?::\d\d?(?:[.,:]\d+)?)?{_ZONE}(?: 20\d\d\b)?",
            "syslog": rf"(?:<weekday> )?<month> +\d\d? {_CLOCK}(?: \d{{4}})?",
            "mail": r"(?:<weekday>,\s+)?\d\d?[\s/-]+<month>[\s/-]+\d{2,4}"
            rf"[\s:]+{_CLOCK}(?:\s*[+-]\d\d:?\d\d)?",
        },
    ),
    "email address": ("email mail sender from to recipient contact", {"any": rf"[\w.%+-]+@{_HOST}"}),
    "URL": (
        "url link href address website site uri",
        {
            "web": rf"https?://{_URL_REST}",
            "any scheme": rf"[a-z]+://{_URL_REST}",
            "or www": rf"(?:https?://|www\.){_URL_REST}",
            "no brackets": r"""https?://[^\s"'<>()\[\]]*[\w/=#-]""",
        },
    ),
    "host name": (
        "host hostname domain server site",
        {"with a top level": r"(?:[\w-]+\.)+[A-Za-z]{2,}"},
    ),
    "IP address": (
        "ip address addr client src dst source host gateway",
        {
            "v4": _OCTETS,
            "v6": _IPV6,
            "either": f"(?:{_OCTETS}|{_IPV6})",
            "network": rf"{_OCTETS}/\d\d?",
            "with a port": rf"{_OCTETS}:\d+",
        },
    ),
    "MAC address": ("mac bssid hwaddr", {"pairs": r"[\da-fA-F]{2}(?:[:-][\da-fA-F]{2}){5}"}),
    "UUID": ("uuid guid id", {"any": r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"}),
    "hexadecimal number": (
        "hash sha commit hex digest checksum colour color address",
        {
            "prefixed": r"0x[\da-fA-F]+",
            "hash": r"[\da-f]{7,}",
            "colour": r"#[\da-fA-F]{3,8}",
        },
    ),
    "phone number": (
        "phone tel telephone mobile fax cell telefon number contact",
        {
            "North American": _AMERICAN_PHONE,
            "any country": rf"(?:{_AMERICAN_PHONE}|(?:\+\d|\(?\b0[1-9])(?:[ ().-]{{0,2}}\d){{8,13}})",
            "with an extension": rf"{_AMERICAN_PHONE}(?:,? ?(?:x|[Ee]xt\.? ?)\d+)?",
            "international": r"\+\d(?:[ ().-]{0,2}\d){6,14}",
            "national": r"\(?0\d(?:[ )./-]{0,2}\d){6,11}",
            "loose": r"[+(]{0,2}\d(?:[ ().-]{0,2}\d){8,14}",
        },
    ),
    "version": (
        "version release ver tag",
        {
            "dotted": r"\d+(?:\.\d+)+",
            "three parts": r"\d+(?:\.\d+){2,}",
            "with a suffix": r"\d+(?:\.\d+)+(?:[-+]?[A-Za-z]\w*(?:\.\d+)*)?",
            "with v": r"v\d+(?:\.\d+)*(?:-\w+(?:\.\d+)*)?",
            "v or not": r"v?\d+(?:\.\d+)+(?:-\w+(?:\.\d+)*)?",
        },
    ),
    "path": (
        "path file filename dir directory folder attachment",
        {
            "absolute": r"(?:/[\w.~@%+-]*[\w~])+/?",
            "Windows": r"[A-Za-z]:(?:\\[\w.$~-]*\w)+",
            "common file name": rf"[\w.-]+\.(?i:{_EXTENSIONS})",
            "to a file": r"[\w./\\~-]+\.[A-Za-z]\w{0,4}",
        },
    ),
    "postcode": (
        "zip postcode postal plz",
        {
            "US": r"\d{5}(?:-\d{4})?",
            "UK": r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}",
            "Canadian": r"[A-Z]\d[A-Z] ?\d[A-Z]\d",
        },
    ),
    "account number": (
        "iban account card isbn",
        {
            "IBAN": r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?",
            "card": r"\d{4}(?:[ -]?\d){9,15}",
            "ISBN": r"97[89](?:-?\d){10}",
        },
    ),
    "tag": (
        "hashtag tag mention handle user",
        {"hashtag": r"#\w+", "mention": r"\B@\w+", "either": r"[#@]\w+"},
    ),
    "DOI": ("doi", {"any": r"10\.\d{4,}/\S*\w"}),
    "street address": ("address street", {"English": rf"\d+[A-Za-z]? (?:{_CAPITALISED} )+(?:{_STREETS})"}),
    "log level": (
        "level severity",
        {"any": "(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)"},
    ),
    "title": ("title salutation prefix", {"English": r"(?:Mrs?|Ms|Miss|Mx|Dr|Prof|Rev|Sir|Capt|Lady|Lord)"}),
    "clothing size": ("size", {"letters": "(?:X*[SL]|M|[2-5]XL)"}),
    "priority": ("priority severity risk", {"English": "(?i:low|medium|high|critical|urgent)"}),
    "exception": ("exception error", {"class": r"\w+(?:Exception|Error)"}),
    "HTTP method": ("method verb", {"any": "(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)"}),
    "name": (
        "name author person customer city town company who sender patient",
        {
            "words": rf"{_CAPITALISED}(?: {_CAPITALISED})*",
            "list": rf"{_NAME_OR_INITIALS}(?:[,;]* (?:(?:and|&|et|und|van|von|de) )?{_NAME_OR_INITIALS})+"
            r"(?:,? et al)?\.?",
            "full": rf"(?:[A-Z][a-z]?\. ?)*{_CAPITALISED}(?: {_PARTICLES}(?:[A-Z]\. ?)*{_CAPITALISED})*",
        },
    ),
    "identifier": (
        "id code ref reference sku key number ticket issue",
        {
            "ticket": r"[A-Z][A-Z\d]*-\d+",
            "code": r"[A-Z\d]+(?:-[A-Z\d]+)*",
        },
    ),
}
# `explain` shows the first of these that the chosen form matches, as a rule keeps no user's values.
_SAMPLES = {
    "number": "1,204.50|12.5|12",
    "amount": "$12.50|12,50 €|EUR 12.50|12.50 EUR",
    "percentage": "12.5%",
    "quantity": "2 GB|5 kg|5 ml|5 km|30 ms|3 days|21 °C|1h 30m",
    "range": "12-15",
    "dimensions": "40 x 60",
    "date": "3 May 2027|May 3, 2027|2027-05-03|3/5/2027|3.5.2027|May 2027|Mon, 3 May 2027|2027年5月3日",
    "time": "9:30 pm|09:30:15|09:30",
    "timestamp": "2027-05-03T09:30:15Z|2027-05-03 09:30:15|May 3 09:30:15|3 May 2027 09:30:15",
    "host name": "www.example.com",
    "IP address": "192.0.2.1|2001:db8::1|192.0.2.0/24|192.0.2.1:80",
    "hexadecimal number": "0x1f|3f9c2ab|#ffcc00",
    "version": "1.4.2|v1.4.2",
    "path": "/var/log/app.log|report.pdf",
    "tag": "#news|@ann",
    "name": "Ann Lee|Ann",
    "identifier": "AB-123",
}
# These forms are only for values of which some show the need for them.
_NEEDS = {
    # Neither a date, a version nor a serial number.
    **dict.fromkeys(
        ("grouped", "signed"), r"(?<![\d.,])(?!0\d|\d{7})\d+(?:[.,]\d{3})*(?:[.,]\d+)?(?![.,]?\d)"
    ),
    "plus or minus": r"[+−]",
    "spaced": r"\d[ '’]\d{3}|,\d\d?\b",
    "scientific": r"\d[eE][-+]?\d",
    "fraction": r"\d/\d",
    "with a multiplier": r"\d[kKMB]\b",
    "with a letter": r"\d[A-Za-z]\b",
    "code": r"[A-Z].*\d|\d.*[A-Z]",
    "hash": r"\d[a-f]|[a-f]\d",
    "v or not": r"v\d",
    "loose": r"[+(]|\d \d",
    "with an extension": r"x\d|xt",
    "negative": r"[^\w\s]-\d",
    "numbers": r"(?m)^(?!0\d)[\d.,]{1,4}\D+(?!0\d)[\d.,]{1,4}$",
    "year, or more": r"[^\W\d]",
    "to a file": r"(?m)[/\\]|\.[A-Za-z]{2,4}$",
    "list": r"[,&]| and ",
}
_COMMON_SIGNS = "$€£¥₹"
_COMMON_CODES = ["USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR"]
_ORDINALS = {"en": "(?:st|nd|rd|th)?", "fr": "(?:er)?"}
_OF = {"es": "(?:del? )?", "pt": "(?:de )?", "ca": "(?:del? )?"}


def kinds_for(values: Iterable[str]) -> tuple[Kind, ...]:
    """Every form of every kind, in the language and with the currencies of these values."""
    text, table = "\n".join(values), _cldr()
    words = set(re.findall(r"[^\W\d_]{2,}", text))
    lowered = {word.lower() for word in words}
    language = max(table["languages"], key=lambda language: len(lowered & _names_in(language)))
    signs = dict.fromkeys([*_COMMON_SIGNS, *(sign for sign in table["currency signs"] if sign in text)])
    codes = dict.fromkeys([*_COMMON_CODES, *sorted(words.intersection(table["currency codes"].split()))])
    kinds = _kinds(language, "".join(signs), "|".join(codes))
    needs = _NEEDS | dict.fromkeys(("code first", "code last"), "|".join(codes))
    return tuple(kind for kind in kinds if re.search(needs.get(kind.form, ""), text))


def is_suggested(kind: str, words: Iterable[str]) -> bool:
    """Whether a field whose name has these lower-case words is likely to be of this kind."""
    return not set(_KINDS[kind][0].split()).isdisjoint(words)


def meaning_of(kind: str, regex: str) -> str:
    """A form of a kind in words: "a date such as 3 May 2027"."""
    article = "an" if kind[0] in "aeiouIH" else "a"
    samples = (sample for sample in _SAMPLES.get(kind, "").split("|") if re.fullmatch(regex, sample))
    return f"{article} {kind}" + next((f" such as {sample}" for sample in samples), "")


@cache
def _kinds(language: str, signs: str, codes: str) -> tuple[Kind, ...]:
    names = _cldr()["languages"][language]
    every = names["names"].split("|")
    in_full = [name for name in every if sum(other.startswith(name) for other in every) == 1]
    parts = {
        sort: f"(?i:{'|'.join(filter(re.compile(names[sort]).match, in_full))})"
        for sort in ("months", "weekdays")
    } | {
        "month": rf"(?i:{names['months']})\w*",
        "weekday": rf"(?i:{names['weekdays']})\w*",
        "ordinal": _ORDINALS.get(language, r"\.?"),
        "of": _OF.get(language, ""),
        "currency": f"[{signs}]",
        "code": f"(?:{codes})",
    }
    return tuple(
        Kind(name, form, re.sub(r"<(\w+)>", lambda found: parts[found[1]], regex))
        for name, (_, forms) in _KINDS.items()
        for form, regex in forms.items()
    )


@cache
def _names_in(language: str) -> frozenset[str]:
    return frozenset(_cldr()["languages"][language]["names"].split("|"))


@cache
def _cldr() -> dict:  # type: ignore[type-arg]
    return json.loads(Path(__file__).with_name("cldr.json").read_bytes())  # type: ignore[no-any-return]
