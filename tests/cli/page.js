// Looks at the page that it is appended to, and replaces its own text by what it finds.
const all = (selector) => [...document.querySelectorAll(selector)];
const targetOf = (link) => document.getElementById(link.getAttribute("href").slice(1));
const boxes = all(".panes section").map((pane) => pane.getBoundingClientRect());
const row = document.getElementById("rewrite-0");

function follow(link) {
  link.click();
  const target = document.querySelector(":target");
  const box = target.getBoundingClientRect();
  const isVisible = target.contains(document.elementFromPoint(box.left + 5, box.top + 5));
  return { text: target.textContent, isVisible };
}

document.currentScript.textContent = JSON.stringify({
  deadLinks: all("a").filter((link) => !targetOf(link)).map((link) => link.href),
  foreign: all("img, link, iframe, script, [src], [onerror]")
    .filter((element) => element != document.currentScript)
    .map((element) => element.tagName),
  sideBySide: boxes.every((box, i) => box.top == boxes[0].top && box.height > 100 && box.right <= innerWidth && (i == 0 || box.left > boxes[i - 1].left)),
  panes: all(".panes h2").map((heading) => heading.textContent),
  row: row?.innerText,
  followed: all("#rewrite-0 a").map(follow),
  counterexample: document.querySelector("main pre")?.textContent,
  text: document.body.innerText,
});
