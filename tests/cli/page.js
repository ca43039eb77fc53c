// Looks at the page that it is appended to, and replaces its own text by what it finds.
const script = document.currentScript;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const targetOf = (link) => document.getElementById(link.getAttribute("href").slice(1));
const lines = all(".rows > [id]");
const ids = all("[id]").map((element) => element.id);
const isFolded = (element) => element.closest("details:not([open])") != null;

const found = {
  deadLinks: all("a").filter((link) => !targetOf(link)).map((link) => link.href),
  repeatedIds: ids.length - new Set(ids).size,
  foreign: all("img, link, iframe, script, [src], [onerror]").filter((it) => it != script).map((it) => it.tagName),
  sections: all("h2").map((heading) => heading.textContent),
  passes: all(".pass > summary > span").map((name) => name.textContent),
  changed: all("del, ins").map((line) => line.id),
  marked: all("mark").map((mark) => mark.textContent),
  folded: lines.filter(isFolded).map((line) => line.id),
  failures: all("article h3").map((heading) => heading.textContent),
  text: ["header", "main"].map((it) => document.querySelector(it).textContent).join(""),
};

function follow(link) {
  link.click();
  const line = targetOf(link);
  const box = line.getBoundingClientRect();
  const isLevel = (other) => other != line && other.getBoundingClientRect().top == box.top;
  return {
    id: line.id,
    text: line.textContent.trim(),
    isVisible: line.contains(document.elementFromPoint(box.left + 5, box.top + 5)),
    beside: all("[id]", line.parentElement).find(isLevel)?.id,
    linksBack: all(".note a", line.parentElement).some((back) => targetOf(back).contains(link)),
  };
}

found.followed = all(".quote a").map(follow);
found.rewrites = all(".uses p + p a").map(follow);
found.overflows = document.documentElement.scrollWidth > innerWidth;
script.textContent = JSON.stringify(found).replaceAll("<", "\\u003c");
