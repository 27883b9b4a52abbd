// Draws Plotly charts into their boxes, and again when a box changes size. Pictures come ready drawn, as SVG.

const LATER_MS = 250;
const USUAL_FONT_PX = 16;

let plotlyLoaded;

export class Figures {
  #json = {};
  #boxes = new WeakMap(); // for each box: its size, and what was last drawn in it
  #resizes = new ResizeObserver((entries) => this.#onResize(entries));
  #laterTimer = null;
  #root;
  #plotlyUrl;

  constructor(root, plotlyUrl) {
    this.#root = root;
    this.#plotlyUrl = plotlyUrl;
  }

  update(changed) {
    Object.assign(this.#json, changed);
  }

  /** Resolves once all is drawn but the figures marked `later`. */
  async draw() {
    await this.#drawAll(":not([data-later])");
    this.#laterTimer ??= setTimeout(() => {
      this.#laterTimer = null;
      this.#drawAll("[data-later]");
    }, LATER_MS);
  }

  release(node) {
    if (!this.#boxes.delete(node)) return;
    this.#resizes.unobserve(node);
    Plotly.purge(node.firstChild);
  }

  #onResize(entries) {
    for (const { target, contentRect } of entries) {
      const known = this.#boxes.get(target);
      if (known) known.size = contentRect;
    }
    this.#drawAll("");
  }

  async #drawAll(which) {
    const selector = `[data-chart]${which}`;
    if (!this.#root.querySelector(selector) || !(await loadPlotly(this.#plotlyUrl))) return;
    adoptPlotlyStyles(this.#root.getRootNode());
    for (const box of this.#root.querySelectorAll(selector)) await this.#drawIn(box);
  }

  async #drawIn(box) {
    if (!box.isConnected) return;
    if (!this.#boxes.has(box)) {
      box.append(document.createElement("div"));
      this.#boxes.set(box, { size: box.getBoundingClientRect() });
      this.#resizes.observe(box);
    }
    const known = this.#boxes.get(box);
    const json = this.#json[box.dataset.figure];
    const { width, height } = known.size;
    const isDrawn = known.json === json && known.width === width && known.height === height;
    if (!json || !width || isDrawn) return;
    Object.assign(known, { json, width, height });
    await plot(box, JSON.parse(json), width, height);
  }
}

/** For a chart that is on the screen, so that Plotly is at least on its way. */
export async function svgOfChart(figure) {
  await plotlyLoaded;
  const { width, height } = figure.layout;
  return Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
}

// A chart is laid out for its box, at the page's type size.
function plot(box, { data, layout }, width, height) {
  const scale = Number.parseFloat(getComputedStyle(box).fontSize) / USUAL_FONT_PX;
  layout.width = width / scale;
  layout.height = height / scale;
  Object.assign(box.firstChild.style, {
    width: `${layout.width}px`,
    height: `${layout.height}px`,
    transform: `translate(-50%, -50%) scale(${scale})`,
  });
  return Plotly.react(box.firstChild, data, layout, { staticPlot: layout.hovermode === false, displayModeBar: false });
}

/** False if the connection failed. The next frame then tries again. A function may fetch the address. */
function loadPlotly(url) {
  plotlyLoaded ??= Promise.resolve(typeof url === "function" ? url() : url).then(runScript);
  return plotlyLoaded;
}

function runScript(url) {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = url;
    script.onload = () => resolve(true);
    script.onerror = () => {
      plotlyLoaded = undefined;
      resolve(false);
    };
    document.head.append(script);
  });
}

// Plotly puts its styles in the document, from where they do not reach into a shadow root.
function adoptPlotlyStyles(root) {
  if (!(root instanceof ShadowRoot) || root.adoptedStyleSheets.length) return;
  const sheet = new CSSStyleSheet();
  const rules = document.getElementById("plotly.js-style-global").sheet.cssRules;
  sheet.replaceSync([...rules].map((rule) => rule.cssText).join(""));
  root.adoptedStyleSheets = [sheet];
}
