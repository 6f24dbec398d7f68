"""The model behind the cache: a sentence is inferred once."""

from collections.abc import Sequence

import numpy as np

from greenlens.infer.cache import Cache
from greenlens.infer.heads import Floats
from greenlens.infer.model import Model, Outputs, Reading
from greenlens.records.report import fingerprint


class Encoder:
    """With no cache it touches no file, as private reading needs."""

    def __init__(self, model: Model, cache: Cache | None = None) -> None:
        self.model = model
        self.columns = model.columns
        self._cache = cache

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self.model.decode(self._outputs(texts))

    def embed(self, texts: Sequence[str]) -> Floats:
        return self.model.embeddings(self._outputs(texts))

    def _outputs(self, texts: Sequence[str]) -> Outputs:
        keys = [fingerprint(text) for text in texts]
        known = self._cache.get(keys, self.model.version) if self._cache else {}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            fresh = {key: row.tobytes() for key, row in zip(new, self.model.run(list(new.values())), strict=True)}
            if self._cache:
                self._cache.put(fresh, self.model.version)
            known |= fresh
        rows = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return rows.reshape(len(keys), len(self.columns) + self.model.width)
