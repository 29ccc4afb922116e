"""A person with several projects, whose records are written straight onto their knowledge branches."""

from kb.base.user_settings import settings_path
from kb.base.yaml_reading import read_mapping
from kb.base.yaml_writing import write_mapping
from kb.portfolio.links import link_files
from kb.records import layout
from tests.support.repos import Repo


def page(kind, name, title, body="", **header):
    text = f"---\n{write_mapping({'id': name, 'kind': kind, 'title': title, **header})}---\n\n{body}\n"
    return {layout.Placer({}).record_path(name, kind): text}


def decision(name, title, body="", status="accepted", **header):
    return page("decision", name, title, body, status=status, **header)


def node(kind, name, **keys):
    return {f"graph/{kind}/{name}.yaml": write_mapping({"id": f"{kind}-{name}", "kind": kind, "name": name, **keys})}


def files_in(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


class Person(Repo):
    def project(self, name, *records):
        """Its knowledge branch is the one that is checked out, so `commit` changes its records."""
        repo = Repo.create(self.path.parent / name)
        repo.git("symbolic-ref", "HEAD", "refs/heads/knowledge")
        repo.commit({"kb.yaml": "format: 1\n"} | {path: text for files in records for path, text in files.items()})
        path = settings_path()
        settings = read_mapping(path.read_text())[0] if path.exists() else {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(write_mapping(settings | {"projects": [*settings.get("projects", []), str(repo.path)]}))
        return repo

    def links(self, *options):
        return {tuple(link["between"]): link for link in self.json("link", *options)["links"]}

    def file_of(self, pair):
        return next(file.path for file in link_files()[0] if file.link.pair == pair)
