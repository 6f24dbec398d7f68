import { h } from "../common/dom.js";
import { mountHeader } from "../common/page.js";
import { showBatch } from "./batch-view.js";

mountHeader("report");
showBatch(document.body.appendChild(h("main")));
