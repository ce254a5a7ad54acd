"""Every kind of model that a file can hold."""

from pkgutil import resolve_name

from tangora.language.interface import LanguageModel

# By `KIND`. The search needs only the first, so each is imported when a file holds it.
KINDS = {
    "language model": "tangora.language.counting.model:NgramModel",
    "class model": "tangora.language.counting.classes:ClassModel",
    "mixed language model": "tangora.language.mixed:MixedModel",
    "structured model": "tangora.language.structured.model:StructuredModel",
    "neural language model": "tangora.language.neural.model:NeuralModel",
    "Hugging Face model": "tangora.language.pretrained.model:PretrainedModel",
}


def kind_named(name: str) -> type[LanguageModel]:
    kind: type[LanguageModel] = resolve_name(KINDS[name])
    return kind
