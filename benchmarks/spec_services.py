"""How often `kb spec new` chooses every service that a feature must change.

    python benchmarks/spec_services.py FOLDER [FEATURES]

FOLDER holds a clone of each system in FEATURES, under the repository's own name, scanned and approved.
"""

import sys
from pathlib import Path
from statistics import mean

from kb.base.progress import silently
from kb.base.repository import Repository
from kb.base.yaml_reading import read_mapping
from kb.spec.writing.request import Request
from kb.spec.writing.survey import survey


def main(folder: Path, features: Path) -> None:
    complete, counts = [], []
    for system, wanted in read_mapping(features.read_text())[0].items():
        repository = Repository(folder / system.rpartition("/")[2])
        for title, needed in wanted.items():
            found = survey(repository, Request(title), silently)
            missed = [name for name in needed if name not in found.services]
            complete.append(not missed)
            counts.append(len(found.services))
            total = sum(node.kind == "service" for node in found.system.nodes)
            print(f"{title}: {', '.join(found.services)} (of {total}); missed: {', '.join(missed) or 'none'}")
    print(f"All among the chosen for {sum(complete)} of {len(complete)}. Mean number chosen: {mean(counts):.1f}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).with_name("spec_features.yaml"))
