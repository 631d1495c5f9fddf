"""What the three parts of the API have in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Asked(BaseModel):
    """A request's body. An unknown key is most likely a slip, so it is refused."""

    model_config = ConfigDict(extra="forbid")

    def entries(self) -> dict[str, Any]:
        """The keys that were given, as they were spelt."""
        return self.model_dump(by_alias=True, exclude_unset=True)
