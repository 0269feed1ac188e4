"""Prints the answers that would go into a form."""

import json
import sys
from pathlib import Path


def main(form: str, answers: str) -> None:
    for field, value in json.loads(Path(answers).read_text()).items():
        print(f"{form}: {field} = {value}")


if __name__ == "__main__":
    main(*sys.argv[1:])
