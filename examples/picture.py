#!/usr/bin/env python3
"""Draws docs/review.png: what `skillwire ci` posts on the example's pull request.

    pip install markdown-it-py pillow && examples/picture.py

The pull request turns examples/demo-base into examples/demo. A test runs `ci` on it
against the stand-in for GitHub, and this renders the Markdown that was posted. Needs Chromium on the PATH.
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image, ImageChops

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 900
STYLE = """
body { font: 14px/1.5 Inter, sans-serif; color: #1f2328; background: #fff; margin: 12px }
section { border: 1px solid #d1d9e0; border-radius: 6px; margin-bottom: 12px; overflow: hidden }
header { background: #f6f8fa; border-bottom: 1px solid #d1d9e0; padding: 8px 16px; color: #59636e }
article { padding: 0 16px }
h3, h4 { margin: 14px 0 8px } p, ul, table { margin: 10px 0 } a { color: #0969da; text-decoration: none }
code, .line { font: 12px "DejaVu Sans Mono", monospace }
code { background: #818b981f; border-radius: 6px; padding: 2px 4px }
table { border-collapse: collapse } td, th { border: 1px solid #d1d9e0; padding: 5px 12px; text-align: left }
.line { padding: 4px 16px; white-space: pre-wrap } .added { background: #dafbe1 } .removed { background: #ffebe9 }
"""


def markdown(text: str) -> str:
    return str(MarkdownIt("commonmark").enable("table").render(text))


def review_comment(path: str, line: int, code: str, body: str) -> str:
    def suggestion(block: re.Match[str]) -> str:
        lines = f'<div class="line removed">- {html.escape(code)}</div><div class="line added">+ {block[1].strip()}</div>'
        return f"<section><header>Suggested change</header>{lines}</section>"

    comment = re.sub(r'<pre><code class="language-suggestion">(.*?)</code></pre>', suggestion, markdown(body), flags=re.S)
    return f"<section><header>Review comment on {html.escape(path)}, line {line}</header><article>{comment}</article></section>"


def page(summary: str, comments: list[str]) -> str:
    return f"""<!doctype html><meta charset="utf-8"><style>{STYLE}</style>
        <section><header>Summary comment</header><article>{markdown(summary)}</article></section>{"".join(comments)}"""


def screenshot(document: str, picture: Path) -> None:
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install Chromium first.")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "review.html")
        source.write_text(document)
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
        flags += ["--disable-component-update", "--hide-scrollbars", "--force-device-scale-factor=2"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        flags += [f"--user-data-dir={scratch}", f"--window-size={WIDTH},1600", f"--screenshot={picture}"]
        subprocess.run([browser, *flags, source.as_uri()], check=True, capture_output=True)
    image = Image.open(picture).convert("RGB")
    drawn = ImageChops.difference(image, Image.new("RGB", image.size, "white")).getbbox() or sys.exit("The page is blank.")
    image.crop((0, 0, image.width, drawn[3] + drawn[1])).quantize(128).save(picture, optimize=True)


def main() -> None:
    subprocess.run(["cargo", "test", "--quiet", "--test", "suite", "readme::the_example_pull"], cwd=ROOT, check=True)
    review = json.loads(Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "tmp", "review.json").read_text())
    comments = [review_comment(**comment) for comment in review["comments"]]
    screenshot(page(review["summary"], comments), ROOT / "docs" / "review.png")


if __name__ == "__main__":
    main()
