"""EM for a mixture of Gaussians: share each point among the components, refit each to its share, repeat."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace

import numpy as np

from course_lib import inputs
from course_lib.algorithms.covariances import Covariances
from course_lib.algorithms.mixture_starts import starting_mixture
from course_lib.proximity.gaussians import log_densities, weighted_moments
from course_lib.steps import algorithm, objective
from course_lib.summary import Summary

IDLE = 1e-3  # a component that starts with less than this share of one point has nothing to learn from


@dataclass(repr=False)
class Mixture(Summary):
    weights: np.ndarray
    centers: np.ndarray
    covariances: np.ndarray  # k x d x d, whatever their shape
    at_floor: np.ndarray  # for each component, whether the floor holds its covariance up


@dataclass(repr=False)
class EMStep(Mixture):
    phase: str  # "start", "expect", "relocate" or "maximize"
    memberships: np.ndarray  # the responsibilities; at the start every point has just the weights
    before: Mixture = field(repr=False)  # the mixture that gave the memberships,
    score: float = field(repr=False)  # and its log-likelihood
    X: np.ndarray = field(repr=False)

    also = ("log_likelihood",)

    @property
    def labels(self) -> np.ndarray:
        return self.memberships.argmax(axis=1)

    @property
    def log_likelihood(self) -> float:
        """That of the mixture as it stands at this moment."""
        return self.score if self.phase == "expect" else e_step(self.X, self)[1]


@dataclass(repr=False)
class EMResult(Mixture):
    labels: np.ndarray
    memberships: np.ndarray
    log_likelihood: float  # the total over all rows, in nats
    bic: float  # lower is better
    iterations: int
    converged: bool
    columns: inputs.Columns = field(repr=False)

    def predict_memberships(self, X_new: inputs.Data) -> np.ndarray:
        """The responsibility of each component for each new row."""
        return e_step(inputs.points_like(X_new, self.centers.shape[1], self.columns, "X_new"), self)[0]

    def predict(self, X_new: inputs.Data) -> np.ndarray:
        """The cluster of each new row: the component most likely to have made it."""
        return self.predict_memberships(X_new).argmax(axis=1)


@objective("log_likelihood", maximize=True)
@algorithm
def em(
    X: inputs.Data,
    k: int,
    *,
    covariance: str = "full",
    init: str | inputs.Data = "k-means",
    floor: float = 1e-6,
    max_iter: int = 1000,
    tol: float = 1e-6,
    seed: int = 0,
) -> Generator[EMStep, None, EMResult]:
    """Fit k Gaussians to the rows of X by expectation-maximization (Dempster, Laird and Rubin, 1977).

    `covariance` is "full", "diagonal" or "spherical". `init` is "k-means", "random" (k rows of X) or
    (weights, centers, covariances). No variance may fall below `floor` times the squared spread of the
    data in that direction; with `floor=0` a collapse is an error. The run ends when a round adds less
    than `tol` to the log-likelihood per row, or after `max_iter` rounds.

    >>> result = em([1, 2, 3, 7, 8, 9], k=2, init=([0.5, 0.5], [3, 7], [4, 4]), max_iter=1)
    >>> result.centers.round(2).tolist(), result.covariances.round(2).tolist()
    ([[2.3], [7.7]], [[[2.39]], [[2.39]]])
    """
    X, columns = inputs.points(X), inputs.columns(X)
    k, max_iter = inputs.cluster_count(k, X), inputs.whole_number(max_iter, "max_iter", least=0)
    tiny_gain, allowed = inputs.number(tol, "tol", least=0) * len(X), Covariances(X, covariance, floor)
    iterations, converged, unmoved = 0, False, np.full(k, max_iter > 0)

    def step(phase: str, before: Mixture) -> EMStep:
        return EMStep(**vars(mixture), phase=phase, memberships=R, before=before, score=score, X=X)

    weights, centers, covariances = starting_mixture(X, k, init, seed, columns)
    mixture = Mixture(weights, centers, *allowed(covariances))
    R, score = np.broadcast_to(weights, (len(X), k)), -np.inf  # no point has been looked at yet
    yield step("start", mixture)
    while True:
        old_R, old_score = R, score

        # E step: share each point among the components, by how likely each is to have made it.
        R, score = e_step(X, mixture)
        yield step("expect", mixture)

        if iterations == 0 and (idle := np.flatnonzero(unmoved & (R.sum(axis=0) < IDLE))).size:
            # A component that starts far from every point goes to the point that is explained worst.
            old, mixture, unmoved[idle[0]] = mixture, relocated(X, mixture, idle[0]), False
            yield step("relocate", old)
            continue
        if iterations:
            fixed = score <= old_score and np.allclose(R, old_R, rtol=0, atol=1e-14)
            converged = fixed or abs(score - old_score) < tiny_gain
        if converged or iterations == max_iter:
            break

        # M step: refit each component to the points, each counted by its share.
        old, mixture = mixture, m_step(X, R, allowed)
        yield step("maximize", old)
        iterations += 1

    parameters = k - 1 + k * X.shape[1] + k * allowed.parameters  # in weights, centers and covariances
    bic = float(parameters * np.log(len(X)) - 2 * score)
    fit = mixture.weights, mixture.centers, mixture.covariances, mixture.at_floor
    return EMResult(*fit, R.argmax(axis=1), R, score, bic, iterations, converged, columns)


def log_joint(X: np.ndarray, mixture: Mixture) -> np.ndarray:
    """ln of w_j N(x | c_j, Sigma_j): that component j is chosen, and then makes x."""
    logs = log_densities(X, mixture.centers, mixture.covariances)
    logs += np.log(mixture.weights)
    return logs


def e_step(X: np.ndarray, mixture: Mixture) -> tuple[np.ndarray, float]:
    """The responsibilities r_j(x) = w_j N_j(x) / p(x), and the log-likelihood: the sum of ln p(x)."""
    logs = log_joint(X, mixture)
    largest = logs.max(axis=1, keepdims=True)
    logs -= largest  # or else, far from every center, all the N_j would round to 0
    R = np.exp(logs.clip(-600, None, out=logs), out=logs)  # never quite 0, so that the M step can divide
    p = R.sum(axis=1, keepdims=True)
    R /= p
    return R, float((np.log(p) + largest).sum())


def m_step(X: np.ndarray, R: np.ndarray, allowed: Covariances) -> Mixture:
    """Each component's share of the points, and their mean and covariance, weighted by responsibility."""
    sizes = R.sum(axis=0)
    centers, covariances = weighted_moments(X, R / sizes, allowed.tilted)
    return Mixture(sizes / len(X), centers, *allowed(covariances))


def relocated(X: np.ndarray, mixture: Mixture, j: int) -> Mixture:
    """The mixture, with center j moved onto the point of lowest density."""
    centers = mixture.centers.copy()
    centers[j] = X[np.logaddexp.reduce(log_joint(X, mixture), axis=1).argmin()]
    return replace(mixture, centers=centers)
