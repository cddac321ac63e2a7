// Without scripts the box stays hidden, and the page shows everything.
const box = document.getElementById("filter");

// Names are compared as pip compares them.
const plain = (text) => text.toLowerCase().replace(/[-_.]+/g, "-");

function filter() {
  // Of a requirement, only the name and an exact version can stand in a line.
  const asked = box.value.replace(/\[[^\]]*\]?|(?:[<>]=?|[!~]=)\s*[^\s]*/g, " ").replace(/==+/g, " ");
  const words = plain(asked).split(/\s+/);
  for (const item of document.querySelectorAll("#filtered .item")) {
    const text = plain((item.querySelector(".line") ?? item).textContent);
    item.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of document.querySelectorAll("#filtered section")) {
    section.hidden = !section.querySelector(".item:not([hidden])");
  }
  document.getElementById("nothing").hidden = !!document.querySelector("#filtered .item:not([hidden])");
}

if (box) {
  box.hidden = false;
  box.addEventListener("input", filter);
  // After Back, the browser fills the box again and sends no input.
  addEventListener("pageshow", () => box.value && filter());
}
