"""JSON: documents, and the data in a page's scripts. Rules are paths, printed as jq spells them."""
