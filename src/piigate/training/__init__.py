"""Training: recipes, data, augmentation and the built-in tagger's trainer."""
