"""Fits the weights by which search ranks turns, and by which it says that nothing is close.

    python training/fit_search.py FOLDER [--fit-half HOME QUESTIONS]... [--measure HOME QUESTIONS]...

FOLDER keeps the homes that are made from `conversations`. A HOME already holds a public data set, and QUESTIONS is
its file as `lifelog eval` reads it, with uids as evidence. The figures printed are of questions that were not fitted.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from search_questions import LARGE_HOMES, LabelledQuestion, questions_in_homes
from sklearn.linear_model import LogisticRegression

from lifelog_recall.search.candidates import WeightedQuestion
from lifelog_recall.search.closeness import closeness, evidence_of_closeness
from lifelog_recall.search.first_stage import FirstStage
from lifelog_recall.search.question import read_question
from lifelog_recall.search.ranking import DEPTHS
from lifelog_recall.search.scoring import SET_BY_HAND, WEIGHTS_FILE, fitted_weights, score
from lifelog_recall.search.signals import Signals, signals_of
from lifelog_resources.decisions.names import Names
from lifelog_resources.home import Home
from lifelog_resources.index.reader import IndexReader
from lifelog_resources.index.rows import WindowFilter

SHRINKAGE = 1e-3
RIVALS = 400
"""How many of a question's likeliest turns its evidence is set against."""
WRONGLY_NOT_CLOSE = 0.035
FOREIGN_QUESTIONS = 60


@dataclass
class Example:
    data_set: str
    is_fitted: bool
    question: LabelledQuestion
    clues: WeightedQuestion
    signals: Signals
    is_evidence: NDArray[np.bool_]

    def recall(self, turns: int) -> float:
        return self.is_evidence[np.argsort(-score(self.signals))[:turns]].sum() / len(self.question.evidence)


def example_of(data_set: str, is_fitted: bool, home: Home, question: LabelledQuestion) -> Example:
    index = home.shared(IndexReader).read(lambda index: index)
    stage = FirstStage(home, index, read_question(question.text, home.today()), WindowFilter(), Names(home))
    pool = stage.candidates(DEPTHS[0])
    signals = {
        name: values.astype(np.float32)
        for name, values in signals_of(pool, stage.clues, stage.meaning, home.zone).items()
    }
    is_evidence = np.array([candidate.turn.uid in question.evidence for candidate in pool.candidates])
    return Example(data_set, is_fitted, question, stage.clues, signals, is_evidence)


def examples_of(arguments: argparse.Namespace) -> Iterator[Example]:
    own = []
    for fold, home, question in questions_in_homes(arguments.folder):
        own.append(question.text)
        yield example_of("own", fold < LARGE_HOMES - 2, home, question)
    for root, path in (*arguments.fit_half, *arguments.measure):
        home, lines = Home(root), [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        fitted = len(lines) // 2 if [root, path] in arguments.fit_half else 0
        for number, line in enumerate(lines):
            question = LabelledQuestion(str(line.get("category", "")), line["question"], frozenset(line["evidence"]))
            yield example_of(path.parent.name, number < fitted, home, question)
        for text in own[:: len(own) // FOREIGN_QUESTIONS]:
            yield example_of(path.parent.name, False, home, LabelledQuestion("foreign", text, frozenset()))


def fit_ranking(examples: Sequence[Example]) -> dict[str, float]:
    """A softmax over each question's turns, with its evidence as the target."""
    names = [name for name in examples[0].signals if name not in SET_BY_HAND]
    rows, fixed, targets = [], [], []
    for example in (example for example in examples if example.is_evidence.any()):
        signals = example.signals
        rough = sum(signals[name] for name in ("meaning", "meaning_of_key_words", "words_nearby", "date"))
        kept = np.union1d(np.argsort(-(rough + 0.3 * signals["speaker"]))[:RIVALS], np.flatnonzero(example.is_evidence))
        rows.append(np.array([signals[name][kept] for name in names]).T)
        fixed.append(sum(weight * signals[name][kept] for name, weight in SET_BY_HAND.items()))
        targets.append(example.is_evidence[kept] / example.is_evidence.sum())
    sizes = [len(target) for target in targets]
    starts, question_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    values, base, target = np.vstack(rows), np.concatenate(fixed), np.concatenate(targets)
    spread = values.std(axis=0) + 1e-6
    values = (values - values.mean(axis=0)) / spread

    def loss_and_gradient(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = values @ scaled.astype(np.float32) + base
        scores -= np.maximum.reduceat(scores, starts)[question_of]
        totals = np.add.reduceat(odds := np.exp(scores), starts)
        loss = (np.log(totals).sum() - target @ scores) / len(sizes) + SHRINKAGE * ((scaled / spread) ** 2).sum()
        errors = (odds / totals[question_of] - target).astype(np.float32)
        return loss, errors @ values / len(sizes) + 2 * SHRINKAGE * scaled / spread**2

    best = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    return dict(zip(names, (best / spread).tolist(), strict=True))


def fit_closeness(examples: Sequence[Example]) -> dict[str, float]:
    """Questions whose evidence is among the best ten turns, against those that the home cannot answer."""
    judged = [example for example in examples if not example.question.evidence or example.recall(10)]
    evidence = [evidence_of_closeness(example.clues, example.signals, score(example.signals)) for example in judged]
    values = np.array([list(row.values()) for row in evidence], float)
    is_found = np.array([bool(example.question.evidence) for example in judged])
    weights = LogisticRegression(C=3, fit_intercept=False, max_iter=1000).fit(values, is_found).coef_[0]
    named = dict(zip(evidence[0], weights.tolist(), strict=True))
    named["always"] -= float(np.quantile(values[is_found] @ weights, WRONGLY_NOT_CLOSE))
    return named


def save(**models: dict[str, float]) -> None:
    rounded = {model: {name: round(weight, 2) for name, weight in own.items()} for model, own in models.items()}
    WEIGHTS_FILE.write_text(json.dumps(rounded, indent=2) + "\n")
    fitted_weights.cache_clear()


def report(examples: Sequence[Example]) -> None:
    recalls, not_close = defaultdict(list), defaultdict(list)
    for example in (example for example in examples if not example.is_fitted):
        kind, is_far = example.question.kind, closeness(example.clues, example.signals, score(example.signals)) < 0
        if not example.question.evidence:
            not_close[example.data_set, kind].append(is_far)
            continue
        for group in ("all", kind):
            recalls[example.data_set, group].append([example.recall(10), example.recall(30)])
        if example.recall(10):
            not_close[example.data_set, "found"].append(is_far)
    for (data_set, group), found in sorted(recalls.items()):
        print(
            f"{data_set:10}{group:10}{len(found):5} questions: recall at 10 and 30 turns {np.mean(found, 0).round(3)}"
        )
    for (data_set, group), said in sorted(not_close.items()):
        print(f"{data_set:10}{group:10}{len(said):5} questions: nothing is close for {np.mean(said):.3f}")


def fit(examples: Sequence[Example]) -> None:
    fitted = [example for example in examples if example.is_fitted]
    save(ranking=(ranking := fit_ranking(fitted)))
    save(ranking=ranking, closeness=fit_closeness(fitted))
    report(examples)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for option in ("--fit-half", "--measure"):
        parser.add_argument(option, type=Path, nargs=2, action="append", default=[], metavar=("HOME", "QUESTIONS"))
    fit(list(examples_of(parser.parse_args())))
