"""A short name for some content, by which a run knows that it has the same text and settings as before."""

import hashlib
import json


def fingerprint(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
