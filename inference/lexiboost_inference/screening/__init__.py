"""Classifiers of what is unfit for a child, which are fitted to labelled samples."""

ENCODER_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
