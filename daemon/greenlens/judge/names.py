"""What readers call the model's labels."""

import tomllib
from functools import cache
from pathlib import Path

# slug: (name, pillar)
TYPES = {
    "environmental": ("Environmental", "environmental"),
    "social_capital": ("Social capital", "social"),
    "human_capital": ("Human capital", "social"),
    "governance": ("Governance", "governance"),
}
SHADES = {
    "dark_green": "Dark green",
    "medium_green": "Medium green",
    "light_green": "Light green",
    "yellow": "Yellow",
    "red": "Red",
}
GOALS = {
    1: "No poverty",
    2: "Zero hunger",
    3: "Good health and well-being",
    4: "Quality education",
    5: "Gender equality",
    6: "Clean water and sanitation",
    7: "Affordable and clean energy",
    8: "Decent work and economic growth",
    9: "Industry, innovation and infrastructure",
    10: "Reduced inequalities",
    11: "Sustainable cities and communities",
    12: "Responsible consumption and production",
    13: "Climate action",
    14: "Life below water",
    15: "Life on land",
    16: "Peace, justice and strong institutions",
    17: "Partnerships for the goals",
}


@cache
def risk_classes() -> dict[str, tuple[str, str]]:
    """The name and pillar of each risk class, by slug."""
    pillars = tomllib.loads(Path(__file__).with_name("risk-classes.toml").read_text(encoding="utf-8"))
    return {slug: (name, pillar) for pillar, classes in pillars.items() for slug, name in classes.items()}
