"""The features that the general properties imply, in the words that people use for them."""

from typing import NamedTuple


class Theme(NamedTuple):
    """`names` mean the property itself, the usual one first. `relatives` stand in where a taxonomy has none of them."""

    names: tuple[str, ...]
    relatives: tuple[str, ...]


_THEMES = {
    "price": "price, value for money, value, cost, pricing, money, price range | fee, fare",
    "size": "size, dimensions | space, portability, length",
    "weight": "weight | portability",
    "quantity": "quantity, portion, portion size, amount |",
    "variety": "variety, choice, selection | menu",
    "durability": "durability, build quality, build, construction, sturdiness, lifespan | reliability, material",
    "reliability": "reliability, bug, glitch, crash, error, fault, stability | durability",
    "performance": "performance, effectiveness | power",
    "functionality": "features, functionality, function |",
    "speed": "speed, waiting time, wait, lag | queue, performance",
    "punctuality": "punctuality, delay, timeliness | schedule, departure, arrival",
    "usability": "ease of use, usability, convenience | interface, setup, controls",
    "comfort": "comfort, ergonomics | fit",
    "fit": "fit, fitting, sizing | comfort, size",
    "appearance": "design, appearance, look, style | colour, color, decor, decoration",
    "texture": "texture | material, feel, fabric",
    "cleanliness": "cleanliness, hygiene | housekeeping",
    "taste": "taste, flavour, flavor | food, meal",
    "smell": "smell, scent, fragrance, odour, odor |",
    "temperature": "temperature | heating, air conditioning",
    "sound": "sound, sound quality, audio | volume",
    "noise": "noise, quietness | isolation",
    "picture": "picture, image | display, screen",
    "battery": "battery, battery life | charging, fuel economy, mileage",
    "connectivity": "connectivity, connection | bluetooth, wifi, signal, reception, pairing, range",
    "service": "service, customer service, support, customer care, hospitality | staff, crew, warranty, refund",
    "delivery": "delivery, shipping | packaging, packing, seller",
    "location": "location | neighbourhood, area",
    "atmosphere": "atmosphere, ambience, ambiance, vibe |",
    "safety": "safety | privacy, security",
    "accuracy": "accuracy, honesty | authenticity",
    "content": "content | story, writing, entertainment",
}
THEMES = {
    about: Theme(*(tuple(filter(None, part.strip().split(", "))) for part in words.split("|")))
    for about, words in _THEMES.items()
}

# Nouns that name a measure of something else, as in "sound quality" or "the level of the noise".
MEASURES = frozenset(
    {
        "quality",
        "level",
        "life",
        "performance",
        "experience",
        "system",
        "feature",
        "option",
        "part",
        "issue",
        "problem",
        "process",
        "area",
    }
)
# Nouns for the product as a whole, in any domain.
PRODUCT_NOUNS = frozenset(
    {"product", "item", "thing", "purchase", "buy", "experience", "one", "unit", "everything", "overall", "stuff"}
)
