// Goes from screen to screen without loading a page, which would start Python again.

export class Navigation {
  page;
  #links;
  #hostKeys;
  #onChange;

  constructor(nav, hostKeys, onChange) {
    this.#links = new Map([...nav.children].map((link) => [link.dataset.page, link]));
    this.#hostKeys = hostKeys;
    this.#onChange = onChange;
    this.page = nav.querySelector("[aria-current]").dataset.page;
    // A server may show a page under another name, such as without .html, so an entry says which it is.
    history.replaceState({ ...history.state, page: this.page }, "");
    this.#reveal();
    nav.addEventListener("click", (event) => this.#onClick(event));
    addEventListener("popstate", ({ state }) => this.#turnTo(state?.page ?? this.page));
  }

  goTo(page) {
    if (page === this.page) return;
    history.pushState({ page }, "", this.addressOf(page));
    this.#turnTo(page);
    scrollTo(0, 0);
  }

  addressOf(page, query = "") {
    const address = new URL(this.#links.get(page).href);
    const kept = [...new URLSearchParams(location.search)].filter(([key]) => this.#hostKeys.includes(key));
    address.search = new URLSearchParams([...new URLSearchParams(query), ...kept]);
    return address;
  }

  #onClick(event) {
    const { page } = event.target.dataset;
    if (!page || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    this.goTo(page);
  }

  #turnTo(page) {
    this.#links.get(this.page).removeAttribute("aria-current");
    this.page = page;
    this.#links.get(page).setAttribute("aria-current", "page");
    document.title = this.#links.get(page).dataset.title;
    this.#reveal();
    this.#onChange();
  }

  // On a phone the links scroll sideways.
  #reveal() {
    const link = this.#links.get(this.page);
    link.parentElement.scrollLeft = link.offsetLeft - (link.parentElement.clientWidth - link.offsetWidth) / 2;
  }
}
