// What a page gets wrong as it is rendered: numbers that are too small, and text that is cut off or covered.
(leastPixels) => {
  const faults = [];
  const runs = [];
  const isInPicture = (element) => element.closest(".picture, [data-chart]");
  const describe = (run) => `"${run.text.slice(0, 40)}" in ${run.element.closest("[class]").getAttribute("class")}`;

  function renderedSize(element) {
    const size = Number.parseFloat(getComputedStyle(element).fontSize);
    const text = element.closest("text");
    if (!text) return size;
    const svg = text.ownerSVGElement;
    // Plotly's charts are scaled by a transform on their box, which not every browser counts in the screen matrix.
    const scale = svg.closest("[data-chart]") ? svg.getBoundingClientRect().width / svg.width.baseVal.value : null;
    return size * (scale ?? text.getScreenCTM().a);
  }

  /** The part of a rectangle that shows, and whether any was cut off with no way to scroll to it. */
  function shownPart(element, { left, top, right, bottom }) {
    let isCut = false;
    for (let box = element; !box.matches(".stage"); box = box.parentElement) {
      const style = getComputedStyle(box);
      if (style.overflowX === "visible" && !style.contain.includes("strict")) continue;
      const edge = box.getBoundingClientRect();
      const sticksOut = left < edge.left - 2 || right > edge.right + 2 || top < edge.top - 2 || bottom > edge.bottom + 2;
      const isEnlarged = box.querySelector(":scope > .enlarged")?.offsetHeight > 0;
      if (sticksOut && style.overflowX !== "auto" && !isEnlarged && !box.matches(".undo, .undo *")) isCut = true;
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
      if (left >= right || top >= bottom) return { isCut, isHidden: true };
    }
    return { left, top, right, bottom, isCut: isCut || left < -1 || right > innerWidth + 1 };
  }

  const walker = document.createTreeWalker(document.querySelector(".stage"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const text = walker.currentNode.data.trim();
    if (!text || element.closest("style, title, select, textarea, .help") || !element.checkVisibility()) continue;
    const size = renderedSize(element);
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    for (const line of size > 0 ? range.getClientRects() : []) {
      // A line's box is taller than its letters, unless it is turned on its side.
      const spare = line.height < 1.6 * size ? Math.max(0, (line.height - 0.7 * size) / 2) : 0;
      const letters = { left: line.left, right: line.right, top: line.top + spare, bottom: line.bottom - spare };
      runs.push({ element, text, size, ...shownPart(element, letters) });
    }
  }
  for (const control of document.querySelectorAll(".stage :is(select, textarea, input[type=text])")) {
    const text = control.selectedOptions?.[0]?.text ?? control.value;
    const run = { element: control, text, size: renderedSize(control) };
    // Boxes in a table share their borders.
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const inside = { left: left + 2, right: right - 2, top: top + 2, bottom: bottom - 2 };
    if (control.checkVisibility()) runs.push({ ...run, ...shownPart(control, inside) });
  }

  for (const run of runs) {
    if (run.isCut) faults.push(`cut off: ${describe(run)}`);
    const isSmall = /\d/.test(run.text) && run.size < leastPixels;
    if (isSmall && !run.isHidden) faults.push(`${run.size.toFixed(1)} px: ${describe(run)}`);
  }
  // What floats, or is stuck to the top of a table, is meant to lie over other things.
  const shown = runs.filter((run) => !run.isHidden && !run.element.closest(".enlarged, .steps, .notice.problem"));
  shown.sort((one, other) => one.top - other.top);
  shown.forEach((one, place) => {
    for (const other of shown.slice(place + 1)) {
      if (other.top > one.bottom - 1) break;
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const where = isInPicture(one.element) ? " of a picture" : "";
      if (across > 2) faults.push(`overlap${where}: ${describe(one)} and ${describe(other)}`);
    }
  });
  return [...new Set(faults)];
};
