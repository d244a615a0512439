"""The classic visual features of the thesis, which need no trained model."""
