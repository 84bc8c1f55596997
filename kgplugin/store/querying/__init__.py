"""Guard, bind and run SPARQL. Nothing here imports a reader, so a query starts quickly."""
