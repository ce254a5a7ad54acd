"""Adapt PocketSphinx's US English model to one voice: MLLR, then two passes of MAP.

The programs come from Debian's sphinxtrain, sphinxbase-utils and pocketsphinx.
"""

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from tangora.errors import TangoraError

N_MAP_PASSES = 2
N_STREAMS = 3  # cepstra and their two derivatives

# Debian keeps sphinxtrain's programs off the PATH.
_SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/lib/sphinxtrain"])


def adapt(transcripts: Mapping[Path, Sequence[str]], destination: Path) -> None:
    """Write an adapted model to the folder `destination`, given WAV files and their words."""
    import pocketsphinx

    stock = Path(pocketsphinx.get_model_path("en-us"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _unpack_model(stock / "en-us", folder)
        shutil.copy(stock / "cmudict-en-us.dict", folder / "dictionary")
        _prepare_speech(transcripts, folder)

        _transform_means(folder)
        for _ in range(N_MAP_PASSES):
            _reestimate_by_map(folder)

        _run(
            folder,
            "mk_s2sendump -pocketsphinx yes -moddeffn mdef.txt -mixwfn model/mixture_weights"
            " -sendumpfn model/sendump",
        )
        unpacked = shutil.ignore_patterns("mixture_weights")
        shutil.copytree(folder / "model", destination, ignore=unpacked, dirs_exist_ok=True)


def _unpack_model(stock: Path, folder: Path) -> None:
    """Copy the model, adding the forms of its files that the trainer reads."""
    model = shutil.copytree(stock, folder / "model")
    _run(folder, "pocketsphinx_mdef_convert -text model/mdef mdef.txt")
    (model / "mixture_weights").write_bytes(unpack_weights((model / "sendump").read_bytes()))


def unpack_weights(sendump: bytes) -> bytes:
    """Turn the decoder's one-byte mixture weights back into the trainer's file of floats."""
    packed = io.BytesIO(sendump)

    def read_integer() -> int:
        return int.from_bytes(packed.read(4), "little")

    while n_comment_bytes := read_integer():
        packed.seek(n_comment_bytes, io.SEEK_CUR)
    n_gaussians, n_senones = read_integer(), read_integer()
    costs = np.frombuffer(packed.read(), np.uint8).reshape(N_STREAMS, n_gaussians, n_senones)

    # A cost is a negated logarithm to the base 1.0001, shifted right by ten bits.
    weights = np.exp(np.moveaxis(costs, 2, 0) * -(2**10 * np.log(1.0001)))
    weights /= weights.sum(axis=2, keepdims=True)
    byte_order_mark = 0x11223344
    sizes = np.array([byte_order_mark, *weights.shape, weights.size], "<i4")
    return b"".join(
        [b"s3\nversion 1.0\nendhdr\n", sizes.tobytes(), weights.astype("<f4").tobytes()]
    )


def _prepare_speech(transcripts: Mapping[Path, Sequence[str]], folder: Path) -> None:
    """Write the list of utterances, their words and their cepstra."""
    (folder / "speech").mkdir()
    names, lines = [], []
    for number, (audio, words) in enumerate(transcripts.items()):
        shutil.copy(audio, folder / "speech" / f"{number}.wav")
        names.append(f"{number}\n")
        # The trainer allows a pause only where the transcript has one.
        lines.append(f"<s> {' <sil> '.join(words)} </s> ({number})\n")
    (folder / "utterances").write_text("".join(names), encoding="utf-8")
    (folder / "transcripts").write_text("".join(lines), encoding="utf-8")
    _run(
        folder,
        "sphinx_fe -argfile model/feat.params -samprate 16000 -remove_silence no -mswav yes"
        " -c utterances -di speech -ei wav -do speech -eo mfc",
    )


def _collect_counts(folder: Path) -> None:
    """One pass of forward-backward over the speech with the current model."""
    (folder / "counts").mkdir(exist_ok=True)
    _run(
        folder,
        "bw -hmmdir model -moddeffn mdef.txt -ts2cbfn .ptm. -dictfn dictionary"
        " -feat 1s_c_d_dd -svspec 0-12/13-25/26-38 -cmn current -agc none"
        " -ctlfn utterances -lsnfn transcripts -cepdir speech -accumdir counts -timing no",
    )


def _transform_means(folder: Path) -> None:
    _collect_counts(folder)
    _run(
        folder,
        "mllr_solve -meanfn model/means -varfn model/variances -accumdir counts -outmllrfn mllr",
    )
    _run(folder, "mllr_transform -inmeanfn model/means -mllrmat mllr -outmeanfn means")
    (folder / "means").replace(folder / "model" / "means")


def _reestimate_by_map(folder: Path) -> None:
    """Update all but the variances, which are too many to estimate from an enrolment."""
    _collect_counts(folder)
    _run(
        folder,
        "map_adapt -moddeffn mdef.txt -ts2cbfn .ptm. -accumdir counts -varfn model/variances"
        " -meanfn model/means -mapmeanfn means"
        " -mixwfn model/mixture_weights -mapmixwfn mixture_weights"
        " -tmatfn model/transition_matrices -maptmatfn transition_matrices",
    )
    for name in ("means", "mixture_weights", "transition_matrices"):
        (folder / name).replace(folder / "model" / name)


def _run(folder: Path, command: str) -> None:
    name, *arguments = command.split()
    program = shutil.which(name, path=_SEARCH_PATH)
    if program is None:
        raise TangoraError(
            f"{name}: not found; run: apt install sphinxtrain sphinxbase-utils pocketsphinx"
        )
    run = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    if run.returncode:
        last_line = run.stderr.strip().rpartition("\n")[2]
        raise TangoraError(f"{name}: exit status {run.returncode}: {last_line}")
