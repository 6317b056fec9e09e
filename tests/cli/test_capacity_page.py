"""The capacity page in a real browser."""

import functools
import html
import http.server
import json
import os
import re
import shutil
import subprocess
import threading

import pytest
from capacity_jobs import as_csv, mixed_site

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = '<img src="/leak.png"><script>fetch("/leak")</script>'

# Loads the page in frames of several widths, and reports on every line of text in each.
INSPECTOR = """<!DOCTYPE html><link rel="icon" href="data:,"><pre id="result"></pre>
<iframe src="page.html" width="1100"></iframe><iframe src="page.html" width="680"></iframe>
<iframe src="page.html" width="360"></iframe>
<script>
function inspect(frame) {
  const page = frame.contentDocument, boxes = [], faults = [];
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = page.createRange();
    range.selectNodeContents(node);
    if (node.data.trim()) for (const box of range.getClientRects()) boxes.push({node, box});
  }
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  boxes.forEach(({node, box}, index) => {
    for (const other of boxes.slice(0, index))
      if (shared(box, other.box, "left", "right") > 1
          && shared(box, other.box, "top", "bottom") > 1)
        faults.push(`"${node.data}" overlaps "${other.node.data}"`);
    const frame = node.parentElement.closest("svg")?.getBoundingClientRect();
    if (frame && (shared(box, frame, "left", "right") < box.width - 1.5
                  || shared(box, frame, "top", "bottom") < box.height - 1.5))
      faults.push(`"${node.data}" is cut off`);
  });
  if (page.documentElement.scrollWidth > frame.width) faults.push("the page scrolls sideways");
  const charts = [...page.querySelectorAll("svg.chart")];
  const titlesOf = chart => [...chart.querySelectorAll(".title")].map(text => text.textContent);
  return {faults, texts: boxes.length, active: page.querySelectorAll("script, img").length,
          fetched: frame.contentWindow.performance.getEntriesByType("resource").map(r => r.name),
          titles: charts.map(titlesOf)};
}
const views = () => [...document.querySelectorAll("iframe")].map(inspect);
onload = () => result.textContent = JSON.stringify(views());
</script>"""


@pytest.fixture(params=["demo", "awkward", "mason-2017-a"])
def page(request, memreport, data):
    command = ["capacity", "--format", "html"]
    if request.param == "demo":
        site = data / "demo"
        return memreport(*command, "-c", site / "memreport.yaml", "-i", site / "week.psv.gz").stdout
    if request.param == "awkward":
        jobs = mixed_site(1500, days=1000)
        for each in jobs:
            each["partition"] += HOSTILE
            each["job_name"] += "W" * 150 + HOSTILE
        shapes = [f"--node={cores}:1000G" for cores in range(1000, 1008)]
        return memreport(*command, *shapes, "-i", "-", stdin=as_csv(jobs)).stdout
    trace = request.getfixturevalue("shared") / "traces" / f"{request.param}.csv.gz"
    return memreport(*command, "-i", trace, "--node", "32:256G", "--node", "32:512G").stdout


def test_the_page_refers_to_nothing_else(page):
    tags = "".join(re.findall(r"<[a-z][^>]*>", page))
    assert re.findall(r'(?:src|href)="([^"]*)', tags) == ["data:,"]
    assert not re.search(r"<script|url\(|@import", page)


def browse(folder, name):
    """Returns the loaded document, and the paths that the browser asked the server for."""
    paths = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            paths.append(self.path)

    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [CHROMIUM, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
        command += ["--disable-background-networking", "--disable-component-update"]
        command += ["--disable-sync", f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        try:
            done = subprocess.run(
                [*command, f"http://127.0.0.1:{server.server_port}/{name}"],
                capture_output=True,
                text=True,
                timeout=300,
                check=True,
            )
        finally:
            server.shutdown()
    return done.stdout, set(paths)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_in_a_browser(page, tmp_path):
    (tmp_path / "page.html").write_text(page)
    (tmp_path / "inspector.html").write_text(INSPECTOR)
    document, paths = browse(tmp_path, "inspector.html")
    assert paths == {"/inspector.html", "/page.html"}
    views = json.loads(html.unescape(re.search(r'id="result">(.*?)</pre>', document)[1]))
    assert len(views) == 3
    for view in views:
        assert (view["faults"], view["fetched"], view["active"]) == ([], [], 0)
        assert view["texts"] > 300 and len(view["titles"]) >= 5
        assert all(len(titles) == 2 and all(titles) for titles in view["titles"])
