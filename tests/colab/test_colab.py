"""Each notebook from the site installs pdlib and runs on Colab's versions.

This is Colab's Python side. Its web page, and its own subclass of the kernel, are not tested.
"""

import re
from base64 import b64decode
from io import BytesIO

import nbformat
import numpy as np
from lessons import each_notebook
from PIL import Image

from pdlib._cells import tags_of
from pdlib._lab.saving import WIDGET
from pdlib.classroom.checking import solution_text
from pdlib.classroom.exercises import EXERCISES
from tools.lessons.build import without_timings


def contents(messages, *kinds):
    return [message["content"] for message in messages if message["msg_type"] in kinds]


def shown(messages):
    return contents(messages, "display_data", "execute_result")


def printed(messages):
    """Return what was printed, once there is seen to be no error and no warning."""
    errors, streams = contents(messages, "error"), contents(messages, "stream")
    assert not errors, "\n".join(errors[0]["traceback"])
    assert [stream["text"] for stream in streams if stream["name"] == "stderr"] == []
    return "".join(stream["text"] for stream in streams)


def below_caption(output):
    (text,) = (value for kind, value in output["data"].items() if kind.startswith("image/"))
    return np.asarray(Image.open(BytesIO(b64decode(text))).convert("RGB"))[60:]


def install(colab, cell):
    before = colab.packages()
    assert not {"pdlib", "jupyterlab"} & set(before)
    said = printed(colab.run(cell.source))
    assert "ERROR" not in said, said
    after = colab.packages()
    assert before.items() <= after.items()
    assert "pdlib" in after and set(after) - set(before) <= {"pdlib", "turbohtml"}
    assert printed(colab.run(cell.source)) == ""


def move_sliders(colab, messages):
    """Move each slider of the explorer in `messages`, and see its picture replaced."""
    view, picture = shown(messages)
    models = {it["comm_id"]: it["data"]["state"] for it in contents(messages, "comm_open")}
    children = models[view["data"][WIDGET]["model_id"]]["children"]
    names = [child.removeprefix("IPY_MODEL_") for child in children]
    sliders = [name for name in names if models[name]["_model_name"] == "IntSliderModel"]
    assert sliders and below_caption(picture).std() > 0
    pictures = set()
    for slider in sliders:
        captions = set()
        for value in 1, 0, models[slider]["max"], models[slider]["value"]:
            replies = colab.drag(slider, value)
            assert printed(replies) == ""
            for update in contents(replies, "update_display_data"):
                assert update["transient"] == picture["transient"]
                assert "image/jpeg" in update["data"], update["data"]
                captions.add(update["data"]["text/plain"])
                pictures.add(below_caption(update).tobytes())
        assert len(captions) >= 2
    assert len(pictures) > len(sliders)


def answer(colab, stub):
    name = re.match(r"def (\w+)", stub.source)[1]
    reply = printed(colab.run(f"{solution_text(EXERCISES[name])}\ncheck({name})"))
    assert reply.startswith(f"✓ {name}: correct"), reply
    reply = printed(colab.run(f"def {name}(*arguments):\n    return 1 / 0\ncheck({name})"))
    assert reply.startswith("✗") and "return 1 / 0" in reply, reply
    assert f"def {name}(" in printed(colab.run(f"hint({name})\nsolution({name})"))


def saved(cell):
    text = "".join(output.get("text", "") for output in cell.outputs)
    return without_timings(text), [out.data["text/plain"] for out in cell.outputs if "data" in out]


def seen(messages):
    data = [output["data"] for output in shown(messages) if WIDGET not in output["data"]]
    return without_timings(printed(messages)), [each["text/plain"] for each in data]


@each_notebook
def test_a_download_installs_pdlib_and_gives_the_saved_results(colab, downloads, name, subtests):
    notebook = nbformat.read(downloads / name, 4)
    first, *cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    install(colab, first)
    for cell in cells:
        messages = colab.run(cell.source)
        with subtests.test(cell=cell.execution_count):
            assert seen(messages) == saved(cell), cell.source
        if "explorer" in tags_of(cell):
            move_sliders(colab, messages)
        if "exercise" in tags_of(cell):
            answer(colab, cell)
