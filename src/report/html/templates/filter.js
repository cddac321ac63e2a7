// Without scripts the box stays hidden, and the page shows everything.
const box = document.getElementById("filter");

// Names are compared as pip compares them.
const plain = (text) => text.toLowerCase().replace(/[-_.]+/g, "-");

function filter() {
  // Of a requirement, only the name and an exact version can stand in a line.
  const asked = box.value.replace(/\[[^\]]*\]?|(?:[<>]=?|[!~]=)\s*[^\s]*/g, " ").replace(/==+/g, " ");
  const words = plain(asked).split(/\s+/);
  for (const item of document.querySelectorAll("#filtered .item")) {
    const environment = item.closest("section")?.querySelector("h2 code")?.textContent ?? "";
    const cells = item.querySelectorAll(":scope > .line > :not(.cite), th, td");
    const text = plain([environment, ...[...cells].map((cell) => cell.textContent)].join(" "));
    item.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of document.querySelectorAll("#filtered section")) {
    section.hidden = !section.querySelector(".item:not([hidden])");
  }
  for (const fold of document.querySelectorAll("#filtered .fold")) {
    fold.open = words.some(Boolean);
  }
  document.getElementById("nothing").hidden = !!document.querySelector("#filtered .item:not([hidden])");
}

if (box) {
  box.hidden = false;
  box.addEventListener("input", filter);
  // After Back, the browser fills the box again and sends no input.
  addEventListener("pageshow", () => box.value && filter());
}
