// Shows the kernel's picture and summary, and reports drags with one message in flight.
function render({ model, el }) {
  const image = document.createElement("img");
  image.alt = model.get("alt");
  image.draggable = false;
  image.style.cssText = `display: block; width: 100%; max-width: ${model.get("width")}px;
    aspect-ratio: ${model.get("width")} / ${model.get("height")}; user-select: none;`;
  const summary = document.createElement("div");
  summary.setAttribute("aria-live", "polite");
  summary.style.cssText = `height: 4.3em; line-height: 1.4; margin-top: 4px; overflow-y: auto;
    white-space: pre-line; font-size: 14px; color: var(--jp-content-font-color1, inherit);`;
  el.classList.add("minimaxlab-screen");
  el.append(image, summary);

  function show() {
    const old = image.src;
    image.src = URL.createObjectURL(new Blob([model.get("png")], { type: "image/png" }));
    URL.revokeObjectURL(old);
  }
  const tell = () => (summary.textContent = model.get("summary"));
  model.on("change:png", show);
  model.on("change:summary", tell);
  show();
  tell();
  if (model.get("draggable")) reportDrags(image, model);
}

// While the kernel is busy only the latest position is kept, so a fast drag builds no backlog.
function reportDrags(image, model) {
  let latest = null;
  let inFlight = false;
  function flush() {
    inFlight = latest !== null;
    if (inFlight) model.send(latest);
    latest = null;
  }
  function report(event) {
    const box = image.getBoundingClientRect();
    latest = {
      x: (event.clientX - box.left) / box.width,
      y: (box.bottom - event.clientY) / box.height,
      start: event.type === "pointerdown" || Boolean(latest?.start),
    };
    if (!inFlight) flush();
  }
  image.style.cursor = "crosshair";
  image.style.touchAction = "none";
  image.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    image.setPointerCapture(event.pointerId);
    report(event);
  });
  image.addEventListener("pointermove", (event) => {
    if (image.hasPointerCapture(event.pointerId)) report(event);
  });
  model.on("msg:custom", flush);
}

export default { render };
