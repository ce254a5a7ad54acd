import io

import openai
import pytest
import soundfile
import srt
import webvtt

import tangora


@pytest.fixture
def api(serve, anna, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    url = serve(speaker=anna, token="a-token-for-this-test").url
    with openai.OpenAI(base_url=f"{url}/v1", api_key="a-token-for-this-test", max_retries=0) as api:
        yield api


@pytest.fixture
def signature(sample_lines):
    content = io.BytesIO()
    soundfile.write(content, sample_lines[-1][1], 16_000, format="WAV")
    return "signature.wav", content.getvalue()


def test_every_format(api, sample):
    def ask(**options):
        return api.audio.transcriptions.create(file=sample, model="anna", **options)

    text = tangora.Recognizer("anna").transcribe(sample).text
    assert ask(language="en", temperature=0).text == text
    assert ask(response_format="text").strip() == text
    cues = srt.parse(ask(response_format="srt"))
    assert " ".join(cue.content for cue in cues).split() == text.split()
    cues = webvtt.from_string(ask(response_format="vtt"))
    assert " ".join(cue.text for cue in cues).split() == text.split()

    verbose = ask(response_format="verbose_json", timestamp_granularities=["word", "segment"])
    openai.types.audio.TranscriptionVerbose.model_validate(verbose.to_dict())
    assert "".join(segment.text for segment in verbose.segments) == text
    assert verbose.words[0].word == "Dear"
    assert 0 < verbose.words[0].end < verbose.segments[-1].end <= verbose.duration


def test_the_model_is_the_speaker_and_the_prompt_is_context(api, signature):
    def hear(model, **options):
        return api.audio.transcriptions.create(file=signature, model=model, **options).text

    assert [model.id for model in api.models.list()] == ["anna", "starter"]
    assert "Johnson" in hear("Anna")
    assert "Jonson" in hear("starter", prompt="Ask Mary Jonson. " * 10)
    assert "Jonson" in hear("starter", extra_body={"keywords": ["Jonson"]})
    tangora.add_word("JohnSon", speaker="anna")  # behind the server's back
    assert "JohnSon" in hear("anna")
    assert "JohnSon" in hear("whisper-1")
    assert "Johnson" in hear("starter")


def test_a_cut_off_file_gives_its_words_and_a_warning(api, signature):
    create = api.audio.transcriptions.with_raw_response.create
    assert "tangora-warning" not in create(file=signature, model="anna").headers
    answer = create(file=("李.wav", signature[1][:-2000]), model="anna")
    assert "Mary" in answer.parse().text
    assert ".wav': cut off" in answer.headers["tangora-warning"]


def test_errors_reach_the_client_as_its_own(api, signature):
    create = api.audio.transcriptions.create
    with pytest.raises(openai.NotFoundError, match="enrolled so far: anna"):
        create(file=signature, model="bo")
    with pytest.raises(openai.BadRequestError, match="only English"):
        create(file=signature, model="anna", language="de")
    for languages in ["de"], ["en", "de"]:
        with pytest.raises(openai.BadRequestError, match="only English"):
            create(file=signature, model="anna", extra_body={"languages": languages})
    with pytest.raises(openai.BadRequestError, match="response_format"):
        create(file=signature, model="anna", response_format="diarized_json")
    with pytest.raises(openai.BadRequestError, match="not readable as audio"):
        create(file=("a.wav", b"Dear Sir"), model="anna")
    with pytest.raises(openai.AuthenticationError):
        api.with_options(api_key="wrong").models.list()


@pytest.mark.parametrize("name", ["a.mpeg", "a.mpga", "blob"])
def test_an_upload_is_known_by_its_content(api, sample_lines, name):
    content = io.BytesIO()
    soundfile.write(content, sample_lines[0][1], 16_000, format="MP3")
    answer = api.audio.transcriptions.create(file=(name, content.getvalue()), model="anna")
    assert answer.text.startswith("Dear")
