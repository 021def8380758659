"""One module for each section."""

from andes.console.pages import audit, drafts, flows, orders, overview, repairs, requests, stock, tasks

ALL_PAGES = [section.pages for section in (overview, orders, stock, repairs, tasks, requests, drafts, flows, audit)]
