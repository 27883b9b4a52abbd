// Until the visitor opens or closes the sidebar, the style sheet decides: it is open only where there is room.

export function toggleSidebar(root) {
  root.dataset.sidebar = isOpen(root) ? "closed" : "open";
  describeSidebar(root);
  root.querySelector(".sidebar").scrollIntoView({ block: "nearest" });
}

export function describeSidebar(root) {
  root.querySelector("[data-sidebar-switch]").ariaExpanded = isOpen(root);
}

function isOpen(root) {
  return root.querySelector(".sidebar").offsetWidth > 0;
}
