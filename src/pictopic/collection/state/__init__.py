"""What the jobs read: the model, the snapshot, word vectors and learned beliefs."""
