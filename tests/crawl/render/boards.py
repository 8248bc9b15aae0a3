"""Sites that are drawn by scripts, in the ES5 that Splash can run."""

import json
import sys

from tests.support.site import Reply, paragraphs

APP = """
var ask = new XMLHttpRequest();
ask.open("GET", "/api" + location.pathname + "?_=" + Date.now());
ask.onload = function () {
    document.getElementById("app").innerHTML = ask.status === 200 ? JSON.parse(ask.responseText) : "<p>Nothing</p>";
    document.title = (document.querySelector("h1") || {}).textContent || "Board";
};
ask.send();
"""
SHELL = '<!doctype html><title>Board</title><body><div id="app"></div><script src="/app.js"></script></body>'


def script(source):
    return Reply(source, headers={"Content-Type": "text/javascript"})


def story(number):
    return f"<article><h1>Café report {number}</h1><p>{'</p><p>'.join(paragraphs(number))}</p></article>"


def running(source, body=""):
    return f"<!doctype html><title>Report</title><body>{body}<script>{source}</script></body>"


def board(drawn):
    """The `otherwise` of a site that sends one shell for every address. `drawn` has the HTML of each path."""

    def answer(request):
        path = request.path.partition("?")[0]
        if path == "/app.js":
            return script(APP)
        if not path.startswith("/api/"):
            return Reply(SHELL, 304 if request.headers["If-None-Match"] else 200, {"ETag": '"shell"'})
        html = drawn.get(path.removeprefix("/api"))
        if isinstance(html, str):
            return Reply(json.dumps(html, ensure_ascii=False), headers={"Content-Type": "application/json"})
        return html

    return answer


def without_module(*names):
    """For `prepare=`: makes these fail to import."""
    assert not set(names).intersection(sys.modules)
    sys.modules.update(dict.fromkeys(names))
