"""`separate-and-conquer` beside its paper's Table 3."""

import re
from collections.abc import Sequence
from statistics import mean

import suchas
from benchmarks.protocol import Setting, split_by_values, table, text_task
from suchas import Example
from suchas.labels import Value

METHOD = "separate-and-conquer"
# By our task of the same kind and number of slices: precision, recall, F, length, patterns and effort.
TABLE_3 = {
    "tweets_all": {
        25: (0.99, 0.92, 0.94, 24.6, 2.4, 0.6),
        50: (0.97, 0.98, 0.96, 22.4, 2.6, 1.6),
        100: (0.98, 0.99, 0.99, 25.6, 3.0, 3.2),
    },
    "headers_ip_date": {
        25: (0.84, 0.74, 0.79, 98.6, 3.2, 4.6),
        50: (0.92, 0.88, 0.90, 116.4, 3.6, 7.6),
        100: (0.94, 0.85, 0.90, 118.2, 3.6, 15.1),
    },
    "bills_date_mixed": {
        25: (0.47, 0.60, 0.49, 56.4, 3.2, 2.3),
        50: (0.59, 0.69, 0.62, 76.6, 4.0, 6.9),
        100: (0.68, 0.81, 0.73, 88.6, 4.6, 11.3),
    },
}
# The paper's labels were made by regexes, so none contradicts another. This does the same for our tweets.
TWEET_ENTITY = re.compile(r"https?://[\w./-]*\w|[@#]\w+")
# The other sizes, and the bills, take minutes each.
SIZES = {"tweets_all": (25, 100), "headers_ip_date": (25,)}
SPLITS = 2


def tables(setting: Setting) -> str:
    rows = [
        quality_row(task, text_task(setting.data, task), slices, TABLE_3[task][slices])
        for task, sizes in SIZES.items()
        for slices in sizes
    ]
    tweets = list(map(relabelled, text_task(setting.data, "tweets_all")))
    rows += [quality_row("tweets_all, relabelled", tweets, 100, TABLE_3["tweets_all"][100])]
    measures = ("Precision", "Recall", "F", "Length", "Patterns", "Effort, 10¹⁰")
    return table(["Ours (the paper's)", "Slices", *measures], rows)


def quality_row(name: str, examples: Sequence[Example], slices: int, published: Sequence[float]) -> list:
    runs = [measured(*split_by_values(examples, split, slices)) for split in range(SPLITS)]
    ours = map(mean, zip(*runs, strict=True))
    cells = zip(ours, published, (2, 2, 2, 1, 1, 1), strict=True)
    return [name, slices, *(f"{own:.{places}f} ({paper:.{places}f})" for own, paper, places in cells)]


def measured(train: Sequence[Example], test: Sequence[Example]) -> tuple[float, ...]:
    extractor = suchas.learn(train, method=METHOD, workers=1, progress=False)
    score, patterns = suchas.evaluate(extractor, test).fields["value"], extractor.rules["value"].patterns
    effort = extractor.report.effort["value"] / 1e10
    return score.precision, score.recall, score.f1, sum(map(len, patterns)), len(patterns), effort


def relabelled(tweet: Example) -> Example:
    values = [Value(found[0], found.start()) for found in TWEET_ENTITY.finditer(tweet.document)]
    return Example(tweet.document, {"value": values}, format="text")
