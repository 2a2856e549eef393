import pytest

from opinery.syntax.parsing import Parsed, Sentence, Token


@pytest.fixture(scope="session")
def tree():
    """Builds a parsed review from sentences such as "bass/NOUN/nsubj/1 booms=boom/VERB/root/1"."""

    def build(*sentences, language="en"):
        text, found = "", []
        for sentence in sentences:
            tokens = []
            for index, (word, pos, dep, head) in enumerate(part.split("/") for part in sentence.split()):
                form, _, lemma = word.partition("=")
                end = len(text) + len(form)
                tokens.append(Token(index, form, lemma or form.lower(), pos, dep, int(head), len(text), end))
                text += form if language == "ja" else form + " "
            found.append(Sentence(tuple(tokens)))
        return Parsed(text, language, tuple(found))

    return build
