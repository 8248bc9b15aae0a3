"""The saved model: a manifest, and a folder of memory-mapped arrays that is written once."""
