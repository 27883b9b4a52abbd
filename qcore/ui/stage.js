// Shows the HTML and Plotly figures that Python sends, and reports clicks and keys. It decides nothing.
export default async function ({ data, parentElement, setStateValue }) {
  const stage = (parentElement.stage ??= mount(parentElement));
  Object.assign(stage, { data, setStateValue, unsent: stage.unsent.filter((event) => event.id > data.handled) });
  clearTimeout(stage.timer);
  morph(stage.root, Object.assign(document.createElement("div"), { innerHTML: data.html }), stage);
  clearTimeout(window.qstepAddress); // Browsers ration address changes.
  window.qstepAddress = setTimeout(() => history.replaceState(history.state, "", "?" + data.query), 60);
  if (Object.keys(data.figures).length)
    await (window.qstepPlotly ??= new Promise((onload) =>
      document.head.append(Object.assign(document.createElement("script"), { src: data.plotly, onload }))));
  await draw(stage, ":not([data-later])");
  if (stage.data !== data) return;
  stage.root.ariaBusy = stage.unsent.length > 0;
  stage.later ??= setTimeout(() => ((stage.later = null), draw(stage, "[data-later]")), 250);
  if (data.tick) stage.timer = setTimeout(() => stage.send("tick"), data.tick - (Date.now() - stage.sent));
}

function mount(parent) {
  const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "stage" }));
  const stage = { root, unsent: [], sent: 0, resizes: new ResizeObserver((changes) => {
    for (const { target, contentRect } of changes) target.size = contentRect;
    if (window.Plotly) draw(stage, "");
  }) };
  // Streamlit drops values that arrive close together, so each message repeats all that is unanswered.
  stage.send = (act, value = "") => {
    stage.unsent.push({ id: (stage.sent = Math.max(stage.sent + 1, stage.data.handled + 1, Date.now())), act, value });
    root.ariaBusy = true;
    stage.setStateValue("events", [...stage.unsent]);
  };
  root.onchange = ({ target }) => target.dataset.act && (stage.send(target.dataset.act, target.value), target.type === "number" || target.matches(":focus-visible:not(:hover)") || target.blur());
  root.oninput = ({ target }) => target.type === "range" && !stage.unsent.length && stage.send(target.dataset.act, target.value);
  root.onclick = ({ target, clientX, clientY, detail }) => {
    const button = target.closest("button"), box = target.closest("[data-figure][data-act]");
    if (button?.dataset.save) Plotly.downloadImage(root.querySelector(`[data-figure="${button.dataset.save}"]`).firstChild, { format: "svg", filename: button.dataset.save });
    else if (button) stage.send(button.dataset.act, button.value);
    if (button && detail) button.blur();
    const at = box?.firstChild?.getBoundingClientRect();
    if (at) stage.send(box.dataset.act, `${(clientX - at.x) / at.width},${(clientY - at.y) / at.height}`);
  };
  document.addEventListener("keydown", function onKey(event) {
    if (!root.isConnected) return document.removeEventListener("keydown", onKey, true);
    const { target, key } = event, closedList = target.ariaExpanded === "false" && /Left|Right|Page/.test(key);
    const typing = target.closest("textarea, select, [role=slider], [role=radio], [role=tab], [role=grid], input:not([type=checkbox])");
    if (event.ctrlKey || event.metaKey || event.altKey || (typing && !closedList) || (key === " " && target.closest("button, summary, a, input"))) return;
    const button = root.querySelector(`[aria-keyshortcuts~="${CSS.escape(key === " " ? "Space" : key)}" i]`);
    if (button) event.preventDefault(), closedList && target.blur(), button.click();
  }, true);
  return stage;
}

// Edits the page in place, so that focus, drags and CSS transitions survive and nothing flickers.
function morph(old, fresh, stage) {
  while (old.childNodes.length > fresh.childNodes.length) old.lastChild.remove();
  [...fresh.childNodes].forEach((child, index) => {
    const twin = old.childNodes[index];
    if (!twin) return old.append(child);
    if (twin.nodeName !== child.nodeName || twin.dataset?.figure !== child.dataset?.figure) return twin.replaceWith(child);
    if (!child.attributes) return twin.data === child.data || (twin.data = child.data);
    const value = child.value;
    for (const { name } of [...twin.attributes]) child.hasAttribute(name) || twin.removeAttribute(name);
    for (const { name, value } of child.attributes) twin.getAttribute(name) === value || twin.setAttribute(name, value);
    if (!child.dataset.figure) morph(twin, child, stage);
    if (twin.matches("input, select") && !stage.unsent.length && !twin.matches(":active, [type=number]:focus")) twin.value = value;
  });
}

// A figure with a size of its own is scaled to fit its box; a chart is laid out for it, at the page's type size.
async function draw(stage, which) {
  for (const box of stage.root.querySelectorAll("[data-figure]" + which)) {
    const json = stage.data.figures[box.dataset.figure], { width, height } = (box.size ??= box.getBoundingClientRect());
    if (!box.firstChild) box.append(document.createElement("div")), stage.resizes.observe(box);
    if (box.drawn === json + width + "x" + height || !width) continue;
    box.drawn = json + width + "x" + height;
    const { data, layout } = JSON.parse(json), staticPlot = layout.hovermode === false;
    const scale = layout.width ? Math.min(width / layout.width, height / layout.height, 2.2) : parseFloat(getComputedStyle(box).fontSize) / 16;
    Object.assign(layout, { width: layout.width ?? width / scale, height: layout.height ?? height / scale });
    layout.datarevision = JSON.stringify(data); // Lets Plotly skip the traces when only shapes changed.
    box.firstChild.style.cssText = `width:${layout.width}px;height:${layout.height}px;transform:translate(-50%,-50%) scale(${scale})`;
    await Plotly.react(box.firstChild, data, layout, { staticPlot, displayModeBar: false });
  }
}
