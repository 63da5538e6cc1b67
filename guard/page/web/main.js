// Shows the view that the document holds. A document without one asks its server.

import { page } from "page/dom.js";
import { startReview } from "page/review.js";
import { drawView } from "page/view.js";

document.documentElement.lang = page.lang;
if (page.view) document.body.append(drawView(page.view));
else startReview();
