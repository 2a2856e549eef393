"""Reads a spaCy parse as one Universal Dependencies tree, converting the labels of spaCy's own English pipelines."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

_RENAMED = {
    "ROOT": "root", "dobj": "obj", "dative": "iobj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj",
    "auxpass": "aux:pass", "poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt", "neg": "advmod",
    "npadvmod": "obl", "quantmod": "advmod", "predet": "det", "preconj": "cc", "intj": "discourse", "oprd": "xcomp",
    "acomp": "xcomp", "attr": "xcomp", "prep": "obl", "agent": "obl", "pobj": "obl", "pcomp": "advcl", "meta": "dep",
}  # fmt: skip


def _promote_content_words(doc: Doc, tags: list[str], deps: list[str], heads: list[int]) -> None:
    """spaCy's English hangs a noun under its preposition and a predicate under "be". UD has both the other way up."""
    for index, dep in enumerate(list(deps)):
        old = heads[index]
        if dep in ("pobj", "pcomp") and deps[old] in ("prep", "agent", "dative"):
            nominal = tags[heads[old]] in ("NOUN", "PROPN", "PRON")
            deps[index], deps[old] = ("advcl", "mark") if dep == "pcomp" else ("nmod" if nominal else "obl", "case")
        elif dep in ("acomp", "attr") and doc[old].pos_ == "AUX" and deps[old] != "cop":
            deps[index], deps[old] = deps[old], "cop"
        else:
            continue
        above = heads[old]
        heads[:] = [index if head == old else head for head in heads]
        heads[index], heads[old] = index if above == old else above, index
    for index, dep in enumerate(deps):
        if dep == "cc" and heads[index] < index:  # UD hangs "and" under the conjunct that follows it.
            later = (i for i in range(index, len(deps)) if deps[i] == "conj" and heads[i] == heads[index])
            heads[index] = next(later, heads[index])


def universal(doc: Doc) -> tuple[list[str], list[str], list[int]]:
    """Each token's part of speech, relation and head. The shipped taggers hold the part of speech as their tag."""
    rows, names = doc.to_array(["POS", "TAG", "DEP"]).tolist(), doc.vocab.strings
    tags = [names[pos or tag] for pos, tag, _ in rows]
    deps = [names[dep].removesuffix("_bunsetu") for *_, dep in rows]  # GiNZA marks the heads of its phrases so.
    heads = [index + offset for index, offset in enumerate(doc.to_array("HEAD").astype("int64").tolist())]
    if not {"pobj", "pcomp", "acomp", "attr"}.isdisjoint(deps):
        _promote_content_words(doc, tags, deps, heads)
    deps = [_RENAMED.get(dep, dep) for dep in deps]
    root, *strays = (index for index, head in enumerate(heads) if index == head)
    for index, dep in enumerate(deps):
        if index == root:
            deps[index] = "root"
        elif dep == "root" or index in strays:
            deps[index], heads[index] = "parataxis", root if index in strays else heads[index]
    return tags, deps, heads
