"""Regular expressions as trees: parsing, printing, matching and exporting. Nothing here knows of examples."""
