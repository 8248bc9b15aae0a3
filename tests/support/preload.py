"""What the process that tests fork their commands from imports beforehand."""

import warnings

warnings.filterwarnings("ignore", message=".*PySocks")

import numpy  # noqa: E402, F401
import trafilatura  # noqa: E402, F401

import smartspider.commands.crawl  # noqa: E402
import smartspider.store.migrations  # noqa: E402, F401
