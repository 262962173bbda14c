"""A learner's words: entering, placing, tracking, importing and exporting them."""
