from tests.support.repos import Repo
from tests.systems.reading import compose

ROUTES = "from flask import Flask\napp = Flask(__name__)\n" + "".join(
    f'@app.get("/probe{number}")\ndef probe{number}(): ...\n' for number in range(9)
)


def test_neither_the_products_name_nor_an_unrelated_route_enters_a_spec(tmp_path):
    repo = Repo.create(tmp_path / "school")
    code = {"teacher-auth/app.py": ROUTES, "teacher-auth/mail.py": "def change_email(user): ...\n"}
    repo.commit(compose("teacher-auth", "teacher-reports") | code | {"teacher-reports/app.py": "def total(): ...\n"})
    repo.settle()
    text = repo.kb("spec", "new", "Let a teacher change their email").out
    assert "Concerns `teacher-auth`." in text
    assert "def change_email(user)" in text
    assert "/probe" not in text
