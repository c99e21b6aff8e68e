"""The names of the built-in kinds. Each imports its grid late, so that loading a plugin needs no PyTorch."""

from synthlang import registry
from synthlang.errors import require_extra
from synthlang.experiments.cells import Runner, Setup


@registry.experiments.register("translation")
def translation(setup: Setup) -> Runner:
    from synthlang.experiments.translation import TranslationGrid

    return TranslationGrid(setup)


@registry.experiments.register("language-model")
def language_model(setup: Setup) -> Runner:
    from synthlang.experiments.language_model import LanguageModelGrid

    return LanguageModelGrid(setup)


@registry.experiments.register("transfer")
def transfer(setup: Setup) -> Runner:
    require_extra("train", "transformers", "scipy", "ufal")
    from synthlang.experiments.transfer.grid import TransferGrid

    return TransferGrid(setup)
