import pytest
from nbformat.v4 import new_code_cell

from tests.service.desk import Desk
from tools import lessons


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The folder that Run All leaves. Beside it, token.txt has a token from the lesson's issuer."""
    home = tmp_path_factory.mktemp("lesson18")
    lesson = lessons.read(lessons.ROOT / "notebooks" / "18-an-approval-service.ipynb")
    lesson.cells.append(new_code_cell('Path("token.txt").write_text(token_of("minji"))'))
    lessons.client(lesson, home).execute(env=lessons.environment())
    return home / "refund-service"


@pytest.fixture(scope="module")
def desk(written, tmp_path_factory):
    with Desk(written, tmp_path_factory.mktemp("desk")) as running:
        yield running
