"""Training the model of tables: schemas become tables in many layouts, and the model learns both."""
