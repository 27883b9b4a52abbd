"""Any finite world as a C library with the homework's interface, for students to link."""

from qcore.handout.files import library_files, library_zip

__all__ = ["library_files", "library_zip"]
