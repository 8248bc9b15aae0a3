"""A small site to try SmartSpider on, with its topic: articles on web design, others that are not, and copies."""

from pathlib import Path

from smartspider.cli.demo.server import serve_demo_site

DEMO_TOPIC: Path = Path(__file__).with_name("web-design.yaml")
DEMO_QUERIES: tuple[str, ...] = ("pemilihan warna", "responsive layout")

__all__ = ["DEMO_QUERIES", "DEMO_TOPIC", "serve_demo_site"]
