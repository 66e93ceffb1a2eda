// Shows the kernel's picture and summary, and reports drags with one message in flight.
function render({ model, el }) {
  const notice = add(el, "div", "minimaxlab-notice");
  notice.textContent = `This picture has lost its kernel. ${model.get("revival")}`;
  const frame = add(el, "div", "minimaxlab-frame");
  for (const side of ["width", "height"]) frame.style.setProperty(`--${side}`, model.get(side));
  const image = Object.assign(add(frame, "img"), { alt: model.get("alt"), draggable: false });
  const pads = model.get("pads").map(() => add(frame, "div", "minimaxlab-pad"));
  const summary = add(el, "div", "minimaxlab-summary");
  summary.setAttribute("aria-live", "polite");
  el.classList.add("minimaxlab-screen");

  const follow = (name, show) => {
    model.on(`change:${name}`, () => show(model.get(name)));
    show(model.get(name));
  };
  follow("png", (png) => {
    const old = image.src;
    image.src = URL.createObjectURL(new Blob([png], { type: "image/png" }));
    URL.revokeObjectURL(old);
  });
  follow("summary", (text) => {
    // It grows to hold its text, and never shrinks, so that the page stays still.
    if (summary.offsetHeight) summary.style.minHeight = `${summary.offsetHeight}px`;
    summary.textContent = text;
  });
  follow("pads", (boxes) =>
    boxes.forEach((box, i) => {
      const [left, bottom, width, height] = box.map((share) => `${100 * share}%`);
      Object.assign(pads[i].style, { left, bottom, width, height });
    }),
  );
  reportDrags(pads, image, model);

  // The controls are siblings, which can be reached once the page has laid this out.
  const laidOut = new ResizeObserver(() => {
    const explorer = el.closest(".minimaxlab-explorer");
    if (!explorer || !frame.offsetHeight) return;
    laidOut.disconnect();
    for (const type of ["focusin", "click", "change"]) {
      explorer.addEventListener(type, (event) => event.target.select?.()); // ready to be typed over
    }
    watchKernel(model.widget_manager?.kernel, explorer);
    bringIntoView(explorer);
  });
  laidOut.observe(frame);
  return () => URL.revokeObjectURL(image.src);
}

function add(parent, tag, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// Once the kernel is restarted, shut down or out of reach, words replace the controls.
function watchKernel(kernel, explorer) {
  let isGone = false;
  function update() {
    isGone ||= kernel.isDisposed || /restarting|terminating|dead/.test(kernel.status);
    const isAway = kernel.connectionStatus === "disconnected";
    explorer.classList.toggle("minimaxlab-asleep", isGone || isAway);
  }
  for (const signal of ["statusChanged", "connectionStatusChanged", "disposed"]) {
    kernel?.[signal]?.connect(update);
  }
}

// Shift+Enter scrolls on to the next cell, which can leave the controls above the window.
function bringIntoView(explorer) {
  const cell = explorer.closest(".jp-Cell");
  const next = cell?.nextElementSibling;
  if (!next?.matches(".jp-mod-active")) return;
  const { top, bottom } = cell.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight) explorer.scrollIntoView({ block: "nearest" });
}

// While the kernel is busy only the latest position is kept, so a fast drag builds no backlog.
function reportDrags(pads, image, model) {
  let latest = null;
  let inFlight = false;
  function flush() {
    inFlight = latest !== null;
    if (inFlight) model.send(latest);
    latest = null;
  }
  pads.forEach((pad, panel) => {
    function report(event) {
      const box = image.getBoundingClientRect();
      const x = (event.clientX - box.left) / box.width;
      latest = { panel, x, y: (box.bottom - event.clientY) / box.height };
      if (!inFlight) flush();
    }
    pad.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pad.setPointerCapture(event.pointerId); // a drag belongs to the panel where it began
      report(event);
    });
    pad.addEventListener("pointermove", (event) => {
      if (pad.hasPointerCapture(event.pointerId)) report(event);
    });
  });
  model.on("msg:custom", flush);
}

export default { render };
