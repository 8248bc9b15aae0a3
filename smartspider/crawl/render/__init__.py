"""Running a page's scripts. A renderer has no network: the crawler fetches what they ask for, under its own rules."""

from smartspider.base.errors import UserError
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.render.renderer import Renderer


def choose_renderer(options: CrawlOptions) -> Renderer:
    """Raises UserError if it is absent. Only the chosen one's library is imported."""
    if options.render == "splash":
        from smartspider.crawl.render.splash import SplashRenderer

        return SplashRenderer(options)
    try:
        from smartspider.crawl.render.browser import BrowserRenderer
    except ModuleNotFoundError as error:
        raise UserError(
            f"--render browser needs the `browser` extra ({error.name} is missing); "
            "run `pip install '.[browser]'` in SmartSpider's folder"
        ) from None
    return BrowserRenderer(options)
