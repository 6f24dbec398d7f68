"""Train, export and score the model. docs/training.md describes the steps."""
