"""The course: a file for each chapter of lessons."""
