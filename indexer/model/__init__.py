"""The saved model: a manifest, and the packs of mapped arrays that it names."""
