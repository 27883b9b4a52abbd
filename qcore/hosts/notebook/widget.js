// Joins the stage to a Jupyter widget. The stage lies in a shadow root, so no style passes in or out.

const FONT = "Source Sans Pro";
const PAUSE_MS = 1500;
const RELATIVE_IMPORT = /(?<=from ")\.\.?\/[^"]+/g;
// The kernel keeps the work, and the address is the notebook's.
const NO_MEMORY = { opening: () => ({}), update() {} };

async function render({ model, el }) {
  const [{ modules, style }] = await Promise.all([ask(model, "modules"), addFonts(model)]);
  const { Stage } = await import(moduleUrl("stage.js", modules));
  const fault = Object.assign(document.createElement("pre"), { className: "fault", hidden: true });
  let visit;
  const stage = new Stage({
    send(message) {
      visit = message.visit;
      if (message.events.length) fault.hidden = true;
      model.send({ message });
    },
    memory: NO_MEMORY,
    plotlyUrl: () => plotlyUrl(model),
  });
  stage.root.toggleAttribute("data-embedded");
  stage.root.tabIndex = 0;

  const host = document.createElement("div");
  host.className = "qstep-stepper";
  host.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves the keys alone
  host.attachShadow({ mode: "open" }).append(styleSheet(style), stage.root, fault);
  el.append(host);
  keepFocusAfterUse(host, stage.root);

  const withoutStill = styleSheet(`.${CSS.escape(model.get("still_name"))} { display: none; }`);
  let stillTimer;
  function onFrame(frame) {
    keepingFocus(stage.root, () => stage.receive(frame));
    if (!withoutStill.parentNode) el.append(withoutStill);
    // The hidden picture catches up in a pause, so that the notebook is saved as it looks.
    clearTimeout(stillTimer);
    if (!frame.tick) stillTimer = setTimeout(() => model.send({ wants: "still" }), PAUSE_MS);
  }
  function onMessage(content) {
    if (content.frame) onFrame(content.frame);
    if (content.resend && content.except !== visit) stage.resend();
    if (content.fault) Object.assign(fault, { textContent: content.fault, hidden: false });
  }
  model.on("msg:custom", onMessage);
  stage.resend();
  return () => model.off("msg:custom", onMessage);
}

/** Resolves to Python's answer. */
function ask(model, what) {
  return new Promise((resolve) => {
    function onMessage(content, buffers) {
      if (content.has !== what) return;
      model.off("msg:custom", onMessage);
      resolve({ ...content, buffers });
    }
    model.on("msg:custom", onMessage);
    model.send({ wants: what });
  });
}

/** No server has the modules, so each gets an address in memory, after those that it imports. */
function moduleUrl(name, sources, urls = {}) {
  if (!urls[name]) {
    const nameOf = (path) => new URL(path, `file:///${name}`).pathname.slice(1);
    const source = sources[name].replace(RELATIVE_IMPORT, (path) => moduleUrl(nameOf(path), sources, urls));
    urls[name] = scriptUrl(source);
  }
  return urls[name];
}

/** The pictures are laid out for this font. Only the document can hold one, and all its steppers share it. */
async function addFonts(model) {
  if ([...document.fonts].some(({ family }) => family.includes(FONT))) return;
  const { weights, buffers } = await ask(model, "fonts");
  for (const [place, weight] of weights.entries()) document.fonts.add(new FontFace(FONT, buffers[place], { weight }));
}

async function plotlyUrl(model) {
  // It is large, so later steppers on the page take the copy that is there.
  if (globalThis.Plotly?.react && document.getElementById("plotly.js-style-global")) return scriptUrl("");
  const { buffers } = await ask(model, "plotly");
  const unpacked = new Blob(buffers).stream().pipeThrough(new DecompressionStream("gzip"));
  return scriptUrl(await new Response(unpacked).blob());
}

function scriptUrl(source) {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

function styleSheet(textContent) {
  return Object.assign(document.createElement("style"), { textContent });
}

/** A control may give up the focus, or go. The stage then takes it, or else the next key would be lost. */
function keepingFocus(root, work) {
  const hadFocus = root.matches(":focus-within");
  work();
  if (hadFocus && document.activeElement === document.body) root.focus({ preventScroll: true });
}

function keepFocusAfterUse(host, root) {
  let isInUse = false;
  function onUse() {
    isInUse = true;
    setTimeout(() => {
      isInUse = false;
    });
  }
  host.shadowRoot.addEventListener("keydown", onUse, true);
  host.shadowRoot.addEventListener("change", onUse, true);
  root.addEventListener("focusout", ({ relatedTarget }) => {
    if (isInUse && !relatedTarget) queueMicrotask(() => root.focus({ preventScroll: true }));
  });
}

export default { render };
