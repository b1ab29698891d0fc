"""Model-written tasks on whole rows: imitations of common programs' output, filled with seeded random values.

A form is a format string whose names are keys of `VALUES`. `{src=ip}` draws from `ip` for the field `src`.
"""

# A form is easier to read on one line.
# ruff: noqa: E501

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.suites import Sample, Task, measured, summary

_WRITTEN = Path(__file__).with_suffix(".txt")

Draw = Callable[[Random], str]


def one_of(values: str) -> Draw:
    """The earlier values are the commoner."""
    options = values.split("~")
    return lambda random: random.choices(options, [1 / (n + 2) for n in range(len(options))])[0]


def like(*masks: str) -> Draw:
    """`#` is a digit, `N` one from 1 to 9, and `H` a hexadecimal one."""
    digits = {"#": "0123456789", "N": "123456789", "H": "0123456789abcdef"}
    return lambda random: "".join(random.choice(digits.get(c, c)) for c in one_of("~".join(masks))(random))


VALUES: dict[str, Draw] = {
    "n": like("N#", "N", "N##", "0", "N###"),
    "zero": like("0", "0", "0", "N", "N#"),
    "pid": like("N###", "N####", "N##", "N"),
    "size": like("N###", "N##", "N#####", "0", "N########"),
    "human": like("N#G", "N.#G", "N##M", "0", "N.#K", "N.#T"),
    "spaced": like("N#.# MB", "N.## GB", "N## kB", "N B"),
    "pct": like("N#%", "N%", "0%", "100%"),
    "float": like("0.#", "N.#", "N#.#"),
    "money": like("N#.##", "N##.##", "N,###.##", "-N#.##", "N.##"),
    "euro": like("N#,##", "N##,##", "N.###,##", "-N#,##"),
    "ip": like("10.N.N#.N#", "192.168.N.1##", "172.16.0.N", "203.0.113.N#"),
    "anyip": like("10.N.N#.N#", "192.168.N.1##", "203.0.113.N#", "10.0.0.N", "2001:db8::NHH"),
    "mac": like("HH:HH:HH:HH:HH:HH"),
    "hex": like("HHHHHHHHHHHH"),
    "sha": like("H" * 40),
    "port": like("N####", "443", "22", "8080"),
    "date": like("2026-0N-1#", "2026-11-0N"),
    "dmy": like("1#.0N.2026", "0N.11.2026"),
    "mdy": like("0N/1#/2026", "11/0N/2026"),
    "time": like("1#:3#:0#", "0#:1#:5#"),
    "hm": like("1#:3#", "0#:1#"),
    "ms": like("###"),
    "month": one_of("Mar~Apr~Dec"),
    "day": like("1#", "2#", "N"),
    "weekday": one_of("Mon~Tue~Wed~Fri"),
    "age": like("N#d", "NhN#m", "N#m", "Ns"),
    "ago": one_of("2 days ago~3 weeks ago~About an hour ago~5 minutes ago~11 months ago"),
    "version": like("N.N#.#", "N.#", "N.#.#-NubuntuN", "2:N.#+dfsg-N", "0.N.#rcN"),
    "level": one_of("INFO~INFO~DEBUG~WARN~ERROR"),
    "lower": one_of("info~info~warn~error~debug"),
    "user": one_of("root~alice~bob~www-data~postgres~j.smith~svc_backup~systemd+"),
    "host": one_of("web01~db-2~cache~mail.example.org~build-agent-17~gw"),
    "person": one_of("Ann Reed~Carl Diaz~Mei Lin~Jean-Luc Marchand~Ola Nordmann~Mary Ann O'Neil~Zoë Ström~Prince"),
    "listed": one_of("Ann Reed~Diaz, Carl~Mei Lin~Reed, Jr., Tom~Ola Nordmann"),
    "email": one_of("ann@example.com~c.diaz@mail.example.net~mei+news@example.org~root@localhost"),
    "city": one_of("Leeds~Oslo~Lyon~New York~São Paulo~Frankfurt am Main~St. Louis"),
    "wide": one_of("東京~Osaka~北海道 札幌~Nagoya~서울"),
    "product": one_of("Kettle~Desk lamp~USB-C cable, 2 m~Notebook A5~Chair (oak)~4K monitor~Tea"),
    "sku": like("AB-N###", "K-N##", "ZX-N#H"),
    "logger": one_of("com.acme.web.Router~org.pool.Manager~c.a.Db$Pool~app~app.jobs.sync"),
    "thread": one_of("main~pool-1-thread-3~http-nio-8080-exec-4~Signal Dispatcher~worker [2]"),
    "program": one_of("sshd~cron~systemd~postfix/smtpd~dbus-daemon~NetworkManager"),
    "message": one_of(
        "Started session 41 of user bob~Connection closed by 10.0.0.7 port 5122~cache miss: key=user:17~Done~"
        'Retrying in 5 s (attempt 2 of 3)~GET /health - 200 [2 ms]~cannot open "a, b.txt": No such file~42 rows copied'
    ),
    "note": one_of("uplink~spare~to floor 2 east~Printer, hall B~do not unplug~AP 3"),
    "maybe": one_of("uplink~~to floor 2 east~~Printer hall B~AP 3"),
    "seldom": one_of("uplink~spare~lab~backup~core~~Front desk"),
    "word": one_of("alpha~billing~core~delta~edge-eu~frontend_v2"),
    "pod": like("api-HHHHH", "worker-HHHHHHHHH-HHHHH", "db-N", "ingress-nginx-controller-HHHHH"),
    "phase": one_of("Running~Running~Completed~Pending~CrashLoopBackOff~Init:0/1"),
    "restarts": one_of("0~0~1~0~3 (2d ago)~12 (5m ago)"),
    "image": one_of("nginx:1.27~redis~postgres:16-alpine~registry.example.org/team/api:2.4.1"),
    "up": one_of("Up 2 hours~Up 3 days (healthy)~Exited (0) 5 days ago~Created"),
    "ports": one_of("80/tcp~~0.0.0.0:5432->5432/tcp~6379/tcp, 16379/tcp"),
    "command": one_of("/sbin/init~sshd: alice [priv]~-bash~[kworker/0:1]~python3 -m http.server 8000~nginx: worker process"),
    "tty": one_of("?~?~pts/0~tty1"),
    "stat": one_of("S~Ss~R+~I<~Ssl"),
    "mode": one_of("-rw-r--r--~drwxr-xr-x~-rwxr-xr-x~-rw-------~drwxrwxrwt"),
    "file": one_of("notes.txt~src~README.md~.bashrc~Annual report 2026.pdf~a.out~2026"),
    "path": one_of("/~/index.html~/api/v1/users/17~/search?q=a+b&page=2~/static/app.css"),
    "mount": one_of("/~/boot~/run/user/1000~/var/lib/docker~/media/My Disk"),
    "device": one_of("/dev/sda1~tmpfs~/dev/nvme0n1p2~overlay~nas:/export/home"),
    "method": one_of("GET~GET~POST~DELETE"),
    "code": one_of("200~200~404~301~500"),
    "bytes": like("N###", "N##", "N####", "N#", "-"),
    "agent": one_of("Mozilla/5.0 (X11; Linux x86_64) Firefox/131.0~curl/8.5.0~-~Googlebot/2.1 (+http://example.com/bot)"),
    "dash": one_of("-~-~-~-~alice"),
    "state": one_of("up~up~down~admin down"),
    "tcp": one_of("LISTEN~ESTABLISHED~TIME_WAIT"),
    "iface": like("ethN", "ensN#", "wlanN", "br-HHHH", "lo"),
    "switchport": like("GiN/0/N#", "GiN/0/N", "TeN/1/N", "PoN"),
    "vlan": like("N#", "1", "N##", "trunk"),
    "yes": one_of("yes~no"),
    "payee": one_of("CORNER SHOP 114~Salary ACME LTD~ATM 12 High St~Rent~CARD 4471 Cafe No. 9"),
    "details": one_of("NORTHWIND LTD\n    Ref 63499~Corner Shop\n    Till 4, Leeds\n    900050~Rent~CITY WATER\n    Customer 4471"),
    "java": one_of(
        "Started~Request failed\njava.io.IOException: closed\n\tat a.B.run(B.java:12)\n\tat a.C.main(C.java:3)~Cache warm~"
        "Giving up\njava.lang.IllegalStateException\n\tat a.D.get(D.java:7)\nCaused by: a.Timeout: 30 s\n\t... 4 more"
    ),
    "trace": one_of(
        'Traceback (most recent call last):\n  File "a.py", line 3, in f\n    g(x)\nKeyError: 7~'
        'Traceback (most recent call last):\n  File "b.py", line 9, in <module>\nOSError: [Errno 2] gone'
    ),
    "subject": one_of("Fix the parser~Add tests for dates~Merge branch 'main'~docs: say why~Bump to 2.1"),
}  # fmt: skip

_NAME = re.compile(r"\{(\w+)(?:=(\w+))?(?::([<>^]\d+))?\}")


def filled(form: str, fields: Sequence[str], random: Random) -> tuple[str, dict[str, str | None]]:
    record: dict[str, str | None] = {}

    def value(found: re.Match[str]) -> str:
        text = VALUES[found[2] or found[1]](random)
        if found[1] in fields:
            record[found[1]] = text or None
        return format(text, found[3] or "")

    return _NAME.sub(value, form), record


def _shows_all(records: Sequence[dict], fields: Sequence[str]) -> bool:
    return all(any(record.get(field) for record in records[:3]) for field in fields)


def lines(name: str, fields: str, *forms: str, suite: str = "lines") -> Task:
    """Each line is a document. A form without a field is a line of another kind, which is never an example."""
    names = fields.split()
    for seed in count():
        random = Random(f"{name}{seed}")
        drawn = [filled(one_of("~".join(forms))(random), names, random) for _ in range(200)]
        samples = [Sample(text, [record] if record else []) for text, record in drawn]
        train = [sample for sample in samples if sample.records][:3]
        if _shows_all([sample.records[0] for sample in train], names):
            break
    return Task(suite, name, names, train, [sample for sample in samples if sample not in train])


def messages(name: str, fields: str, *forms: str) -> Task:
    """Short texts that people wrote, of which the learner sees three and no more."""
    return lines(name, fields, *forms, suite="messages")


def _report(name: str, names: list[str], document: Callable[[Random, int], Sample]) -> Task:
    for seed in count():
        samples = [document(Random(f"{name}{seed}{number}"), number) for number in range(3)]
        if _shows_all(samples[0].records, names):
            break
    return Task("reports", name, names, samples[:1], samples, first_rows=3)


def report(name: str, fields: str, head: str, *forms: str, foot: str = "", heading: str = "") -> Task:
    """Rows between a head and a foot, and perhaps in sections that each have a heading."""
    names = fields.split()

    def document(random: Random, number: int) -> Sample:
        text, carried = filled(head, names, random)
        parts, records = [text] if text else [], []
        for _ in range(4 if heading else 1):
            text, section = filled(heading, names, random)
            parts += [text] if heading else []
            for _ in range(random.randint(1, 4) if heading else 14):
                text, record = filled(one_of("~".join(forms))(random), names, random)
                parts.append(text.rstrip(" "))
                records += [carried | section | record] if record else []
        return Sample("\n".join([*parts, filled(foot, names, random)[0]]), records)

    return _report(name, names, document)


def table(
    name: str, fields: str, columns: str, gap: str = "  ", ruler: str = "", edge: str = "", foot: str = ""
) -> Task:
    """Each column, `TITLE:form` or `TITLE>form`, is as wide as its widest cell, and so differs between reports."""
    names = fields.split()
    specs = [re.split("([:>])", column, maxsplit=1) for column in columns.split(";")]

    def document(random: Random, number: int) -> Sample:
        rows = [[filled(form, names, random) for *_, form in specs] for _ in range((14, 4, 9)[number])]
        grid = [[title for title, *_ in specs], *([text for text, _ in row] for row in rows)]
        widths = [max(map(_width, column)) for column in zip(*grid, strict=True)]
        if ruler:
            grid.insert(1, [ruler * width for width in widths])

        def line(cells: Sequence[str]) -> Iterator[str]:
            for cell, width, (_, side, _) in zip(cells, widths, specs, strict=True):
                padding = " " * (width - _width(cell))
                yield padding + cell if side == ">" else cell + padding

        text = "\n".join((edge + gap.join(line(cells)) + edge[::-1]).rstrip() for cells in grid)
        records = [{field: value for _, record in row for field, value in record.items()} for row in rows]
        return Sample(f"{text}\n{filled(foot, names, random)[0]}", records)

    return _report(name, names, document)


def _width(text: str) -> int:
    return len(text) + sum(ord(character) > 0x2E80 for character in text)


def written(path: Path = _WRITTEN) -> Iterator[Task]:
    """Each task of the file has a name after `===`, regexes that give its records, and texts after `---`."""
    for task in re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))[1:]:
        head, *texts = re.split(r"(?m)^---\n", task)
        name, *regexes = head.splitlines()
        are_lines = regexes[0].startswith("L")
        samples = [
            Sample(text, _records(text, regexes)) for text in (texts[0].splitlines() if are_lines else texts)
        ]
        shown = [record for sample in samples for record in sample.records][:3]
        fields = list(dict.fromkeys(field for record in shown for field in record))
        if are_lines:
            yield Task("lines", name, fields, samples[:3], samples[3:])
        else:
            yield Task("reports", name, fields, samples[:1], samples, first_rows=3)


def _records(text: str, regexes: Sequence[str]) -> list[dict]:
    """A regex after `H` finds headings, after `R` or `L` a record's start, and after `F` its further fields."""
    found = [
        (m.start(), regex[0] == "F", regex[0], m)
        for regex in regexes
        for m in re.finditer(regex[2:], text, re.MULTILINE)
    ]
    heading, records = {}, []
    for *_, role, match in sorted(found, key=lambda each: each[:3]):
        values = {name: value for name, value in match.groupdict().items() if value}
        if role == "H":
            heading = values
        elif role != "F":
            records.append(heading | values)
        elif records:
            records[-1] = records[-1] | values | records[-1]
    return records


SYSLOG = "{month} {day:>2} {time} {host} "
ACCESS = '{ip=anyip} - {dash} [{day}/{month}/2026:{time} +0000] "{method} {path} HTTP/1.1" {code} {bytes} "-" "{agent}"'


def tasks() -> list[Task]:
    # fmt: off
    return [
        lines("nginx", "ip method path code bytes agent", ACCESS),
        lines("nginx-few", "path code", ACCESS),
        lines("nginx-error", "date time lower pid message", "{date} {time} [{lower}] {pid}#{n}: *{n} {message}"),
        lines("syslog", "time host program pid message", SYSLOG + "{program}[{pid}]: {message}", SYSLOG + "{program}: {message}"),
        lines("logback", "date time thread level logger message", "{date} {time}.{ms} [{thread}] {level:<5} {logger} - {message}"),
        lines("spring", "level pid logger message", "{date}T{time}.{ms}Z {level:>5} {pid} --- [{word:>15}] {logger:<30} : {message}"),
        lines("python-log", "date level logger message", "{date} {time},{ms} - {logger} - {level} - {message}", "Traceback (most recent call last):", '  File "a.py", line {n}, in f', "KeyError: {n}"),
        lines("python-basic", "level logger message", "{level}:{logger}:{message}"),
        lines("sshd-failures", "time user ip port", "{month} {day:>2} {t=time} {host} {program}[{pid}]: {message}", SYSLOG + "sshd[{pid}]: Failed password for {user} from {ip} port {port} ssh2"),
        lines("firewall", "time src dst port", SYSLOG + "kernel: [UFW BLOCK] IN={iface} OUT= SRC={src=ip} DST={dst=ip} LEN={n} PROTO=TCP SPT={pid} DPT={port} SYN", SYSLOG + "kernel: [UFW BLOCK] IN={iface} OUT= SRC={src=ip} DST={dst=ip} LEN={n} DF PROTO=UDP SPT={pid} DPT={port}", "{month} {day:>2} {t=time} {host} {program}: {message}"),
        lines("logfmt", "lower note user n", 'ts={date}T{time}Z level={lower} msg="{note}" user={user} took={n}', 'ts={date}T{time}Z level={lower} user={user} msg="{note}"', "ts={date}T{time}Z level={lower} took={n} msg={note=word}"),
        lines("json-lines", "lower user n", '{"t":"{time}","level":"{lower}","user":"{user}","ms":{n}}', '{"t":"{time}","level":"{lower}","ms":{n},"user":"{user}","ok":true}'),
        lines("postgres-log", "time pid user level message", "{date} {time}.{ms} UTC [{pid}] {user}@{word} {level}:  {message}", "{date} {time}.{ms} UTC [{pid}] {level}:  {message}"),
        lines("haproxy", "ip port word code size", SYSLOG + "haproxy[{pid}]: {ip}:{port} [{dmy}] front {word}/{host} {n}/{zero}/{zero}/{n} {code} {size} - - ----"),
        lines("two-layouts", "time level message", "{date} {time} {level} {message}", "[{level}] ({time}) {message}"),
        lines("csv", "n person city money", "{n},{person},{city},{money=float}"),
        lines("csv-quoted", "sku listed note", '{sku},"{listed}",{n},{note=word}', '{sku},{listed=person},{n},"{note}"', "{sku},{listed=person},{n},"),
        lines("csv-empty", "email maybe n", "{email},{city},{maybe},{zero},{n}"),
        lines("semicolons", "dmy payee euro", "{dmy};{d=dmy};{payee};{euro};EUR"),
        lines("tsv", "product n maybe", "{sku}\t{product}\t{n}\t{maybe}\t{yes}"),
        lines("pipes", "date level word message", "{date} {time} | {level:<8} | {word}:{n} | {message}"),
        lines("passwd", "user pid person mount", "{user}:x:{pid}:{n}:{person}:{mount}:/bin/sh", "{user}:x:{pid}:{n}::{mount}:/usr/sbin/nologin"),
        lines("compiler", "file n lower message", "{file}:{n}:{day}: {lower}: {message}", "   {day} | int x = {zero};", "      |     ^"),
        lines("fixed-record", "a b c", "{a=date}{b=hex}{c=ms}{yes}"),
        lines("contacts", "person email city", "{person} <{email}> ({city})"),
        lines("ping", "ip n float", "64 bytes from {ip}: icmp_seq={n} ttl=57 time={float} ms", "Request timeout for icmp_seq {day}"),
        lines("pip-freeze", "word version", "{word}=={version}"),
        lines("ledger", "dmy payee money", "{dmy} {payee} {money}"),
        messages("order", "sku money", "Your order {sku} has shipped. Total: ${money}.", "Thanks! We charged ${money} for order {sku}.", "Hi {person}, order {sku} (${money}) is on its way"),
        messages("meeting", "date hm", "Can we meet on {date} at {hm}?", "{person} moved the call to {date} at {hm}, sorry", "Reminder: dentist at {hm} on {date}."),
        messages("signature", "email ip", "Write to {email} if {ip} is down again", "{ip} was blocked, says {email}", "Ask {person} ({email}) about {ip}."),
        messages("bank-text", "money date", "You paid ${money} to {payee} on {date}.", "You paid ${money} to {payee} on {date}. Not you? Call us.", "Alert: you paid ${money} on {date}"),
        report("ps-aux", "user pid float stat command", "USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND", "{user:<10} {pid:>5} {float:>4} {f=float:>4} {n:>6} {n:>5} {tty:<8} {stat:<4} {hm}   0:0{zero} {command}"),
        report("ps-one", "pid", "$ ps\n  PID TTY          TIME CMD", "{pid:>5} {tty:<8} {time} {word}", foot="$ "),
        report("ls-l", "mode user size file", "total {n}", "{mode} {day:>2} {user:<10} staff {size:>9} {month} {day:>2} {hm} {file}", "{mode} {day:>2} {user:<10} staff {size:>9} {month} {day:>2}  2024 {file}"),
        report("df-wrapped", "device human pct mount", "Filesystem            Size  Used Avail Use% Mounted on", *["{device:<20} {human:>5} {h=human:>5} {h=human:>5} {pct:>4} {mount}"] * 3, "{device=image}\n                     {human:>5} {h=human:>5} {h=human:>5} {pct:>4} {mount}"),
        report("netstat", "ip port tcp program", "Active Internet connections (servers and established)\nProto Recv-Q Send-Q Local Address  Foreign Address  State  PID/Program name", "tcp {zero:>8} {zero:>6} {ip}:{port}   0.0.0.0:*   {tcp:<11} {pid}/{program}"),
        report("du", "human mount", "", "{human}\t{mount}", foot="du: cannot read directory '/root': Permission denied"),
        report("switch", "switchport seldom state vlan", "sw1#show ports\n\nPort      Name               Status       Vlan", "{switchport:<9} {seldom:<18} {state:<12} {vlan}", foot="sw1#"),
        report("counters", "iface errors drops", "Iface      MTU    RX-OK RX-ERR RX-DRP RX-OVR", "{iface:<8} 1500 {size:>9} {errors=zero:>6} {drops=zero:>6} {zero:>6}"),
        report("statement", "mdy payee out in", "Statement for {person}\n\nDate        Description               Paid out    Paid in    Balance", "{mdy}  {payee:<24} {out=money:>9}            {money:>10}", "{mdy}  {payee:<24}           {in=money:>10} {money:>10}", foot="            Total                    {money:>9} {money:>10}\n\nPage 1 of 1"),
        report("statement-details", "dmy euro details", "Date       Amount", "{dmy} {euro}\n    {details}", foot="Closing balance {e=euro}"),
        report("invoice", "product n money", "Invoice {pid}\nItem                  Qty     Price\n-----------------------------------", "{product:<20} {n:>4} {money:>9}", foot="-----------------------------------\nTotal                {day:>4} {m=money:>9}"),
        report("java-traces", "time level java", "", "{date} {time} {level:<5} {java}"),
        report("python-traces", "time note trace", "", "{date} {time} INFO {note}", "{date} {time} ERROR {note}\n{trace}"),
        report("errors-only", "time message", "", "{date} {t=time} INFO {m=message}", "{date} {time} ERROR {message}"),
        report("git-log", "sha person email subject", "", "commit {sha}\nAuthor: {person} <{email}>\nDate:   {weekday} {month} {day} {time} 2026 +0100\n\n    {subject}\n", "commit {sha}\nMerge: {hex} {hex}\nAuthor: {person} <{email}>\nDate:   {weekday} {month} {day} {time} 2026 +0100\n\n    {subject}\n"),
        report("git-oneline", "hex subject", "", "{hex} {subject}"),
        report("ini", "word host port user", "; servers", "[{word}]\nhost = {host}\nport = {port}\nuser = {user}\n", "[{word}]\nuser = {user}\nhost = {host}\n", "[{word}]\n# old\nproxy_host = {h=host}\nhost={host}\nport={port}\n"),
        report("ifconfig", "iface n ip mac errors", "", "{iface}: flags=4163<UP,BROADCAST>  mtu {n}\n        inet {ip}  netmask 255.255.255.0\n        ether {mac}  txqueuelen 1000  (Ethernet)\n        RX errors {errors=zero}  dropped {zero}\n        TX errors {zero}  dropped {zero}\n", "{iface}: flags=73<UP,LOOPBACK>  mtu {n}\n        inet6 ::1  prefixlen 128\n        RX errors {errors=zero}  dropped {zero}\n        TX errors {zero}  dropped {zero}\n"),
        report("ip-addr", "iface mac ip", "", "{day}: {iface}: <BROADCAST,UP> mtu 1500 state UP\n    link/ether {mac} brd ff:ff:ff:ff:ff:ff\n    inet {ip}/24 scope global\n       valid_lft forever", "{day}: {iface}: <NO-CARRIER> mtu 1500 state DOWN\n    link/ether {mac} brd ff:ff:ff:ff:ff:ff"),
        report("packages", "word version person note", "", "Package: {word}\nVersion: {version}\nMaintainer: {person} <{email}>\nDescription: {note}\n", "Package: {word}\nEssential: yes\nMaintainer: {person} <{email}>\nVersion: {version}\n"),
        report("leases", "ip mac host", "# leases", 'lease {ip} {\n  starts 4 {date} {time};\n  hardware ethernet {mac};\n  client-hostname "{host}";\n}', "lease {ip} {\n  starts 2 {date} {time};\n  hardware ethernet {mac};\n}"),
        report("ssh-config", "word ip user port", "", "Host {word}\n  HostName {ip}\n  User {user}\n  Port {port}", "Host {word}\n  User {user}\n  HostName {ip}"),
        report("two-a-line", "person n city yes", "Members", "----------\nName . . . : {person:<20} Number: {n}\nCity . . . : {city:<20} Active: {yes}"),
        report("addresses", "person city email", "", "{person}\n{day} High Street\n{city}\n{email}\n"),
        report("subtitles", "n time note", "", "{n=pid}\n{time},{ms} --> {t=time},{ms}\n{note}\n"),
        report("yaml-list", "word image port", "services:", "  - name: {word}\n    image: {image}\n    port: {port}", "  - name: {word}\n    restart: always\n    image: {image}"),
        report("departments", "city person money", "Payroll {date}", "  {person:<22} {money:>9}", heading="\nOffice: {city}", foot="\nEnd of report"),
        report("ls-R", "mount size file", "", "{mode} 1 {user} staff {size:>9} {month} {day:>2} {hm} {file}", heading="\n{mount}:\ntotal {n}"),
        report("nmap", "ip port word", "Starting scan at {date}", "{port}/tcp open  {word}", heading="\nScan report for {ip}\nHost is up (0.0{n}s latency).\nPORT STATE SERVICE", foot="\nDone: 4 hosts up"),
        report("account", "sku date money", "Account {sku}, printed {dmy}\n\nDate        Amount", "{date} {money:>9}"),
        report("csv-file", "person city word", "name,city,team", "{person},{city},{word}"),
        report("pytest", "file word phase", "===== test session starts =====\ncollected {n} items\n", "tests/{file=word}.py::test_{word} {phase=level} [{pct:>4}]", foot="\n===== {n} passed in {float}s ====="),
        table("df", "device human pct mount", "Filesystem:{device};Size>{human};Used>{h=human};Use%>{pct};Mounted on:{mount}", " "),
        table("kubectl", "pod phase restarts age", "NAME:{pod};READY:{zero}/1;STATUS:{phase};RESTARTS:{restarts};AGE:{age}", "   "),
        table("docker-ps", "hex image up ports word", 'CONTAINER ID:{hex};IMAGE:{image};COMMAND:"{command}";CREATED:{ago};STATUS:{up};PORTS:{ports};NAMES:{word}', "   "),
        table("docker-images", "word ago spaced", "REPOSITORY:{word};TAG:{version};IMAGE ID:{hex};CREATED:{ago};SIZE>{spaced}", "   "),
        table("psql", "n person maybe money", "id>{n};name:{person};note:{maybe};balance>{money}", " | ", "-", " ", "(14 rows)"),
        table("markdown", "product sku money", "Product:{product};Code:{sku};Stock>{n};Price>{money}", " | ", "-", "| "),
        table("markdown-words", "person city", "Name:{person};City:{city}", " | ", "-", "| "),
        table("pip-list", "word version", "Package:{word};Version:{version}", " ", "-", foot="\n[notice] A new release is available"),
        table("words-only", "user person city", "Login:{user};Full name:{person};Office:{city}", foot="\nEnd of list"),
        table("wide-characters", "wide n note", "City:{wide};Staff>{n};Note:{note};Open:{yes}"),
        table("services", "word state note", "UNIT:{word}.service;LOAD:loaded;ACTIVE:{state};DESCRIPTION:{note}", " ", edge="  ", foot="\nLOAD   = Reflects whether the unit was loaded.\n{n} loaded units listed."),
        table("routes", "ip n via iface", "Destination:{ip}/{n=day};Next hop:{via=ip};Label:{maybe};Metric>{zero};Interface:{iface}", ruler="="),
    ]
    # fmt: on


if __name__ == "__main__":
    results = [measured(task) for task in [*tasks(), *written()]]
    for result in results:
        if result.f1 < 1:
            print(f"{result.f1:.3f} {result.task.name}")
    print("F1 {:.3f}, wholly right {:.0%}, CPU s median {:.3f}, slowest {:.2f}".format(*summary(results)))
