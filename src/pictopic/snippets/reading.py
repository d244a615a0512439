"""What clustering and matching do first: settle the method and the language, and clean texts."""

from collections.abc import Sequence

from pictopic.corpus import TopicModel
from pictopic.encoders.sentences import (
    SentenceEncoder,
    default_sentence_model,
    load_sentence_encoder,
)
from pictopic.errors import PictopicError
from pictopic.text import Analyzer, detect_language, normalise, strip_markup

_CHARACTERS_TO_BE_SURE_OF_LANGUAGE = 500


def clean(text: object) -> str:
    if not isinstance(text, str):
        raise PictopicError(f'{text!r} is no text; give "" for one that is missing')
    return normalise(strip_markup(text)).strip()


def refuse_one_string(texts: object) -> None:
    if isinstance(texts, str):
        raise PictopicError("give a list of texts, not one string")


def choice(name: str, choices: Sequence[str], kind: str) -> str:
    """Takes the thesis's spellings too, as in AD_KW."""
    if (plain := name.lower().replace("_", "-")) not in choices:
        raise PictopicError(f"{name!r} is no {kind}; choose from {', '.join(choices)}")
    return plain


def check_topics(method: str, topics: TopicModel | None) -> None:
    if method == "ht" and topics is None:
        raise PictopicError("the method ht needs a topic model: give one with --topics")
    if topics and method not in ("ht", "mixed"):
        raise PictopicError(f"the method {method} uses no topic model: leave out --topics")
    if topics and topics.method == "lsa":
        raise PictopicError("LSA gives no topic mixtures; train the model with lda, ctm or plsa")


def analyzer_for(texts: Sequence[str], language: str | None, topics: TopicModel | None) -> Analyzer:
    """A topic model brings its own, which has to suit the texts."""
    if topics is None:
        return Analyzer(language or detect_language(texts))
    if language is None and sum(map(len, texts)) >= _CHARACTERS_TO_BE_SURE_OF_LANGUAGE:
        language = detect_language(texts)
    if language and Analyzer(language).language != topics.analyzer.language:
        raise PictopicError(
            f"the texts are in {language!r} and the topic model in {topics.analyzer.language!r};"
            " give another model, or the right --language"
        )
    return topics.analyzer


def encoder_for(encoder: SentenceEncoder | str | None, language: str) -> SentenceEncoder:
    if encoder is None or isinstance(encoder, str):
        return load_sentence_encoder(encoder or default_sentence_model(language))
    return encoder
