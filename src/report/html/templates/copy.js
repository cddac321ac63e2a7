// Without scripts the buttons stay hidden, and the text is selected by hand.
async function copy(button) {
  const source = button.previousElementSibling;
  const lines = source.children.length ? [...source.children] : [source];
  try {
    await navigator.clipboard.writeText(lines.map((line) => line.textContent.trim()).join("\n"));
    return true;
  } catch {
    // A page that is served over plain HTTP, or in a frame, has no clipboard of its own.
    getSelection().selectAllChildren(source);
    return document.execCommand("copy");
  }
}

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(button)) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
