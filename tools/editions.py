"""Record the lessons as this version's edition, so that later versions can update its copies."""

import json

from pdlib._update import copies, editions

if __name__ == "__main__":
    for lesson in copies.lessons():
        record = editions.issue(lesson).metadata.pdlib
        editions.RELEASED.setdefault(record.version, {})[lesson.name] = record.cells
    editions.RECORD.write_text(json.dumps(editions.RELEASED, indent=1) + "\n")
