"""Who may be alive, and so is withheld from GEDCOM and the report, and counted in other exports."""
