"""The script that puts a search box on another site."""

import hashlib
import json
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response

from smartspider.web.asking import LONGEST_QUERY, MOST_OFFSET
from smartspider.web.languages import LANGUAGES, words_in
from smartspider.web.rendering import access_of

_STATIC = Path(__file__).parent / "static"
# How the keys of its messages begin. Most are the search page's too.
_SAID = ("embed_", "search_", "results", "no_results_for", "try_words", "did_you_mean", "untitled")
_OF_FIELDS = ("months", "fact_", "pay", "employments")

router = APIRouter(include_in_schema=False)


@router.get("/embed.js")
def embed(request: Request) -> Response:
    script = _script(tuple(access_of(request).origins))
    tag = f'"{hashlib.sha256(script).hexdigest()[:32]}"'
    if tag in request.headers.get("if-none-match", ""):
        return Response(None, 304, {"ETag": tag})
    return Response(script, 200, {"ETag": tag}, "text/javascript")


@cache
def _script(origins: tuple[str, ...]) -> bytes:
    """One file with its words and styles, so that a page's policy has only a script and its requests to allow."""
    keys = [key for key in words_in("en").messages if key.startswith(_SAID + _OF_FIELDS)]
    served = {
        "messages": {language: {key: words_in(language).messages[key] for key in keys} for language in LANGUAGES},
        "styles": (_STATIC / "embed.css").read_text("utf-8"),
        # A browser does not tell a script whether its site was refused or the server is down.
        "origins": origins,
        "most": {"characters": LONGEST_QUERY, "offset": MOST_OFFSET},
    }
    return f"(served => {{\n{(_STATIC / 'embed.js').read_text('utf-8')}}})({json.dumps(served)});\n".encode()
