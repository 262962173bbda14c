"""Speech recognition: Whisper on a short window, and the LLM-guided decoder."""
