"""Indices that say how good a clustering is. Each has `.steps`, like an algorithm."""

from course_lib.validity.silhouettes import silhouette, silhouette_widths

__all__ = ["silhouette", "silhouette_widths"]
