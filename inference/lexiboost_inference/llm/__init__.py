"""Running a language model: engines, the prefix cache, batching, scheduling, beam search and the boost."""
