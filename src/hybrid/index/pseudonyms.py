"""What is stored in place of a user's id. Whoever can guess an id can test the guess."""

from hashlib import blake2b


def pseudonym(user: str) -> str:
    return blake2b(user.encode(), digest_size=16, person=b"hybrid user").hexdigest()
