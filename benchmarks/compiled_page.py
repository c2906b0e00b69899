"""Times the search of docs/compiled.md, plain and compiled: python benchmarks/compiled_page.py"""

import re
import time
import timeit
from pathlib import Path

import gvgai

page = (Path(__file__).parent.parent / "docs" / "compiled.md").read_text()
example = {"__name__": "example"}
exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), example)
state = gvgai.load_game("honeybear").start()
for name in ("best_action", "fast_best_action"):
    first, *later = timeit.repeat(
        lambda search=example[name]: search(state, 2000), timer=time.process_time, number=1
    )
    print(f"{name}: {min(later) * 1e3:.1f} ms; the first call {first:.2f} s")
