"""What the text worker writes and judges, each as a search over the language model."""
