// Without scripts the box stays hidden, and the page shows everything.
const box = document.getElementById("filter");
if (box) {
  box.hidden = false;
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    for (const item of document.querySelectorAll("#filtered .item")) {
      const text = (item.querySelector(".line") ?? item).textContent.toLowerCase();
      item.hidden = !words.every((word) => text.includes(word));
    }
    for (const section of document.querySelectorAll("#filtered section")) {
      section.hidden = !section.querySelector(".item:not([hidden])");
    }
    document.getElementById("nothing").hidden = !!document.querySelector("#filtered .item:not([hidden])");
  });
}
