"""One file for each lecture. Each lists its tasks in `TASKS`."""
