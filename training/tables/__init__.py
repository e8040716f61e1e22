"""Training the model of tables: schemas are drawn in many layouts, and it learns from those."""
