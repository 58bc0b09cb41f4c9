"""The format of the files of right and wrong answers."""

import pytest

from tools import answers

FIRST = """\
# %% right
def build():
    @staticmethod
    def limit():
        return 20

    return limit() + 1

result = build()
"""


def read(tmp_path, text):
    path = tmp_path / "00-한도.py"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return answers.read(path)


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("def limit():\n    return 30", 31),
        ("def build():\n    def limit(): ...\n    return -limit()", -20),
        ("def build(): ...\nresult = 2 * build()", 42),
        ("result = 7", 7),
    ],
)
def test_an_answer_takes_what_it_leaves_out_from_the_first(tmp_path, code, result):
    first, second = read(tmp_path, f"{FIRST}# %% wrong: 너무 많습니다\n{code}\n")
    exec(second.code, names := {})
    assert names["result"] == result
    assert (first.message, second.message) == (None, "너무 많습니다")
    assert second.place.endswith(".py:10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must start with"),
        (f"x = 1\n{FIRST}", "must start with"),
        ("# %% wrong: no\nx = 1", ":1: the first answer must be a right one"),
        (f"{FIRST}# %% wrong\nx = 1", ":10: write"),
        (f"{FIRST}#%% rihgt\nx = 1", ":10: write"),
        (f"{FIRST}# %% right\n", "has no code"),
        (f"{FIRST}# %% right\ndef limt(): ...", "must define limt exactly once"),
        (f"{FIRST}# %% right\ndef build(): 1\ndef limit(): 2", "limit is inside build"),
    ],
    ids=range(8),
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text)
