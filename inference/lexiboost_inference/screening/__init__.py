"""A classifier of what is unfit for a child. It does not depend on the text model."""

ENCODER_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
