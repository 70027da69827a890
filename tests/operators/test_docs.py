import re

from training import EXAMPLES


def test_the_manual_quotes_the_examples_and_links_to_each():
    manual = (EXAMPLES.parents[1] / "docs" / "training.md").read_text()
    examples = {file.name: file.read_text() for file in EXAMPLES.iterdir()}
    quoted, linked = set(), None
    for name, excerpt in re.findall(r"\(\.\./examples/training/(\S+)\)|```yaml\n(.*?)```", manual, re.DOTALL):
        linked = name or linked
        if excerpt:
            assert excerpt in examples[linked]
            quoted.add(linked)
    assert quoted == examples.keys()
