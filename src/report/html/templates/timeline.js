const timeline = document.querySelector(".timeline");

if (timeline) {
  document.getElementById("sideways").hidden = timeline.scrollWidth <= timeline.clientWidth;
}

// A timeline that is wider than the screen starts where the builds turned red.
const turns = [...document.querySelectorAll(".timeline .turn")];

if (turns.length) {
  const edges = (element) => element.getBoundingClientRect();
  const [left, right] = [edges(timeline.querySelector("th")).right, edges(timeline).right];
  const [first, last] = [edges(turns[0]).left, edges(turns.at(-1)).right];
  // Where the two do not fit together, the red one stays in view.
  timeline.scrollLeft += Math.max((first + last - left - right) / 2, last - right);
}
