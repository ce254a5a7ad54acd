import math
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import tangora
from tangora.language.structured.counting import Events, estimate
from tangora.language.structured.joins import heads_of, joins_of
from tangora.language.structured.stack import DEPTH, HEAD_LEFT, HEAD_RIGHT, N_MOVES, PASS
from tangora.language.structured.tables import probability
from tangora.language.structured.training import StructuredConfig
from tangora.text.conllu import NO_HEAD, Tree

VERBS = {"dog": "barks", "cat": "purrs", "cow": "moos"}
PLACES = ["house", "barn", "field"]


def farm(n, seed):
    """ "the dog near the barn barks": only the subject, four words back, tells the verb."""
    rng, trees = random.Random(seed), []
    for _ in range(n):
        animal, place = rng.choice([*VERBS]), rng.choice(PLACES)
        words = f"the {animal} near the {place} {VERBS[animal]}".split()
        trees.append(Tree(words, "DT NN IN DT NN VB".split(), [1, 5, 4, 4, 1, NO_HEAD]))
    return trees


def projective(first, end, head, heads, rng):
    if first < end:
        root = rng.randrange(first, end)
        heads[root] = head
        for low, high in ((first, root), (root + 1, end)):
            middle = rng.randint(low, high)
            projective(low, middle, root, heads, rng)
            projective(middle, high, root, heads, rng)
    return heads


def random_trees(n, seed, longest=7):
    rng = random.Random(seed)
    return [
        Tree(rng.choices("abc", k=k), rng.choices("XY", k=k), projective(0, k, -1, [0] * k, rng))
        for k in (rng.randint(1, longest) for _ in range(n))
    ]


def test_the_joins_build_the_tree():
    for tree in random_trees(300, seed=0, longest=DEPTH):
        assert heads_of(joins_of(tree.heads)) == tree.heads


def test_crossing_arcs_still_give_one_tree():
    # "a hearing is scheduled on the issue today", where "issue" depends on "hearing"
    assert heads_of(joins_of([1, 3, 3, -1, 6, 6, 1, 3])) == [1, 3, 3, -1, 6, 6, 3, 3]


def test_a_tree_deeper_than_the_stack_trains():
    n = 5 * DEPTH
    tree = Tree(["a"] * n, ["X"] * n, range(-1, n - 1))
    assert np.isfinite(tangora.train_structured_model([tree]).score_text([tree.words])).all()


def test_a_chain_is_smoothed_as_kneser_and_ney_did():
    rows = [(1, 1, 1), (1, 1, 1), (1, 1, 2), (1, 2, 1), (2, 2, 3)]  # two places, and the outcome
    stacks, outcomes = np.array(rows, np.int32)[:, :2].copy(), np.array(rows, np.int32)[:, 2]
    table = estimate(Events(stacks, outcomes, np.arange(5)), [(0, 1)], n_outcomes=4)
    # So few counts get the fixed discounts: 1/2 from a count of 1, and 1 from a count of 2.
    alone = (1 - 0.5) / 3 + (1.5 / 3) / 4
    after_one = (2 - 1) / 3 + (1.5 / 3) * alone
    assert probability(table, stacks[0], 1) == pytest.approx((2 - 1) / 3 + (1.5 / 3) * after_one)
    assert probability(table, np.array([1, 9], np.int32), 1) == pytest.approx(after_one)


def by_enumeration(model, words):
    """Each word's probability, from every tagging and bracketing, none merged or dropped."""

    def given(table, heads, outcome):
        flat = [number for head in reversed(heads) for number in head]
        return probability(table, np.array(flat + [0] * 9, np.int32), outcome)

    def constructed(heads, weight):
        if len(heads) == 1:
            yield heads, weight
            return
        *rest, left, right = heads
        moves = [given(model.parser.constructor, heads, move) for move in range(N_MOVES)]
        yield heads, weight * moves[PASS]
        yield from constructed([*rest, (*left[:2], 2 * right[1] + 1)], weight * moves[HEAD_LEFT])
        yield from constructed([*rest, (*right[:2], 2 * left[1])], weight * moves[HEAD_RIGHT])

    parses, prefixes = [([], 1.0)], [1.0]
    for word in map(model.ids.get, [*words, "</s>"]):
        parses = [(heads, p * given(model.parser.predictor, heads, word)) for heads, p in parses]
        prefixes.append(sum(p for _, p in parses))
        if word != model.ids["</s>"]:
            parses = [
                longer
                for heads, p in parses
                for tag in range(1, len(model.tags))
                for longer in constructed(
                    [*heads, (word, tag, 0)],
                    p * given(model.parser.tagger, [*heads, (word, 0, 0)], tag),
                )
            ]
    return np.diff(np.log(prefixes))


def test_a_wide_beam_sums_over_every_parse():
    trees, words = random_trees(200, seed=1), list("abca")
    wide = tangora.train_structured_model(trees, StructuredConfig(n_parses=2000, beam=100))
    narrow = replace(wide, parser=wide.parser._replace(n_parses=2))
    exact = by_enumeration(wide, words)
    np.testing.assert_allclose(wide.score_text([words])[1:], exact, atol=1e-5)
    assert not np.allclose(narrow.score_text([words])[1:], exact, atol=1e-3)


@pytest.mark.parametrize("n_parses", [1, 16])
def test_it_sums_to_one_and_sees_nothing_to_the_right(tmp_path, n_parses):
    model = tangora.train_structured_model(random_trees(200, 2), StructuredConfig(None, n_parses))
    model.save(tmp_path / "model")
    model, history = tangora.load_any_language_model(tmp_path / "model"), list("abbcab")
    scores = np.array(
        [model.score_text([[*history, word, *rest]])[:8] for word in "abc" for rest in ("", "ca")]
    )
    assert (scores[:, :7] == scores[0, :7]).all()
    assert (scores[::2, 7] == scores[1::2, 7]).all()
    others = [model.score_text([[*history, *last]])[7] for last in ([], ["stranger"])]
    assert np.exp([*scores[::2, 7], *others]).sum() == pytest.approx(1, abs=1e-5)


def test_the_subject_predicts_its_verb_from_beyond_a_trigram():
    trees = farm(100, seed=0)
    structured = tangora.train_structured_model(trees)
    trigram = tangora.train_language_model([tree.words for tree in trees])
    for animal, verb in VERBS.items():
        history = f"<s> the {animal} near the barn".split()
        assert tangora.predict_next(structured, history)[verb] > 0.6
        assert tangora.predict_next(trigram, history)[verb] < 0.5


def test_it_parses_a_sentence_with_a_word_that_is_new():
    tree = farm(1, seed=1)[0]
    tree.words[4] = "pond"
    assert tangora.train_structured_model(farm(100, seed=0)).parse(tree.words) == tree


def test_it_learns_from_text_that_it_parses_itself():
    text = [f"the hen near the {place} clucks".split() for place in PLACES] * 10
    model = tangora.train_structured_model(farm(100, seed=0), unparsed=text)
    probs = tangora.predict_next(model, "<s> the hen near the barn".split())
    assert next(iter(probs)) == "clucks"


def test_punctuation_may_be_said_or_not_and_words_count_once():
    plain = farm(40, seed=0)
    marked = [Tree([*t.words, "<period>"], [*t.tags, "."], [*t.heads, 5]) for t in plain]
    model = tangora.train_structured_model(marked)
    probs = tangora.predict_next(model, ["<s>", *plain[0].words])
    assert min(probs["<period>"], probs["</s>"]) > 0.3
    shares = dict(zip(model.words, np.exp(model.unigram_log_probs), strict=True))
    assert shares["near"] / shares["<period>"] == pytest.approx(1)


def test_it_can_be_sent_to_a_worker():
    model, text = tangora.train_structured_model(farm(20, seed=0)), [["the", "cow", "moos"]]
    assert (pickle.loads(pickle.dumps(model)).score_text(text) == model.score_text(text)).all()


@pytest.mark.parametrize(
    "settings", [{"n_parses": 0}, {"n_parses": 10**11}, {"beam": math.nan}, {"max_words": -1}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(tangora.TangoraError, match=next(iter(settings))):
        StructuredConfig(**settings)


def test_every_command_takes_it(run, tmp_path):
    treebank, model, mixed = (tmp_path / name for name in ("farm.conllu", "model", "mixed"))
    for path, trees in ((treebank, farm(60, seed=0)), (tmp_path / "dev.conllu", farm(9, seed=1))):
        lines = []
        for tree in trees:
            for n, (word, tag, head) in enumerate(zip(*tree, strict=True), 1):
                lines.append(f"{n}\t{word}\t_\t_\t{tag}\t_\t{head + 1}\t_\t_\t_")
            lines.append("")
        path.write_text("\n".join(lines))
    (prose := tmp_path / "more.txt").write_text("The hen near the barn clucks.")
    run("lm", "train", treebank, prose, "--model", "structured", "--n-parses", 8, "-o", model)
    assert "moos" in run("lm", "predict", "the cow near the barn", "--lm", model, "-n", 1).stdout
    assert "near" in run("lm", "sample", "--lm", model, "--seed", 0).stdout
    assert "0 tokens (0.00%)" in run("lm", "perplexity", prose, "--lm", model).stdout
    run("lm", "train", treebank, "-o", trigram := tmp_path / "trigram")
    run("lm", "mix", trigram, model, "--held-out", tmp_path / "dev.conllu", "-o", mixed)
    assert tangora.load_any_language_model(mixed).weights[1] > 0.5
    refusal = run("lm", "train", prose, "--model", "structured", "-o", model, status=1)
    assert "give a .conllu file" in refusal.stderr
