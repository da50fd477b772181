"""manual.py PAGE: follows the manual's page in the current folder.

A `csharp` block is the file that its first line names, and an `sh` block is run. A `text` block is what
the block before it must print, and its rows that begin with `> ` are typed in.
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"^```(\w*)\n(.*?)^```", Path(sys.argv[1]).read_text("utf-8"), re.S | re.M)
if not any(language == "text" for language, _ in blocks):
    sys.exit("The page shows no output.")
for (language, body), (following, shown) in zip(blocks, blocks[1:] + [("", "")]):
    if language == "csharp":
        path = Path(body.splitlines()[0].removeprefix("// "))
        path.parent.mkdir(exist_ok=True)
        path.write_text(body, "utf-8")
    elif language == "sh":
        typed = "".join(re.findall(r"^> (.*\n)", shown, re.M))
        run = subprocess.run(["bash", "-ec", body], input=typed, encoding="utf-8", stdout=subprocess.PIPE, timeout=900)
        if run.returncode:
            sys.exit(f"{body}failed:\n{run.stdout}")
        # A pipe does not echo what is typed.
        expected = re.sub(r"^> .*\n", "> ", shown, flags=re.M)
        if following == "text" and run.stdout != expected:
            sys.exit("\n".join(difflib.ndiff(expected.splitlines(), run.stdout.splitlines())))
    elif language != "text":
        sys.exit(f"Nothing tests this example:\n{body}")
