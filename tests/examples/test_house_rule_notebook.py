"""To renew the notebook's outputs: `jupyter execute --inplace examples/house_rule.ipynb`."""

from pathlib import Path

import pytest

NOTEBOOK = Path(__file__).parents[2] / "examples" / "house_rule.ipynb"
# As on macOS and Windows, where the workers do not inherit the cells' code.
SPAWN = "import multiprocessing; multiprocessing.set_start_method('spawn', force=True)"


def results(notebook):
    outputs = [each for cell in notebook.cells for each in cell.get("outputs", ())]
    return [each.data for each in outputs if each.output_type == "execute_result"]


@pytest.mark.slow
def test_it_runs_in_jupyter_and_shows_what_is_saved_with_tables_and_pictures(tmp_path):
    for needed in ("ipykernel", "matplotlib", "pandas"):
        pytest.importorskip(needed)
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    comparison, _, sweep = results(notebook)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SPAWN))
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    first, _, last = results(notebook)
    for saved, shown in ((comparison, first), (sweep, last)):
        assert shown["text/plain"] == saved["text/plain"]
        assert "<table>" in shown["text/html"]
        assert "data:image/png" in shown["text/html"]
    assert "Games are longer" in first["text/plain"]
