"""Trains a shipped parser on its treebank and prints its accuracy: python -m recipes.parsers DATA LANGUAGE FOLDER

A tagger and a parser share one small encoder. They learn from words as `text.sentences` tidies them, often in lower
case or without punctuation, as reviews come.
"""

import argparse
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from opinery.syntax.blas import sped_up
from opinery.syntax.universal import universal
from opinery.text.sentences import split
from recipes import sources

TREEBANKS = {"en": "UD_English-EWT", "hr": "UD_Croatian-SET"}
PASSES = {"en": 18, "hr": 30}
WIDTH, DEPTH = 96, 4
SUBTYPES = {"nmod:poss", "nsubj:pass", "aux:pass", "acl:relcl", "compound:prt"}
LICENCE = """This pipeline was trained on the treebank {0} of Universal Dependencies, and is shared under the
treebank's licence: Creative Commons Attribution-ShareAlike 4.0, https://creativecommons.org/licenses/by-sa/4.0/
The treebank's authors are named at https://github.com/UniversalDependencies/{0}
"""


class Tree(NamedTuple):
    id: str
    forms: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]


def _tidied(form: str, language: str) -> str:
    words = [word.form for sentence in split(form, language) for word in sentence]
    return words[0] if len(words) == 1 else form


def trees(paths: Iterable[Path], language: str) -> Iterator[Tree]:
    for path in paths:
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            rows = [row for line in block.splitlines() if (row := line.split("\t"))[0].isdigit()]
            yield Tree(
                block.partition("sent_id = ")[2].partition("\n")[0],
                [_tidied(row[1], language) for row in rows],
                [row[3] for row in rows],
                [row[7] if row[7] in SUBTYPES else row[7].partition(":")[0] for row in rows],
                [int(row[6]) - 1 if row[6] != "0" else index for index, row in enumerate(rows)],
            )


def parts(data: Path, language: str) -> tuple[list[Tree], list[Tree], list[Tree]]:
    """Training, development and test trees. Croatian has too few to spare a development part."""
    if language == "hr":
        every = list(trees(sorted((data / "train/ud-croatian-set").glob("*.conllu")), language))
        return [tree for number, tree in enumerate(every) if number % 10], [], every[::10]
    folder = data / "train/ud-english-ewt"
    dev, test = (list(trees([folder / f"en_ewt-ud-{part}.conllu"], language)) for part in ("dev", "test"))
    held_out = {sources.normalised("".join(tree.forms)) for tree in dev + test}
    for text in sources.test_texts(data):
        held_out.update(sources.normalised(text[words[0].start : words[-1].end]) for words in split(text))
    every = trees(sorted(folder.glob("not-to-release/sources/*/*.conllu")), language)
    return [tree for tree in every if sources.normalised("".join(tree.forms)) not in held_out], dev, test


def carelessly_typed(tree: Tree, chance: random.Random) -> Tree:
    forms = [form.lower() for form in tree.forms] if chance.random() < 0.3 else tree.forms
    lost = chance.choices([(), (".", "!"), (".", "!", ",")], [70, 20, 10])[0]
    kept = [index for index, form in enumerate(forms) if form not in lost or index in tree.heads]
    forms, tags, deps, heads = ([column[index] for index in kept] for column in (forms, *tree[2:]))
    return Tree(tree.id, forms, tags, deps, [kept.index(head) for head in heads])


def _doc(nlp: Language, tree: Tree) -> Doc:
    return Doc(nlp.vocab, tree.forms, sent_starts=[True, *[False] * (len(tree.forms) - 1)])


def example(nlp: Language, tree: Tree) -> Example:
    deps = ["ROOT" if dep == "root" else dep for dep in tree.deps]
    return Example(_doc(nlp, tree), Doc(nlp.vocab, tree.forms, tags=tree.tags, deps=deps, heads=tree.heads))


def accuracy(nlp: Language, gold: Sequence[Tree]) -> str:
    """Over the treebank's own words and sentences, punctuation included."""
    words = [
        (tag == tree.tags[i], head == tree.heads[i], head == tree.heads[i] and dep == tree.deps[i])
        for tree, doc in zip(gold, nlp.pipe(_doc(nlp, tree) for tree in gold), strict=True)
        for i, (tag, dep, head) in enumerate(zip(*universal(doc), strict=True))
    ]
    shares = (100 * sum(column) / len(words) for column in zip(*words, strict=True))
    return "UPOS {:.1f}, UAS {:.1f}, LAS {:.1f}".format(*shares)


def blank(language: str) -> Language:
    nlp = spacy.blank(language)
    embed = {"attrs": ["LOWER", "PREFIX", "SUFFIX", "SHAPE"], "rows": [7000, 300, 2500, 300], "width": WIDTH}
    encode = {"width": WIDTH, "depth": DEPTH, "window_size": 1, "maxout_pieces": 3}
    encoder = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "spacy.MultiHashEmbed.v2", "include_static_vectors": False, **embed},
        "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", **encode},
    }
    shared = {"tok2vec": {"@architectures": "spacy.Tok2VecListener.v1", "width": WIDTH, "upstream": "*"}}
    nlp.add_pipe("tok2vec", config={"model": encoder})
    nlp.add_pipe("tagger", config={"model": shared, "label_smoothing": 0.05})
    nlp.add_pipe("parser", config={"model": shared | {"hidden_width": 64}, "min_action_freq": 15})
    nlp.meta.update(name="opinery", version="1.0.0", license="CC BY-SA 4.0", sources=[{"name": TREEBANKS[language]}])
    return nlp


def main(data: Path, language: str, folder: Path) -> None:
    fix_random_seed(0)
    chance, nlp = random.Random(0), blank(language)
    train, dev, test = parts(data, language)
    nlp.initialize(lambda: (example(nlp, tree) for tree in train))
    sped_up(nlp)
    optimizer = Adam(L2=0.01, grad_clip=1.0)
    train += [tree for tree in train if tree.id.startswith("reviews")]  # The genre that matters counts twice.
    for number in range(PASSES[language]):
        chance.shuffle(train)
        batches = list(minibatch(train, 48 if language == "en" else 12))
        for step, batch in enumerate(batches):
            done = (number + step / len(batches)) / PASSES[language]
            optimizer.learn_rate = 0.003 * min(0.05 + 30 * done, 1.01 - done)
            nlp.update([example(nlp, carelessly_typed(tree, chance)) for tree in batch], drop=0.15, sgd=optimizer)
        print(f"Pass {number + 1}, {time.process_time():.0f} s", accuracy(nlp, dev[::3]) if dev else "", flush=True)
        nlp.to_disk(folder)
    (folder / "LICENSE").write_text(LICENCE.format(TREEBANKS[language]), encoding="utf-8")
    print("Test:", accuracy(nlp, test))
    if reviews := [tree for tree in test if tree.id.startswith("reviews")]:
        print("Its reviews:", accuracy(nlp, reviews))


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("language", choices=TREEBANKS)
    arguments.add_argument("folder", type=Path)
    main(**vars(arguments.parse_args()))
