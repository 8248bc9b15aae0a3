"""Which model made a vector."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class ModelId:
    name: str  # on the hub, or an absolute folder
    revision: str  # the hub's commit, or a digest of the folder's files

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    def to_json(self) -> dict[str, str]:
        return asdict(self)

    @classmethod
    def from_json(cls, value: Mapping[str, str]) -> Self:
        return cls(value["name"], value["revision"])
