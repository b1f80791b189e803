"""What was stated in an episode, as the built-in finders and the language model, if one is set, read it."""

from collections import Counter

from lifelog_assets.graph.llm_candidates import checked_statements
from lifelog_assets.graph.llm_facts import repeats, stated_facts
from lifelog_core.facts import Fact
from lifelog_core.records import Failure
from lifelog_core.sources import kind_named
from lifelog_core.understanding.finding import statements_in
from lifelog_core.understanding.statement_facts import facts_of
from lifelog_core.understanding.statements import Conversation
from lifelog_resources.home import Home
from lifelog_resources.llm import LanguageModel, ModelError


def understood_facts(
    home: Home, model: LanguageModel, conversation: Conversation, counts: Counter[str]
) -> tuple[list[Fact], list[Failure]]:
    """If the language model fails, what was found without it stands, beside the failure."""
    episode, statements = conversation.episode, statements_in(conversation)
    claims, failures = [], []
    try:
        if home.settings.uses_llm_for("questions"):
            statements = checked_statements(model, conversation, statements, counts)
        if home.settings.uses_llm_for("facts") and kind_named(episode.kind).stated_facts:
            for claim in stated_facts(home, model, episode, conversation.own_words().turns, counts):
                if not repeats(claim, statements):
                    claims.append(claim)
    except ModelError as error:
        failures.append(Failure(episode.id, str(error), error.transient))
    # An id counts the statements before it in its turn, so the refuted are left out only once the ids are given.
    return [*(fact for fact in facts_of(conversation, statements) if fact.confidence), *claims], failures
