"""The labelled pairs, and the training, of the model that says when a replacement is likely."""
