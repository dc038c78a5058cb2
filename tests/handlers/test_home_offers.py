from costa_bot.root.folder import Root
from tests.handlers.test_home import home, until  # noqa: F401 - a fixture


async def test_the_home_tab_offers_what_it_finds_for_one_tap(home, root):  # noqa: F811
    root.write("Salaries/2026.md", "Figures")
    await home.open()
    await home.showing("Found in your notes")
    await home.press("Make Salaries private", "Salaries")
    await until(lambda: Root.open(root.path).hides_name("Salaries/2026.md"))
