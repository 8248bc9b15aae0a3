"""No worker outlives a parent that is killed."""

import subprocess
import sys

import pytest
from joblib import cpu_count

from tests.support.orphans import kill_and_see_its_children_end

_INDEXING = """
import time
from indexer.build.parallel import map_on_cores
list(map_on_cores(abs, range(8)))
print(flush=True)
time.sleep(60)
"""
# The real worker, with a PDFium that never answers.
_READING_A_PDF = """
import sys, threading, time, pathlib
from smartspider.pages.pdf import read_pdf
folder = pathlib.Path(sys.argv[1])
(folder / "pypdfium2.py").write_text(f"import time; open({str(folder / 'begun')!r}, 'w').close(); time.sleep(60)")
sys.path.insert(0, str(folder))
threading.Thread(target=read_pdf, args=[b"%PDF-"]).start()
while not (folder / "begun").exists():
    time.sleep(0.02)
print(flush=True)
"""


@pytest.mark.parametrize("program", [_INDEXING, _READING_A_PDF], ids=["indexing", "reading a PDF"])
def test_workers_end_with_their_parent(program, tmp_path):
    if program is _INDEXING and cpu_count() < 2:
        pytest.skip("one core starts no workers")
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline()
        assert kill_and_see_its_children_end(parent)
