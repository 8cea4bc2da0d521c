include (val Source.packed)
