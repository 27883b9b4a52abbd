// Joins the stage to Python in a worker, and to the site's navigation.
import { TabMemory } from "./browser/memory.js";
import { Stage } from "./browser/stage.js";
import { Navigation } from "./navigation.js";
import { Python } from "./python.js";
import { Status } from "./status.js";

const HOST_KEYS = ["embed", "embed_options"];

const preview = document.querySelector(".site-preview");
const status = new Status(document.querySelector(".site-status"), stop);
const python = new Python(show, status);
const navigation = new Navigation(document.querySelector(".site-header nav"), HOST_KEYS, () => stage.resend());
const stage = new Stage({
  send: (message) => python.send(message, navigation.page),
  memory: new TabMemory(HOST_KEYS),
  plotlyUrl: new URL("plotly.min.js", import.meta.url),
  keyTarget: window,
});
stage.root.toggleAttribute("data-embedded", document.documentElement.hasAttribute("data-embed"));
stage.resend();

/** `page` is where the visitor was when they sent what this frame answers. They may have moved on since. */
function show(frame, page) {
  if (preview.isConnected) preview.replaceWith(stage.root);
  const leadsElsewhere = frame.page && frame.page !== page && page === navigation.page;
  if (leadsElsewhere) navigation.goTo(frame.page);
  stage.receive(frame);
}

// Loading afresh drops what is unanswered, and takes up the backup.
function stop() {
  if (preview.isConnected) {
    // The link or the backup is itself what takes so long. A new run puts the backup's on the Undo list.
    location.assign(navigation.addressOf(navigation.page, "step=0"));
  } else {
    location.reload();
  }
}
