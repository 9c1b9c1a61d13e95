"""The optional model that turns text into vectors: setting it up, and running it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING
from zlib import crc32

from godocent.base.errors import InvalidInput, NetworkError, Unavailable
from godocent.base.files import remove_folder, write_atomically

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
FOLDER = "model"
WEIGHTS, TOKENIZER = "model.onnx", "tokenizer.json"
MAX_TOKENS = 64
BATCH = 4  # Larger ones are no faster, and take far more memory.
SCALE = 127 / 0.4  # A vector is stored as bytes, and its numbers are seldom larger than 0.3.
_WEIGHTS_AT = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", WEIGHTS)
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def folder_in(cache_dir: str) -> str:
    return os.path.join(cache_dir, FOLDER)


def set_up(cache_dir: str, source: str, *, offline: bool = False) -> None:
    """Copy a model into the cache from a folder, or else from the hub by its name."""
    if not is_installed():
        hint = 'In a clone of godocent, run: pip install ".[semantic]"'
        raise Unavailable("search by meaning is an extra that is not installed", hint)
    if not os.path.isdir(source):
        source = _downloaded(source, offline)
    places = (os.path.join(source, name) for name in _WEIGHTS_AT)
    weights, tokenizer = next(filter(os.path.isfile, places), ""), os.path.join(source, TOKENIZER)
    if not weights or not os.path.isfile(tokenizer):
        raise InvalidInput(f"{source} has no {WEIGHTS} with a {TOKENIZER}", "Give an ONNX model.")
    Model(weights, tokenizer)  # One that does not run must not replace one that does.
    for name, path in ((TOKENIZER, tokenizer), (WEIGHTS, weights)):
        with open(path, "rb") as file:
            write_atomically(os.path.join(folder_in(cache_dir), name), file.read())


def remove(cache_dir: str) -> None:
    remove_folder(folder_in(cache_dir))


def _downloaded(name: str, offline: bool) -> str:
    from huggingface_hub import snapshot_download

    if name.count("/") != 1 or name.startswith((".", "/", "~")):
        raise InvalidInput(f"{name!r} is no folder, and no model's name", "Write owner/name.")
    try:
        files = [_WEIGHTS_AT[0], TOKENIZER]
        return snapshot_download(name, allow_patterns=files, local_files_only=offline)
    except Exception as error:  # The hub's client has no common root for its errors.
        cause = str(error).partition("\n")[0]
        raise NetworkError(f"{name} could not be fetched: {cause}", "Or give a folder.") from error


class Model:
    """Safe to call from several threads."""

    def __init__(self, weights: str, tokenizer: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        try:
            with open(weights, "rb") as file:
                data = file.read()
            self.name = f"{crc32(data):08x}"  # Vectors are kept under it.
            self._session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])
            reader = Tokenizer.from_file(tokenizer)
            reader.padding, reader.truncation = None, Truncation(max_length=MAX_TOKENS)
            self._tokenizer = reader.compile()
            self.width = self.vectors(["go"]).shape[1]
        except Exception as error:  # Neither library has a common root for its errors.
            raise InvalidInput(f"the model {weights} cannot be run: {error}") from error

    def vectors(self, texts: Sequence[str]) -> NDArray[float32]:
        """Return a row of length 1 for each text."""
        import numpy as np

        encoded = [self._tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda at: len(encoded[at]))  # For less padding.
        rows = [
            self._tokens([encoded[at] for at in order[start : start + BATCH]]).sum(axis=1)
            for start in range(0, len(order), BATCH)
        ]
        return unit(np.concatenate(rows)[np.argsort(order)])

    def in_context(self, text: str, words: Sequence[str]) -> NDArray[float32]:
        """Return the vector of a text, then that of each word as the text means it."""
        import numpy as np

        ids = self._tokenizer.encode(text).ids
        pieces = [self._tokenizer.encode(word, add_special_tokens=False).ids for word in words]
        takes = np.array([[each in part for each in ids] for part in (ids, *pieces)], np.float32)
        return unit(takes @ self._tokens([ids])[0])

    def _tokens(self, batch: list[list[int]]) -> NDArray[float32]:
        """Return a row for each token of each text, and zeros after those of a shorter one."""
        import numpy as np

        longest = max(map(len, batch))
        padded = np.array([each + [-1] * (longest - len(each)) for each in batch], np.int64)
        ids, mask = padded.clip(0), (padded >= 0).astype(np.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        rows: NDArray[float32] = self._session.run(None, inputs)[0]
        return rows * mask[:, :, None].astype(np.float32)


def unit(rows: NDArray[float32]) -> NDArray[float32]:
    """Give each row the length 1, unless it is all zeros."""
    lengths: NDArray[float32] = (rows * rows).sum(axis=1, keepdims=True) ** 0.5 + 1e-9
    return rows / lengths
