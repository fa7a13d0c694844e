"""DOS as BASIC sees it: names, open files and devices."""
