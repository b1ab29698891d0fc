"""Model-written listings of courts, agencies and shops, as untidy as pages that are edited by hand.

Each layout makes a page, and the rows that a person would want of it, from a list of things. The first two
things are plain, and later ones have what real lists have: a second link, a remark, a missing value.
`python -m benchmarks.tasks.notices` scores them as the `listings` suite is scored.
"""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from html import escape
from itertools import groupby
from random import Random
from types import SimpleNamespace as Thing

from benchmarks.suites import Sample, Task, report

Layout = Callable[[list[Thing]], str]
LAYOUTS: dict[str, tuple[Layout, list[str]]] = {}

_NAMES = "Abara Birch Calloway DeWitt Eng Fontaine Gallo O'Hara Ibarra-Ruiz Jung McKay Lund".split()  # noqa: SIM905
_CAPTIONS = (
    "{0} v. {1}",
    "State v. {0}",
    "State v. {0}",
    "{0} v. City of {1}",
    "In re Estate of {0}",
    "{0} Holdings, Inc. v. {1}",
    "In the Matter of: A.B., a Minor",
    "{0} & Sons, LLC, et al. v. {1}",
    "{0} v. {1} County Bd. of Educ. (No. 2)",
    "Friends of Route 9 v. {0}",
)
_GOODS = "Oak desk lamp|Kettle, 1.7 l|USB-C cable (2 m)|Wool rug 120 x 180|Chef's knife|Tent - 3 person|Mug"
_COURTS = "Ash County", "North Fork District Court", "Tax Board", "St. Anne Parish, Div. 2"
_RESULTS = "Affirmed", "Affirmed", "Reversed and remanded", "Dismissed", "Affirmed in part, vacated in part"
_MENU = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Opinions", "Forms", "Help"))


def _things(random: Random) -> list[Thing]:
    things, day = [], date(2025, 3, 20)
    for n in range(random.randint(12, 24)):
        day -= timedelta(random.choice([0, 0, 0, 1, 9, 20]))
        number = random.choice([random.randrange(1000, 9999)] * 3 + [random.randrange(10, 999)])
        docket = f"{random.choice([24, 24, 23])}-{number}"
        name = random.choice(_CAPTIONS).format(*random.sample(_NAMES, 2))
        thing = Thing(
            n=n,
            name=name,
            docket=docket,
            code=f"{random.choice(['CV', 'CV', 'CR', 'JUV'])}-20{docket}",
            link=f"/{'media' if n % 7 == 5 else 'files'}/{day:%Y/%m}/{docket}.pdf",
            date=f"{day:%m/%d/%Y}",
            day=f"{day:%B} {day.day}, {day.year}",
            month=f"{day:%B %Y}",
            stamp=f"{day:%d %b %Y}",
            capitals=name.upper(),
            citation=f"{day.year} XY {112 - 3 * n}",
            judge=random.choice(_NAMES),
            court=random.choice(_COURTS),
            result=random.choice(_RESULTS),
            title=f"{random.choice(_NAMES)} {random.choice(_GOODS.split('|'))}",
            price=f"{random.choice([4, 19, 19, 120, 1250]):,}.{random.choice(['00', '99'])}",
            votes=str(random.choice([1, 8, 12, 340])),
            is_odd=n > 1 and random.random() < 0.25,
        )
        thing.maybe = None if thing.is_odd else thing.judge
        things.append(thing)
    return things


def each(things: list[Thing], form: str, odd: str = "") -> str:
    """The form for each thing, or that for the `odd` ones. `{a}` is a link's start tag."""

    def filled(thing: Thing) -> str:
        values = {
            name: escape("" if value is None else str(value), quote=False)
            for name, value in vars(thing).items()
        }
        return (odd if odd and thing.is_odd else form).format(a=f'<a href="{thing.link}">', **values)

    return "\n".join(map(filled, things))


def under(things: list[Thing], key: str, heading: str, form: str, odd: str = "", end: str = "") -> str:
    groups = (list(some) for _, some in groupby(things, lambda thing: getattr(thing, key)))
    return "".join(each(some[:1], heading) + each(some, form, odd) + end for some in groups)


def cells(*texts: str, tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{text}</{tag.split()[0]}>" for text in texts) + "</tr>"


def table(header: str, rows: str) -> str:
    return f"<table>{cells(*header.split('|'), tag='th') if header else ''}{rows}</table>"


def feed(items: str) -> str:
    channel = "<title>Opinions</title><link>/rss</link><description>New opinions</description>"
    return f'<?xml version="1.0"?><rss><channel>{channel}{items}</channel></rss>'


def layout(name: str, fields: str, make: Layout) -> None:
    LAYOUTS[name] = make, fields.split()


def listed(name: str, fields: str, around: str, form: str, odd: str = "") -> None:
    layout(name, fields, lambda things: around.format(each(things, form, odd)))


def headed(name: str, fields: str, around: str, key: str, *forms: str) -> None:
    layout(name, fields, lambda things: around.format(under(things, key, *forms)))


listed(
    "a second link in a cell",
    "docket name link date",
    table("No.|Case|Filed", "{}"),
    cells("{docket}", "{a}{name}</a>", "{date}"),
    cells("{docket}", '{a}{name}</a><br><a href="/errata/{n}.pdf">Errata</a>', "{date}"),
)
listed(
    "a remark after the link",
    "docket name link date",
    table("Date|Docket|Title", "{}"),
    cells("{date}", "{docket}", "{a}{name}</a>"),
    cells("{date}", "{docket}", "{a}{name}</a> <em>(Modified on rehearing)</em>"),
)
listed(
    "a remark on a line of its own",
    "docket name link judge",
    table("Number|Caption|Judge", "{}"),
    cells("{a}{docket}</a>", "{name}", "{judge}"),
    cells("{a}{docket}</a>", "{name}<br><i>Public version posted {date}</i>", "{judge}"),
)
listed(
    "cells of several lines",
    "docket date name court link",
    table("Case|Parties|", "{}"),
    cells("{docket}<br>{date}", "<b>{name}</b><br>{court}", '{a}<img src="pdf.gif"></a>'),
    cells("{docket}<br>{date}<br>Revised", "<b>{name}</b><br>{court}", '{a}<img src="pdf.gif"></a>'),
)
listed(
    "cells edited by hand",
    "citation name link day",
    table("", cells("<b>Cite</b>", "<b>Name</b>", "<b>Date</b>") + "{}"),
    cells("<p>{citation}</p>", '<font size="2">{a}{name}</a></font>', "<span>{day}</span>"),
    cells("{citation}", '<p>{a}<font size="2">{name}</font></a></p>', "<div>{day}&nbsp;</div>"),
)
listed(
    "a badge before a name",
    "name link day",
    '<div class="results">{}</div>',
    '<div class="result"><h4>{a}{name}</a></h4><p>{day}</p></div>',
    '<div class="result"><h4>{a}<span class="label">Revised</span> {name}</a></h4><p>{day}</p></div>',
)
listed(
    "a corrected date",
    "docket link date name",
    table("Docket|Filed|Parties", "{}"),
    cells("{a}{docket}</a>", "<font size=2>{date}</font>", "{name}"),
    cells("{a}{docket}</a>", "<font size=2>{date}<br>corrected 04/01/2025</font>", "{name}"),
)
listed(
    "a name over its court",
    "name court docket",
    table("Number|Case", "{}"),
    cells("{a}{docket}</a>", '{name}<br><span class="small">{court}</span>'),
    cells("{a}{docket}</a>", '<i>{name}</i><br><span class="small">{court}</span>'),
)
listed(
    "a row with no link",
    "docket name date",
    table("Docket|Name|Date", "{}"),
    cells("{a}{docket}</a>", "{name}", "{date}"),
    cells("{docket}", "{name}", "{date}"),
)
listed(
    "links in two formats",
    "name link date",
    table("Name|Date|Download", "{}"),
    cells("{name}", "{date}", '<a href="/doc/{n}.doc">Word</a> | {a}PDF</a>'),
    cells("{name}", "{date}", "{a}PDF</a>"),
)
listed(
    "one line in a link",
    "docket name day link",
    "<ul>{}</ul>",
    "<li>{a}{docket} - {name} - {day}</a></li>",
)
listed(
    "number and name in a link",
    "code name link",
    "<div class=text>{}</div>",
    "<p>{a}{code} {name}</a></p>",
    "<p>{a}{code} {name}</a> (Amended)</p>",
)
listed(
    "a citation",
    "name citation docket link",
    "<ol>{}</ol>",
    "<li>{a}{name}, {citation}</a> (No. {docket})</li>",
)
listed("name, number, date", "name docket day", "<div>{}</div>", "<p>{name}, No. {docket} ({day})</p>")
listed(
    "labels in one text",
    "name docket date judge",
    "<div id=results>{}</div>",
    "<div class=hit><h3>{a}{name}</a></h3><p>Docket: {docket} | Filed: {date} | Author: {judge}</p></div>",
    "<div class=hit><h3>{a}{name}</a></h3><p>Docket: {docket} | Filed: {date} | Revised: 01/02/2026 | "
    "Author: {judge}</p></div>",
)
listed(
    "lines in a paragraph",
    "name link code day maybe",
    "<div class=entry>{}</div>",
    "<p><strong>{a}{name}</a></strong><br>{code}<br>Decided {day}<br>Opinion by Justice {judge}</p>",
    "<p><strong>{a}{name}</a></strong><br>{code}<br>Decided {day}<br>Per curiam</p>",
)
listed(
    "lines between rules",
    "docket name link court result",
    "<div>{}</div>",
    "<b>{docket}</b><br>{a}{name}</a><br>Appeal from {court}<br>{result}<hr>",
    '<b>{docket}</b><br>{a}{name}</a><br>Appeal from {court}<br>{result}<br><a href="/b{n}">Briefs</a><hr>',
)
listed(
    "a table a record",
    "name link docket date maybe",
    "<div>{}</div>",
    "<table><tr><td colspan=2>{a}{name}</a></td></tr>"
    + cells("Case No.", "{docket}")
    + cells("Judge", "{judge}")
    + cells("Released", "{date}")
    + "</table><br>",
    "<table><tr><td colspan=2>{a}{name}</a></td></tr>"
    + cells("Case No.", "{docket}")
    + cells("Released", "{date}")
    + "</table><br>",
)
listed(
    "a summary row",
    "docket name link result",
    table("No.|Name|Date", "{}"),
    cells("{a}{docket}</a>", "{name}", "{date}") + "<tr><td></td><td colspan=2>{result}</td></tr>",
    cells("{a}{docket}</a>", "{name}", "{date}")
    + "<tr><td></td><td colspan=2>{result}</td></tr><tr><td colspan=3>Rehearing denied</td></tr>",
)
listed(
    "a grid with a pager",
    "docket name date link",
    '<table id="ctl00_gv">'
    + cells('<a href="#s1">Case</a>', '<a href="#s2">Style</a>', "Date", "", tag="th")
    + '{}<tr><td colspan=4><table><tr><td>1</td><td><a href="#2">2</a></td><td><a href="#3">3</a></td>'
    "<td><a href=#4>4</a></td></tr></table></td></tr></table>",
    cells(
        '<a id="gv_ctl{n}_case" href="/case?n={docket}">{docket}</a>',
        '<span id="gv_ctl{n}_style">{name}</span>',
        "{date}",
        "<table><tr><td>Opinion</td><td>[ {a}PDF</a> ]</td></tr></table>",
    ),
)
listed(
    "a link in a script call",
    "name link date",
    table("Name|Date", "{}"),
    cells("""<a href="#" onclick="show('{link}', {n}); return false">{name}</a>""", "{date}"),
)
listed(
    "views of fields",
    "name link code day maybe",
    "<div class=view-content>{}</div>",
    '<div class="views-row row-{n}"><div class="views-field views-field-title">{a}{name}</a></div>'
    '<div class="views-field"><span class=lbl>Number</span> <span class=field-content>{code}</span></div>'
    '<div class="views-field"><span class=lbl>Panel</span> <span class=field-content>{judge}</span></div>'
    '<div class="views-field"><span class=lbl>Date</span> <span class=field-content>{day}</span></div></div>',
    '<div class="views-row row-{n}"><div class="views-field views-field-title">{a}{name}</a></div>'
    '<div class="views-field"><span class=lbl>Number</span> <span class=field-content>{code}</span></div>'
    '<div class="views-field"><span class=lbl>Date</span> <span class=field-content>{day}</span></div></div>',
)
listed(
    "prices on sale",
    "title price link",
    "<ul class=products>{}</ul>",
    "<li class=product>{a}<img alt='{n}'><h2>{title}</h2></a><span class=price><bdi>${price}</bdi></span>",
    '<li class="product sale">{a}<span class=onsale>Sale!</span><img alt="{n}"><h2>{title}</h2></a>'
    "<span class=price><del><bdi>$2,000.00</bdi></del> <ins><bdi>${price}</bdi></ins></span>",
)
listed(
    "counts in words",
    "title price votes",
    "<div class=grid>{}</div>",
    '<div class="p-2 flex"><div class="text-lg">{title}</div><div class="text-sm">{votes} reviews</div>'
    '<div class="text-sm">From £{price} a month</div></div>',
    '<div class="p-2 flex"><div class="text-xs">Sponsored</div><div class="text-lg">{title}</div>'
    '<div class="text-sm">{votes} reviews</div><div class="text-sm">£{price}</div></div>',
)
listed(
    "two rows a story",
    "title link votes judge",
    "<table>{}</table>",
    "<tr class=thing><td>{n}.</td><td>{a}{title}</a> <small>(<a href=/from>example.org</a>)</small></td></tr>"
    "<tr><td></td><td class=sub><span>{votes} points</span> by <a href=/u>{judge}</a> <a href=/i>{date}</a>"
    "</td></tr><tr class=spacer></tr>",
)
listed(
    "a directory",
    "docket stamp votes",
    "<pre>Name  Modified  Size<hr>{}<hr></pre>",
    "{a}{docket}</a>   {stamp} 10:1{n}  {votes}K",
)
listed(
    "options",
    "link docket name",
    "<select name=year><option>2025<option>2024</select><select name=op>"
    "<option value=''>Choose one{}</select>",
    '<option value="{link}">{docket}: {name}</option>',
)
listed(
    "a feed's titles",
    "docket name link stamp",
    feed("{}"),
    "<item><title>{docket}: {name} [OPINION]</title><link>{link}</link>"
    "<pubDate>Tue, {stamp} 14:0{n}:00 GMT</pubDate></item>",
    "<item><title>{docket}: {name} [ORDER], Nonprecedential</title><link>{link}</link>"
    "<pubDate>Fri, {stamp} 09:00:00 GMT</pubDate></item>",
)
listed(
    "a feed's descriptions",
    "name docket court date",
    feed("{}"),
    "<item><title>{name}</title><description><![CDATA[Case: {docket}<br/>Origin: {court}<br/>"
    "Filed {date}]]></description></item>",
)
headed(
    "dates across the table",
    "day docket name link",
    table("Number|Case", "{}"),
    "day",
    "<tr><td colspan=2><strong>{day}</strong></td></tr>",
    cells("{a}{docket}</a>", "{name}"),
)
headed(
    "dates in the first column",
    "day docket name link",
    table("Date|Number|Case", "{}"),
    "day",
    cells("<b>{day}</b>", "&nbsp;", "&nbsp;"),
    cells("&nbsp;", "{docket}", "{a}{name}</a>"),
)
headed(
    "dates in a sentence",
    "day code name link",
    "<h2>About opinions</h2><p>They are posted at ten.</p>{}<h2>Archive</h2><ul><li>"
    "<a href=/2024>2024</a></ul>",
    "day",
    "<h2>Opinions released {day}</h2><ul>",
    "<li>{a}{code}</a>, {name}</li>",
    "",
    "</ul>",
)
headed(
    "dates in paragraphs",
    "day citation name link",
    "<div class=body><p><strong>Note:</strong> opinions may be revised.</p>{}</div>",
    "day",
    "<p><strong>{day}</strong></p>",
    "<p>{a}{citation}</a> {name}</p>",
    "<p>{a}{citation}</a> {name}<br><em>Petition for rehearing filed</em></p>",
)
headed(
    "a date opens each paragraph",
    "day docket name link",
    "<div>{}</div>",
    "day",
    "<p><b><u>{day}</u></b>",
    "<br>{a}{docket}</a> - {name}",
    "",
    "</p>",
)
headed(
    "months in panels",
    "name link date docket",
    "<div class=accordion>{}</div>",
    "month",
    '<div class=panel><h4><a href="#m{n}">{month}</a></h4><div id="m{n}" class=collapse>'
    '<table id="t{docket}"><tr><td>Date</td><td>Number</td><td>Name</td></tr>',
    cells("{date}", "{docket}", "{a}{name}</a>"),
    "",
    "</table></div></div>",
)
headed(
    "lists in a list",
    "day name link result",
    "<ul>{}</ul>",
    "day",
    "<li>{day}<ul>",
    "<li>{a}{name}</a> ({result})</li>",
    "",
    "</ul></li>",
)
headed(
    "a heading of two values",
    "date docket name",
    "<div>{}</div>",
    "day",
    "<div class=hd>Released: {date}</div><div class=sub>Published opinions</div>",
    "<div class=ln><div>{a}{docket}</a></div><div>{name}</div></div>",
    "<div class=ln><div>{a}{docket}</a> <span>New</span></div><div>{name}</div></div>",
)


listed(
    "a hidden key in each cell",
    "date docket name link",
    "<table id=dt><thead><tr><th>Date<th>No.<th>Case</thead><tbody>{}</tbody><tfoot><tr>"
    "<td>Date<td>No.<td>Case"
    "</tfoot></table>",
    cells('<span style="display:none">2025{n}</span>{date}', "{docket}", "{a}{name}</a> (PDF, {votes} KB)"),
)
listed(
    "a header in each row",
    "docket name judge link",
    table("No.|Case|Judge", "{}"),
    "<tr><th scope=row>{a}{docket}</a></th><td><b class=lbl>Case</b> {name}</td>"
    "<td><b class=lbl>Judge</b> {judge}, J.</td></tr>",
    "<tr><th scope=row>{a}{docket}</a>*</th><td><b class=lbl>Case</b> {name}</td>"
    "<td><b class=lbl>Judge</b> {judge}, C.J.</td></tr>",
)
listed(
    "joined cases",
    "docket name date link",
    table("No.|Case|Date", "{}"),
    cells("{a}{docket}</a>", "{name}", "{date}"),
    cells('{a}{docket}</a><br><a href="/files/2025/01/25-{n}.pdf">25-{n}</a>', "{name}", "{date}"),
)
listed(
    "a short row",
    "name date link",
    table("Case|Date|Opinion|Audio", "{}"),
    cells("{name}", "{date}", "{a}View</a>", '<a href="/files/{n}.mp3">Listen</a>'),
    '<tr class="hot"><td>{name}</td><td>{date}</td><td colspan=2>{a}View (revised)</a></td></tr>',
)
listed(
    "an empty link first",
    "citation name link",
    table("Cite|Name", "{}"),
    cells('<a name="c{n}"></a>{citation}', "{a}{name}</a>"),
    cells("{citation}", '<a href="/files/old.pdf"></a>{a}{name}</a>'),
)
listed(
    "two links a row",
    "docket link name date",
    "<table>{}</table>",
    cells("{date}", '<a href="/docket?no={docket}">{docket}</a> {a}<img src=p.gif></a>', "{name}"),
    cells(
        "{date}",
        '<a href="/docket?no={docket}">{docket}</a> {a}<img src=p.gif></a>',
        "{name} <font color=red>NEW</font>",
    ),
)
listed(
    "values in attributes",
    "title price code",
    "<div class=list>{}</div>",
    '<article data-sku="{code}" data-price="{price}"><img alt="{title}" src="/i/{n}.jpg">'
    '<h3><a href="/p/{n}" title="{title}">{judge} ...</a></h3><p>£{price}</p></article>',
)
listed(
    "a price in pieces",
    "title price votes",
    "<div class=s-main>{}</div>",
    "<div class=s-item><h2><span>{title}</span></h2>"
    "<span class=a-icon>4.5 out of 5</span> <span class=a-size>"
    "({votes})</span><span class=a-price><span class=a-off>${price}</span><span>$<b>9</b>"
    "</span></span></div>",
    "<div class=s-item><span class=a-size>Sponsored</span><h2><span>{title}</span></h2><span class=a-size>"
    "({votes})</span><span class=a-price><span class=a-off>${price}</span></span> List: "
    '<span class="a-price a-strike"><span class=a-off>$3,000.00</span></span></div>',
)
listed(
    "search results",
    "name link day code",
    "<p>Results 1-20 of 340</p><ol class=res>{}</ol><ol class=pages><li>"
    "<a href=?p=2>2</a><li><a href=?p=3>3</a></ol>",
    "<li><h3>{a}{name}</a></h3><div class=snip>{code} Filed {day} ... {result}. The court held that {judge} "
    "erred ...</div><cite>{link}</cite></li>",
)
listed(
    "a byline",
    "title judge day votes",
    "{}",
    '<article class="post-{n} post"><h2>{a}{title}</a></h2>'
    "<div class=meta>Posted on {day} by <a href=/a>{judge}"
    "</a> in <a href=/c>News</a> | <a href=#c>{votes} comments</a></div><p>{result}.</p></article>",
    '<article class="post-{n} post"><h2>{a}{title}</a></h2>'
    "<div class=meta>Posted on {day} by <a href=/a>{judge}"
    "</a> in <a href=/c>News</a>, <a href=/d>Shop</a> | <a href=#c>{votes} comments</a></div></article>",
)
listed(
    "terms with details",
    "docket name day court",
    "<dl>{}</dl>",
    "<dt>{a}{docket}</a> <i>{name}</i></dt><dd>{day}</dd><dd>{court}</dd>",
    "<dt>{a}{docket}</a> <i>{name}</i></dt><dd>{day}</dd><dd>{court}</dd><dd>Corrected {date}</dd>",
)
listed(
    "three paragraphs a case",
    "name code result link",
    "<div class=rich><p>Opinions are posted weekly.</p>{}<p>Questions? <a href=/c>Write to us</a>.</p></div>",
    "<p>{a}<strong>{name}</strong></a></p><p>{code}</p><p>{result}</p><p>&nbsp;</p>",
    "<p><strong>{a}{name}</a></strong></p><p>{code}</p><p>{result}</p><p>&nbsp;</p>",
)
listed(
    "one cell of everything",
    "code name judge link",
    "<table>{}</table>",
    cells("{a}{code}</a><br>{name}<br>({judge}, Judge)"),
    cells("{a}{code}</a><br>{name}<br>({judge}, Senior Judge)<br>Rehearing denied {date}"),
)
listed(
    "a name before its court",
    "name court date link",
    "<ul>{}</ul>",
    "<li>{date} – {a}{name} ({court})</a></li>",
)
listed(
    "a date in the address",
    "name docket link",
    "<div>{}</div>",
    "<div class=file>{a}{name}</a> <span class=size>{votes} KB</span></div>",
)
listed(
    "entries of a feed",
    "name link date court",
    '<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>All</title>'
    '<link href="/"/>{}</feed>',
    '<entry><title>{name}</title><link rel="alternate" href="/o/{n}"/><link rel="enclosure" href="{link}"/>'
    '<updated>{date}</updated><category term="{court}"/><author><name>{judge}</name></author></entry>',
    '<entry><title>{name}</title><link rel="enclosure" href="{link}"/><link rel="alternate" href="/o/{n}"/>'
    '<updated>{date}</updated><category term="{court}"/><source><title>Wire</title></source></entry>',
)
listed(
    "named columns in XML",
    "docket name maybe",
    '<?xml version="1.0"?><rows>{}</rows>',
    '<row><col name="No">{docket}</col><col name="By">{judge}</col><col name="Style">{name}</col></row>',
    '<row><col name="No">{docket}</col><col name="Style">{name}</col></row>',
)
headed(
    "a table a day",
    "day docket name link",
    "{}",
    "day",
    "<table><caption>Decisions of {day}</caption><tr><th>No.</th><th>Name</th></tr>",
    cells("{a}{docket}</a>", "{name}"),
    "",
    "</table>",
)
headed(
    "a day's table in a cell",
    "date docket name",
    "<table>{}</table>",
    "day",
    "<tr><td valign=top>{date}</td><td><table>",
    cells("{a}{docket}</a>", "{name}"),
    "",
    "</table></td></tr>",
)
headed(
    "a day's cases in a cell",
    "day name link",
    table("Date|Cases", "{}"),
    "day",
    "<tr><td>{day}</td><td>",
    "{a}{name}</a><br>",
    "",
    "</td></tr>",
)
headed(
    "kinds under each date",
    "day docket name link",
    "<div>{}</div>",
    "day",
    "<h3>{day}</h3><h4>Published</h4>",
    "<p>{a}{docket}</a> {name}</p><blockquote>{result}.</blockquote>",
    "<h4>Orders</h4><p>{a}{docket}</a> {name}</p>",
)
headed(
    "only names under dates",
    "day name",
    "<div class=body>{}</div>",
    "day",
    "<h3>{day}</h3><ul>",
    "<li>{name}</li>",
    "<li><em>{name}</em></li>",
    "</ul>",
)
headed(
    "details that fold",
    "month title price",
    "{}",
    "month",
    "<details><summary><span>{month}</span> <span>(3)</span></summary>",
    "<div><span>{title}</span><span>${price}</span></div>",
    "<div><span>{title}</span><span>${price}</span><span>Refunded</span></div>",
    "</details>",
)
headed(
    "groups in XML",
    "date docket name",
    '<?xml version="1.0"?><list><made>03/20/2025</made>{}</list>',
    "day",
    "<day><on>{date}</on><cases>",
    '<case no="{docket}"><style>{name}</style><filed>{date}</filed></case>',
    "",
    "</cases></day>",
)


listed(
    "a date and a name in bold",
    "link date name docket court",
    "<center>Opinions</center><hr>{}",
    "{a}{n}P.pdf</a> <b>{date}&nbsp; {name}</b><br>Case No: {docket}<br>{court}<br>[PUBLISHED] {result}.<br>",
    "{a}{n}U.pdf</a> <b>{date}&nbsp; {name}</b><br>Case No: {docket}<br>{court}<br>[Per curiam]<br><br>",
)
listed(
    "all between commas",
    "citation docket date capitals",
    "{}",
    "<p>{a}{citation}, {docket}, {date}, {capitals}</a></p>",
)
listed(
    "the rest after a link",
    "name link code day citation",
    "<div>{}</div>",
    "<p>{a}{name}</a>, Case No. {code}, Filed {day}, {citation}</p>",
    "<p>{a}{name}</a> (Amended), Case No. {code}, Filed {day}, {citation}</p>",
)
listed(
    "two bold values and a date",
    "docket name date link",
    "<div>{}</div>",
    '<p><a name="n{n}"></a>{a}<b>{docket}</b></a> <b>{name}</b> {date}<br>{result} as to {judge}.</p>',
    "<p>{a}<b>{docket}</b></a> <b>{name}</b> (ORDER) {date}<br>See <i>{judge}</i>, decided 01/02/2020.</p>",
)
listed(
    "capitals after a number",
    "code capitals link",
    "<div>{}</div>",
    "<p>{a}<strong>{code} {capitals}</strong></a> ({court})<br>{result}.</p>",
    "<p><strong>BY {judge}, J.:</strong></p><p>{a}{code} {capitals}</a> ({court})<br>{result}.</p>",
)
listed(
    "a table and a summary each",
    "judge citation docket link",
    "<div>{}</div>",
    "<table><tr><td><strong>{judge}</strong>, {citation} (Board 2025)</td><td>ID {a}{docket}</a> (PDF)</td>"
    "</tr></table><p>{result}.</p><hr>",
    "<table><tr><td><p><b>{judge},</b> {citation} (A.G. 2025)</p></td><td>"
    "<p>ID {a}{docket}</a> (PDF)</p></td>"
    "</tr></table><p>(1) {result}.</p><p>(2) {result}.</p><hr>",
)
listed(
    "labels before bold values",
    "name docket date judge",
    "<table>{}</table>",
    "<tr><td><p>{a}{name}</a> {citation}<br>Docket No.: <b>{docket}</b><br>Filing Date: <b>{date}</b><br>"
    "Author: <b>{judge}</b></p><p>Highlight: {result}</p></td></tr>",
    "<tr><td><p>{a}{name}</a><br>Docket No.: <b>{docket}</b><br>Type: <b>Order</b><br>Filing Date: "
    "<b>{date}</b><br>Author: <b>{judge}</b></p></td></tr>",
)
listed(
    "a prefix that varies",
    "day docket name judge",
    table("Date|Number|Appellant|Judge", "{}"),
    cells("{day}", "Appeal No. {docket}", "{a}{name}</a>", "{judge}"),
    cells("{day}", "Appeal Nos. {docket}", "{a}{name}</a>&nbsp;", "{judge}"),
)
listed(
    "links in the summary",
    "date code name link",
    table("Date|Number|Case", "{}"),
    cells("{date}", "{a}{code}</a>", "<p><a href=/v{n}>{name}</a> (memo., {result}).</p>"),
    cells(
        "{date}",
        "{a}{code}</a> [<a href=/ada>ADA</a>]",
        "<p><a href=/v{n}>{name}</a> (order). <a href=/o{n}>Earlier order</a>, filed 01/02/2024.</p>",
    ),
)
listed(
    "a document and its dissent",
    "docket name link",
    "<table>{}</table>",
    cells("{docket}", "{name}", "{a}Opinion</a>"),
    cells("{docket}", "{name}", "{a}Opinion</a><br><a href=/files/d{n}.pdf>Dissent</a>"),
)
listed(
    "a feed with lines in its titles",
    "name code link judge",
    feed("{}"),
    '<item><title>{name}\n No. {code}</title><link>{link}</link><guid isPermaLink="false">{link}</guid>'
    "<author>{judge}, J.</author></item>",
    "<item><title>{name}\n Nos. {code}</title><link>{link}</link><guid>{n}</guid>"
    "<author>{judge}, P.J.</author></item>",
)
listed(
    "a form for each row",
    "code name date",
    "<table>{}</table>",
    '<tr onmouseover="hi({n})"><td><input type=hidden name=id value="{code}"><input type=submit value=View>'
    '</td><td nowrap>{code}</td><td title="{name}">{name}</td><td>{date} 12:00:00 AM</td></tr>',
)
listed(
    "staff cards",
    "judge court code",
    "<div class=row>{}</div>",
    '<div class="col"><div class=card><h5>Hon. {judge}</h5>'
    "<p>{court}<br>Room {votes}<br>Code {code}</p></div></div>",
    '<div class="col"><div class=card><h5>Hon. {judge}</h5><p>{court}<br>Code {code}</p></div></div>',
)
headed(
    "a notice over each list",
    "day code name link",
    "<div>{}</div>",
    "day",
    "<p><strong>To be published in the journal of {day}:</strong></p><ul>",
    "<li>{a}{code}</a> - {name}</li>",
    "<li>{a}{code}</a> – {name}</li>",
    "</ul>",
)
headed(
    "a date beside a link",
    "day code capitals link",
    "<div>{}</div>",
    "day",
    "<p><strong>{day}</strong> – <a href=/s{n}>SUMMARIES</a></p><ul>",
    "<li>{a}{code}. {capitals}</a></li>",
    "",
    "</ul>",
)
headed(
    "spans that open a window",
    "stamp name docket judge link",
    "<table>{}</table>",
    "day",
    "<tr><td><strong>Filed: {stamp}</strong><br>Mandate: 09 Jun 2025<br><a href=/z{n}>Zip file</a></td></tr>",
    """<tr class=hover><td><span class=title onclick='view("{link}")'>{name} ({docket} - Published)</span>"""
    "<br><span class=author>Author: Justice {judge}</span></td></tr>",
    """<tr class=hover><td><span class=title onclick='view("{link}")'>{name} ({docket} - Order)</span>"""
    "<br><span class=author>Author: Judge {judge}</span></td></tr>",
)
headed(
    "months that are not wanted",
    "date docket name",
    table("Date|No.|Name", "{}"),
    "month",
    "<tr><td><b>{month}</b></td><td></td><td><a href=#top>Top</a></td></tr>",
    cells("{date}", "{docket}", "{a}{name}</a>"),
)
headed(
    "years in tabs",
    "name link day",
    "<ul class=tabs><li><a href=#a>2025</a><li><a href=#b>2024</a></ul>{}",
    "month",
    '<div class="tab-pane tab-{n}" id="{judge}-tab"><h3>{month}</h3><table class=t{n}>',
    cells("{day}", "{a}{name}</a>"),
    "",
    "</table></div>",
)


listed(
    "a blank cell of two", "name maybe", table("Name|Filed|Judge", "{}"), cells("{name}", "{date}", "{maybe}")
)
listed(
    "a blank cell of three",
    "docket name maybe",
    "<table>{}</table>",
    cells("{docket}", "{name}", "{maybe}&nbsp;"),
)
listed(
    "a part that some lack",
    "title maybe",
    "<ul>{}</ul>",
    "<li class=it><span class=name>{title}</span> <span class=by>{judge}</span></li>",
    "<li class=it><span class=name>{title}</span></li>",
)
listed(
    "a part that some lack, unnamed",
    "title link maybe",
    "<div>{}</div>",
    "<div><h3>{a}{title}</a></h3><p>{judge}</p></div>",
    "<div><h3>{a}{title}</a></h3></div>",
)


def _latest_first(things: list[Thing]) -> str:
    row = cells("{date}", "{docket}", "{a}{name}</a>")
    return (
        f"<h2>Latest</h2>"
        f"<ul>{each(things[:4], '<li>{a}{name}</a> {date}')}</ul>{table('', each(things, row))}"
    )


def _two_columns(things: list[Thing]) -> str:
    cell = "<td>{a}{title}</a><br>${price}</td>"
    return table("", "".join(f"<tr>{each(things[n : n + 3], cell)}</tr>" for n in range(0, len(things), 3)))


def _shown_twice(things: list[Thing]) -> str:
    wide = table("Date|No.|Case", each(things, cells("{date}", "{docket}", "{a}{name}</a>")))
    narrow = each(things, "<div class=card><h4>{a}{name}</a></h4><p>{docket}</p><p>{date}</p></div>")
    return f"<div class=desktop>{wide}</div><div class=mobile>{narrow}</div>"


def _first_is_large(things: list[Thing]) -> str:
    item = '<div class="story"><h3>{a}{title}</a></h3><time>{day}</time></div>'
    lead = (
        '<div class="story lead"><img src=a.jpg><h2>{a}{title}</a></h2><time>{day}</time>'
        "<p>{result}</p></div>"
    )
    return f"{each(things[:1], lead)}<div class=more>{each(things[1:], item)}</div>"


layout("the latest above the list", "date docket name link", _latest_first)
layout("a grid of cells", "title price link", _two_columns)
layout("a list for each screen", "date docket name link", _shown_twice)
layout("a lead story", "title day link", _first_is_large)


def _dated_once(things: list[Thing]) -> str:
    groups = (list(some) for _, some in groupby(things, lambda thing: thing.date))
    rest = "{docket}", "{a}{name}</a>"
    rows = (
        each(some[:1], cells("{date}", *rest)) + each(some[1:], cells("&nbsp;", *rest)) for some in groups
    )
    return table("Date|Number|Case", "".join(rows))


def _two_kinds(things: list[Thing]) -> str:
    row = cells("{date}", "{docket}", "{a}{name}</a>")
    return "".join(
        f"<h3>{kind}</h3><table>{cells('Date', 'No.', 'Case', tag='th')}{each(some, row)}</table>"
        for kind, some in (("Published", things[:5]), ("Unpublished", things[5:]))
    )


def _beside_a_key(things: list[Thing]) -> str:
    """Tables of one build, of which the second explains the first."""
    rows, key = each(things, cells("{name}", "{judge}")), each(things[:5], cells("{court}", "{result}"))
    heads = cells("Case", "Judge", tag="th"), cells("Court", "Usual outcome", tag="th")
    return f"<h3>Decided</h3><table>{heads[0]}{rows}</table><h3>Key</h3><table>{heads[1]}{key}</table>"


def _newest_marked(things: list[Thing]) -> str:
    item = "<li>{} {{a}}PDF</a></li>".format
    return f"<ul>{each(things[:2], item('<mark>{name}</mark>'))}{each(things[2:], item('{name}'))}</ul>"


_ACROSS = "<tr><th colspan=2>{month}</th></tr>"
for _name, _rows in {
    "in bold": cells("{docket}", "<b>{name}</b>") + cells("", "Filed {date}") + cells("", "{a}PDF</a>"),
    "after a label": cells("Case:", "{name}") + cells("Filed:", "{date}") + cells("Court:", "{court}"),
    "in a class": "<tr class=case><td>{n}.<td>{a}{name}</a>" + cells("", "by <a href=/u>{judge}</a>"),
}.items():
    headed(f"one of several rows {_name}", "month name", table("", "{}"), "month", _ACROSS, _rows)
layout("beside a table of other headers", "name judge", _beside_a_key)
layout("the newest in other markup", "name link", _newest_marked)
layout("a date on its first row only", "date docket name link", _dated_once)
layout("two tables of one build", "date docket name link", _two_kinds)


def _sample(make: Layout, fields: list[str], random: Random) -> Sample:
    things = _things(random)
    body = make(things)
    if not body.startswith("<?xml"):
        news = f'<h3>News</h3><p><a href="/n1">Court closed on Monday</a><br>{things[3].day}</p>'
        frames = (
            f"<table><tr><td colspan=2><h1>Opinions</h1></td></tr><tr><td>"
            f"<ul>{_MENU}</ul>{news}</td><td>{body}"
            "</td></tr><tr><td>Updated 01/05/2025</td><td><a href=/top>Top</a></td></tr></table>",
            f"<div id=top><ul>{_MENU}</ul></div><div id=main><h1>Opinions</h1>{body}</div><div>{news}</div>",
        )
        body = f"<!doctype html><title>Opinions</title>{frames[len(fields[0]) % 2]}"
    return Sample(body, [{field: getattr(thing, field) for field in fields} for thing in things])


def tasks(seeds: range = range(3)) -> Iterator[Task]:
    for name, (make, fields) in LAYOUTS.items():
        for seed in seeds:
            random = Random(f"{name} {seed}")
            samples = [_sample(make, fields, random) for _ in range(2)]
            format = "xml" if samples[0].text.startswith("<?xml") else "html"
            yield Task("written", f"{name} {seed}", fields, samples[:1], samples, format, 2)


if __name__ == "__main__":
    report(tasks())
