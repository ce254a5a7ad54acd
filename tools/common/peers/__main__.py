"""A peer as a process of its own, which loads nothing of tangora.

python -m tools.common.peers pocketsphinx MODEL ARPA WAV...
python -m tools.common.peers whisper SIZE MODELS WAV...
"""

import sys
from pathlib import Path

from tools.common.peers import sphinx, whisper

if __name__ == "__main__":
    peer, model, path, *files = sys.argv[1:]
    if peer == "whisper":
        transcribe = whisper.load(model, Path(path))
    else:
        transcribe = sphinx.load(Path(model), Path(path))
    for file in files:
        print(transcribe(Path(file)))
