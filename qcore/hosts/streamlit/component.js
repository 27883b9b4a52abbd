// Joins the stage to Streamlit, which calls this whenever Python has run. One stage serves every page.

let stageMade;
let post;
let lastPageRun;

export default async function connect({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  post = (message) => withoutDelay(() => setStateValue("message", message));
  stageMade ??= makeStage(data);
  const stage = await stageMade;
  if (stage.root.parentElement !== parentElement) parentElement.append(stage.root);
  if (data.frame) stage.receive(data.frame);
  // The whole page runs on arrival, on a change of page and after a lost connection: a message may have gone astray.
  // Answering also matters in itself: Streamlit reruns on reconnecting only if its last run was a fragment's.
  if (data.pageRun !== lastPageRun) {
    lastPageRun = data.pageRun;
    stage.resend();
  }
}

// Streamlit sends from a timer of 0 ms. After a key or a click, Chromium holds timers back until it has painted.
function withoutDelay(send) {
  const usual = window.setTimeout;
  window.setTimeout = (work, delay, ...rest) => (delay === 0 ? queueMicrotask(work) : usual(work, delay, ...rest));
  try {
    send();
  } finally {
    window.setTimeout = usual;
  }
}

async function makeStage({ modules, plotly }) {
  const load = (name) => import(new URL(`${modules}/${name}`, document.baseURI));
  const [{ Stage }, { TabMemory }] = await Promise.all([load("stage.js"), load("memory.js")]);
  const stage = new Stage({
    send: (message) => post(message),
    memory: new TabMemory(["embed", "embed_options"]),
    plotlyUrl: new URL(plotly, document.baseURI),
    keyTarget: window,
  });
  const isEmbedded = /[?&]embed=true(&|$)/i.test(location.search);
  stage.root.toggleAttribute("data-embedded", isEmbedded);
  document.addEventListener("click", closeMenuOfPages);
  return stage;
}

// On a phone it would stay open, over the page that was chosen.
function closeMenuOfPages({ target }) {
  if (!target.closest("[data-testid=stSidebarNavLink]")) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
}
