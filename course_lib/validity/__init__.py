"""Indices that say how good a clustering is. Each has `.steps`, like an algorithm."""

from course_lib.validity.information import entropy, normalized_mutual_information, variation_of_information
from course_lib.validity.matching import cluster_error, f_measure, purity, van_dongen
from course_lib.validity.pair_counting import adjusted_rand, fowlkes_mallows, jaccard, mirkin, rand
from course_lib.validity.silhouettes import silhouette, silhouette_widths
from course_lib.validity.tables import contingency

__all__ = [
    "adjusted_rand",
    "cluster_error",
    "contingency",
    "entropy",
    "f_measure",
    "fowlkes_mallows",
    "jaccard",
    "mirkin",
    "normalized_mutual_information",
    "purity",
    "rand",
    "silhouette",
    "silhouette_widths",
    "van_dongen",
    "variation_of_information",
]
