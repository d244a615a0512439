"""What all contact sheets share: a page that loads nothing, and the pictures inside it."""

import base64
from html import escape

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
  :root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
  body { margin: 2rem }
  h1 { font-size: 1.3rem } h2 { font-size: 1.1rem }
  small, figcaption span { font-weight: normal; opacity: .7 }
  section { display: grid; gap: 1.25rem;
            grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)) }
  figure { margin: 0; break-inside: avoid; overflow-wrap: anywhere }
  figure > :first-child {
    display: grid; place-items: center; aspect-ratio: 4/3; background: #8882 }
  img { width: 100%; aspect-ratio: 4/3; object-fit: contain }
  figcaption { padding-top: .4rem } figcaption span { display: block }
</style>
"""


def head(title: str) -> str:
    return f"{_HEAD}<title>{escape(title)}</title>\n"


def embedded_picture(jpeg: bytes) -> str:
    return f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}">'
