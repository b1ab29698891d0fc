"""A document as the page shows it: its name, how far it is labelled, and its marks."""

from collections import OrderedDict

from suchas import Extractor, SuchasError
from suchas.studio.census import Census
from suchas.studio.collection import Collection
from suchas.studio.labelling import Label, Labelling
from suchas.studio.marks import PlacedLabels
from suchas.studio.relearner import Findings

Json = dict[str, object]

_RULES_KEPT = 16
_VALUES_LISTED = 12
_LONGEST_VALUE = 80


class Sheets:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._rules: OrderedDict[int, Extractor | None] = OrderedDict()

    def drawing(self, number: int) -> Json:
        """The document's text or its nodes, or why it cannot be shown."""
        sheet: Json = {"number": number, "name": self._collection.name_of(number)}
        try:
            return sheet | self._collection.surface(number).drawn(is_whole=False)
        except SuchasError as error:
            return sheet | {"problem": str(error)}

    def marking(self, number: int, findings: Findings, rule: int | None = None) -> Json:
        """The labels, and the guesses of the latest `rule` or of an earlier one that the page still shows."""
        self._rules.setdefault(findings.rule, findings.extractor)
        if len(self._rules) > _RULES_KEPT:
            self._rules.popitem(last=False)
        rule = findings.rule if rule is None or rule not in self._rules else rule
        labelling, extractor = findings.lesson.labelling, self._rules.get(rule)
        labels = self._labels(number, labelling)
        try:
            surface = self._collection.surface(number)
            traces = extractor.engine.traces(surface.region) if extractor else []
            # The rule may be older than the labels, and know a field that has since been removed.
            matches = [trace.match for trace in traces if trace.match.field in labelling.fields]
            marks, is_cut = PlacedLabels(surface, labels).marks(matches)
        except SuchasError:
            marks, is_cut = [], True
        return {
            "number": number,
            "marks": marks,
            "is_cut": is_cut,
            "progress": _progress(labels, labelling),
            "lesson": findings.lesson.number,
            "rule": rule,
            "guessed": extractor.fields if extractor else [],
        }

    def listing(self, number: int, findings: Findings) -> Json:
        """The document in a list: its first values, or the reason why it has none."""
        labelling, census = findings.lesson.labelling, findings.census
        entry: Json = {"number": number, "name": self._collection.name_of(number), "values": [], "rows": None}
        entry["progress"] = _progress(self._labels(number, labelling), labelling)
        if census is None:
            return entry
        result = census.results[number]
        cells = (
            (field, result.cell(row, field))
            for row in result.rows[:_VALUES_LISTED]
            for field in result.fields
        )
        values = [(field, value[:_LONGEST_VALUE]) for field, cell in cells for value in cell]
        return entry | {"values": values[:_VALUES_LISTED], "rows": len(result.rows), "problem": result.error}

    def _labels(self, number: int, labelling: Labelling) -> tuple[Label, ...]:
        try:
            entry = labelling.entries.get(self._collection.identity(number))
        except SuchasError:
            return ()
        return entry.labels if entry else ()


def replaced_values(census: Census, number: int, field: str) -> list[str]:
    """The values that the last rule found in a document, and this one does not."""
    then = census.earlier[number].values(field) if census.earlier else ()
    now = census.results[number].values(field)
    return [value[:_LONGEST_VALUE] for value in then if value not in now][:_VALUES_LISTED]


def _progress(labels: tuple[Label, ...], labelling: Labelling) -> str:
    complete = {label.field for label in labels if label.verdict == "complete"}
    return "" if not labels else "done" if complete == labelling.fields.keys() else "started"
