"""Sentences in, labels and embeddings out. Nothing here knows of documents."""
