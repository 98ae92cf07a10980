__version__ = "0.1.0"  # A test keeps it equal to the daemon's.
