"""Who is asking, and the only way from a handler to the index."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import msgspec
from litestar.exceptions import PermissionDeniedException

from hybrid.api.index import Index
from hybrid.api.reader import IndexReader
from hybrid.schema.messages import Options
from hybrid.web.backend import Backend


class Role(IntEnum):
    """Each may do all that the one before may. A route names the least that it `needs`; by default, ADMIN."""

    ANYONE = 0
    TOKEN = 1
    KEY = 2  # also whoever calls a server without a key, on loopback
    ADMIN = 3


@dataclass(slots=True)
class Caller:
    _backend: Backend
    role: Role
    scope: str | None = None  # a token's filter
    user: str | None = None  # a token's user
    token_digest: str | None = None

    async def read[T](self, question: Callable[[IndexReader], T]) -> T:
        """Ask the films that this caller may see."""
        index = self._backend.index
        if self.role > Role.TOKEN:
            return await self._backend.call(question, index)
        # Even with no filter of its own, a token must not probe hidden columns.
        return await self._backend.call(lambda: question(index.within(self.scope)))

    async def ask[R: Options, T](self, question: Callable[[IndexReader, R], T], request: R) -> T:
        """The same, for a request, which is made as the user that this caller may be."""
        if (user := self.acting_as(request.user)) != request.user:
            request = msgspec.structs.replace(request, user=user)
        return await self.read(lambda reader: question(reader, request))

    def acting_as(self, user: str | None) -> str | None:
        if self.role > Role.TOKEN:
            return user
        if user not in (None, self.user):
            raise PermissionDeniedException("A token acts only as its own user: leave `user` out.")
        return self.user

    async def example_users(self) -> list[str]:
        if self.role > Role.TOKEN:
            return await self._backend.call(self._backend.index.users)
        return []

    async def manage[T](self, work: Callable[[Index], T]) -> T:
        """Change the whole index, or read its settings."""
        if self.role < Role.ADMIN:
            raise PermissionDeniedException("Only HYBRID_ADMIN_KEY may do this.")
        return await self._backend.write(work)
