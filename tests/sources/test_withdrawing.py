from dataclasses import replace

import pytest
from exports import drafts, said, take

from lifelog_ingest.importers import Document, Options, importer_for
from lifelog_ingest.importing import ImportReport
from lifelog_ingest.importing import take as take_items
from lifelog_ingest.versions.documents import withdraw

TEXT = "The roof is to be mended before the rains."


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize("returns_as", ["roof", "renamed"])
def test_a_withdrawn_file_leaves_and_comes_back_as_the_same_episode(home, tmp_path, suffix, returns_as):
    path = tmp_path / "vault" / f"roof{suffix}"
    take(home, path, TEXT)
    episode = drafts(home)[0].episode().id
    for _ in range(2):
        path.unlink()
        assert [withdraw(home, path), withdraw(home, path), said(home)] == [1, 0, []]
        path = path.with_stem(returns_as)
        assert take(home, path, TEXT).new == 1
        assert [(draft.episode().id, draft.said[-1].text) for draft in drafts(home)] == [(episode, TEXT)]
        assert take(home, path).new == 0


def test_the_old_name_of_a_renamed_file_withdraws_nothing(home, tmp_path):
    take(home, old := tmp_path / "old.md", TEXT)
    take(home, old.rename(tmp_path / "new.md"))
    assert withdraw(home, old) == 0
    assert len(said(home)) == 1


def test_changed_properties_make_a_version(home, tmp_path):
    (path := tmp_path / "roof.md").write_text(TEXT)
    options = Options(home.zone)
    (document,) = (item for item in importer_for(path).read(path, options) if isinstance(item, Document))

    def new_with(**properties):
        event = replace(document.event, payload=document.event.payload | {"properties": properties})
        take_items(home, [replace(document, event=event)], options, report := ImportReport())
        return report.new

    assert [new_with(status=status, password="hunter22") for status in ("open", "open", "done", "open")] == [1, 0, 1, 1]
