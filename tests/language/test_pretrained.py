import json
import os
import pickle
import socket
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tangora.errors import TangoraError
from tangora.language.counting.mixing import mix_language_models
from tangora.language.files import load_any_language_model, load_language_model
from tangora.language.prediction import predict_next
from tangora.language.pretrained.writing import Pen
from tangora.language.tokens import running_text

torch = pytest.importorskip("torch", reason="install the extra `pretrained`")
transformers = pytest.importorskip("transformers", reason="install the extra `pretrained`")

SIZES = {"vocab_size": 300, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def save_random_model(folder, architecture, **sizes):
    tokenizer = transformers.GPT2Tokenizer().train_new_from_iterator(
        ["The cat sat, a dog ran."], 300
    )
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        architecture, initializer_range=0.3, **SIZES, **sizes
    )
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("it went to the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture(scope="module")
def distilgpt2():
    try:
        return load_any_language_model("hf:distilbert/distilgpt2")
    except TangoraError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def test_tokens_are_written_as_prose():
    pen, text = Pen(), ""
    said = "<s> dear mr lee <comma> <new-line> a well <hyphen> known <open-quote> fact <period>"
    for token in f"{said} <close-quote> </s> <s> <scratch-that> yes </s> <s> no".split():
        written, pen = pen.write(token)
        text += written.forms[0]
    assert text == 'Dear Mr. lee,\nA well-known "fact." Yes. No'


# Bloom cannot read a tree in one pass.
@pytest.mark.parametrize("architecture", ["gpt2", "llama", "bloom"])
def test_rivals_score_together_as_they_do_alone(tmp_path, offline, architecture):
    model = load_any_language_model(save_random_model(tmp_path, architecture))
    history = ["<s>", "the", "cat"]
    rivals = [text.split() for text in ("sat </s> <s> a dog", "sat <comma> zebra", "<cap> ran", "")]
    for found, rival in zip(model.score_continuations(history, rivals), rivals, strict=True):
        # One token at a time, so nothing to its right is there to be seen.
        expected = [
            model.score_continuations(history + rival[:n], [[token]])[0][0]
            for n, token in enumerate(rival)
        ]
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_text_may_be_longer_than_the_model_can_see(tmp_path):
    model = load_any_language_model(save_random_model(tmp_path, "gpt2", n_positions=32))
    text = [["the", "cat", "sat"]] * 30 + [["x" * 99]]
    scores = model.score_text(text)
    assert len(scores) == len(running_text(text))
    assert np.isfinite(scores).all()
    np.testing.assert_allclose(scores[:5], model.score_text(text[:1]), atol=1e-4)


def test_a_mixture_finds_it_again_and_spells_any_word(tmp_path, offline):
    folder = save_random_model(tmp_path / "folder", "gpt2")
    models = [load_any_language_model(name) for name in ("shipped", folder)]
    mixed, _ = mix_language_models(models, weights=(0.5, 0.5))
    mixed.save(tmp_path / "mixed")
    text = [["the", "catsatdog", "ran"]]
    for copy in load_any_language_model(tmp_path / "mixed"), pickle.loads(pickle.dumps(mixed)):
        np.testing.assert_allclose(copy.score_text(text), mixed.score_text(text), atol=1e-4)
    own = np.logaddexp(models[1].score_text(text), models[0].score_text(text)) - np.log(2)
    np.testing.assert_allclose(mixed.score_text(text), own, atol=1e-4)
    folder.rename(tmp_path / "moved")
    with pytest.raises(TangoraError, match="folder: not the folder"):
        load_any_language_model(tmp_path / "mixed")


def test_what_cannot_serve_is_refused_without_the_network(tmp_path, offline):
    with pytest.raises(TangoraError, match="not a causal model"):
        load_any_language_model(save_random_model(tmp_path / "bert", "bert"))
    (save_random_model(tmp_path / "cut", "gpt2") / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(TangoraError, match="cut: cannot load it"):
        load_any_language_model(tmp_path / "cut")
    with pytest.raises(TangoraError, match="No such file"):
        load_any_language_model("modles/lstm")
    with pytest.raises(TangoraError, match="give this to --rescore"):
        load_language_model("hf:someone/model")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on this machine, which serves the files of `hub.folder` and notes each request."""

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.command, self.path, self.headers["User-Agent"]))
            files = {file.name: file.read_bytes() for file in server.folder.iterdir()}
            name = self.path.partition("?")[0].rpartition("/")[2]
            listing = [
                {
                    "type": "file",
                    "path": each,
                    "rfilename": each,
                    "size": len(data),
                    "oid": "0" * 40,
                }
                for each, data in files.items()
            ]
            model = {"id": "someone/model", "sha": "a" * 40, "siblings": listing}
            answer = json.dumps(listing if "/tree/" in self.path else model).encode()
            content = answer if self.path.startswith("/api/") else files[name]
            self.send_response(200)
            headers = {
                "Content-Length": len(content),
                "ETag": sha1(content).hexdigest(),
                "X-Repo-Commit": "a" * 40,
            }
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content if self.command == "GET" else b"")

        do_HEAD = do_GET  # noqa: N815

    def only_here(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"it went to {host}")
        return look_up(host, *arguments, **options)

    server, look_up = ThreadingHTTPServer(("127.0.0.1", 0), Hub), socket.getaddrinfo
    server.folder, server.requests = save_random_model(tmp_path / "served", "gpt2"), []
    address = f"http://127.0.0.1:{server.server_port}"
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.partition("/{")
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", "".join([address, *template[1:]]))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(socket, "getaddrinfo", only_here)
    threading.Thread(target=server.serve_forever).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_asks_for_the_models_files_and_tells_nothing(hub):
    (hub.folder / "modeling.py").write_text("raise SystemExit")
    assert load_any_language_model("hf:someone/model").knows("cat")
    for method, path, agent in hub.requests:
        assert method in ("GET", "HEAD")
        assert "/someone/model" in path
        assert not path.endswith(".py")
        assert "torch" not in agent


def test_a_model_without_safetensors_is_not_sent_to_be_converted(hub, monkeypatch):
    (hub.folder / "model.safetensors").rename(hub.folder / "pytorch_model.bin")
    convert = lambda *_, **__: pytest.fail("a conversion was asked for")  # noqa: E731
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", convert)
    for _ in range(2):  # the second time, some of its files are here
        with pytest.raises(TangoraError, match=r"model\.safetensors"):
            load_any_language_model("hf:someone/old")


def test_a_sentence_has_the_probability_of_its_written_form(distilgpt2):
    name = distilgpt2.source
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    ids = torch.tensor([tokenizer.encode("<|endoftext|>Dear Mr. Kissinger,\n\nI am in London.")])
    loss = transformers.AutoModelForCausalLM.from_pretrained(name)(ids, labels=ids).loss.item()
    said = "dear mr kissinger <comma> <new-paragraph> i am in london <period>".split()
    found = distilgpt2.score_continuations(["<s>"], [said])[0].sum()
    assert found == pytest.approx(-loss * (ids.shape[1] - 1) + np.log(0.95), abs=0.01)


def test_distilgpt2_remembers_an_earlier_sentence(distilgpt2):
    def lead_of_flour(earlier):
        history = [*running_text([earlier.split()]), "<s>", "i", "like", "the"]
        flour, flower = distilgpt2.score_continuations(history, [["flour"], ["flower"]])
        return flour[0] - flower[0]

    assert lead_of_flour("mix the butter and sugar") > 0 > lead_of_flour("a rose is in the garden")
    probs = predict_next(distilgpt2, ["<s>", "thank", "you", "very"])
    assert next(iter(probs)) == "much"
    assert 0.9 < sum(probs.values()) <= 1.001
