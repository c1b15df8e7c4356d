"""Accessibility, as axe checks it."""

from tests.support import ROOT, lacking

PACKAGES = ROOT / "node_modules"


def need_package(name):
    path = PACKAGES / name
    return path if path.exists() else lacking(f"{name} is not installed: run npm ci")


def check_access(page):
    """Fails on any violation of axe's default rules in the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((need_package("axe-core") / "axe.min.js").read_text())
    # Some tests hide a page to save its painting, and axe would then pass over its colours.
    violations = page.evaluate("""async () => {
      const { style } = document.body, { opacity } = style;
      style.opacity = 1;
      const found = await axe.run({ resultTypes: ["violations"] });
      style.opacity = opacity;
      return found.violations;
    }""")
    assert [
        (rule["id"], node["html"], node["failureSummary"]) for rule in violations for node in rule["nodes"]
    ] == []
