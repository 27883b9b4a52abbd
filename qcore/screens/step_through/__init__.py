"""Step a learner, with V and Q as heatmaps and the last update worked out."""
