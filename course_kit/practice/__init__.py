"""Predictions for the lectures, and checks and hints for the exercises."""

from course_kit.practice.checks import check, hint, progress
from course_kit.practice.predictions import ask

__all__ = ["ask", "check", "hint", "progress"]
