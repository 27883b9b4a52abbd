// A <details> marked `data-menu` closes after a choice in it, a click elsewhere, or Escape.

export function listenForMenus(root) {
  function close(target) {
    const menu = root.querySelector("[data-menu][open]");
    if (!menu || (menu.contains(target) && !target.closest("button"))) return;
    if (menu.matches(":focus-within")) menu.querySelector("summary").focus({ preventScroll: true });
    menu.open = false;
  }

  root.addEventListener("click", ({ target }) => close(target));
  root.addEventListener("keydown", ({ key }) => key === "Escape" && close(root));
}
