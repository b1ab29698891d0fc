"""Small pages, each with the values wanted from it, the rule that a person would write, and a second page."""

from typing import NamedTuple

import suchas


class Sample(NamedTuple):
    page: str
    values: list[str]
    rule: str
    other_page: str
    other_values: list[str]
    partial: bool = False
    format: str = "html"

    def learned(self):
        return suchas.learn(
            [suchas.Example(self.page, {"it": self.values}, partial=self.partial, format=self.format)]
        )


def table(*rows):
    header, *body = rows
    cells = ["<th>" + "<th>".join(header.split()), *("<td>" + "<td>".join(row.split()) for row in body)]
    return "<table><tr>" + "<tr>".join(cells) + "</table>"


def cards(*names):
    return "".join(f'<div class="card"><h3>{name}</h3><p>About {name}</p></div>' for name in names)


SAMPLES = {
    "a row that moves": Sample(
        "<table><tr><th>Soil<td>sandy<tr><th>Light<td>shade</table>",
        ["shade"],
        'td:after("Light")',
        "<table><tr><th>Light&nbsp;<td>sun<tr><th>Habit<td>tall<tr><th>Soil<td>clay</table>",
        ["sun"],
    ),
    "a row that is absent": Sample(
        "<ul><li><b>Soil:</b> sandy<li><b>Light:</b> shade</ul>",
        ["sandy"],
        'li > text():after("Soil:")',
        "<ul><li><b>Light:</b> sun</ul>",
        [],
    ),
    "a label in other markup": Sample(
        "<p><b>Soil:</b> <i>sandy</i></p><p><b>Light:</b> <i>shade</i></p>",
        ["sandy"],
        'i:after("Soil:")',
        "<p><b>Light:</b> <i>sun</i></p><p><em>So<u>il</u>:</em><!-- x --> <i>clay</i></p>",
        ["clay"],
    ),
    "a label with both quotes": Sample(
        """<dl><dt>Ann's "pick":<dd>Rye<dt>Other:<dd>Oats</dl>""",
        ["Rye"],
        r"""dd:under(dt "Ann's \"pick\":")""",
        """<dl><dt>Other:<dd>Corn<dt>Ann's "pick":<dd>Spelt</dd><dd>Rice</dl>""",
        ["Spelt", "Rice"],
    ),
    "a label that turns plural": Sample(
        '<p><b>Author:</b> <a href="/1">Ina</a></p><p><b>Series:</b> <a href="/2">Tides</a></p>',
        ["Ina"],
        'a:under(b "Author:" or "Authors:")',
        '<p><b>Authors:</b> <a href="/3">Ugo</a>, <a href="/4">Lio</a></p>',
        ["Ugo", "Lio"],
    ),
    "a column that moves": Sample(
        table("Hive Frames Yield", "Alder 10 31", "Birch 8 24"),
        ["31", "24"],
        'td:column("Yield")',
        table("Yield Hive", "40 Elm", "&nbsp; Fir", "40 Oak")
        .replace("<th>", "<th colspan=2>Id<th>", 1)
        .replace("<tr><td>", "<tr><td>a<td>b<td>"),
        ["40", "40"],
    ),
    "a section": Sample(
        "<h2>Bring</h2><ul><li>map<li>rope</ul><h2>Leave</h2><ul><li>fear</ul>",
        ["map", "rope"],
        'ul:under(h2 "Bring") li',
        "<h2>Leave</h2><ul><li>litter</ul><h2>Bring</h2><p>Please:</p><ul><li>tea</ul>",
        ["tea"],
    ),
    "text across inline tags": Sample(
        '<p class="lead">A <em>very</em>&nbsp;old\n  oak<br>tree</p><p>Other</p>',
        ["A very old oak\ntree"],
        ".lead",
        '<p>Other</p><h2 class="lead">H<sub>2</sub>O</h2>',
        ["H2O"],
    ),
    "an attribute": Sample(
        '<a href="/">Home</a><a rel="next" href="/p?n=2&amp;s=1">More</a>',
        ["/p?n=2&amp;s=1"],
        'a[rel="next"] @href',
        '<a rel="prev" href="/p?n=1">Back</a><a rel="next" href="/p?n=3">More</a>',
        ["/p?n=3"],
    ),
    "an exception": Sample(
        '<ul><li class="hit">a<li class="hit ad">b<li class="hit">c<li class="hit">d</ul>',
        ["a", "c", "d"],
        "li.hit:not(.ad)",
        '<ul><li class="hit ad">e<li class="hit">f</ul>',
        ["f"],
    ),
    "an icon for a label": Sample(
        '<p><i class="phone"></i><span>555</span></p><p><i class="fax"></i><span>556</span></p>',
        ["555"],
        "p:has(> i.phone)",
        '<p><i class="fax"></i><span>557</span></p><p><i class="phone"></i><span>558</span></p>',
        ["558"],
    ),
    "a phrase up to a comma": Sample(
        "<address>Mill Lane 5, Leeds, UK</address>",
        ["Mill Lane 5"],
        r"address  ~ \A[^,]+",
        "<address>The Old Forge, St Ives, UK</address>",
        ["The Old Forge"],
    ),
    "a member of JSON-LD": Sample(
        '<script type="application/ld+json">{"name": "Kettle", "brand": {"name": "Caf\\u00e9"}}</script>',
        ["Café"],
        None,
        '<script type="application/ld+json">{"brand":{"id":1,"name":"A\\/B \\"x\\""},"name":"Pot"}</script>',
        ['A/B "x"'],
    ),
    "a list in JSON": Sample(
        '<script>load({"name": "Pie", "needs": ["1 egg", "flour"], "tags": ["easy"]})</script>',
        ["1 egg", "flour"],
        None,
        '<script>load({"name":"Jam","needs":["figs, dried","sugar","water"],"tags":["slow"]})</script>',
        ["figs, dried", "sugar", "water"],
    ),
    "a part of one item": Sample(
        "<ul><li>Ann (34)<li>Bo Li (5)<li>Cy (61)</ul>",
        ["34"],
        None,
        "<ul><li>Di (7)<li>Ed (100)</ul>",
        ["7", "100"],
        True,
    ),
    "text in a drawing": Sample(
        '<title>Chart</title><svg><text class="total">42</text><text>7</text></svg>',
        ["42"],
        ".total",
        '<svg><text>1</text><text class="total">9</text></svg>',
        ["9"],
    ),
    "one item of a list": Sample(
        "<h3>Menu</h3>" + cards("Knots", "Tides", "Sails"),
        ["Knots"],
        ".card h3",
        cards("Oars", "Oars"),
        ["Oars", "Oars"],
        True,
    ),
    "one cell of a column": Sample(
        table("Hive Frames", "Alder 10", "Birch 8"),
        ["10"],
        'td:column("Frames")',
        table("Hive Frames", "Elm 3", "Fir 4"),
        ["3", "4"],
        True,
    ),
    "one price among paragraphs": Sample(
        '<div><p class="cost">£4</p><p>Light</p><p>Strong</p></div>',
        ["£4"],
        ".cost",
        '<p>Warm</p><p class="cost">£9</p>',
        ["£9"],
        True,
    ),
    "a labelled value alone": Sample(
        "<dl><dt>Soil<dd>sandy<dt>Light<dd>shade</dl>",
        ["sandy"],
        None,
        "<dl><dt>Light<dd>sun<dt>Soil<dd>clay</dl>",
        ["clay"],
        True,
    ),
    "namespaces": Sample(
        '<f xmlns="urn:a" xmlns:m="urn:m"><e><t>One</t><m:t m:id="x1">1</m:t><m:t m:id="x2"/></e></f>',
        ["x1", "x2"],
        "e > t @id",
        '<a:f xmlns:a="urn:a" xmlns:z="urn:m"><a:e><a:t z:id="no"/><z:t z:id="x3"/></a:e></a:f>',
        ["x3"],
        format="xml",
    ),
    "keys and values": Sample(
        "<dict><key>Width</key><int>3</int><key>Height</key><int>4</int></dict>",
        ["4"],
        'dict > int:after("Height")',
        "<dict><key>Height</key> <int><![CDATA[7]]></int><key>Width</key><int>8</int></dict>",
        ["7"],
        format="xml",
    ),
}
