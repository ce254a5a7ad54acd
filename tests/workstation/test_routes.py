import io
import json
import socket as sockets
from contextlib import ExitStack

import docx
import numpy as np

import tangora
from tangora.workstation import uploads


def speak(socket, samples):
    content = (samples * 32_767).astype("<i2").tobytes()
    for first in range(0, len(content), 9_601):  # an odd size cuts samples in two
        socket.send(content[first : first + 9_601])


def text_of(answer):
    return "".join(piece["space_before"] + piece["text"] for piece in answer["pieces"])


def receive(socket, pieces):
    """The next news of the text, which is also made to `pieces`."""
    while "pieces" not in (news := json.loads(socket.recv())):
        pass
    pieces[news["first"] : news["end"]] = news["pieces"]
    return news


def last_message(socket):
    return json.loads(list(socket)[-1])


def new_draft(client):
    return f"/api/drafts/{client('POST', '/api/drafts')['id']}"


def test_eight_streams_at_once_each_get_their_own_words(client, sample_lines):
    sounds = [sample_lines[n % 4][1] for n in range(8)]
    with ExitStack() as stack:
        lines = [stack.enter_context(client.socket(f"{new_draft(client)}/speech")) for _ in sounds]
        for socket, samples in zip(lines, sounds, strict=True):
            speak(socket, samples)
        for socket in lines:
            socket.send("stop")
        texts = [text_of(last_message(socket)) for socket in lines]
    recognizer = tangora.Recognizer()
    first, *others = (recognizer.transcribe(samples).text for samples in sounds[:4])
    assert texts == [f"{first}\n\n", *others] * 2  # a draft keeps its last "new paragraph"


def test_a_dropped_connection_loses_no_word(client, sample_lines):
    path, pieces = new_draft(client), []
    with client.socket(f"{path}/speech") as socket:
        speak(socket, sample_lines[2][1])
        while receive(socket, pieces).get("tentative", [0])[0] < 5:
            pass
        socket.socket.shutdown(sockets.SHUT_RDWR)
    with client.socket(f"{path}/speech") as socket:
        socket.send("stop")
        assert text_of(last_message(socket)).startswith(text_of({"pieces": pieces[:5]}))
    assert text_of(client("GET", path)).startswith("We would be happy to")


def test_a_stalled_line_gives_way_to_its_successor(client, sample_lines):
    path, (_, samples) = f"{new_draft(client)}/speech?recording=a", sample_lines[2]
    with client.socket(path) as stalled:
        speak(stalled, samples[: len(samples) // 2])
        while not receive(stalled, []).get("settled"):
            pass
        with client.socket(path) as socket:
            speak(socket, samples[round(16_000 * receive(socket, [])["send_from"]) :])
            socket.send("stop")
            assert text_of(last_message(socket)) == tangora.Recognizer().transcribe(samples).text


def test_a_word_that_is_added_again_keeps_its_sound(client):
    client("POST", "/api/words", {"written": "Siobhan", "sounds_like": "shiv awn"})
    words = tangora.list_words()
    assert not client("POST", "/api/words", {"written": "Siobhan"})["is_new"]
    assert tangora.list_words() == words
    assert client("GET", "/api/words")[0]["sounds_like"] == "shiv awn"


def test_stopping_the_server_saves_a_dictation(client, sample_lines):
    path = new_draft(client)
    with client.socket(f"{path}/speech") as socket:
        speak(socket, sample_lines[1][1])
        while "letter" not in socket.recv():
            pass
        client.station.stop()
        draft = tangora.Draft.open(path.rpartition("/")[2])
        with draft.editing():  # which waits for the server to let go
            assert draft.letter.text.startswith("Thank you for your letter")


def test_a_recording_is_written_corrected_and_downloaded(client, sample):
    path = new_draft(client)
    draft = client.upload(f"{path}/recordings", sample.read_bytes())
    assert client("GET", f"{path}/sound?start=0&end=4").startswith(b"RIFF")
    change = {"action": "correct", "start": 0, "end": 4, "text": '<b>"Zoë"\r\nX: y'}
    seen = f"?revision={draft['revision']}"
    client("POST", f"{path}/edits{seen}", change | {"was_said": False})
    text = text_of(client("GET", path))
    assert text.startswith('<b>"Zoë" X: y Mr.')
    assert "elsewhere" in str(client("POST", f"{path}/edits{seen}", change, status=409))
    client("GET", f"{path}/letter.txt{seen}", status=409)

    assert client("GET", f"{path}/letter.txt").decode() == f"{text}\n"
    paragraphs = docx.Document(io.BytesIO(client("GET", f"{path}/letter.docx"))).paragraphs
    assert "\n\n".join(paragraph.text for paragraph in paragraphs) == text
    assert not any(run.font.highlight_color for each in paragraphs for run in each.runs)
    client("DELETE", path, status=204)
    assert client("GET", "/api/drafts") == []


def test_bad_requests_get_one_line(client, sample, monkeypatch):
    path = new_draft(client)
    monkeypatch.setattr(uploads, "LONGEST_UPLOAD_HOURS", 1e-4)
    answers = {
        "'a.wav': not readable": client.upload(f"{path}/recordings", b"Dear Sir", status=400),
        "'a.wav': longer than": client.upload(
            f"{path}/recordings", sample.read_bytes(), status=400
        ),
        "bo is no longer a speaker": client("GET", "/api/drafts?speaker=bo", status=400),
        "cannot be a speaker's name": client("GET", "/api/words?speaker=../x", status=400),
        "choose from": client("GET", f"{path}/choices?start=0&end=9", status=400),
        "revision: Field required": client("POST", f"{path}/edits", {}, status=400),
        "has been deleted": client("GET", "/api/drafts/20260101-090000-abcdef", status=400),
        "fill in “Sounds like”": client("POST", "/api/words", {"written": "李"}, status=400),
        "not a word": client("POST", "/api/words", {"written": "\ud800"}, status=400),
    }
    for cause, answer in answers.items():
        assert cause in answer["error"]["message"]
    assert client("GET", path)["revision"] == 1
    with client.socket(f"{path}/speech?rate=1") as socket:
        assert "sample rate" in last_message(socket)["error"]


def test_damage_to_one_draft_or_speaker_hides_no_other(client, anna, home):
    good, bad = tangora.Draft.new(), tangora.Draft.new()
    (bad.folder / "draft.json").write_text("{")
    assert {each["id"] for each in client("GET", "/api/drafts")} == {good.id, bad.id}
    client("DELETE", f"/api/drafts/{bad.id}", status=204)
    (home / "speakers" / anna / "profile.json").write_text("{")
    assert "damaged" in client("GET", "/api/speakers/anna")["problem"]
    assert str(home) not in str(client("GET", "/api/words?speaker=anna", status=400))


def test_a_take_ends_at_a_pause_and_half_a_take_is_not_kept(client, short_script):
    script = "/api/speakers/bo/script"
    client("POST", "/api/speakers", {"name": "bo"})
    with client.socket(f"{script}/0/speech") as socket:
        speak(socket, short_script[0][1])
    with client.socket(f"{script}/1/speech") as socket:
        speak(socket, np.pad(short_script[1][1], (0, 32_000)))
        assert last_message(socket)["problem"] is None
    assert client("GET", script)["states"][:2] == ["unread", "read"]

    status = client("POST", "/api/speakers/bo/training")
    while status["state"] == "running":
        status = client("GET", "/api/speakers/bo/training")
    assert "at least 15 s" in status["message"]
    assert client("GET", script)["n_waiting"] == 1
