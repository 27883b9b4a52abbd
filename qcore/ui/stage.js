// Shows the HTML and Plotly figures that Python sends, and reports clicks and keys. It decides nothing.
const make = (name, fields) => Object.assign(document.createElement(name), fields);
const TEXT_BOX = "textarea, select, input:not([type=checkbox], [type=radio], [type=range]), canvas, canvas *, [role=option]";
const shared = (window.qstep ??= { addressed: 0 });
window.onpointerdown = () => (shared.mouse = true);

export default async function ({ data, parentElement, setStateValue }) {
  const stage = (parentElement.stage ??= mount(parentElement));
  Object.assign(stage, { data, setStateValue, unanswered: stage.unanswered.filter(({ id }) => id > data.handled) });
  clearTimeout(stage.timer);
  morph(stage.root, make("div", { innerHTML: data.html }), stage.unanswered.length > 0);
  const address = () => (history.replaceState(history.state, "", "?" + data.query), (shared.addressed = Date.now()));
  clearTimeout(shared.timer); // Browsers ration changes of address.
  shared.timer = setTimeout(address, Math.max(40, shared.addressed + 150 - Date.now()));
  if (Object.keys(data.figures).length)
    await (shared.plotly ??= new Promise((onload) => document.head.append(make("script", { src: data.plotly, onload }))));
  await draw(stage, ":not([data-later])");
  if (stage.data !== data) return;
  stage.root.ariaBusy = stage.unanswered.length > 0;
  stage.later ??= setTimeout(() => ((stage.later = null), draw(stage, "[data-later]")), 250);
  if (data.tick) stage.timer = setTimeout(() => stage.send("tick"), data.tick - (Date.now() - stage.sent));
}

function mount(parent) {
  const root = parent.appendChild(make("div", { className: "stage" })), stage = { root, unanswered: [], sent: 0 };
  stage.resizes = new ResizeObserver((all) => (all.forEach((one) => (one.target.size = one.contentRect)), draw(stage, "")));
  // Streamlit drops values that arrive close together, so each message repeats all that is unanswered.
  stage.send = (act, value = "") => {
    stage.sent = Math.max(stage.sent + 1, stage.data.handled + 1, Date.now());
    stage.setStateValue("events", (stage.unanswered = [...stage.unanswered, { id: stage.sent, act, value }]));
    root.ariaBusy = true;
  };
  root.oninput = ({ target }) => target.type === "range" && !stage.unanswered.length && stage.send(target.dataset.act, target.value);
  root.onchange = ({ target }) => (stage.send(target.dataset.act, target.value), shared.mouse && target.matches("select") && target.blur());
  root.onclick = ({ target, clientX, clientY }) => {
    const button = target.closest("button"), box = target.closest("[data-figure][data-act]"), filename = button?.dataset.save;
    if (filename) Plotly.downloadImage(root.querySelector(`[data-figure="${filename}"] > div`), { format: "svg", filename });
    else if (button) stage.send(button.dataset.act, button.value);
    const at = box?.firstChild?.getBoundingClientRect();
    if (at) stage.send(box.dataset.act, `${(clientX - at.x) / at.width},${(clientY - at.y) / at.height}`);
  };
  addEventListener("keydown", function onKey(event) {
    if (!root.isConnected) return removeEventListener("keydown", onKey, true);
    const { target, key } = event;
    const typing = target.matches(TEXT_BOX) && !(shared.mouse && target.ariaExpanded === "false");
    if (key === "Tab") shared.mouse = false;
    // Someone who tabbed to a control means to operate it. Someone who clicked it has finished with it.
    const operating = !shared.mouse && /^( |Arrow)/.test(key) && target.matches(key === " " ? "button, summary, a, input" : "input");
    const button = root.querySelector(`[aria-keyshortcuts~="${CSS.escape(key === " " ? "Space" : key)}" i]`);
    if (!button || typing || operating || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault(), event.stopPropagation(), shared.mouse && target.blur(), button.click();
  }, true);
  return stage;
}

// Edits the page in place, so that focus, drags and CSS transitions survive and nothing flickers.
function morph(old, fresh, keepInputs) {
  while (old.childNodes.length > fresh.childNodes.length) old.lastChild.remove();
  [...fresh.childNodes].forEach((child, index) => {
    const twin = old.childNodes[index], value = child.value;
    if (!twin) return old.append(child);
    if (twin.nodeName !== child.nodeName || twin.dataset?.figure !== child.dataset?.figure) return twin.replaceWith(child);
    if (!child.attributes) return twin.data === child.data || (twin.data = child.data);
    for (const { name } of [...twin.attributes]) child.hasAttribute(name) || twin.removeAttribute(name);
    for (const { name, value } of child.attributes) twin.getAttribute(name) === value || twin.setAttribute(name, value);
    if (!child.dataset.figure) morph(twin, child, keepInputs);
    if (!keepInputs && twin.matches(":is(input, select):not(:active, [type=number]:focus)")) twin.value = value;
  });
}

// A figure with a size of its own is scaled to fit its box; a chart is laid out for it, at the page's type size.
async function draw(stage, which) {
  for (const box of stage.root.querySelectorAll("[data-figure]" + which)) {
    const json = stage.data.figures[box.dataset.figure], { width, height } = (box.size ??= box.getBoundingClientRect());
    if (!box.firstChild) box.append(make("div")), stage.resizes.observe(box);
    if (!window.Plotly || !json || !width || box.drawn === json + [width, height]) continue;
    box.drawn = json + [width, height];
    const { data, layout } = JSON.parse(json), fitting = Math.min(width / layout.width, height / layout.height, 2.2);
    const scale = fitting || parseFloat(getComputedStyle(box).fontSize) / 16;
    layout.width ??= width / scale, layout.height ??= height / scale;
    layout.datarevision = JSON.stringify(data); // Lets Plotly skip the traces when only shapes changed.
    box.firstChild.style.cssText = `width:${layout.width}px;height:${layout.height}px;transform:translate(-50%,-50%) scale(${scale})`;
    await Plotly.react(box.firstChild, data, layout, { staticPlot: layout.hovermode === false, displayModeBar: false });
  }
}
