"""Lhotse's manifests, in JSON: recordings with their supervisions, or cuts, which hold both.

An utterance is a supervision. Where there are none, it is a whole cut or recording.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tangora.audio.corpora.fields import (
    decoded_by,
    speaker_name,
    stretch,
    toolkit_file,
    without_noises,
)
from tangora.audio.recordings import Recording
from tangora.errors import TangoraError
from tangora.folders import warn_left_out
from tangora.textfiles import read_text, unpacked_name, unpacking

_Json = dict[str, Any]

_OWN_KEY = re.compile(rb'"(?:recording_id|sources|supervisions|tracks)"\s*:')
_OWN_NAME = re.compile("recordings|supervisions|cuts")
_HEAD_BYTES = 4096


class _Entry(NamedTuple):
    fields: _Json
    manifest: Path
    place: str


def manifests_at(path: Path) -> list[Path]:
    """The manifest that `path` is, or those that it holds. Cuts repeat the others, if any."""
    if not path.is_dir():
        return [path] if _is_manifest(path) else []
    named = (file for file in sorted(path.glob("*.json*")) if _OWN_NAME.search(file.name))
    files = list(filter(_is_manifest, named))
    if any("supervisions" in file.name for file in files):
        return [file for file in files if "supervisions" in file.name or "recordings" in file.name]
    return files


def _is_manifest(path: Path) -> bool:
    if unpacked_name(path).suffix.lower() not in (".json", ".jsonl") or not path.is_file():
        return False
    with unpacking(path) as file:
        return bool(_OWN_KEY.search(file.read(_HEAD_BYTES).replace(b"\0", b"")))  # or UTF-16


def read(paths: Sequence[Path], needs_sound: bool = True) -> list[Recording]:
    """A manifest of recordings or of supervisions brings in the other, if their names pair."""
    manifests = {file.resolve(): file for path in paths for file in _with_partner(path)}
    entries = [entry for manifest in manifests.values() for entry in _entries(manifest)]
    recordings: dict[str, list[_Entry]] = {}
    for entry in entries:
        if "sources" in entry.fields:
            recordings.setdefault(str(entry.fields.get("id")), []).append(entry)
    supervised = _supervised(entries)
    utterances, altered = {}, []
    for entry in entries:
        with _blaming(entry):
            for said, sound, offset in _utterances(entry, recordings, entry.manifest in supervised):
                if _is_altered(entry, sound):
                    altered.append(str(said["id"]))
                    continue
                heard = _heard(said, sound, offset, entry.place) if needs_sound else None
                text = said.get("text")
                # A supervision that reaches into several cuts is listed in each.
                utterances[entry.manifest, said["id"], said.get("recording_id"), text] = replace(
                    heard or Recording(entry.manifest),
                    id=str(said["id"]),
                    text=None if text is None else without_noises(text),
                    speaker=speaker_name(said.get("speaker")),
                )
    warn_left_out(altered, "Lhotse would have to mix, pad or alter their sound")
    if not utterances:
        raise TangoraError(f"{paths[0]}: no utterances that can be read in this manifest")
    return list(utterances.values())


def _supervised(entries: Sequence[_Entry]) -> set[Path]:
    """The manifests in which any cut or recording has a supervision. Names those that have none."""
    named = {str(each.fields["recording_id"]) for each in entries if "recording_id" in each.fields}
    manifests, bare = set(), []
    for fields, manifest, _ in entries:
        if fields.get("supervisions") or ("sources" in fields and str(fields.get("id")) in named):
            manifests.add(manifest)
        elif "recording_id" not in fields and "tracks" not in fields:
            bare.append((manifest, str(fields.get("id"))))
    warn_left_out(
        [id for manifest, id in bare if manifest in manifests], "they have no supervision"
    )
    return manifests


def _with_partner(path: Path) -> list[Path]:
    swaps = ("recordings", "supervisions"), ("supervisions", "recordings")
    partners = (path.with_name(path.name.replace(*swap)) for swap in swaps)
    return [path, *filter(Path.is_file, partners)]


def _entries(path: Path) -> Iterator[_Entry]:
    """A manifest is one list, or else has an entry on each line."""
    text = read_text(path)
    is_list = text.lstrip().startswith("[")
    for line, chunk in enumerate([text] if is_list else text.split("\n"), 1):
        try:
            parsed = json.loads(chunk) if chunk.strip() else []
        except json.JSONDecodeError as error:
            raise TangoraError(f"{path}, line {line + error.lineno - 1}: not JSON") from None
        for number, fields in enumerate(parsed if isinstance(parsed, list) else [parsed], line):
            place = f"{path}, {'entry' if is_list else 'line'} {number}"
            if not isinstance(fields, dict):
                raise TangoraError(f"{place}: not a recording, supervision or cut of Lhotse's")
            yield _Entry(fields, path, place)


@contextmanager
def _blaming(entry: _Entry) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise TangoraError(f"{entry.place}: the field {error} is missing") from None
    except (AttributeError, IndexError, TypeError, ValueError):
        raise TangoraError(f"{entry.place}: a field is not as Lhotse writes it") from None


def _utterances(
    entry: _Entry, recordings: Mapping[str, Sequence[_Entry]], is_supervised: bool
) -> Iterator[tuple[_Json, _Entry | None, float]]:
    """Each one's own fields, its recording, and the time in that from which its start counts."""
    fields = entry.fields
    if "sources" in fields:
        if not is_supervised:
            yield fields, entry, 0
    elif "recording_id" in fields:
        # Two corpora may use one id, so the manifest that pairs with this one goes first.
        namesakes = recordings.get(str(fields["recording_id"]), [])
        paired = (e for e in namesakes if e.manifest in _with_partner(entry.manifest))
        yield fields, namesakes[0] if len(namesakes) == 1 else next(paired, None), 0
    else:
        sound = entry._replace(fields=fields["recording"]) if "recording" in fields else None
        if not is_supervised or "tracks" in fields:
            yield fields, sound, 0
        for supervision in fields.get("supervisions", ()):
            yield supervision, sound, fields["start"]


def _is_altered(entry: _Entry, sound: _Entry | None) -> bool:
    transforms = sound.fields.get("transforms") or () if sound else ()
    return "tracks" in entry.fields or any(each["name"] != "Resample" for each in transforms)


def _heard(said: _Json, sound: _Entry | None, offset: float, place: str) -> Recording:
    if sound is None:
        raise TangoraError(f"{place}: its recording is not listed; give that manifest too")
    first = round(offset + said.get("start", 0), 6)
    start, end = stretch(str(first), str(round(first + said["duration"], 6)), place)
    sources, wanted = sound.fields["sources"], said.get("channel", [])
    wanted = wanted if isinstance(wanted, list) else [wanted]
    having = [each for each in sources if not wanted or wanted[0] in each["channels"]]
    if not having:
        raise TangoraError(f"{place}: its recording has no such channel")
    kind, name, channels = having[0]["type"], having[0]["source"], having[0]["channels"]
    channel = channels.index(wanted[0]) if len(wanted) == 1 < len(channels) else None
    if kind == "command":
        name, side = decoded_by(name, sound.place)
        channel = channel if side is None else side
    elif kind != "file":
        raise TangoraError(
            f"{sound.place}: a source of type {kind!r} is never fetched or unpacked; "
            "name a file on disk"
        )
    return Recording(toolkit_file(name, sound.manifest, sound.place), start, end, channel=channel)
