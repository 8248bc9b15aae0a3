import platformdirs
import pytest
from py3langid import modelio
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from smartspider.pages.language_model import language_model

TEXT = "Nesta página você terá sempre a classificação atualizada."


def test_the_model_is_the_librarys_own_with_or_without_a_cache(tmp_path, monkeypatch):
    def ranked(cache):
        monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: cache / name)
        return language_model.__wrapped__().rank(TEXT)

    expected = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).rank(TEXT)
    (tmp_path / "no folder").touch()
    assert ranked(tmp_path / "no folder") == expected
    assert ranked(tmp_path) == expected
    monkeypatch.setattr(modelio, "load_model", lambda path: pytest.fail("unpacked it again"))
    assert ranked(tmp_path) == expected
